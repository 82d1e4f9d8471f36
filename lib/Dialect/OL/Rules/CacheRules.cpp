//===- CacheRules.cpp - Rules for the tag cache(c) ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula suits the cache when each of its stages loads a piece of about c
// bytes, finishes it in a buffer, and stores it.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"

using namespace spiral;
using namespace spiral::ol;

using Left = Tagged<CacheAttr>;

/// The next level of cache serves what is not many times larger.
bool ol::fitsCache(int64_t bytes, int64_t cacheBytes) {
  return bytes < 32 * cacheBytes;
}

/// cache(A) = A, where that fits.
static std::optional<Formula> dropIfFitting(Left left) {
  if (!fitsCache(bytesOf(left.input), left.tag.getBytes()))
    return std::nullopt;
  return left.input;
}

/// Threads keep their numbers of strips equal, but the strips get this size.
static std::optional<Formula> widenStrips(Left left) {
  auto shared = left.as<ParallelOp>();
  auto columns =
      shared ? Repetition::ofColumns(shared.getInput()) : std::nullopt;
  auto strips = columns ? columns->a.getDefiningOp<BufferedOp>() : nullptr;
  if (!strips)
    return std::nullopt;
  Value a = strips.getInput();
  int64_t p = shared.getThreads(), mu = shared.getLine(), n = columns->count;
  return parallel(
      tensor(buffered(a, chooseStripWidth(a, n, left.tag.getBytes(), p, mu)),
             I(n)),
      SmpAttr::get(a.getContext(), p, mu));
}

/// cache(A·B) = cache(A)·cache(B), and likewise for sums and wrappers.
static std::optional<Formula> distribute(Left left) {
  auto sum = left.as<IndexedSumOp>();
  if (!left.is<ComposeOp, CartesianOp, DirectSumOp, ScaleOp, DerivedOp,
               ParallelOp>() &&
      !(sum && sum.getRanks()))
    return undoVectorTensor(left.input, left.tag);
  return tagSubformulas(left.input.getDefiningOp(), left.tag);
}

/// cache(A ⊗ I(n)) = buffered(A) ⊗ I(n), in strips of columns, if there are
/// several and they fit.
static std::optional<Formula> blockColumns(Left left) {
  auto columns = Repetition::ofColumns(left.input);
  if (!columns)
    return std::nullopt;
  auto [a, n] = *columns;
  if (auto earlier = a.getDefiningOp<BufferedOp>())
    a = earlier.getInput();
  // One kernel passes over memory once as it is.
  if (isFree(a) || rowsOf(a) <= 16 || a.getDefiningOp<UnrolledOp>())
    return left.input;
  int64_t bytes = left.tag.getBytes(), width = chooseStripWidth(a, n, bytes);
  if (n < 2 * width || !fitsCache(width * bytesOf(a), bytes))
    return left.input;
  return tensor(buffered(a, width), I(n));
}

/// cache(I(m) ⊗ A) = I(m) ⊗ buffered(A), or I(m) ⊗ cache(A) if A does not fit.
static std::optional<Formula> bufferBlocks(Left left) {
  auto blocks = Repetition::ofBlocks(left.input);
  if (!blocks)
    return std::nullopt;
  auto [a, m] = *blocks;
  if (!fitsCache(bytesOf(a), left.tag.getBytes()))
    return tensor(I(m), left.retag(a));
  // The hardware prefetches short blocks, which follow each other closely.
  if (isFree(a) || 32 * bytesOf(a) < left.tag.getBytes() ||
      isa<UnrolledOp, BufferedOp>(a.getDefiningOp()))
    return left.input;
  return tensor(I(m), buffered(a, 1));
}

/// cache(L) by `block_stride`, with blocks that fit.
static std::optional<Formula> blockTransposition(Left left) {
  auto stride = left.as<StrideOp>();
  if (!stride)
    return std::nullopt;
  int64_t m = stride.getStride(), n = stride.getSize() / m;
  // Where a tile of vectors covers whole lines, only the pages need blocking.
  int64_t side = stride.getType().getInput().elementBytes() < 16 ? 64 : 256;
  SmallVector<int64_t> counts = divisors(std::gcd(m, n));
  for (int64_t k : llvm::reverse(counts))
    if (k > 1 && std::min(m, n) / k >= side)
      return blockStride(stride, {k});
  return std::nullopt;
}

void ol::addCacheRules(RuleSet &rules) {
  const Rule cacheRules[] = {
      {"cache_fits", onFirstTag<dropIfFitting, CacheAttr>},
      {"cache_threads", onFirstTag<widenStrips, CacheAttr>},
      {"cache_distribute", onFirstTag<distribute, CacheAttr>},
      {"cache_columns", onFirstTag<blockColumns, CacheAttr>},
      {"cache_blocks", onFirstTag<bufferBlocks, CacheAttr>},
      {"cache_tensor", onFirstTag<splitTensor<CacheAttr>, CacheAttr>},
      {"cache_stride", onFirstTag<blockTransposition, CacheAttr>},
      {"cache_drop", onFirstTag<dropIfExpanded<CacheAttr>, CacheAttr>},
  };
  llvm::append_range(rules.tagRules, cacheRules);
}
