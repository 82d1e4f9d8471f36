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

// A(B(x)) -> (A·B)(x), so that the loops of A and B can merge.
LogicalResult ApplyOp::canonicalize(ApplyOp op, PatternRewriter &rewriter) {
  if (op.getInputs().size() != 1 || !op.getInputs().front().hasOneUse())
    return failure();
  auto inner = op.getInputs().front().getDefiningOp<ApplyOp>();
  if (!inner || inner->getBlock() != op->getBlock() ||
      !typeOf(inner.getFormula()).isUniform() ||
      !typeOf(op.getFormula()).isUniform())
    return failure();
  Value product = ComposeOp::create(
      rewriter, op.getLoc(), ValueRange{op.getFormula(), inner.getFormula()});
  rewriter.replaceOpWithNewOp<ApplyOp>(op, op.getResultTypes(), product,
                                       inner.getInputs(), ValueRange());
  return success();
}
