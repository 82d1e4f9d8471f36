//===- KernelRules.cpp - Rules for the nonlinear kernels ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;
using enum ScalarKind;
using Scalars = ArrayRef<Scalar>;
using RightSide = std::optional<Formula>;

/// Dot(n) = MMM(1, n, 1)
static RightSide dotAsProduct(DotOp op) { return mmm({{1, op.getSize(), 1}}); }

/// NormInf(n) = Fold(max, 0)·Map(abs) = Fold(max(a, |x|), 0)
static RightSide normAsFold(NormInfOp op) {
  return fold(op.getSize(), 1, 0,
              [](Scalars v) { return Scalar::apply(Max, {v[0], abs(v[1])}); });
}

/// Chebyshev(n) = NormInf(n)·Map(-)
static RightSide distanceAsNorm(ChebyshevOp op) {
  Size n = op.getSize();
  return onVectors<NormInfOp>(n, 1, n.value()) * map(n, 2, functionOf(Sub));
}

/// Poly(n) = Fold(y·x + a, 0)·(J × Broadcast)
static RightSide horner(PolyOp op) {
  Size terms = op.getSize() + 1;
  return fold(terms, 2, 0, [](Scalars v) { return v[0] * v[2] + v[1]; }) *
         cartesian(J(terms), broadcast(terms));
}

/// Poly(n) = Dot(n + 1)·(I × Scan(·, 1)·Broadcast)
static RightSide byPowers(PolyOp op) {
  Size terms = op.getSize() + 1;
  return onVectors<DotOp>({terms, terms}, 1, terms.value()) *
         cartesian(I(terms),
                   scan(terms, 1, 1, functionOf(Mul)) * broadcast(terms));
}

/// Inside(A, b) = Fold(and, 1)·Map(<)(·, b)·MMM(1, n, m)(·, Aᵀ), so that the
/// faces lie in the lanes.
static RightSide insideAllFaces(InsideOp op) {
  Constants normals = op.getNormals().getValues(),
            bounds = op.getBounds().getValues();
  int64_t m = bounds.size(), n = columnsOf(op);
  std::vector<Constant> transposed;
  for (int64_t position : llvm::seq(m * n))
    transposed.push_back(normals[position % m * n + position / m]);
  return fold(m, 1, 1, functionOf(Min)) * map(m, 2, functionOf(Less)) *
         bind(m, bounds) * mmm({{1, n, m}}) * bind(n, std::move(transposed));
}

/// The mean comes first, so that the squares of the deviations do not cancel.
static RightSide zTestInTwoPasses(ZTestOp op) {
  int64_t n = op.getSize();
  Real expected = op.getMean().getValues()[0].re,
       z = Rational::fromFloat(op.getQuantile());
  Formula mean =
      map(1, 1, [=](Scalars sum) { return sum[0] / sum[0].number(n); }) *
      fold(n, 1, 0, functionOf(Add));
  Formula squares = fold(n, 2, 0,
                         [](Scalars v) {
                           Scalar deviation = v[1] - v[2];
                           return v[0] + deviation * deviation;
                         }) *
                    cartesian(I(n), broadcast(n));
  Formula decision = map(1, 2, [=](Scalars v) {
    Scalar error = sqrt(v[0] / v[0].number(Real(n) * (n - 1)));
    Scalar limit = error * error.number(z);
    return abs(v[1] - error.number(expected)) < limit;
  });
  return decision * cartesian(squares, I(1)) * route({n, 1}, {0, 1, 1}) *
         cartesian(I(n), mean) * route(Size(n), {0, 0});
}

void ol::addKernelRules(RuleSet &rules) {
  const Rule kernelRules[] = {
      {"dot_mmm", dotAsProduct, anywhere},
      {"norm_fold", normAsFold, anywhere},
      {"chebyshev_norm", distanceAsNorm, anywhere},
      {"horner", horner, anywhere},
      {"poly_powers", byPowers, anywhere},
      {"inside_faces", insideAllFaces, anywhere},
      {"z_test_passes", zTestInTwoPasses, anywhere},
  };
  llvm::append_range(rules.breakdowns, kernelRules);
}
