//===- Repetition.cpp - Sees formulas as loops ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Repetition.h"

#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;

bool ol::needsLoop(Operation *op) {
  return isa<NonTerminalOpInterface, ButterflyOp, MatrixOp, PointwiseOp,
             CartesianOp, FeedOp, IsolatedOp, BufferedOp, MapOp, FoldOp,
             RouteOp, BindOp, TiledOp, AlgebraTilesOp>(op);
}

bool ol::isFree(Value formula) { return !containsOp(formula, needsLoop); }

bool ol::isDiagonalMatrix(Value formula) {
  return !containsOp(
      formula,
      std::not_fn(
          llvm::IsaPred<DiagonalOp, TwiddleOp, IdentityOp, ScaleOp, ComposeOp,
                        TensorOp, DirectSumOp, IndexedSumOp>));
}

std::optional<Repetition> Repetition::ofColumns(Value formula) {
  auto product = formula.getDefiningOp<TensorOp>();
  if (!product || !isIdentity(product.getRhs()))
    return std::nullopt;
  Repetition inner =
      ofColumns(product.getLhs()).value_or(Repetition{product.getLhs(), 1});
  return Repetition{inner.a, inner.count * rowsOf(product.getRhs())};
}

std::optional<Repetition> Repetition::ofBlocks(Value formula) {
  auto product = formula.getDefiningOp<TensorOp>();
  if (!product || !isIdentity(product.getLhs()))
    return std::nullopt;
  Repetition inner =
      ofBlocks(product.getRhs()).value_or(Repetition{product.getRhs(), 1});
  return Repetition{inner.a, inner.count * rowsOf(product.getLhs())};
}

Value ol::unwrap(Value formula) {
  Operation *op = formula.getDefiningOp();
  return isa<SimdOp, DerivedOp, TaggedOp, ScaleOp>(op)
             ? unwrap(op->getOperand(0))
             : formula;
}

Tasks Tasks::of(Value formula, int64_t inner) {
  formula = unwrap(formula);
  auto gcdOfSides = [](Value a) { return std::gcd(rowsOf(a), columnsOf(a)); };
  if (auto vector = formula.getDefiningOp<VectorTensorOp>())
    return of(vector.getInput(), inner * vector.getCount());
  if (auto columns = Repetition::ofColumns(formula))
    return of(columns->a, inner * columns->count);
  if (auto blocks = Repetition::ofBlocks(formula))
    return {blocks->count, gcdOfSides(blocks->a) * inner, "blocks"};
  if (auto sum = formula.getDefiningOp<IndexedSumOp>())
    return {sum.getCount(), gcdOfSides(sum.getYielded()) * inner, "blocks"};
  if (auto strips = formula.getDefiningOp<BufferedOp>()) {
    int64_t width = inner % strips.getWidth() == 0 ? strips.getWidth() : inner;
    return {inner / width, width, "equal strips"};
  }
  if (isa<TwiddleOp, DiagonalOp, IdentityOp, PointwiseOp>(
          formula.getDefiningOp()))
    return {rowsOf(formula) * inner, 1, "elements"};
  return {inner, 1, "columns"};
}
