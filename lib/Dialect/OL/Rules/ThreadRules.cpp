//===- ThreadRules.cpp - Rules for the tag smp(p, μ) ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula is fully optimised when it is made of blocks and strips of columns
// that p threads share equally, and of permutations that move whole lines of μ
// elements. Where p or μ does not divide, the shares differ by one block, strip
// or vector.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

using namespace spiral;
using namespace spiral::ol;

using Left = Tagged<SmpAttr>;

/// smp(A) = A, for one thread or less than two lines.
static std::optional<Formula> dropIfTrivial(Left left) {
  if (left.tag.getThreads() > 1 &&
      std::max(rowsOf(left.input), columnsOf(left.input)) >=
          2 * left.tag.getLine())
    return std::nullopt;
  return left.input;
}

/// smp(A·B) = smp(A)·smp(B), and likewise for sums and wrappers.
static std::optional<Formula> distribute(Left left) {
  if (auto earlier = left.as<ParallelOp>())
    return left.retag(earlier.getInput());
  auto sum = left.as<IndexedSumOp>();
  if (!left.is<ComposeOp, CartesianOp, DirectSumOp, ScaleOp, DerivedOp>() &&
      !(sum && sum.getRanks()))
    return undoVectorTensor(left.input, left.tag);
  return tagSubformulas(left.input.getDefiningOp(), left.tag);
}

/// smp(A ⊗ I(n)) gives each thread n/p columns; or with too few of those, it is
/// smp(p, μ/n)(A) ⊗ I(n).
static std::optional<Formula> shareColumns(Left left) {
  auto columns = Repetition::ofColumns(left.input);
  if (!columns)
    return std::nullopt;
  auto [a, n] = *columns;
  int64_t p = left.tag.getThreads(), mu = left.tag.getLine();
  if (isFree(a) || rowsOf(a) <= 16 || a.getDefiningOp<UnrolledOp>())
    return parallel(left.input, left.tag);
  if (auto earlier = a.getDefiningOp<BufferedOp>())
    a = earlier.getInput();
  if (n < p * mu || (rowsOf(a) > 8 * n && n < 4 * p * mu)) {
    auto inner = SmpAttr::get(a.getContext(), p, llvm::divideCeilSigned(mu, n));
    return tensor(left.retag(a, inner), I(n));
  }
  // A strip stays in the nearest cache, which no other thread then needs.
  constexpr int64_t bytes = 32 << 10;
  return parallel(
      tensor(buffered(a, chooseStripWidth(a, n, bytes, p, mu)), I(n)),
      left.tag);
}

/// smp(I(m) ⊗ A) gives each thread m/p blocks; or if those would be too
/// unequal, it is I(m) ⊗ smp(A).
static std::optional<Formula> shareBlocks(Left left) {
  auto blocks = Repetition::ofBlocks(left.input);
  if (!blocks)
    return std::nullopt;
  auto [a, m] = *blocks;
  int64_t p = left.tag.getThreads();
  // Each block then takes barriers, and its lines move between cores.
  constexpr int64_t leastLines = 64;
  if (getImbalance(m, p) > 1.4 && !a.getDefiningOp<BufferedOp>() &&
      rowsOf(a) >= leastLines * p * left.tag.getLine())
    return tensor(I(m), left.retag(a));
  return parallel(tensor(I(m), a), left.tag);
}

/// Whole lines move between threads, and single elements only within one:
///   smp(L(mn, m)) = smp(I(p) ⊗ L(mn/p, m/p))·smp(L(pn, p) ⊗ I(m/p))
///                 = smp(L(pm, m) ⊗ I(n/p))·smp(I(p) ⊗ L(mn/p, m))
static std::optional<Formula> splitStride(Left left) {
  auto stride = left.as<StrideOp>();
  if (!stride)
    return std::nullopt;
  int64_t m = stride.getStride(), n = stride.getSize() / m;
  int64_t p = left.tag.getThreads(), lines = p * left.tag.getLine();
  if (m % lines == 0)
    return parallel(tensor(I(p), L(m * n / p, m / p)), left.tag) *
           parallel(tensor(L(p * n, p), I(m / p)), left.tag);
  if (n % lines == 0)
    return parallel(tensor(L(p * m, m), I(n / p)), left.tag) *
           parallel(tensor(I(p), L(m * n / p, m)), left.tag);
  return std::nullopt;
}

/// Diagonals and indexed sums are direct sums of p blocks as they stand.
static std::optional<Formula> shareElements(Left left) {
  if (!left.is<IndexedSumOp, PointwiseOp, SimdOp, IsolatedOp>() &&
      (!isFree(left.input) || left.is<ExchangeOp, DealOp>() ||
       awaitsExpansion(left.input)))
    return std::nullopt;
  return parallel(left.input, left.tag);
}

void ol::addThreadRules(RuleSet &rules) {
  const Rule threadRules[] = {
      {"smp_trivial", onFirstTag<dropIfTrivial, SmpAttr>},
      {"smp_distribute", onFirstTag<distribute, SmpAttr>},
      {"smp_columns", onFirstTag<shareColumns, SmpAttr>},
      {"smp_blocks", onFirstTag<shareBlocks, SmpAttr>},
      {"smp_tensor", onFirstTag<splitTensor<SmpAttr>, SmpAttr>},
      {"smp_stride", onFirstTag<splitStride, SmpAttr>},
      {"smp_elements", onFirstTag<shareElements, SmpAttr>},
      {"smp_drop", onFirstTag<dropIfExpanded<SmpAttr>, SmpAttr>},
  };
  llvm::append_range(rules.tagRules, threadRules);
}
