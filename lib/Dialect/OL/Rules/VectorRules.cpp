//===- VectorRules.cpp - Rules for the tag vec(ν) -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A formula is vectorised when it is made of A ⊗ I(ν) on vectors, diagonals,
// and transpositions in registers. The tag's ν is an upper bound: a small
// construct takes fewer lanes. Where ν does not divide, the last vector is
// masked.

#include "Dialect/OL/IR/Traversal.h"
#include "Tags.h"

using namespace spiral;
using namespace spiral::ol;

using Left = Tagged<VecAttr>;

/// The lanes for `count` instances of something: as many as the tag allows and
/// as they half fill.
static int64_t lanesFor(Left left, int64_t count) {
  return std::min<int64_t>(left.tag.getLanes(), llvm::PowerOf2Ceil(count));
}

/// vec(A(0) ⊕ A(1) ⊕ ...) has one kernel A(j) in each lane.
static std::optional<Formula> vectorizeBlocks(Left left) {
  auto sum = left.as<IndexedSumOp>();
  if (!sum || sum.getRanks() || !sum.getYielded().getDefiningOp<UnrolledOp>() ||
      lanesFor(left, sum.getCount()) == 1)
    return std::nullopt;
  return simd(sum.getResult(), lanesFor(left, sum.getCount()));
}

/// vec(A·B) = vec(A)·vec(B), and likewise for sums, scaling and derivations.
static std::optional<Formula> distribute(Left left) {
  Operation *input = left.input.getDefiningOp();
  if (!isa<ComposeOp, CartesianOp, DirectSumOp, IndexedSumOp, ScaleOp,
           DerivedOp, IsolatedOp, BufferedOp, ParallelOp>(input))
    return std::nullopt;
  return tagSubformulas(input, left.tag);
}

/// vec(A ⊗ I(m)) = (A ⊗ I(m/ν)) ⊗ I(ν), on vectors.
static std::optional<Formula> vectorizeColumns(Left left) {
  auto product = left.as<TensorOp>();
  if (!product || !isIdentity(product.getRhs()))
    return std::nullopt;
  int64_t m = rowsOf(product.getRhs()), nu = lanesFor(left, m);
  if (nu == 1)
    return std::nullopt;
  if (m % nu != 0)
    return vectorTensor(product.getLhs(), m, nu);
  return vectorTensor(tensor(product.getLhs(), I(m / nu)), nu, nu);
}

/// Roughly the lanes that `a` can use well by itself: those of its own
/// interleaved vectors, or else the side of a square, as a transposition needs.
static int64_t ownLanes(Left left, Value a) {
  auto product = a.getDefiningOp<TensorOp>();
  if (product && isIdentity(product.getRhs()))
    return lanesFor(left, rowsOf(product.getRhs()));
  int64_t n = std::min(rowsOf(a), columnsOf(a)), nu = lanesFor(left, n);
  // From here on, idle lanes cost less than one spilling kernel in each lane.
  if (n > 64 || (n >= 32 && n % 8 == 0))
    return nu;
  while (n % (nu * nu) != 0)
    nu /= 2;
  return nu;
}

/// vec(I(m) ⊗ A) = I(m/ν) ⊗ (L·(A ⊗ I(ν))·L), one instance of A in each lane.
/// It pays when A is too small to fill the lanes by itself.
static std::optional<Formula> vectorizeAcross(Left left) {
  auto product = left.as<TensorOp>();
  if (!product || !isIdentity(product.getLhs()) ||
      typeOf(left.input).getInputs().size() > 2 ||
      product.getRhs().getDefiningOp<PointwiseOp>())
    return std::nullopt;
  Value a = product.getRhs();
  int64_t m = rowsOf(product.getLhs()), nu = lanesFor(left, m);
  if (nu <= ownLanes(left, a) || isVectorized(a))
    return std::nullopt;
  Size rows = rowsOf(a), columns = columnsOf(a);
  auto across = [&](int64_t count) {
    Formula toLanes = left.retag(L(columns * count, columns));
    return left.retag(L(rows * count, count))
               .on(typeOf(a).getOutput().element) *
           vectorTensor(a, count, nu) *
           (typeOf(a).isUnary() ? toLanes : onBoth(toLanes));
  };
  if (m < nu)
    return across(m);
  Formula whole = tensor(I(m / nu), across(nu));
  return m % nu == 0 ? whole : directSum({whole, across(m % nu)});
}

