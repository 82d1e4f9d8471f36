//===- Outlining.cpp - An application as a module of its own --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outlining.h"

#include "Dialect/OL/IR/Layout.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace spiral;
using namespace spiral::ol;

SmallVector<Value> spiral::getKernelArrays(ApplyOp apply) {
  SmallVector<Value> arrays = apply.getOutputs();
  llvm::append_range(arrays, apply.getInputs());
  return arrays;
}

static Type fromOrigin(Value array) {
  auto type = cast<MemRefType>(array.getType());
  if (!hasDynamicOffset(type))
    return type;
  return MemRefType::get(
             type.getShape(), type.getElementType(),
             StridedLayoutAttr::get(type.getContext(), 0,
                                    type.getStridesAndOffset().first))
      .canonicalizeStridedLayout();
}

/// Copies the ops that `value` is made of, unless `copies` has them.
static LogicalResult copyFormula(OpBuilder &builder, Value value,
                                 IRMapping &copies) {
  if (copies.contains(value))
    return success();
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<OperatorOpInterface, TableOp>(op))
    return emitError(value.getLoc(),
                     "the formula of a kernel cannot depend on this value; "
                     "make it an input of ol.apply");
  SetVector<Value> needed(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), needed);
  for (Value operand : needed)
    if (failed(copyFormula(builder, operand, copies)))
      return failure();
  builder.clone(*op, copies);
  return success();
}

OwningOpRef<ModuleOp> spiral::outline(ApplyOp apply) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(apply.getLoc());
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(apply.getLoc(), module->getBody());
  auto kernel = func::FuncOp::create(
      builder, "kernel",
      builder.getFunctionType(
          llvm::map_to_vector(getKernelArrays(apply), fromOrigin), {}));
  if (auto host = apply->getParentOfType<FunctionOpInterface>())
    for (StringRef name : {OLDialect::lanesName, OLDialect::settingsName})
      if (Attribute own = host->getAttr(name))
        kernel->setAttr(name, own);

  builder.setInsertionPointToEnd(kernel.addEntryBlock());
  IRMapping copies;
  if (failed(copyFormula(builder, apply.getFormula(), copies)))
    return nullptr;
  // By position, as one array may be two operands.
  auto copy = cast<ApplyOp>(builder.clone(*apply, copies));
  ValueRange arrays = kernel.getArguments();
  copy.getOutputsMutable().assign(arrays.drop_back(apply.getInputs().size()));
  copy.getInputsMutable().assign(arrays.take_back(apply.getInputs().size()));
  func::ReturnOp::create(builder);
  return module;
}
