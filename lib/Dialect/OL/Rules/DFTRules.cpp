//===- DFTRules.cpp - Fast Fourier transforms -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

#include <numeric>

using namespace spiral;
using namespace spiral::ol;

// Below, n is the size of the DFT and r its root: ω = exp(2πi·r/n).

//===----------------------------------------------------------------------===//
// Cooley-Tukey, for n = km
//===----------------------------------------------------------------------===//

using CooleyTukeyForm = Formula(Size n, Size k, Size m, int64_t r);

static Formula decimationInTime(Size n, Size k, Size m, int64_t r) {
  return tensor(DFT(k, r), I(m)) * T(n, m, r) * tensor(I(k), DFT(m, r)) *
         L(n, k);
}

static Formula decimationInFrequency(Size n, Size k, Size m, int64_t r) {
  return L(n, m) * tensor(I(k), DFT(m, r)) * T(n, m, r) *
         tensor(DFT(k, r), I(m));
}

static Formula sixStep(Size n, Size k, Size m, int64_t r) {
  return L(n, k) * tensor(I(m), DFT(k, r)) * L(n, m) * T(n, m, r) *
         tensor(I(k), DFT(m, r)) * L(n, k);
}

/// Both steps run on whole vectors, and one transposition lies between them.
static Formula fourStep(Size n, Size k, Size m, int64_t r) {
  return tensor(DFT(k, r), I(m)) * T(n, m, r) * L(n, k) *
         tensor(DFT(m, r), I(k));
}

/// `fourStep` with a first step of one kernel, whose outputs are then all in
/// registers for the transposition.
static Formula shortVector(Size n, Size k, Size m, int64_t r) {
  return tensor(DFT(k, r), I(m)) * T(n, m, r) * L(n, k) *
         tensor(unrolled(DFT(m, r)), I(k));
}

/// The same, with the twiddle factors in the first step.
static Formula shortVectorDif(Size n, Size k, Size m, int64_t r) {
  return tensor(DFT(k, r), I(m)) * L(n, k) * T(n, k, r) *
         tensor(unrolled(DFT(m, r)), I(k));
}

/// `fourStep` with a last step of one kernel. Applied again and again, each
/// pass has its kernels side by side, and the output needs no sorting.
static Formula stockham(Size n, Size m, Size k, int64_t r) {
  return tensor(unrolled(DFT(k, r)), I(m)) * T(n, m, r) * L(n, k) *
         tensor(DFT(m, r), I(k));
}

static Choices factorizations(DFTOp op) { return factorPairs(op.getSize()); }

static Choices kernelFactorizations(DFTOp op) {
  Choices pairs = factorPairs(op.getSize());
  llvm::erase_if(pairs,
                 [](const Choice &km) { return km[1] > UnrolledOp::maxSize; });
  return pairs;
}

template <CooleyTukeyForm form>
static Formula cooleyTukey(DFTOp op, const Choice &factors) {
  return form(op.getSize(), factors[0], factors[1], op.getRoot());
}

/// The pairs (k, m) with k²m = n.
static Choices squareFactors(DFTOp op) {
  Choices pairs;
  for (int64_t k : divisors(op.getSize()))
    if (k > 1 && op.getSize() / k % k == 0)
      pairs.push_back({k, op.getSize() / (k * k)});
  return pairs;
}

/// Decimation in time for n = k·m·k, whose stages each overwrite their input
/// piece by piece. Of L(n, k), the exchange of the first and last digits is a
/// transposition of k × k tiles, and the rest stays within the rows.
static Formula swapDigits(DFTOp op, const Choice &factors) {
  Size k = factors[0], m = factors[1], n = op.getSize();
  int64_t r = op.getRoot();
  Formula transposition = isolated(L(k * k, k)) * isolated(I(k * k));
  Formula swap = tensor(L(k * m, k), I(k)) * tensor(I(m), transposition) *
                 tensor(L(k * m, m), I(k));
  return tensor(DFT(k, r), I(k * m)) * T(n, k * m, r) *
         tensor(I(k), DFT(k * m, r) * L(k * m, k)) * isolated(swap);
}

//===----------------------------------------------------------------------===//
// Good-Thomas
//===----------------------------------------------------------------------===//

static Choices coprimeFactorizations(DFTOp op) {
  Choices pairs = factorPairs(op.getSize());
  llvm::erase_if(pairs, [](const Choice &km) {
    return std::gcd(km[0], km[1]) != 1 || km[0] * km[1] > Index::maxFactor;
  });
  return pairs;
}

