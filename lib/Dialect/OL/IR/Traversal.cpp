//===- Traversal.cpp - Walking and building formulas ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Traversal.h"

#include "mlir/IR/Iterators.h"

using namespace spiral;
using namespace spiral::ol;

MutableArrayRef<OpOperand> ol::getSubformulas(Operation *op) {
  if (isa<MapOp, FoldOp>(op))
    return {};
  if (op->getNumRegions() != 0)
    return op->getRegion(0).front().back().getOpOperands();
  if (isa<IndexedOpInterface>(op))
    return {};
  return op->getOpOperands().drop_back(isa<DerivedOp>(op) ? 1 : 0);
}

SmallVector<OpOperand *> ol::getRoots(Operation *scope) {
  SmallVector<OpOperand *> roots;
  scope->walk([&](Operation *op) {
    if (isa<OperatorOpInterface, YieldOp>(op))
      return;
    for (OpOperand &use : op->getOpOperands())
      if (isa<OperatorType>(use.get().getType()))
        roots.push_back(&use);
  });
  return roots;
}

bool ol::hasICode(Operation *scope) {
  auto stopAtICode = [](Operation *op) {
    return op->getName().getDialectNamespace() == "icode"
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return scope->walk(stopAtICode).wasInterrupted();
}

void ol::walkFormula(Value formula, function_ref<void(Operation *)> visit) {
  DenseSet<Operation *> seen;
  auto recurse = [&](auto &self, Operation *op) -> void {
    if (!seen.insert(op).second)
      return;
    for (OpOperand &use : getSubformulas(op))
      self(self, use.get().getDefiningOp());
    visit(op);
  };
  recurse(recurse, formula.getDefiningOp());
}

bool ol::containsOp(Value formula, function_ref<bool(Operation *)> predicate) {
  bool found = false;
  walkFormula(formula, [&](Operation *op) { found = found || predicate(op); });
  return found;
}

/// Whether sums of linear kernels have no form for `op`, whatever its operands.
static bool isGeneralOp(Operation *op) {
  if (auto both = dyn_cast<CartesianOp>(op)) {
    OperatorType a = typeOf(both.getLhs()), b = typeOf(both.getRhs());
    return !a.isUnary() || !b.isUnary() || a.getOutput() != b.getOutput();
  }
  return isa<MapOp, FoldOp, RouteOp, BindOp, DotOp, NormInfOp, ChebyshevOp,
             PolyOp, InsideOp, ZTestOp, MMMOp, TiledOp, AlgebraOp,
             AlgebraTilesOp>(op) ||
         (isa<TensorOp>(op) && !typeOf(op->getResult(0)).isRepeatable());
}

bool ol::isGeneral(Value formula) { return containsOp(formula, isGeneralOp); }

bool ol::isGather(Value formula) {
  return isa<FloatType>(typeOf(formula).getElementType()) &&
         !containsOp(formula, [](Operation *op) {
           return !isPermutation(op) &&
                  !isa<IdentityOp, WindowOp, ResizeOp, ComposeOp, TensorOp,
                       IsolatedOp, SimdOp, ParallelOp>(op);
         });
}

LogicalResult ol::checkFormulas(Operation *scope) {
  constexpr int64_t maxDepth = 1000, maxOps = 100'000;
  struct Extent {
    int64_t depth = 1, ops = 1;
    bool convertsElements = false, isGeneral = false;
  };
  // An operand precedes its user, so one sweep needs no recursion.
  DenseMap<Value, Extent> extents;
  auto reportUnknown = [](OpOperand &use) {
    return use.getOwner()->emitOpError(
        "uses an operator that is not defined by a formula in this function");
  };
  WalkResult result = scope->walk([&](OperatorOpInterface op) -> WalkResult {
    Extent extent{.convertsElements = !typeOf(op->getResult(0)).isUniform(),
                  .isGeneral = isGeneralOp(op)};
    auto diagonal = dyn_cast<DiagonalOp>(*op);
    if (Value array = diagonal ? diagonal.getArray() : nullptr)
      if (auto table = array.getDefiningOp<TableOp>()) {
        extent.depth += extents.lookup(table.getFormula()).depth;
        extent.ops += extents.lookup(table.getFormula()).ops;
      }
    for (OpOperand &use : getSubformulas(op)) {
      auto operand = extents.find(use.get());
      if (operand == extents.end())
        return reportUnknown(use);
      extent.depth = std::max(extent.depth, operand->second.depth + 1);
      extent.ops += operand->second.ops;
      extent.convertsElements |= operand->second.convertsElements;
      extent.isGeneral |= operand->second.isGeneral;
    }
    if (extent.isGeneral &&
        isa<TransposeOp, IndexedSumOp, FeedOp, VectorTensorOp, StreamedOp>(op))
      return op.emitOpError("needs a linear operator, and not one with maps, "
                            "folds or matrix products");
    if (extent.convertsElements && isa<TransposeOp>(op))
      return op.emitError("cannot transpose a formula that converts between "
                          "real and complex numbers");
    if (extent.depth > maxDepth)
      return op.emitError("formula is nested more than ")
             << maxDepth << " deep";
    if (extent.ops > maxOps)
      return op.emitError("formula has more than ")
             << maxOps << " operators, counting each use of a shared one";
    extents[op->getResult(0)] = extent;
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  for (OpOperand *root : getRoots(scope))
    if (!extents.contains(root->get()))
      return reportUnknown(*root);
  return success();
}

Value ol::buildLoopBody(OpBuilder &builder, Operation *loop,
                        function_ref<Value(Value)> body) {
  OpBuilder::InsertionGuard guard(builder);
  Block *block = builder.createBlock(&loop->getRegion(0), {},
                                     builder.getIndexType(), loop->getLoc());
  Value yielded = body(block->getArgument(0));
  YieldOp::create(builder, loop->getLoc(), yielded);
  return yielded;
}

void ol::eraseUnusedFormulas(Operation *scope) {
  scope->walk<WalkOrder::PreOrder, ReverseIterator>([](Operation *op) {
    if (!isa<OperatorOpInterface, TableOp>(op) || !op->use_empty())
      return WalkResult::advance();
    op->erase();
    return WalkResult::skip();
  });
}
