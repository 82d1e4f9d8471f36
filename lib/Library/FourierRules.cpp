//===- FourierRules.cpp - DFT, PRDFT and WHT of any size ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rules.h"

using namespace spiral;
using namespace spiral::library;

// Below, r is the sign of the root: ω = exp(2πi·r/n).

static Family dft(const Polynomial &n, int64_t r) {
  return transform(r < 0 ? "DFT" : "IDFT", n);
}

static Family copy() { return identity(complexes(1)); }

/// DFT(km) = (DFT(k) ⊗ I(m)) · T(km, m) · (I(k) ⊗ DFT(m)) · L(km, k)
static Rule decimationInTime(int64_t r) {
  auto [i, j, k, m, n] = Symbols();
  return {
      "dit", Offer::Divisors, k * m,
      product({kronecker(dft(k, r), identity(complexes(m))), twiddles(k, m, r),
               kronecker(identity(complexes(k)), dft(m, r)), stride(k, m)})};
}

// A correlation is DFT · D · DFT, where D is the spectrum of the reversed taps.
// As both transforms have one sign, they share their tables.

/// For a prime m + 1 with the generator g,
///   y[g^l] = x[0] + Σ ω^(g^(j + l))·x[g^j]
/// The sum of those inputs is the first entry of their spectrum.
static Rule rader(int64_t r) {
  auto [i, j, k, m, n] = Symbols();
  auto g = [p = m + 1](const Polynomial &e) { return Polynomial::power(e, p); };
  Vector x = complexes(m + 1), z = complexes(m + 2);
  Family taps = roots(m, m + 1, g(m - i), r);
  Family plus = kernel(ol::summation(2).onComplex());
  // x[0] and then the sum travel behind the others, which thus stay aligned.
  return {
      "rader", Offer::IfPrime, m + 1,
      product(
          {add({forEach(m, x[g(j)], plus, z[j + i * (m - j)]),
                apply(x[0], plus, z[m + i])}),
           add({apply(z[i], product({dft(m, -1), spectrum(dft(m, -1), taps)}),
                      x[i]),
                apply(z[m + i], identity(complexes(2)), x[m - m * i])}),
           add({apply(x[i], dft(m, -1), x[i]), apply(x[m], copy(), x[m])}),
           add({forEach(m, x[j], copy(), x[g(j)]),
                apply(x[m], copy(), x[0])})})};
}

/// 2jl = j² + l² - (l - j)², so with the chirp c(t) = ω^(t²/2),
///   y[l] = c(l)·Σ c(j)·x[j] / c(j - l)
/// That sum is entry n - l of a correlation of length k, with the taps
/// 1/c(t - n) for t from 1 to k.
static Rule bluestein(int64_t r) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = complexes(n), z = complexes(k);
  Family chirp = roots(1, 2 * n, j, j * r);
  Family zero = onParts(Ends::Complex, {{0, 0}, {0, 0}});
  Polynomial distance = k - n - i;
  Family taps = roots(k, 2 * n, distance, distance * -r);
  return {"bluestein", Offer::Lengths, n,
          product({forEach(n, x[j], chirp, z[n - j]), dft(k, -1),
                   spectrum(dft(k, -1), taps), dft(k, -1),
                   add({forEach(n, z[j], chirp, x[j]),
                        forEach(k - n, z[n + j], zero, x[0])})})};
}

//===----------------------------------------------------------------------===//
// Real data
//===----------------------------------------------------------------------===//

/// With n = 2m, let Z be the DFT of the m numbers x[2j] + i·x[2j+1]. If a is
/// entry l of either spectrum and b the conjugate of entry m - l, those of the
/// other are
///   s·(b + (a - b)·c)    s·conj(a - (a - b)·c)    c = (1 + r·i·ω^l)/2
/// From Z to X, r = -1 and s = 1. Back, and unscaled, r = 1 and s = 2.
static Family mixPairs(const Vector &y, const Vector &x, int64_t r) {
  auto [i, j, k, m, n] = Symbols();
  int64_t s = r < 0 ? 1 : 2;
  Family before = onParts(Ends::Complex, {{1, 0, 0, 0},
                                          {0, 1, 0, 0},
                                          {0, 0, 1, 0},
                                          {0, 0, 0, -1},
                                          {1, 0, -1, 0},
                                          {0, 1, 0, 1}});
  Family after = onParts(Ends::Complex, {{0, 0, s, 0, s, 0},
                                         {0, 0, 0, s, 0, s},
                                         {s, 0, 0, 0, -s, 0},
                                         {0, -s, 0, 0, 0, s}});
  Polynomial l = j + 1, pair = l + i * (m - 2 * l);
  // The middle entry is paired with itself.
  return forEach(m / 2, y[pair],
                 product({after, lastMean(3, 4 * m, m + 2 * l, r), before}),
                 x[pair]);
}

