//===- CosineRules.cpp - Rules for DCT2, DCT3 and DCT4 --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each rule for DCT2 is also one for DCT3, by transposition.
//
//===----------------------------------------------------------------------===//

#include "Trig.h"

#include "Dialect/OL/IR/IndexScope.h"

using namespace spiral;
using namespace spiral::ol;
using enum TrigKind;

/// Rules with dense factors stop at this size.
constexpr int64_t largestDense = 64;

/// The even outputs see only the sums x[l] + x[n-1-l], and the odd ones only
/// the differences.
static std::optional<Formula> splitDCT2(TrigKind kind, int64_t n) {
  if (kind != DCT2 || n % 2 != 0)
    return std::nullopt;
  int64_t m = n / 2;
  return L(n, m) * directSum({trig(DCT2, m), trig(DCT4, m)}) *
         tensor(F2(), I(m)) * directSum({I(m), J(m)});
}

/// 2·cos(a)·cos((2k + 1)a) = cos(2ka) + cos((2k + 2)a). Dividing by the small
/// cosines magnifies errors by up to n.
static std::optional<Formula> dct4ByDCT2(TrigKind kind, int64_t n) {
  if (kind != DCT4 || n > largestDense)
    return std::nullopt;
  std::vector<Constant> secants;
  secants.reserve(n);
  for (int64_t l = 0; l < n; ++l)
    secants.emplace_back(Real(1) / 2 / Real::cosPi(2 * l + 1, 4 * n));
  return matrix(n, n,
                [](int64_t k, int64_t l) { return l == k || l == k + 1; }) *
         trig(DCT2, n) * diagonal(secants);
}

/// DCT3(m) at the roots of T(m) = cos(π·quarters/4), in place of those of T(m).
/// It differs from the plain one by a matrix in the shape of an X.
static Formula skewDCT3(int64_t m, int64_t quarters) {
  int64_t shift = quarters - 2;
  return trig(DCT3, m) * matrix(m, m, [=](int64_t k, int64_t l) -> Constant {
           if (k == l && 2 * l == m)
             return Real::sqrt(2) * Real::cosPi(l * shift + m, 4 * m);
           if (k == l || k + l == m)
             return Real::cosPi(l * shift + (k == l ? 0 : 2 * m), 4 * m);
           return 0;
         });
}

/// The outputs are a Chebyshev series at the roots of T(2m) = 2·T(m)² - 1.
/// Where T(m) = ±1/√2, the series halves by T(m + l) = 2·T(m)·T(l) - T(m - l).
static std::optional<Formula> dct3BySkew(TrigKind kind, int64_t n) {
  if (kind != DCT3 || n % 2 != 0 || n > largestDense)
    return std::nullopt;
  int64_t m = n / 2;
  Formula reduction = matrix(n, n, [=](int64_t k, int64_t l) -> Constant {
    if (k == l)
      return k < m ? 1 : Real::sqrt(2) / (k == m ? 2 : 1);
    return k < m && k + l == n ? -1 : 0;
  });
  SmallVector<int64_t> sources;
  for (int64_t k = 0; k < n; ++k)
    sources.push_back(k / 2 + (k % 2 == k / 2 % 2 ? 0 : m));
  return permutation(sources) * directSum({skewDCT3(m, 1), skewDCT3(m, 3)}) *
         tensor(F2(), I(m)) * reduction;
}

//===----------------------------------------------------------------------===//
// Through a complex DFT of half the length, n = 2m
//===----------------------------------------------------------------------===//

/// `pair(j)` on the j-th elements from both ends of a vector of `size`, and
/// `middle` on any that remains.
static Formula fromBothEnds(int64_t size,
                            const std::function<Formula(Value)> &pair,
                            const Formula &middle) {
  if (size == 1)
    return middle;
  Formula pairs =
      indexedSum(size / 2, [=](Value j) { return unrolled(pair(j)); });
  return zigzag(size, /*inverse=*/true) *
         (size % 2 ? directSum({pairs, middle}) : pairs) * zigzag(size);
}

/// exp(2πi·root·(first + step·j) / order), as an operator on one number.
static Formula power(Value j, int64_t order, int64_t root, int64_t first,
                     int64_t step) {
  return diagonal(1, [=](const Index &, IndexScope &scope) {
    return Table::powers(order, root, Index(scope.variable(j)) * step + first);
  });
}