/// For coprime k and m, indices a·m + b·k need no twiddle factors:
///   ω^((a·m + b·k)(c·m + d·k)) = (ω^(m²))^(ac) · (ω^(k²))^(bd)
static Formula goodThomas(DFTOp op, const Choice &factors) {
  int64_t k = factors[0], m = factors[1], r = op.getRoot();
  return goodMap(k, m, /*inverse=*/true) *
         tensor(DFT(k, mulMod(r, m, k)), DFT(m, mulMod(r, k, m))) *
         goodMap(k, m);
}

//===----------------------------------------------------------------------===//
// Several dimensions
//===----------------------------------------------------------------------===//

/// How many of the dimensions go to the left factor.
static Choices leadingDimensions(MDDFTOp op) {
  Choices counts;
  for (int64_t count = 1; count < std::ssize(op.getSizes()); ++count)
    counts.push_back({count});
  return counts;
}

static Formula rowColumn(MDDFTOp op, const Choice &leading) {
  auto transform = [&](ArrayRef<int64_t> sizes) {
    return sizes.size() == 1 ? DFT(sizes.front(), op.getRoot())
                             : MDDFT(sizes, op.getRoot());
  };
  return tensor(transform(op.getSizes().take_front(leading[0])),
                transform(op.getSizes().drop_front(leading[0])));
}

static std::optional<Formula> oneDimension(MDDFTOp op) {
  if (op.getSizes().size() != 1)
    return std::nullopt;
  return DFT(op.getSizes().front(), op.getRoot());
}

//===----------------------------------------------------------------------===//
// Split radix
//===----------------------------------------------------------------------===//

/// With E the DFT of the even inputs, and Z(a) that of the inputs 2a + 1 mod 4
/// times the twiddle factors ω^((2a + 1)·i), the four quarters of the output
/// are
///   E + (Z0 + Z1),  E + ω^(n/4)·(Z0 - Z1),  E - (Z0 + Z1),  E - ω^(n/4)·(Z0 -
///   Z1)
static std::optional<Formula> splitRadix(DFTOp op) {
  Size n = op.getSize();
  int64_t r = op.getRoot();
  if (!Size(4).divides(n) || r % 2 == 0)
    return std::nullopt;
  Formula z = indexedSum(2, [=](Value a) {
    auto twiddles = [=](const Index &i, IndexScope &scope) {
      return Table::powers(n.value(), r, {i, Index(scope.variable(a)) * 2 + 1});
    };
    return diagonal(n / 4, twiddles) * DFT(n / 4, r);
  });
  Formula turn = diagonal(std::vector<Constant>{1, Constant::root(4, r)});
  Formula odd = tensor(turn * F2(), I(n / 4)) * z * L(n / 2, 2);
  return tensor(F2(), I(n / 2)) * directSum({DFT(n / 2, r), odd}) * L(n, 2);
}

//===----------------------------------------------------------------------===//
// Base cases
//===----------------------------------------------------------------------===//

static std::optional<Formula> butterfly(DFTOp op) {
  if (op.getSize() == 2 && op.getRoot() % 2 != 0)
    return F2();
  return std::nullopt;
}

/// The two transforms whose entries are all 1 and that no other rule covers.
static std::optional<Formula> ones(DFTOp op) {
  if (op.getSize() == 1)
    return I(1);
  if (op.getSize() == 2 && op.getRoot() % 2 == 0)
    return matrix(2, 2, [](int64_t, int64_t) { return 1; });
  return std::nullopt;
}

static std::optional<Formula> unroll(DFTOp op) {
  if (op.getSize() > UnrolledOp::maxSize)
    return std::nullopt;
  return unrolled(DFT(op.getSize(), op.getRoot()));
}

//===----------------------------------------------------------------------===//
// What the cost model considers
//===----------------------------------------------------------------------===//

/// No larger kernel keeps enough of its values in registers.
constexpr int64_t largestRadix = 64;
constexpr int64_t largestUnrolled = 128;

/// The k with which `swapDigits` needs the least scratch, max(k², n/k), or 1 if
/// the transform is not in place or that saves little.
static int64_t chooseSwap(Operation *op, Situation situation) {
  int64_t n = cast<DFTOp>(op).getSize(), best = 1;
  if (!situation.inPlace || situation.ranks > 1 || n < 1024)
    return best;
  auto scratch = [&](int64_t k) { return std::max(k * k, n / k); };
  for (const Choice &factors : squareFactors(cast<DFTOp>(op)))
    if (factors[0] >= 3 && scratch(factors[0]) < scratch(best))
      best = factors[0];
  return best;
}