/// vec(I(m) ⊗ A) = I(m) ⊗ vec(A)
/// vec(A ⊗ B) = vec((A ⊗ I)(I ⊗ B))
static std::optional<Formula> enterTensor(Left left) {
  auto product = left.as<TensorOp>();
  if (!product)
    return std::nullopt;
  Value a = product.getLhs(), b = product.getRhs();
  if (isIdentity(a))
    return tensor(a, left.retag(b));
  if (isIdentity(b))
    return std::nullopt;
  return left.retag(rowsThenColumns(a, b));
}

/// Blocks of ν rows are transposed, and then whole vectors move:
///   vec(L(kνn, n)) = (L(kn, n) ⊗ I(ν))·(I(k) ⊗ vec(L(νn, n)))
///   vec(L(νn, n))  = (I(n/ν) ⊗ L(ν², ν))·(L(n, n/ν) ⊗ I(ν))
static std::optional<Formula> vectorizeStride(Left left) {
  auto stride = left.as<StrideOp>();
  if (!stride)
    return std::nullopt;
  int64_t n = stride.getStride(), m = stride.getSize() / n;
  int64_t nu = lanesFor(left, std::min(m, n)), k = m / nu;
  if (nu == 1)
    return std::nullopt;
  // Masked blocks have no formula; they follow from the addresses.
  if (m % nu != 0 || n % nu != 0)
    return simd(stride.getResult(), nu);
  if (k > 1)
    return vectorTensor(L(k * n, n), nu, nu) *
           tensor(I(k), left.retag(L(nu * n, n)));
  Formula inRegisters = simd(L(nu * nu, nu), nu);
  if (n == nu)
    return inRegisters;
  return tensor(I(n / nu), inRegisters) * vectorTensor(L(n, n / nu), nu, nu);
}

/// Diagonals, copies, padding and reversals work on whole vectors as they are.
static std::optional<Formula> vectorizeDiagonal(Left left) {
  int64_t nu = lanesFor(left, rowsOf(left.input));
  if (nu == 1 || !left.is<TwiddleOp, DiagonalOp, IdentityOp, ReverseOp,
                          ResizeOp, WindowOp>())
    return std::nullopt;
  return simd(left.input, nu);
}

/// vec(Pointwise(n)) = Pointwise(1) ⊗ I(n), on vectors.
static std::optional<Formula> vectorizePointwise(Left left) {
  int64_t nu = lanesFor(left, rowsOf(left.input));
  if (nu == 1 || !left.as<PointwiseOp>())
    return std::nullopt;
  return left.retag(tensor(pointwise(1), I(rowsOf(left.input))));
}

/// Whatever else is terminal stays scalar, or as vectorised as it is.
static std::optional<Formula> dropTag(Left left) {
  if (awaitsExpansion(left.input))
    return std::nullopt;
  return left.input;
}

void ol::addVectorRules(RuleSet &rules) {
  const Rule vectorRules[] = {
      {"vec_blocks", onFirstTag<vectorizeBlocks, VecAttr>},
      {"vec_distribute", onFirstTag<distribute, VecAttr>},
      {"vec_columns", onFirstTag<vectorizeColumns, VecAttr>},
      {"vec_across", onFirstTag<vectorizeAcross, VecAttr>},
      {"vec_enter_tensor", onFirstTag<enterTensor, VecAttr>},
      {"vec_stride", onFirstTag<vectorizeStride, VecAttr>},
      {"vec_diagonal", onFirstTag<vectorizeDiagonal, VecAttr>},
      {"vec_pointwise", onFirstTag<vectorizePointwise, VecAttr>},
      {"vec_drop", onFirstTag<dropTag, VecAttr>},
  };
  llvm::append_range(rules.tagRules, vectorRules);
}
