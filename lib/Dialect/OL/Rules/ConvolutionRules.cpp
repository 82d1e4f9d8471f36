//===- ConvolutionRules.cpp - Circular convolution of two vectors ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Convolution.h"

#include "Algebra/NumberTheory.h"

using namespace spiral;
using namespace spiral::ol;

/// Row k of the n² products x[i]·y[k - i] adds up to z[k].
static std::optional<Formula> direct(ConvOp op) {
  int64_t n = op.getSize();
  if (n * n > UnrolledOp::maxSize)
    return std::nullopt;
  return unrolled(tensor(I(n), summation(n)) * pointwise(n * n) *
                  cartesian(window(n, n, n, 0) * J(n),
                            window(n, n, n, 1, 1, /*cyclic=*/true)));
}

/// With a and b the convolutions of the even and of the odd halves, and c that
/// of their sums, z[2k] = a[k] + b[k - 1] and z[2k + 1] = c[k] - a[k] - b[k].
static std::optional<Formula> karatsuba(ConvOp op) {
  int64_t n = op.getSize(), m = n / 2;
  if (n % 2 != 0)
    return std::nullopt;
  Formula withDelayed =
      directSum({I(n), stack({I(m), slice(m, -1, m, /*cyclic=*/true)})});
  return L(n, m) * tensor(matrixOf(4, {1, 0, 0, 1, -1, 1, -1, 0}), I(m)) *
         withDelayed * tensor(I(3), conv(m)) *
         onBoth(tensor(matrixOf(2, {1, 0, 1, 1, 0, 1}), I(m)) * L(n, 2));
}

/// The DFT turns convolution into a pointwise product.
static std::optional<Formula> byDFT(ConvOp op) {
  int64_t n = op.getSize();
  if (op.getType().hasRoots(n))
    return scale(Real(1) / n, spectral(n, -1, /*both=*/true));
  if (!isOnReals(op.getType()))
    return std::nullopt;
  return scale(Real(1) / n,
               IPRDFT(n) * pointwise(n / 2 + 1).onComplex() * onBoth(PRDFT(n)));
}

static Formula twiddleRows(int64_t k, int64_t m, int64_t root) {
  return diagonal((k / 2 + 1) * m,
                  [=](const Index &i, IndexScope &) {
                    return Table::powers(k * m, root, {i / m, i % m});
                  })
      .onComplex();
}

Formula ol::splitReals(int64_t k, int64_t m) {
  return twiddleRows(k, m, -1) * tensor(unrolled(PRDFT(k)), I(m)).onReals();
}

Formula ol::joinReals(int64_t k, int64_t m) {
  return tensor(unrolled(IPRDFT(k)), I(m)).onComplex() * twiddleRows(k, m, 1);
}

/// Two rows are real but are treated as complex, so k should be large. Beyond
/// the nearest cache, more than 8 rows evict each other.
bool ol::isRealRadix(int64_t k, int64_t n, Situation situation) {
  int64_t most = situation.isSearching ? 32 : n <= 4096 ? 16 : 8;
  SmallVector<int64_t> radices = divisors(n);
  int64_t largest = *std::prev(llvm::upper_bound(radices, most));
  if (situation.unrolled || k <= 2)
    return false;
  return k <= most ? situation.isSearching || 2 * k > largest || n < 256
                   : largest <= 2 && k == radices[largest];
}

static Choices realFactorizations(ConvOp op) {
  Choices pairs = factorPairs(isOnReals(op.getType()) ? op.getSize() : 1);
  llvm::erase_if(pairs, [](const Choice &km) { return km[0] > maxRealRadix; });
  return pairs;
}

/// The other rows are conjugates, so no pass has to pair up frequencies.
static Formula byRealStep(ConvOp, const Choice &km) {
  int64_t k = km[0], m = km[1];
  return scale(Real(1) / (k * m),
               joinReals(k, m) *
                   tensor(I(k / 2 + 1), spectral(m, -1, true)).onComplex() *
                   onBoth(splitReals(k, m)));
}

/// Sizes that small primes break down need none.
static Choices paddedLengths(ConvOp op) {
  int64_t n = op.getSize();
  OperatorType type = op.getType();
  if (n == 1 ||
      (primeFactors(n).back() <= 13 && (isOnReals(type) || type.hasRoots(n))))
    return {};
  return llvm::filter_to_vector(smoothLengths(2 * n - 1), [&](const Choice &m) {
    return isOnReals(type) || type.hasRoots(m[0]);
  });
}

/// With y repeated and x padded, outputs n - 1 to 2n - 2 do not wrap around.
static Formula byPadding(ConvOp op, const Choice &length) {
  int64_t n = op.getSize(), m = length[0];
  return slice(m, n - 1, n) * conv(m) *
         cartesian(resize(n, m), slice(n, 1, m, /*cyclic=*/true));
}

static std::optional<Formula> unroll(ConvOp op) {
  if (2 * op.getSize() > UnrolledOp::maxSize)
    return std::nullopt;
  return unrolled(conv(op.getSize()));
}

static bool ifDirect(Operation *op, const Choice &, Situation) {
  auto conv = cast<ConvOp>(op);
  return conv.getSize() <= 16 || conv.getType().getModulus();
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  return !situation.unrolled && cast<ConvOp>(op).getSize() <= 32;
}

/// Each step adds to the error. Residues have none, and may have no other way.
static bool ifShort(Operation *op, const Choice &, Situation situation) {
  auto conv = cast<ConvOp>(op);
  if (conv.getType().getModulus() && !conv.getType().hasRoots(conv.getSize()))
    return conv.getSize() <= 1024;
  return (situation.unrolled || situation.isSearching) && conv.getSize() <= 8;
}

/// On a GPU, padding takes fewer passes than three transforms of a prime
/// length.
static bool needsPadding(int64_t n, Situation situation) {
  return situation.onGPU && !situation.unrolled && !hasGPURadices(n) &&
         n < (1 << 29);
}

static bool asRealStep(Operation *, const Choice &km, Situation situation) {
  return !situation.cacheBytes && !needsPadding(km[0] * km[1], situation) &&
         isRealRadix(km[0], km[0] * km[1], situation);
}

/// On reals, each of its transforms has a pass that pairs up frequencies.
static bool unlessRealStep(Operation *op, const Choice &, Situation situation) {
  auto conv = cast<ConvOp>(op);
  if (needsPadding(conv.getSize(), situation))
    return false;
  return situation.isSearching || situation.blockBytes ||
         conv.getSize() < 128 ||
         llvm::none_of(
             realFactorizations(conv),
             [&](const Choice &km) {
               return km[0] >= 6 && asRealStep(op, km, situation);
             });
}

static bool ifNearlyBinary(Operation *, const Choice &length,
                           Situation situation) {
  return isNearlyBinary(length[0], situation);
}

void ol::addConvolutionRules(RuleSet &rules) {
  const Rule convolutionRules[] = {
      {"conv_direct", direct, ifDirect},
      {"conv_unroll", unroll, asKernel},
      {"conv_karatsuba", karatsuba, ifShort},
      {"conv_real", realFactorizations, byRealStep, asRealStep},
      {"conv_dft", byDFT, unlessRealStep},
      {"conv_pad", paddedLengths, byPadding, ifNearlyBinary},
  };
  llvm::append_range(rules.breakdowns, convolutionRules);
}
