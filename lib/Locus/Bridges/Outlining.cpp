//===- Outlining.cpp - An op as a function, and back ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outlining.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace spiral;

static bool isConstant(Value value) {
  Operation *source = value.getDefiningOp();
  return source && source->hasTrait<OpTrait::ConstantLike>();
}

static SetVector<Value> getCaptures(Operation *op) {
  SetVector<Value> captures(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), captures);
  return captures;
}

static SmallVector<Value> getArguments(Operation *op) {
  return llvm::filter_to_vector(getCaptures(op), std::not_fn(isConstant));
}

OwningOpRef<func::FuncOp> locus::outline(mlir::Operation *op, StringRef name) {
  OpBuilder builder(op->getContext());
  SmallVector<Value> arguments = getArguments(op);
  auto function = func::FuncOp::create(
      op->getLoc(), name,
      builder.getFunctionType(ValueRange(arguments), op->getResultTypes()));
  builder.setInsertionPointToStart(function.addEntryBlock());
  IRMapping mapping;
  for (auto [value, argument] : llvm::zip(arguments, function.getArguments())) {
    argument.setLoc(value.getLoc());
    mapping.map(value, argument);
  }
  for (Value value : getCaptures(op))
    if (isConstant(value))
      builder.clone(*value.getDefiningOp(), mapping);
  func::ReturnOp::create(builder, op->getLoc(),
                         builder.clone(*op, mapping)->getResults());
  return function;
}

/// Turns the symbols of the maps and sets of `op` into dimensions.
static void demoteSymbols(Operation *op) {
  auto demote = [&](auto map) {
    unsigned dims = map.getNumDims(), all = dims + map.getNumSymbols();
    SmallVector<AffineExpr> inputs;
    for (unsigned n = 0; n < all; ++n)
      inputs.push_back(getAffineDimExpr(n, op->getContext()));
    return map.replaceDimsAndSymbols(ArrayRef(inputs).take_front(dims),
                                     ArrayRef(inputs).drop_front(dims), all, 0);
  };
  for (NamedAttribute entry : op->getAttrDictionary())
    if (auto map = dyn_cast<AffineMapAttr>(entry.getValue()))
      op->setAttr(entry.getName(), AffineMapAttr::get(demote(map.getValue())));
    else if (auto set = dyn_cast<IntegerSetAttr>(entry.getValue()))
      op->setAttr(entry.getName(), IntegerSetAttr::get(demote(set.getValue())));
}

/// Any argument of a function is an affine symbol, and passes make use of that.
/// The variable of an enclosing loop is none.
static void legalizeSymbols(Value argument) {
  for (Operation *user : argument.getUsers()) {
    if (!isa<affine::AffineDialect>(user->getDialect()))
      continue;
    demoteSymbols(user);
    if (auto apply = dyn_cast<affine::AffineApplyOp>(user))
      legalizeSymbols(apply);
  }
}

/// Wraps the blocks of `function` in one op, so that they fit into any region.
static void mergeBlocks(func::FuncOp function) {
  Location loc = function.getLoc();
  Block *entry = &function.front();
  entry->splitBlock(entry->begin());
  OpBuilder builder = OpBuilder::atBlockBegin(entry);
  auto wrapper =
      scf::ExecuteRegionOp::create(builder, loc, function.getResultTypes());
  func::ReturnOp::create(builder, loc, wrapper.getResults());
  auto &blocks = function.getBlocks();
  wrapper.getRegion().getBlocks().splice(wrapper.getRegion().end(), blocks,
                                         std::next(blocks.begin()),
                                         blocks.end());
  for (Block &block : wrapper.getRegion())
    if (auto exit = dyn_cast<func::ReturnOp>(block.back())) {
      builder.setInsertionPoint(exit);
      scf::YieldOp::create(builder, loc, exit.getOperands());
      exit.erase();
    }
}

LogicalResult locus::inlineInPlace(func::FuncOp function, mlir::Operation *op) {
  SmallVector<Value> arguments = getArguments(op);
  if (function.isExternal() ||
      function.getFunctionType() != FunctionType::get(op->getContext(),
                                                      ValueRange(arguments),
                                                      op->getResultTypes()))
    return failure();
  op->getContext()->loadDialect<scf::SCFDialect>();
  if (!function.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(function.front().back()))
    mergeBlocks(function);

  for (auto [value, argument] : llvm::zip(arguments, function.getArguments())) {
    if (value.getType().isIndex() &&
        !affine::isValidSymbol(value, affine::getAffineScope(op)))
      legalizeSymbols(argument);
    argument.replaceAllUsesWith(value);
  }
  Block &body = function.front();
  op->replaceAllUsesWith(body.back().getOperands());
  body.back().erase();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations());
  // The function had copies of the constants.
  SetVector<Value> captures = getCaptures(op);
  op->erase();
  for (Value value : captures)
    if (isConstant(value) && value.use_empty())
      value.getDefiningOp()->erase();
  return success();
}
