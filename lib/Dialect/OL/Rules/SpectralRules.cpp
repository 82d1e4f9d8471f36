//===- SpectralRules.cpp - Products between a DFT and its inverse ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Below, S(n) maps (x, y) to DFT(n, -r)·(DFT(n, r)·x ∘ y'), where y' is y or
// its DFT. Each rule splits both transforms by one Cooley-Tukey step, the
// inverse by the transposed one. What lies between the outer stages is a
// smaller S, so the product ends up in the innermost kernel.
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

#include "Algebra/NumberTheory.h"

using namespace spiral;
using namespace spiral::ol;

/// `step` on x, and on y either that too or, if it is a spectrum, `order`.
static Formula onInputs(SpectralOp op, const Formula &step,
                        const Formula &order) {
  return op.getBoth() ? onBoth(step) : cartesian(step, order);
}

static Formula smaller(SpectralOp op, ArrayRef<int64_t> sizes) {
  return spectral(sizes, op.getRoot(), op.getBoth());
}

static Choices factorizations(SpectralOp op) {
  return op.getSizes().size() == 1 ? factorPairs(rowsOf(op)) : Choices();
}

/// Decimation in frequency leaves L(n, m) on the spectrum, and decimation in
/// time begins by undoing that.
static Formula byBlocks(SpectralOp op, const Choice &km) {
  int64_t k = km[0], m = km[1], n = k * m, r = op.getRoot();
  return tensor(DFT(k, -r), I(m)) * T(n, m, -r) * tensor(I(k), smaller(op, m)) *
         onInputs(op, T(n, m, r) * tensor(DFT(k, r), I(m)), L(n, k));
}

/// The first step transposes in registers, and all others run on whole vectors.
static Formula byColumns(SpectralOp op, const Choice &km) {
  int64_t k = km[0], m = km[1], n = k * m, r = op.getRoot();
  return tensor(DFT(m, -r), I(k)) * T(n, k, -r) * L(n, m) *
         tensor(smaller(op, k), I(m)) *
         onInputs(op, L(n, k) * T(n, k, r) * tensor(DFT(m, r), I(k)), I(n));
}

static std::optional<Formula> bySlabs(SpectralOp op) {
  ArrayRef<int64_t> slab = op.getSizes().drop_front();
  if (slab.empty())
    return std::nullopt;
  int64_t n = rowsOf(op), k = op.getSizes().front(), r = op.getRoot();
  return tensor(DFT(k, -r), I(n / k)) * tensor(I(k), smaller(op, slab)) *
         onInputs(op, tensor(DFT(k, r), I(n / k)), I(n));
}

static Formula writeOut(SpectralOp op) {
  auto transform = [&](int64_t root) {
    return op.getSizes().size() == 1 ? DFT(rowsOf(op), root)
                                     : MDDFT(op.getSizes(), root);
  };
  return transform(-op.getRoot()) * pointwise(rowsOf(op)) *
         onInputs(op, transform(op.getRoot()), I(rowsOf(op)));
}

static std::optional<Formula> byDefinition(SpectralOp op) {
  return writeOut(op);
}

static std::optional<Formula> unroll(SpectralOp op) {
  if (rowsOf(op) > UnrolledOp::maxSize)
    return std::nullopt;
  return unrolled(writeOut(op));
}

//===----------------------------------------------------------------------===//
// What the cost model considers
//===----------------------------------------------------------------------===//

/// Twiddle factors of a larger radix spill, which costs more than another pass.
static bool isSmallRadix(int64_t radix, Situation situation) {
  return radix <= std::max<int64_t>(situation.isSearching ? 32 : 9,
                                    situation.lanes) ||
         (radix <= 31 && isPrime(radix));
}

/// Whether the transposition had best come first. That is where the parts of
/// the numbers are shuffled anyway, but its stores need the nearest cache.
static bool transposesFirst(Operation *op, Situation situation) {
  int64_t n = rowsOf(op->getResult(0)), nu = situation.lanes;
  return nu > 1 && situation.threads == 1 && n % (nu * nu) == 0 &&
         n > maxInterleavedSpan && n <= 2048;
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  return !situation.unrolled && rowsOf(op->getResult(0)) <= 64;
}

static bool asBlockStep(Operation *op, const Choice &km, Situation situation) {
  if (situation.onGPU)
    return isGPUStep(km[0], situation);
  return !situation.unrolled && isSmallRadix(km[0], situation) &&
         (situation.isSearching || !transposesFirst(op, situation));
}

static bool asVectorStep(Operation *op, const Choice &km, Situation situation) {
  if (!situation.isSearching && transposesFirst(op, situation))
    return km[1] == std::max<int64_t>(situation.lanes, 4);
  return !situation.unrolled && situation.lanes > 1 && situation.threads == 1 &&
         isSmallRadix(km[1], situation) &&
         (situation.isSearching || rowsOf(op->getResult(0)) <= 2048);
}

/// The product then takes a pass of its own.
static bool asLastResort(Operation *op, const Choice &, Situation situation) {
  int64_t n = rowsOf(op->getResult(0));
  return situation.unrolled || situation.isSearching || situation.ranks > 1 ||
         n == 1 || primeFactors(n).back() > 31;
}

/// Beyond the cache, whole transforms have blocked rules of their own.
static Choices beyondCache(Operation *op, Situation situation) {
  return Choices(isa<SpectralOp>(op) && situation.cacheBytes ? 1 : 0);
}

void ol::addSpectralRules(RuleSet &rules) {
  const Rule spectralRules[] = {
      {"spectral_unroll", unroll, asKernel},
      {"spectral_blocks", factorizations, byBlocks, asBlockStep},
      {"spectral_columns", factorizations, byColumns, asVectorStep},
      {"spectral_slabs", bySlabs, inLoops},
      Rule("spectral_apart", byDefinition, asLastResort).prescribe(beyondCache),
  };
  llvm::append_range(rules.breakdowns, spectralRules);
}
