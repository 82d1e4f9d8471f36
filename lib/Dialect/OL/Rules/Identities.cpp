//===- Identities.cpp - Equivalent data flows -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;

//===----------------------------------------------------------------------===//
// Tensor products
//===----------------------------------------------------------------------===//

Formula ol::rowsThenColumns(Value a, Value b) {
  return tensor(a, I(rowsOf(b))) * tensor(I(columnsOf(a)), b);
}

/// A ⊗ B = (A ⊗ I)(I ⊗ B)
static std::optional<Formula> rowsFirst(TensorOp op) {
  if (isIdentity(op.getLhs()) || isIdentity(op.getRhs()))
    return std::nullopt;
  return rowsThenColumns(op.getLhs(), op.getRhs());
}

/// A ⊗ B = (I ⊗ B)(A ⊗ I)
static std::optional<Formula> columnsFirst(TensorOp op) {
  Value a = op.getLhs(), b = op.getRhs();
  if (isIdentity(a) || isIdentity(b))
    return std::nullopt;
  return tensor(I(rowsOf(a)), b) * tensor(a, I(columnsOf(b)));
}

/// A(m) ⊗ B(n) = L(mn, m)·(B ⊗ A)·L(mn, n)
static std::optional<Formula> commute(TensorOp op) {
  if (!op.getType().isMatrix())
    return std::nullopt;
  Value a = op.getLhs(), b = op.getRhs();
  return L(rowsOf(op), rowsOf(a)) * tensor(b, a) *
         L(columnsOf(op), columnsOf(b));
}

/// I(mn) = I(m) ⊗ I(n)
static Choices identityFactors(IdentityOp op) {
  return factorPairs(op.getSize());
}
static Formula splitIdentity(IdentityOp, const Choice &mn) {
  return tensor(I(mn[0]), I(mn[1]));
}

/// I(mn) ⊗ A = I(m) ⊗ (I(n) ⊗ A)
static Choices tileSizes(TensorOp op) {
  return isIdentity(op.getLhs()) ? factorPairs(rowsOf(op.getLhs())) : Choices();
}
static Formula tile(TensorOp op, const Choice &mn) {
  return tensor(I(mn[0]), tensor(I(mn[1]), op.getRhs()));
}

/// I(m) ⊗ A = A ⊕ ... ⊕ A
static std::optional<Formula> toIndexedSum(TensorOp op) {
  if (!isIdentity(op.getLhs()))
    return std::nullopt;
  return indexedSum(rowsOf(op.getLhs()),
                    [a = op.getRhs()](Value) -> Formula { return a; });
}

//===----------------------------------------------------------------------===//
// Stride permutations
//===----------------------------------------------------------------------===//

/// The pairs (k, m) with L(kmn, km).
static Choices strideFactors(StrideOp op) {
  return factorPairs(op.getStride());
}

/// The pairs (k, m) with L(kmn, n).
static Choices cofactors(StrideOp op) {
  return factorPairs(op.getSize() / op.getStride());
}

/// L(kmn, km) = L(kmn, k)·L(kmn, m)
static Formula multiplyStrides(StrideOp op, const Choice &km) {
  return L(op.getSize(), km[0]) * L(op.getSize(), km[1]);
}

/// L(kmn, n) = L(kmn, kn)·L(kmn, mn)
static Formula wrapStrides(StrideOp op, const Choice &km) {
  Size n = op.getStride();
  return L(op.getSize(), km[0] * n) * L(op.getSize(), km[1] * n);
}

/// L(kmn, n) = (L(kn, n) ⊗ I(m))·(I(k) ⊗ L(mn, n))
static Formula tileRows(StrideOp op, const Choice &km) {
  Size k = km[0], m = km[1], n = op.getStride();
  return tensor(L(k * n, n), I(m)) * tensor(I(k), L(m * n, n));
}

/// L(kmn, km) = (I(k) ⊗ L(mn, m))·(L(kn, k) ⊗ I(m))
static Formula tileColumns(StrideOp op, const Choice &km) {
  Size k = km[0], m = km[1], n = op.getSize() / op.getStride();
  return tensor(I(k), L(m * n, m)) * tensor(L(k * n, k), I(m));
}

/// A transposition of k × k blocks between transpositions within rows of them:
///   L(k²mn, km) = (I(k) ⊗ L(kmn, m))·(L(k², k) ⊗ I(mn))·(I(k) ⊗ L(kn, k) ⊗
///   I(m))
static Choices blockCounts(StrideOp op) {
  Choices counts;
  for (int64_t k : divisors(op.getStride()))
    if (k > 1 && op.getSize() / op.getStride() % k == 0)
      counts.push_back({k});
  return counts;
}
Formula ol::blockStride(StrideOp op, const Choice &count) {
  Size k = count[0], m = op.getStride() / k, n = op.getSize() / (k * k * m);
  return tensor(I(k), L(k * m * n, m)) * tensor(L(k * k, k), I(m * n)) *
         tensor(I(k), tensor(L(k * n, k), I(m)));
}

/// L(mn, m)·L(mn, n) = I(mn)
static std::optional<Formula> cancelStrides(ComposeOp op) {
  OperandRange factors = op.getFactors();
  auto cancel = llvm::adjacent_find(factors, areInverseStrides);
  if (cancel == factors.end())
    return std::nullopt;
  Formula product = I(rowsOf(op));
  for (auto factor = factors.begin(); factor != factors.end(); ++factor)
    if (factor != cancel && factor != std::next(cancel))
      product = std::move(product) * *factor;
  return product;
}

void ol::addIdentities(RuleSet &rules) {
  const Rule identities[] = {
      {"rows_first", rowsFirst},
      {"columns_first", columnsFirst},
      {"commute", commute},
      {"split_identity", identityFactors, splitIdentity},
      {"tile", tileSizes, tile},
      {"to_indexed_sum", toIndexedSum},
      {"multiply_strides", strideFactors, multiplyStrides},
      {"wrap_strides", cofactors, wrapStrides},
      {"tile_rows", cofactors, tileRows},
      {"tile_columns", strideFactors, tileColumns},
      {"block_stride", blockCounts, blockStride},
      {"cancel_strides", cancelStrides},
  };
  llvm::append_range(rules.identities, identities);
}