/// Reals that are not neighbours must be `packed` into complex numbers first.
static Rule forwardByHalf(bool isPacked) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = reals(2 * m), z = complexes(m), y = complexes(m + 1);
  Family ends = onParts(Ends::Complex, {{1, 1}, {0, 0}, {1, -1}, {0, 0}});
  Family half =
      isPacked ? product({dft(m, -1), forEach(m, z[j], kernel(ol::toComplex(1)),
                                              x[2 * j + i])})
               : apply(z[i], dft(m, -1), x[2 * i]);
  return {
      isPacked ? "packed_half" : "half", Offer::NoChoice, 2 * m,
      product({add({apply(y[m * i], ends, z[0]), mixPairs(y, z, -1)}), half})};
}

static Rule inverseByHalf(bool isPacked) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = complexes(m + 1), z = complexes(m), y = reals(2 * m);
  Family ends = onParts(Ends::Complex, {{1, 0, 1, 0}, {1, 0, -1, 0}});
  Family half =
      isPacked
          ? product({forEach(m, y[2 * j + i], kernel(ol::toReals(1)), z[j]),
                     dft(m, 1)})
          : apply(y[2 * i], dft(m, 1), z[i]);
  return {
      isPacked ? "packed_half" : "half", Offer::NoChoice, 2 * m,
      product({half, add({apply(z[0], ends, x[m * i]), mixPairs(z, x, 1)})})};
}

static Family realPart() { return onParts(Ends::Complex, {{1, 0}, {0, 0}}); }

/// An odd size takes the complex DFT of its whole length.
static Rule forwardByWhole() {
  auto [i, j, k, m, n] = Symbols();
  Vector x = reals(2 * m - 1), z = complexes(x.size), y = complexes(m);
  return {"whole", Offer::NoChoice, x.size,
          product({add({apply(y[0], realPart(), z[0]),
                        forEach(m - 1, y[j + 1], copy(), z[j + 1])}),
                   dft(x.size, -1),
                   forEach(x.size, z[j], onParts(Ends::ToComplex, {{1}, {0}}),
                           x[j])})};
}

static Rule inverseByWhole() {
  auto [i, j, k, m, n] = Symbols();
  Vector y = reals(2 * m - 1), z = complexes(y.size), x = complexes(m);
  Family mirror = onParts(Ends::Complex, {{1, 0}, {0, 1}, {1, 0}, {0, -1}});
  return {"whole", Offer::NoChoice, y.size,
          product({forEach(y.size, y[j], onParts(Ends::FromComplex, {{1, 0}}),
                           z[j]),
                   dft(y.size, 1),
                   add({apply(z[0], realPart(), x[0]),
                        forEach(m - 1, z[j + 1 + i * (y.size - 2 * j - 2)],
                                mirror, x[j + 1])})})};
}

/// WHT(km) = (WHT(k) ⊗ I(m)) · (I(k) ⊗ WHT(m))
static Rule splitWHT() {
  auto [i, j, k, m, n] = Symbols();
  return {"split", Offer::Divisors, k * m,
          product({kronecker(transform("WHT", k), identity(reals(m))),
                   kronecker(identity(reals(k)), transform("WHT", m))})};
}

std::vector<Rule> library::getRules(StringRef name) {
  if (int64_t r = name == "DFT" ? -1 : name == "IDFT")
    return {decimationInTime(r), rader(r), bluestein(r)};
  if (name == "PRDFT")
    return {forwardByHalf(false), forwardByHalf(true), forwardByWhole()};
  if (name == "IPRDFT")
    return {inverseByHalf(false), inverseByHalf(true), inverseByWhole()};
  if (name == "WHT")
    return {splitWHT()};
  return getRealRules(name);
}
