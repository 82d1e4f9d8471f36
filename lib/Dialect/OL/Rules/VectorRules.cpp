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
#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;

/// The lanes for `count` instances of something: as many as the tag allows and
/// as they half fill.
static int64_t lanesFor(TaggedOp op, int64_t count) {
  auto tag = dyn_cast<VecAttr>(op.getTags()[0]);
  return tag ? std::min<int64_t>(tag.getLanes(), llvm::PowerOf2Ceil(count)) : 1;
}

static Formula retag(TaggedOp op, Formula a) {
  return tagged(op.getTags(), std::move(a));
}

/// vec(A(0) ⊕ A(1) ⊕ ...) has one kernel A(j) in each lane.
static std::optional<Formula> vectorizeBlocks(TaggedOp op) {
  auto sum = op.getInput().getDefiningOp<IndexedSumOp>();
  if (!sum || !sum.getYielded().getDefiningOp<UnrolledOp>() ||
      lanesFor(op, sum.getCount()) == 1)
    return std::nullopt;
  return simd(sum.getResult(), lanesFor(op, sum.getCount()));
}

/// vec(A·B) = vec(A)·vec(B), and likewise for sums, scaling and derivations.
static std::optional<Formula> distribute(TaggedOp op) {
  Operation *input = op.getInput().getDefiningOp();
  if (!isa<ComposeOp, DirectSumOp, IndexedSumOp, ScaleOp, DerivedOp,
           IsolatedOp>(input))
    return std::nullopt;
  return mapSubformulas(input, [=](Value a) { return retag(op, a); });
}

/// vec(A ⊗ I(m)) = (A ⊗ I(m/ν)) ⊗ I(ν), on vectors.
static std::optional<Formula> vectorizeColumns(TaggedOp op) {
  auto product = op.getInput().getDefiningOp<TensorOp>();
  if (!product || !isIdentity(product.getRhs()))
    return std::nullopt;
  int64_t m = rowsOf(product.getRhs()), nu = lanesFor(op, m);
  if (nu == 1)
    return std::nullopt;
  if (m % nu != 0)
    return vectorTensor(product.getLhs(), m, nu);
  return vectorTensor(tensor(product.getLhs(), I(m / nu)), nu, nu);
}

/// Roughly the lanes that `a` can use well by itself: those of its own
/// interleaved vectors, or else the side of a square, as a transposition needs.
static int64_t ownLanes(TaggedOp op, Value a) {
  auto product = a.getDefiningOp<TensorOp>();
  if (product && isIdentity(product.getRhs()))
    return lanesFor(op, rowsOf(product.getRhs()));
  int64_t n = std::min(rowsOf(a), columnsOf(a)), nu = lanesFor(op, n);
  // From here on, idle lanes cost less than one spilling kernel in each lane.
  if (n > 64 || (n >= 32 && n % 8 == 0))
    return nu;
  while (n % (nu * nu) != 0)
    nu /= 2;
  return nu;
}

/// vec(I(m) ⊗ A) = I(m/ν) ⊗ (L·(A ⊗ I(ν))·L), one instance of A in each lane.
/// It pays when A is too small to fill the lanes by itself.
static std::optional<Formula> vectorizeAcross(TaggedOp op) {
  auto product = op.getInput().getDefiningOp<TensorOp>();
  if (!product || !isIdentity(product.getLhs()) || !op.getType().isUnary())
    return std::nullopt;
  Value a = product.getRhs();
  int64_t m = rowsOf(product.getLhs()), nu = lanesFor(op, m);
  if (nu <= ownLanes(op, a) || isVectorized(a))
    return std::nullopt;
  Size rows = rowsOf(a), columns = columnsOf(a);
  auto across = [&](int64_t count) {
    return retag(op, L(rows * count, count)).on(typeOf(a).getOutput().element) *
           vectorTensor(a, count, nu) * retag(op, L(columns * count, columns));
  };
  if (m < nu)
    return across(m);
  Formula whole = tensor(I(m / nu), across(nu));
  return m % nu == 0 ? whole : directSum({whole, across(m % nu)});
}