/// Whether no rule is set aside for this situation.
static bool isOrdinary(Operation *op, Situation situation) {
  return situation.ranks == 1 && !situation.onGPU &&
         chooseSwap(op, situation) == 1;
}

static bool forLeastScratch(Operation *op, const Choice &factors,
                            Situation situation) {
  return factors[0] == chooseSwap(op, situation);
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  return !situation.unrolled && cast<DFTOp>(op).getSize() <= largestUnrolled;
}

/// Each slab is finished while it is in cache.
static bool bySlabs(Operation *, const Choice &leading, Situation situation) {
  return situation.rankColumns == 1 &&
         (leading[0] == 1 || situation.blockBytes ||
          (situation.isSearching && situation.ranks == 1));
}

static bool inSearch(Operation *op, const Choice &, Situation situation) {
  return situation.isSearching && isOrdinary(op, situation);
}

/// In a kernel it would be `dit` again.
static bool inSearchOfLoops(Operation *op, const Choice &factors,
                            Situation situation) {
  return !situation.unrolled && inSearch(op, factors, situation);
}

static bool inBlocks(Operation *, const Choice &mk, Situation situation) {
  return !situation.blockBytes && isGPUStep(mk[1], situation);
}

/// The first step has to be a single launch, as it stores transposed.
static bool betweenLaunches(Operation *op, const Choice &km,
                            Situation situation) {
  if (!situation.blockBytes)
    return inSearchOfLoops(op, km, situation);
  int64_t element = cast<DFTOp>(op).getType().getInput().elementBytes();
  return km[1] <= std::max(largestGPURadix, situation.blockBytes / element);
}

static bool inKernelsOrSearch(Operation *op, const Choice &factors,
                              Situation situation) {
  return situation.unrolled || inSearch(op, factors, situation);
}

/// Whether threads get equal shares of whole lines in both stages, or no step
/// would give them that.
static bool sharesEvenly(Operation *op, const Choice &km, Situation situation) {
  int64_t p = situation.threads,
          run = p * cacheLineBytes /
                cast<DFTOp>(op).getType().getInput().elementBytes();
  return p == 1 || p > largestRadix || km[0] * km[1] % (p * run) != 0 ||
         (km[0] % p == 0 && km[1] % run == 0);
}

static bool asScalarStep(Operation *op, const Choice &factors,
                         Situation situation) {
  if (situation.ranks > 1)
    return factors[0] == chooseDistributedColumns(cast<DFTOp>(op), situation);
  return ((situation.lanes == 1 && factors[0] <= largestRadix &&
           sharesEvenly(op, factors, situation)) ||
          situation.isSearching) &&
         isOrdinary(op, situation);
}

/// The second step has registers to spare for the twiddle factors. But it works
/// in cache-sized pieces, which a large table streaming past would evict.
template <bool isLarge>
static bool asVectorStep(Operation *op, const Choice &factors,
                         Situation situation) {
  constexpr int64_t largestInCache = 2048;
  return situation.lanes > 1 && factors[1] <= largestRadix &&
         ((factors[0] * factors[1] > largestInCache) == isLarge ||
          situation.isSearching) &&
         isOrdinary(op, situation);
}

void ol::addDFTRules(RuleSet &rules) {
  const Rule dftRules[] = {
      {"butterfly", butterfly, anywhere},
      {"ones", ones, anywhere},

      {"unroll", unroll, asKernel},
      {"dit", factorizations, cooleyTukey<decimationInTime>, asScalarStep},
      {"dif", factorizations, cooleyTukey<decimationInFrequency>, inSearch},
      {"six_step", factorizations, cooleyTukey<sixStep>},
      {"four_step", factorizations, cooleyTukey<fourStep>, betweenLaunches},
      {"stockham", kernelFactorizations, cooleyTukey<stockham>, inBlocks},
      {"short_vector", kernelFactorizations, cooleyTukey<shortVector>,
       asVectorStep<false>},
      {"short_vector_dif", kernelFactorizations, cooleyTukey<shortVectorDif>,
       asVectorStep<true>},
      {"swap_digits", squareFactors, swapDigits, forLeastScratch},
      {"split_radix", splitRadix, inKernels},
      {"good_thomas", coprimeFactorizations, goodThomas, inKernelsOrSearch},
      {"row_column", leadingDimensions, rowColumn, bySlabs},
      {"one_dimension", oneDimension, anywhere},
  };
  llvm::append_range(rules.breakdowns, dftRules);
}
