//===- RealRules.cpp - DFTs of real data ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Trig.h"

using namespace spiral;
using namespace spiral::ol;

//===----------------------------------------------------------------------===//
// Through a complex DFT of half the length
//===----------------------------------------------------------------------===//

// With n = 2m, let Z be the DFT of the m numbers x[2j] + i·x[2j+1]. Entries k
// and m - k of either spectrum give those of the other: if a is the first and b
// the conjugate of the second, they are
//   s·b + (a - b)·c    conj(s·a - (a - b)·c)    c = s·(1 + r·i·ω^k)/2
// From Z to X, r = -1 and s = 1. Back, and unscaled, r = 1 and s = 2.

/// That step for the entries 1 to m - 1, in zigzag order.
static Formula mixPairs(int64_t m, int64_t r) {
  int64_t s = r < 0 ? 1 : 2, pairs = (m - 1) / 2;
  if (pairs == 0)
    return conjugate(s);

  Formula turns = diagonal(2 * pairs, [=](const Index &i, IndexScope &) {
    return Table::powers(2 * m, r, {i / pairs, i % pairs + 1});
  });
  Formula mean = matrix(1, 2, [=](int64_t, int64_t column) {
    Real half = Real(s) / 2;
    return column == 0 ? Constant(half) : Constant(0, half * r);
  });
  auto mix = [=](const Formula &c) {
    Formula second = directSum({I(1), conjugate()});
    return unrolled(second * matrixOf(3, {0, s, 1, s, 0, -1}) *
                    directSum({I(2), c}) * matrixOf(2, {1, 0, 0, 1, 1, -1}) *
                    second);
  };
  Formula tabulated =
      withTable(tensor(mean, I(pairs)) * turns, [=](Value table) {
        return indexedSum(pairs, [=](Value k) {
          return mix(diagonal(1, [=](const Index &, IndexScope &scope) {
            return Table::stored(table.getAsOpaquePointer(), scope.variable(k));
          }));
        });
      });
  // Only a table of powers factors into small ones.
  Formula factored = indexedSum(pairs, [=](Value k) {
    Formula power = diagonal(1, [=](const Index &, IndexScope &scope) {
      return Table::powers(2 * m, r, Index(scope.variable(k)) + 1);
    });
    return mix(mean * directSum({I(1), power}) * matrixOf(1, {1, 1}));
  });
  constexpr int64_t mostTabulated = 1 << 16;
  const Formula &mixed = pairs <= mostTabulated ? tabulated : factored;
  return m % 2 == 0 ? directSum({mixed, conjugate(s)}) : mixed;
}

/// Half the length of a one-dimensional transform, if that is whole, above 1,
/// and short enough for `ol.zigzag`.
static int64_t halfLength(ArrayRef<int64_t> sizes) {
  return sizes.size() == 1 && sizes[0] % 2 == 0 && sizes[0] > 2 &&
                 sizes[0] <= Index::maxFactor
             ? sizes[0] / 2
             : 0;
}

static std::optional<Formula> forwardByHalf(PRDFTOp op) {
  int64_t m = halfLength(op.getSizes());
  if (m == 0)
    return std::nullopt;
  Formula ends = onParts(1, {1, 1, 0, 0, 1, -1, 0, 0});
  return (zigzag(m + 1, /*inverse=*/true) *
          directSum({ends, mixPairs(m, -1) * zigzag(m - 1)}) * DFT(m) *
          toComplex(m))
      .onComplex();
}

static std::optional<Formula> inverseByHalf(IPRDFTOp op) {
  int64_t m = halfLength(op.getSizes());
  if (m == 0)
    return std::nullopt;
  Formula ends = onParts(2, {1, 0, 1, 0, 1, 0, -1, 0});
  return toReals(m) * DFT(m, 1) *
         directSum({ends, zigzag(m - 1, /*inverse=*/true) * mixPairs(m, 1)}) *
         zigzag(m + 1);
}

//===----------------------------------------------------------------------===//
// Through a pruned complex DFT of the same length
//===----------------------------------------------------------------------===//

static std::optional<Formula> forwardByComplex(PRDFTOp op) {
  if (op.getSizes().size() != 1)
    return std::nullopt;
  int64_t n = op.getSizes()[0];
  return (resize(n, n / 2 + 1) * DFT(n)).onComplex() * toComplex(n) *
         tensor(I(n), resize(1, 2));
}

/// The real part of the DFT, in which an input that also stands for its
/// conjugate counts twice.
static std::optional<Formula> inverseByComplex(IPRDFTOp op) {
  if (op.getSizes().size() != 1)
    return std::nullopt;
  int64_t n = op.getSizes()[0];
  Formula realPart = onParts(1, {1, 0, 0, 0});
  std::vector<Formula> weights = {realPart};
  if (n > 2)
    weights.push_back(scale(2, I((n - 1) / 2)));
  if (n % 2 == 0)
    weights.push_back(realPart);
  return tensor(I(n), resize(2, 1)).onReals() * toReals(n) * DFT(n, 1) *
         resize(n / 2 + 1, n) * directSum(weights);
}

//===----------------------------------------------------------------------===//
// Several dimensions
//===----------------------------------------------------------------------===//

// The first dimension is complex, and the others remain a real transform.

static std::optional<Formula> forwardBySlabs(PRDFTOp op) {
  ArrayRef<int64_t> sizes = op.getSizes(), slab = sizes.drop_front();
  if (slab.empty())
    return std::nullopt;
  return tensor(DFT(sizes[0]), I(halfSpectrumSize(slab))).onComplex() *
         tensor(I(sizes[0]), PRDFT(slab));
}

static std::optional<Formula> inverseBySlabs(IPRDFTOp op) {
  ArrayRef<int64_t> sizes = op.getSizes(), slab = sizes.drop_front();
  if (slab.empty())
    return std::nullopt;
  return tensor(I(sizes[0]), IPRDFT(slab)) *
         tensor(DFT(sizes[0], 1), I(halfSpectrumSize(slab)));
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

template <typename Op>
static std::optional<Formula> unroll(Op op) {
  if (std::max(rowsOf(op), columnsOf(op)) > UnrolledOp::maxSize / 2)
    return std::nullopt;
  return unrolled(isa<PRDFTOp>(op) ? PRDFT(op.getSizes())
                                   : IPRDFT(op.getSizes()));
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  Value transform = op->getResult(0);
  return !situation.unrolled &&
         std::max(rowsOf(transform), columnsOf(transform)) <= 128;
}

/// It does twice the work, unless simplification finds the symmetry.
static bool ifNoHalf(Operation *op, const Choice &, Situation) {
  auto forward = dyn_cast<PRDFTOp>(op);
  return halfLength(forward ? forward.getSizes()
                            : cast<IPRDFTOp>(op).getSizes()) == 0;
}

void ol::addRealRules(RuleSet &rules) {
  const Rule realRules[] = {
      {"real_unroll", unroll<PRDFTOp>, asKernel},
      {"real_half", forwardByHalf, anywhere},
      {"real_complex", forwardByComplex, ifNoHalf},
      {"real_slabs", forwardBySlabs, anywhere},
      {"inverse_real_unroll", unroll<IPRDFTOp>, asKernel},
      {"inverse_real_half", inverseByHalf, anywhere},
      {"inverse_real_complex", inverseByComplex, ifNoHalf},
      {"inverse_real_slabs", inverseBySlabs, anywhere},
  };
  llvm::append_range(rules.breakdowns, realRules);
}
