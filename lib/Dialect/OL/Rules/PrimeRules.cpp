//===- PrimeRules.cpp - DFTs with large prime factors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;

// Below, n is the size of the DFT and r its root: ω = exp(2πi·r/n).

/// For an odd prime n = 2h + 1, sums x[c] + x[n-c] meet only cosines and
/// differences x[c] - x[n-c] only sines, which quarters the multiplications.
static std::optional<Formula> directPrime(DFTOp op) {
  constexpr int64_t largestPrime = 31;
  int64_t n = op.getSize(), h = n / 2;
  if (!op.getType().isComplex() || n == 2 || n > largestPrime || !isPrime(n))
    return std::nullopt;

  auto omega = [&](int64_t power) {
    return Constant::root(n, mulMod(op.getRoot(), power, n));
  };
  Formula cosines = matrix(h + 1, h + 1, [&](int64_t row, int64_t column) {
    return omega(row * column).re;
  });
  Formula sines = matrix(h, h, [&](int64_t row, int64_t column) {
    return Constant(0, omega((row + 1) * (column + 1)).im);
  });
  Formula butterflies = tensor(F2(), I(h)), mirror = directSum({I(h), J(h)});
  return unrolled(directSum({I(1), mirror * butterflies}) *
                  directSum({cosines, sines}) *
                  directSum({I(1), butterflies * mirror}));
}

/// Residues have no cosines, and may lack the roots for a convolution.
static std::optional<Formula> primeMatrix(DFTOp op) {
  int64_t n = op.getSize();
  if (!op.getType().getModulus() || n == 2 || n > MatrixOp::maxColumns ||
      !isPrime(n))
    return std::nullopt;
  return matrix(n, n, [&](int64_t row, int64_t column) {
    return Constant::root(n, mulMod(op.getRoot(), row * column, n));
  });
}

/// `use(D)`, where DFT(m, 1)·D·DFT(m) is the cyclic convolution with the
/// entries of the diagonal `taps`.
static Formula withSpectrum(int64_t m, const Formula &taps,
                            std::function<Formula(Formula)> use) {
  return withTable(
      scale(Real(1) / m, DFT(m)) * taps,
      [use = std::move(use)](Value t) { return use(diagonalOf(t)); });
}

/// With a generator g, the other inputs and outputs meet in a convolution:
///   y[g^-k] = x[0] + Σ ω^(g^(j-k))·x[g^j]
/// Its spectrum begins with -1/(n-1), and x[0] enters all outputs through that.
static std::optional<Formula> rader(DFTOp op) {
  int64_t n = op.getSize(), q = n - 1, r = op.getRoot();
  if (!op.getType().isComplex() || n < 3 || n > IndexTable::maxPrime ||
      r % n == 0 || !isPrime(n))
    return std::nullopt;

  int64_t g = leastGenerator(n), inverse = inverseMod(g, n);
  Formula taps = diagonal(q, [=](const Index &i, IndexScope &) {
    IndexTable powers = IndexTable::powers(inverse, n, /*inverse=*/false);
    return Table::powers(n, mulMod(r, g, n), Index::lookup(powers, i + 1));
  });
  Formula border = matrix(2, 2, [=](int64_t row, int64_t column) {
    return row == 1 && column == 0 ? -q : 1;
  });
  return withSpectrum(q, taps, [=](const Formula &spectrum) {
    return raderMap(n, inverse, /*inverse=*/true) *
           directSum({I(1), DFT(q, 1) * spectrum}) *
           directSum({border, I(q - 1)}) * directSum({I(1), DFT(q)}) *
           raderMap(n, g);
  });
}

/// Lengths from 2n - 2. Sizes that small primes break down need none.
static Choices convolutionLengths(DFTOp op) {
  int64_t n = op.getSize();
  return !op.getType().isComplex() || n == 1 || primeFactors(n).back() <= 13
             ? Choices()
             : smoothLengths(2 * n - 2);
}

/// 2jk = j² + k² - (k - j)², so with the chirp c(t) = ω^(t²/2),
///   y[k] = c(k)·Σ c(j)·x[j] / c(k - j)
/// If it is `fused`, the two transforms of the convolution share their middle
/// pass.
template <bool fused>
static Formula bluestein(DFTOp op, const Choice &length) {
  int64_t n = op.getSize(), m = length[0], r = op.getRoot() % n;
  auto chirp = [=](int64_t root, auto distance) {
    return diagonal(m, [=](const Index &i, IndexScope &) {
      const Index &t = distance(i);
      return Table::powers(2 * n, root, Index::product(t, t) % (2 * n));
    });
  };
  // The distances from 1 - n on, as residues mod 2n.
  Formula taps = chirp(-r, [=](const Index &i) {
    return ((i + (n - 1)) % m + (n + 1)) % (2 * n);
  });
  return withTable(chirp(r, std::identity()), [=](Value c) {
    return withSpectrum(m, taps, [=](const Formula &spectrum) {
      Formula convolution =
          fused ? spectral(m, -1, /*both=*/false) * feed(spectrum)
                : DFT(m, 1) * spectrum * DFT(m);
      return resize(m, n) * diagonalOf(c) * convolution * diagonalOf(c) *
             resize(n, m);
    });
  });
}

/// Rader's scattered accesses need a vector that stays in cache, and each of
/// its steps doubles the work and adds to the error.
static bool ifOneStep(Operation *op, const Choice &, Situation situation) {
  int64_t n = cast<DFTOp>(op).getSize();
  if (situation.blockBytes)
    return false;
  if (situation.isSearching)
    return n > 5 && (n < 1024 || primeFactors(n - 1).back() <= 127);
  return n > 13 && n < (1 << 17) &&
         (situation.unrolled || primeFactors(n - 1).back() <= 31);
}

template <bool onGPU>
static bool ifNearlyBinary(Operation *, const Choice &length,
                           Situation situation) {
  return situation.onGPU == onGPU && isNearlyBinary(length[0], situation);
}

void ol::addPrimeRules(RuleSet &rules) {
  const Rule primeRules[] = {
      {"prime", directPrime, anywhere},
      {"prime_matrix", primeMatrix, anywhere},
      {"rader", rader, ifOneStep},
      {"bluestein", convolutionLengths, bluestein<false>,
       ifNearlyBinary<false>},
      {"bluestein_fused", convolutionLengths, bluestein<true>,
       ifNearlyBinary<true>},
  };
  // First, so that a tie goes to the rule that needs no `unroll`.
  rules.breakdowns.insert(rules.breakdowns.begin(), std::begin(primeRules),
                          std::end(primeRules));
}
