//===- TrigRules.cpp - Rules for all real transforms ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rule for one kind is also one for the transposed kind.
//
//===----------------------------------------------------------------------===//

#include "Trig.h"

using namespace spiral;
using namespace spiral::ol;
using enum TrigKind;

Formula ol::powers(int64_t n, int64_t order, int64_t root, int64_t first,
                   int64_t step) {
  return diagonal(n, [=](const Index &i, IndexScope &) {
    return Table::powers(order, root, i * step + first);
  });
}

/// The diagonal 1, -1, 1, ...
static Formula alternate(int64_t n) {
  return diagonal(n, [](const Index &i, IndexScope &) {
    return Table::list(std::vector<Constant>{1, -1}, i % 2);
  });
}

static int64_t getLongerSide(Operation *op) {
  return std::max(rowsOf(op->getResult(0)), columnsOf(op->getResult(0)));
}

//===----------------------------------------------------------------------===//
// Any kind
//===----------------------------------------------------------------------===//

static std::optional<Formula> dense(TrigOp op) {
  if (getLongerSide(op) > 32)
    return std::nullopt;
  return unrolled(matrix(rowsOf(op), columnsOf(op),
                         [&](int64_t k, int64_t l) { return op.at(k, l); }));
}

static std::optional<Formula> unroll(TrigOp op) {
  if (getLongerSide(op) > UnrolledOp::maxSize / 4)
    return std::nullopt;
  return unrolled(trig(op.getKind(), op.getSize()));
}

/// A real matrix treats both parts of a complex vector alike.
static std::optional<Formula> onBothParts(TrigOp op) {
  if (!op.getType().isComplex())
    return std::nullopt;
  return toComplex(rowsOf(op)) *
         tensor(trig(op.getKind(), op.getSize()), I(2)).onReals() *
         toReals(columnsOf(op));
}

/// With N the period and ω = exp(2πi/4N), an entry is the real part of
///   ω^(column·(2k + row)) · exp(2πi·kl/N) · ω^(2·row·l)
/// and for sines of -i times that.
static std::optional<Formula> byPrunedDFT(TrigKind kind, int64_t n) {
  std::optional<Sinusoid> wave = Sinusoid::of(kind, n);
  auto [columns, rows] = getTrigShape(kind, n);
  if (!wave)
    return std::nullopt;
  auto [period, row, column, isSine] = *wave;
  int64_t first = column * row + 3 * period * isSine;
  Formula pruned = powers(rows.value(), 4 * period, 1, first, 2 * column) *
                   resize(period, rows) * DFT(period, 1) *
                   resize(columns, period) *
                   powers(columns.value(), 4 * period, 1, 0, 2 * row);
  return realParts(rows.value()) * pruned.onComplex() *
         fromReals(columns.value());
}

//===----------------------------------------------------------------------===//
// Sines and cosines
//===----------------------------------------------------------------------===//

/// Reversing the inputs shifts each wave by a multiple of a quarter turn.
static std::optional<Formula> byDual(TrigKind kind, int64_t n) {
  constexpr std::pair<TrigKind, TrigKind> duals[] = {
      {DST3, DCT3}, {DST4, DCT4}, {DCT6, DCT5},
      {DST6, DST5}, {DCT8, DST7}, {DST8, DCT7}};
  for (auto [own, dual] : duals)
    if (kind == own)
      return alternate(n) * trig(dual, n) * J(n);
  return std::nullopt;
}

/// Types 1 and 5 are the real or the imaginary parts of a real DFT.
static std::optional<Formula> byRealDFT(TrigKind kind, int64_t n) {
  if (!llvm::is_contained({DCT1, DCT5, DST1, DST5}, kind))
    return std::nullopt;
  int64_t period = Sinusoid::of(kind, n)->period, bins = period / 2 + 1;
  if (kind == DCT1 || kind == DCT5)
    return realParts(n) * PRDFT(period) * resize(n, period);
  // Reversed, the inputs are those from -n to -1, whose sines have the other
  // sign.
  Formula imaginary = tensor(I(n), resize(2, 1) * J(2)).onReals() * toReals(n);
  return imaginary *
         (J(n) * resize(n + 1, n) * J(n + 1) * resize(bins, n + 1))
             .onComplex() *
         PRDFT(period) * J(period) * resize(n, period);
}

