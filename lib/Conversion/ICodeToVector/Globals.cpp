//===- Globals.cpp - Tables as global arrays ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Globals.h"

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::icode;

DenseElementsAttr spiral::roundTo(ShapedType type,
                                  ArrayRef<long double> values) {
  if (type.getElementType().isInteger(32))
    return DenseElementsAttr::get(type,
                                  ArrayRef(SmallVector<uint32_t>(values)));
  if (type.getElementType().isInteger(64))
    return DenseElementsAttr::get(type,
                                  ArrayRef(SmallVector<uint64_t>(values)));
  if (type.getElementType().isF32())
    return DenseElementsAttr::get(type, ArrayRef(SmallVector<float>(values)));
  return DenseElementsAttr::get(type, ArrayRef(SmallVector<double>(values)));
}

namespace {

/// The globals of one module, one for all tables that are equal.
class Globals {
public:
  explicit Globals(Operation *module) : symbols(module), rewriter(module) {}

  void lower(TableOp op);
  void lower(LookupOp op);
  void lower(OnceOp op);

private:
  memref::GlobalOp declare(Location loc, MemRefType type, Attribute contents,
                           bool isConstant);
  Value refer(Operation *user, memref::GlobalOp global);
  Value getConstant(Operation *op, function_ref<DenseElementsAttr()> evaluate);
  func::FuncOp getYield(Location loc);

  SymbolTable symbols;
  IRRewriter rewriter;
  DenseMap<Attribute, memref::GlobalOp> constants;
};

} // namespace

memref::GlobalOp Globals::declare(Location loc, MemRefType type,
                                  Attribute contents, bool isConstant) {
  rewriter.clearInsertionPoint();
  auto global = memref::GlobalOp::create(
      rewriter, loc, "spiral_table", rewriter.getStringAttr("private"), type,
      contents, isConstant, rewriter.getI64IntegerAttr(64));
  symbols.insert(global);
  return global;
}

Value Globals::refer(Operation *user, memref::GlobalOp global) {
  rewriter.setInsertionPoint(user);
  return memref::GetGlobalOp::create(rewriter, user->getLoc(), global.getType(),
                                     global.getName());
}

Value Globals::getConstant(Operation *op,
                           function_ref<DenseElementsAttr()> evaluate) {
  memref::GlobalOp &global = constants[getContentsKey(op)];
  if (!global) {
    DenseElementsAttr contents = evaluate();
    Attribute space;
    if (isa<gpu::GPUModuleOp>(symbols.getOp()))
      space =
          rewriter.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Global);
    global =
        declare(op->getLoc(),
                MemRefType::get(contents.getNumElements(),
                                contents.getElementType(), AffineMap(), space),
                contents, /*isConstant=*/true);
  }
  return refer(op, global);
}

func::FuncOp Globals::getYield(Location loc) {
  if (auto known = symbols.lookup<func::FuncOp>("sched_yield"))
    return known;
  auto function = func::FuncOp::create(
      loc, "sched_yield", rewriter.getFunctionType({}, rewriter.getI32Type()));
  function.setPrivate();
  symbols.insert(function);
  return function;
}

void Globals::lower(TableOp op) {
  auto evaluate = [&] {
    Field reals;
    return roundTo(RankedTensorType::get(op.getType().getShape(),
                                         op.getType().getElementType()),
                   op.evaluate(reals));
  };
  rewriter.replaceOp(op, getConstant(op, evaluate));
}

void Globals::lower(LookupOp op) {
  Value table = getConstant(op, [&] {
    std::vector<uint32_t> values = op.evaluate();
    return DenseElementsAttr::get(
        RankedTensorType::get(std::ssize(values), rewriter.getI32Type()),
        ArrayRef(values));
  });
  rewriter.replaceOpWithNewOp<arith::IndexCastUIOp>(
      op, op.getType(),
      memref::LoadOp::create(rewriter, op.getLoc(), table, op.getRank()));
}

// The state only rises: from empty, to claimed by one thread, to filled.
void Globals::lower(OnceOp op) {
  constexpr int32_t empty = 0, claimed = 1, filled = 2;
  Location loc = op.getLoc();
  Type i32 = rewriter.getI32Type();
  Value array =
      refer(op, declare(loc, op.getType(), rewriter.getUnitAttr(), false));
  Value state = refer(
      op, declare(loc, MemRefType::get({}, i32),
                  DenseElementsAttr::get(RankedTensorType::get({}, i32), empty),
                  false));

  ImplicitLocOpBuilder builder(loc, op);
  auto raise = [&](int32_t to) -> Value {
    return memref::AtomicRMWOp::create(
        builder, arith::AtomicRMWKind::maxs,
        arith::ConstantIntOp::create(builder, i32, to), state, ValueRange());
  };
  auto claimFinds = [&](int32_t expected) -> Value {
    Value found = raise(claimed);
    return arith::CmpIOp::create(
        builder, arith::CmpIPredicate::eq, found,
        arith::ConstantIntOp::create(builder, i32, expected));
  };

  auto fill =
      scf::IfOp::create(builder, claimFinds(empty), /*withElseRegion=*/false);
  rewriter.inlineBlockBefore(op.getBody(), fill.thenYield(), array);
  builder.setInsertionPoint(fill.thenYield());
  raise(filled);

  builder.setInsertionPoint(op);
  auto wait = scf::WhileOp::create(builder, TypeRange(), ValueRange());
  builder.createBlock(&wait.getBefore());
  scf::ConditionOp::create(builder, claimFinds(claimed), ValueRange());
  builder.createBlock(&wait.getAfter());
  func::CallOp::create(builder, getYield(loc));
  scf::YieldOp::create(builder);
  rewriter.replaceOp(op, array);
}

void spiral::lowerTablesToGlobals(ModuleOp module) {
  SmallVector<Operation *> tables;
  module.walk([&](Operation *op) {
    if (isa<TableOp, LookupOp, OnceOp>(op))
      tables.push_back(op);
  });
  DenseMap<Operation *, std::unique_ptr<Globals>> globals;
  for (Operation *op : tables) {
    Operation *parent = op->getParentWithTrait<OpTrait::SymbolTable>();
    std::unique_ptr<Globals> &own = globals[parent];
    if (!own)
      own = std::make_unique<Globals>(parent);
    llvm::TypeSwitch<Operation *>(op).Case<TableOp, LookupOp, OnceOp>(
        [&](auto table) { own->lower(table); });
  }
}