/// With t[j] = x[n-1-2j] + i·x[2j] and ω = exp(2πi/8n),
///   y[2k] + i·y[n-1-2k] = ω^4k · Σ exp(2πi·jk/m) · ω^(4j + 1 - 2n) · t[j]
static std::optional<Formula> dct4ByHalf(TrigKind kind, int64_t n) {
  if (kind != DCT4 || n % 2 != 0)
    return std::nullopt;
  int64_t m = n / 2, order = 8 * n;
  auto twiddles = [=](Value j, int64_t first) {
    return directSum({power(j, order, 1, first, 4),
                      power(j, order, 1, first + 4 * (m - 1), -4)});
  };
  int64_t first = 1 + 6 * n, centre = 2 * (m - 1);
  Formula before = fromBothEnds(
      m,
      [=](Value j) {
        return twiddles(j, first) * onParts(2, 2, permutation({3, 0, 1, 2}));
      },
      unrolled(powers(1, order, 1, first + centre, 0) * onParts(1, 1, J(2))));
  Formula after = fromBothEnds(
      m,
      [=](Value k) {
        return onParts(2, 2, permutation({0, 3, 2, 1})) * twiddles(k, 0);
      },
      unrolled(powers(1, order, 1, centre, 0)));
  return toReals(m) * (after * DFT(m, 1) * before).onComplex() * toComplex(m);
}

/// Let X be the DFT of the even inputs followed by the odd ones in reverse.
/// Then
///   y[k] - i·y[n-k] = exp(-2πi·k/4n) · X[k]
/// Entries k and m - k of the half-length DFT give those of X as in
/// `real_half`, and so outputs k and m - k of both halves.
static std::optional<Formula> dct2ByHalf(TrigKind kind, int64_t n) {
  if (kind != DCT2 || n % 4 != 0)
    return std::nullopt;
  int64_t m = n / 2;
  Formula reorder = zigzag(m, /*inverse=*/true) * indexedSum(m / 2, [](Value) {
                      return onParts(2, 2, permutation({0, 2, 3, 1}));
                    });
  auto mix = [=](Value j) {
    Formula halves = matrix(2, 2, [](int64_t r, int64_t c) {
      return Real(r + c == 2 ? -1 : 1) / 2;
    });
    return onParts(2, {1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0}) *
           directSum(
               {power(j, 4 * n, -1, 1, 1), power(j, 4 * n, 1, m - 1, -1)}) *
           F2() * directSum({I(1), power(j, n, -1, 1 + n / 4, 1)}) * halves *
           directSum({I(1), conjugate()});
  };
  Formula ends = onParts(
      1, 1, diagonal(std::vector<Constant>{1, Real::cosPi(1, 4)}) * F2());
  Formula halves = directSum(
      {ends, fromBothEnds(m - 1, mix, unrolled(powers(1, 16, 1, 1, 0)))});
  return L(n, 2).onReals() * toReals(m) *
         (halves * DFT(m) * reorder).onComplex() * toComplex(m);
}

/// The same with a complex DFT of the whole length, which may be odd.
static std::optional<Formula> dct2ByComplex(TrigKind kind, int64_t n) {
  if (kind != DCT2)
    return std::nullopt;
  return realParts(n) *
         (powers(n, 4 * n, -1, 0, 1) * DFT(n) * zigzag(n, /*inverse=*/true))
             .onComplex() *
         fromReals(n);
}

//===----------------------------------------------------------------------===//
// What the cost model considers
//===----------------------------------------------------------------------===//

/// Up to here the secants stay below 2.
static bool ifTiny(Operation *op, const Choice &, Situation situation) {
  return situation.unrolled && cast<TrigOp>(op).getSize() <= 3;
}

static bool inKernelsOrIfTwiceOdd(Operation *op, const Choice &,
                                  Situation situation) {
  return situation.unrolled ||
         (situation.isSearching && cast<TrigOp>(op).getSize() % 4 != 0);
}

static bool inSearchOfKernels(Operation *, const Choice &,
                              Situation situation) {
  return situation.unrolled && situation.isSearching;
}

static bool ifNoHalf(Operation *op, const Choice &, Situation situation) {
  return cast<TrigOp>(op).getSize() % (situation.unrolled ? 2 : 4) != 0;
}

void ol::addCosineRules(RuleSet &rules) {
  const Rule cosineRules[] = {
      {"dct2_split", orTransposed<splitDCT2>, inKernelsOrIfTwiceOdd},
      {"dct2_half", orTransposed<dct2ByHalf>, inLoops},
      {"dct2_complex", orTransposed<dct2ByComplex>, ifNoHalf},
      {"dct3_skew", orTransposed<dct3BySkew>, inSearchOfKernels},
      {"dct4_half", orTransposed<dct4ByHalf>, anywhere},
      {"dct4_dct2", orTransposed<dct4ByDCT2>, ifTiny},
  };
  llvm::append_range(rules.breakdowns, cosineRules);
}