/// For odd n, as `dct2_split` does, with the middle input among the sums.
static std::optional<Formula> splitType1(TrigKind kind, int64_t n) {
  if ((kind != DCT1 && kind != DST1) || n % 2 == 0 || n < 3 ||
      n > UnrolledOp::maxSize)
    return std::nullopt;
  int64_t h = n / 2;
  SmallVector<int64_t> interleave, lastToMiddle;
  for (int64_t k = 0; k < n; ++k) {
    interleave.push_back(k / 2 + k % 2 * (h + 1));
    lastToMiddle.push_back(k < h ? k : k == h ? n - 1 : k - 1);
  }
  Formula halves = kind == DCT1 ? directSum({trig(DCT1, h + 1), trig(DCT3, h)})
                                : directSum({trig(DST3, h + 1), trig(DST1, h)});
  return permutation(interleave) * halves * permutation(lastToMiddle) *
         directSum({tensor(F2(), I(h)), I(1)}) * directSum({I(h), J(h + 1)});
}

/// The 2n outputs of an IMDCT are those of a DCT, continued by their
/// symmetries.
static std::optional<Formula> unfold(TrigKind kind, int64_t n) {
  if (kind != IMDCT || n < 2)
    return std::nullopt;
  int64_t h = n / 2;
  Formula odd = tensor(matrixOf(1, {1, -1}), I(h)),
          even = tensor(matrixOf(1, {-1, -1}), I(h));
  if (n % 2 == 0)
    return directSum({I(h), J(h), J(h), I(h)}) * directSum({odd, even}) *
           tensor(J(2), I(h)) * trig(DCT4, n);
  // Then the first wave has a zero on the grid, and the second an extremum.
  return directSum({resize(h, h + 1), J(h), J(h + 1), I(h)}) *
         directSum({odd, matrixOf(1, {-1}), even}) *
         directSum({J(h), J(h + 1)}) * J(n) * trig(DCT2, n);
}

//===----------------------------------------------------------------------===//
// Fourier, Hartley and Walsh
//===----------------------------------------------------------------------===//

/// Bin k of the spectrum gives outputs k and n - k.
static Formula fromSpectrum(TrigKind kind, int64_t n) {
  int64_t pairs = (n - 1) / 2;
  Formula real = unrolled(resize(2, 1).onReals() * toReals(1));
  Formula parts =
      kind == DHT ? matrixOf(2, {1, -1, 1, 1}) : matrixOf(2, {1, 0, 0, -1});
  std::vector<Formula> rest;
  if (pairs > 0)
    rest.push_back(
        indexedSum(pairs, [=](Value) { return unrolled(parts * toReals(1)); }));
  if (n % 2 == 0)
    rest.push_back(real);
  return n == 1 ? real
                : directSum({real, zigzag(n - 1, /*inverse=*/true) *
                                       directSum(rest)});
}

static std::optional<Formula> byHalfSpectrum(TrigOp op) {
  if (op.getType().isComplex() || (op.getKind() != RDFT && op.getKind() != DHT))
    return std::nullopt;
  return fromSpectrum(op.getKind(), op.getSize()) * PRDFT(op.getSize());
}

/// In straight-line code, simplification finds the symmetry of the spectrum.
static std::optional<Formula> byWholeSpectrum(TrigKind kind, int64_t n) {
  if (kind != RDFT && kind != DHT)
    return std::nullopt;
  return fromSpectrum(kind, n) * (resize(n, n / 2 + 1) * DFT(n)).onComplex() *
         fromReals(n);
}

