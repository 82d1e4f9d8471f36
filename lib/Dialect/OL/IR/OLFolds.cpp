//===- OLFolds.cpp - Folders and canonical forms of the ol ops ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/IR/PatternMatch.h"

using namespace spiral;
using namespace spiral::ol;

/// I(n), L(n, 1) and L(n, n).
static bool doesNothing(Value formula) {
  if (auto stride = formula.getDefiningOp<StrideOp>())
    return stride.getStride() == 1 || stride.getStride() == stride.getSize();
  return isIdentity(formula);
}

bool ol::areInverseStrides(Value a, Value b) {
  auto first = a.getDefiningOp<StrideOp>();
  auto second = b.getDefiningOp<StrideOp>();
  return first && second &&
         first.getStride() * second.getStride() == first.getSize();
}

// A·I -> A    I·A -> A
OpFoldResult ComposeOp::fold(FoldAdaptor) {
  auto kept = llvm::filter_to_vector(
      getFactors(), [](Value factor) { return !doesNothing(factor); });
  if (kept.size() <= 1)
    return kept.empty() ? getFactors().front() : kept.front();
  if (kept.size() == getFactors().size())
    return {};
  getFactorsMutable().assign(kept);
  return getResult();
}

// A·(B·C) -> A·B·C    L(km, k)·L(km, m) -> I
LogicalResult ComposeOp::canonicalize(ComposeOp op, PatternRewriter &rewriter) {
  SmallVector<Value> factors;
  for (Value factor : op.getFactors()) {
    // Inlining a shared product would double the formula at every level.
    auto nested = factor.getDefiningOp<ComposeOp>();
    if (nested && factor.hasOneUse())
      llvm::append_range(factors, nested.getFactors());
    else if (!factors.empty() && areInverseStrides(factors.back(), factor))
      factors.pop_back();
    else
      factors.push_back(factor);
  }
  if (llvm::equal(factors, op.getFactors()))
    return failure();
  if (factors.empty())
    rewriter.replaceOpWithNewOp<IdentityOp>(op, op.getType(), rowsOf(op));
  else
    rewriter.replaceOpWithNewOp<ComposeOp>(op, factors);
  return success();
}

// I(1) ⊗ A -> A    A ⊗ I(1) -> A
OpFoldResult TensorOp::fold(FoldAdaptor) {
  if (isIdentity(getLhs()) && rowsOf(getLhs()) == 1)
    return getRhs();
  if (isIdentity(getRhs()) && rowsOf(getRhs()) == 1)
    return getLhs();
  return {};
}

// I(m) ⊗ I(n) -> I(mn)
LogicalResult TensorOp::canonicalize(TensorOp op, PatternRewriter &rewriter) {
  if (!doesNothing(op.getLhs()) || !doesNothing(op.getRhs()))
    return failure();
  rewriter.replaceOpWithNewOp<IdentityOp>(op, op.getType(), rowsOf(op));
  return success();
}

// A matrix that only picks inputs and places them among zeros is
// P·pad·truncate·Q, which prunes its neighbours.
LogicalResult MatrixOp::canonicalize(MatrixOp op, PatternRewriter &rewriter) {
  int64_t rows = rowsOf(op), columns = columnsOf(op);
  SetVector<int64_t> picked, placed;
  for (auto [position, entry] : llvm::enumerate(op.getEntries().getValues()))
    if (auto n = static_cast<int64_t>(position);
        entry != 0 && (entry != 1 || !picked.insert(n % columns) ||
                       !placed.insert(n / columns)))
      return failure();
  int64_t kept = std::ssize(picked);
  if (kept == 0 || rows == columns)
    return failure();

  picked.insert_range(llvm::seq(columns));
  placed.insert_range(llvm::seq(rows));
  SmallVector<int64_t> sources(rows);
  for (auto [position, row] : llvm::enumerate(placed))
    sources[row] = static_cast<int64_t>(position);

  SmallVector<Value> factors;
  auto permute = [&](ArrayRef<int64_t> order) {
    Size n = std::ssize(order);
    if (!llvm::is_sorted(order))
      factors.push_back(PermutationOp::create(
          rewriter, op.getLoc(), op.getType().withSizes(n, n), order));
  };
  auto resize = [&](int64_t from, int64_t to) {
    if (from != to)
      factors.push_back(ResizeOp::create(rewriter, op.getLoc(),
                                         op.getType().withSizes(from, to)));
  };
  permute(sources);
  resize(kept, rows);
  resize(columns, kept);
  permute(picked.getArrayRef());
  rewriter.replaceOpWithNewOp<ComposeOp>(op, factors);
  return success();
}

// ⊕(A) -> A
OpFoldResult DirectSumOp::fold(FoldAdaptor) {
  return getBlocks().size() == 1 ? getBlocks().front() : Value();
}

// 1·A -> A
OpFoldResult ScaleOp::fold(FoldAdaptor) {
  return getConstant() == 1 ? getInput() : Value();
}

// (Aᵀ)ᵀ -> A    Aᵀ -> A, for symmetric A
OpFoldResult TransposeOp::fold(FoldAdaptor) {
  Operation *input = getInput().getDefiningOp();
  if (auto transpose = dyn_cast_if_present<TransposeOp>(input))
    return transpose.getInput();
  if (isa_and_present<DFTOp, MDDFTOp, IdentityOp, ReverseOp, ButterflyOp,
                      TwiddleOp, DiagonalOp>(input))
    return getInput();
  return {};
}