/// vec(I(m) ⊗ A) = I(m) ⊗ vec(A)
/// vec(A ⊗ B) = vec((A ⊗ I)(I ⊗ B))
static std::optional<Formula> enterTensor(TaggedOp op) {
  auto product = op.getInput().getDefiningOp<TensorOp>();
  if (!product)
    return std::nullopt;
  Value a = product.getLhs(), b = product.getRhs();
  if (isIdentity(a))
    return tensor(a, retag(op, b));
  if (isIdentity(b))
    return std::nullopt;
  return retag(op, rowsThenColumns(a, b));
}

/// Blocks of ν rows are transposed, and then whole vectors move:
///   vec(L(kνn, n)) = (L(kn, n) ⊗ I(ν))·(I(k) ⊗ vec(L(νn, n)))
///   vec(L(νn, n))  = (I(n/ν) ⊗ L(ν², ν))·(L(n, n/ν) ⊗ I(ν))
static std::optional<Formula> vectorizeStride(TaggedOp op) {
  auto stride = op.getInput().getDefiningOp<StrideOp>();
  if (!stride)
    return std::nullopt;
  int64_t n = stride.getStride(), m = stride.getSize() / n;
  int64_t nu = lanesFor(op, std::min(m, n)), k = m / nu;
  if (nu == 1)
    return std::nullopt;
  // Masked blocks have no formula; they follow from the addresses.
  if (m % nu != 0 || n % nu != 0)
    return simd(stride.getResult(), nu);
  if (k > 1)
    return vectorTensor(L(k * n, n), nu, nu) *
           tensor(I(k), retag(op, L(nu * n, n)));
  Formula inRegisters = simd(L(nu * nu, nu), nu);
  if (n == nu)
    return inRegisters;
  return tensor(I(n / nu), inRegisters) * vectorTensor(L(n, n / nu), nu, nu);
}

/// Diagonals, copies, padding and reversals work on whole vectors as they are.
static std::optional<Formula> vectorizeDiagonal(TaggedOp op) {
  int64_t nu = lanesFor(op, rowsOf(op));
  if (nu == 1 || !isa<TwiddleOp, DiagonalOp, IdentityOp, ReverseOp, ResizeOp>(
                     op.getInput().getDefiningOp()))
    return std::nullopt;
  return simd(op.getInput(), nu);
}

/// vec(Pointwise(n)) = Pointwise(1) ⊗ I(n), on vectors.
static std::optional<Formula> vectorizePointwise(TaggedOp op) {
  int64_t nu = lanesFor(op, rowsOf(op));
  if (nu == 1 || !op.getInput().getDefiningOp<PointwiseOp>())
    return std::nullopt;
  return retag(op, tensor(pointwise(1), I(rowsOf(op))));
}

/// Whatever else is terminal stays scalar, or as vectorised as it is.
static std::optional<Formula> dropTag(TaggedOp op) {
  if (isa<NonTerminalOpInterface, PinOp, TaggedOp>(
          op.getInput().getDefiningOp()))
    return std::nullopt;
  return op.getInput();
}

/// vec(vec(A)) = vec(A), with the outer bound.
static std::optional<Formula> replaceTag(TaggedOp op) {
  if (auto inner = op.getInput().getDefiningOp<TaggedOp>())
    return retag(op, inner.getInput());
  return std::nullopt;
}

void ol::addVectorRules(RuleSet &rules) {
  const Rule vectorRules[] = {
      {"vec_blocks", vectorizeBlocks},
      {"vec_distribute", distribute},
      {"vec_columns", vectorizeColumns},
      {"vec_across", vectorizeAcross},
      {"vec_enter_tensor", enterTensor},
      {"vec_stride", vectorizeStride},
      {"vec_diagonal", vectorizeDiagonal},
      {"vec_pointwise", vectorizePointwise},
      {"vec_replace", replaceTag},
      {"vec_drop", dropTag},
  };
  llvm::append_range(rules.tagRules, vectorRules);
}