/// With n = 2m, the even outputs are the RDFT of the sums x[l] + x[m+l]. Of the
/// differences v, the cosines see v[l] - v[m-l] and the sines v[l] + v[m-l].
static std::optional<Formula> splitRDFT(TrigKind kind, int64_t n) {
  if (kind != RDFT || n % 4 != 0 || n > UnrolledOp::maxSize / 4)
    return std::nullopt;
  int64_t m = n / 2, h = n / 4;
  Formula fold = matrix(m, m, [=](int64_t row, int64_t column) {
    int64_t l = row < h ? row : row - h + 1;
    return column == l ? 1 : column != m - l ? 0 : row < h ? -1 : 1;
  });
  Formula odd = directSum({trig(DCT3, h), J(h) * trig(DST3, h)}) * fold;
  return L(n, m) * directSum({trig(RDFT, m), odd}) * tensor(F2(), I(m));
}

/// Rows k and n - k of the RDFT are the cosine and the sine of frequency k.
static std::optional<Formula> hartleyByRDFT(TrigKind kind, int64_t n) {
  if (kind != DHT || n < 3)
    return std::nullopt;
  Formula pairs = tensor(I((n - 1) / 2), F2());
  Formula mix = zigzag(n - 1, /*inverse=*/true) *
                (n % 2 ? pairs : directSum({pairs, I(1)})) * zigzag(n - 1);
  return directSum({I(1), mix}) * trig(RDFT, n);
}

static Choices walshFactors(TrigOp op) {
  return op.getKind() == WHT ? factorPairs(op.getSize()) : Choices();
}

/// WHT(km) = (WHT(k) ⊗ I(m))·(I(k) ⊗ WHT(m))
static Formula splitWalsh(TrigOp, const Choice &km) {
  return tensor(trig(WHT, km[0]), I(km[1])) *
         tensor(I(km[0]), trig(WHT, km[1]));
}

//===----------------------------------------------------------------------===//
// What the cost model considers
//===----------------------------------------------------------------------===//

static bool ifSmall(Operation *op, const Choice &, Situation) {
  return getLongerSide(op) <= 16;
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  if (!situation.onGPU)
    return !situation.unrolled && getLongerSide(op) <= 64;
  // With any period but a power of two, it may work on a far longer vector
  // inside.
  auto transform = cast<TrigOp>(op);
  std::optional<Sinusoid> wave =
      Sinusoid::of(transform.getKind(), transform.getSize());
  return !situation.unrolled &&
         getLongerSide(op) <=
             (llvm::isPowerOf2_64(wave ? wave->period : transform.getSize())
                  ? 64
                  : 16);
}

static bool unlessWalsh(Operation *op, const Choice &, Situation) {
  return cast<TrigOp>(op).getKind() != WHT;
}

/// It does four times the work of the other rules.
static bool asLastResort(Operation *op, const Choice &, Situation) {
  auto transform = cast<TrigOp>(op);
  return transform.getKind() == DCT4 && transform.getSize() % 2 != 0;
}

static bool inKernelsOrForTranspose(Operation *op, const Choice &,
                                    Situation situation) {
  return situation.unrolled || cast<TrigOp>(op).getKind() == IRDFT;
}

static bool withSmallRadix(Operation *, const Choice &km, Situation situation) {
  return km[0] <= 16 || situation.isSearching || isGPUStep(km[0], situation);
}

void ol::addTrigRules(RuleSet &rules) {
  const Rule trigRules[] = {
      {"trig_dense", dense, ifSmall},
      {"trig_unroll", unroll, asKernel},
      {"trig_parts", onBothParts, unlessWalsh},
      {"trig_dual", orTransposed<byDual>, anywhere},
      {"trig_real", orTransposed<byRealDFT>, anywhere},
      {"trig_complex", orTransposed<byPrunedDFT>, asLastResort},
      {"type1_split", orTransposed<splitType1>, inKernels},
      {"imdct_unfold", orTransposed<unfold>, anywhere},
      {"half_spectrum", byHalfSpectrum, inLoops},
      {"whole_spectrum", orTransposed<byWholeSpectrum>,
       inKernelsOrForTranspose},
      {"rdft_split", orTransposed<splitRDFT>, inKernels},
      {"dht_rdft", orTransposed<hartleyByRDFT>, inKernels},
      {"wht_split", walshFactors, splitWalsh, withSmallRadix},
  };
  llvm::append_range(rules.breakdowns, trigRules);
}
