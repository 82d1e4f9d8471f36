//===- BlockedRules.cpp - The DFT in two stages of strips -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This form serves long vectors, threads and ranks alike: each stage is a loop
// of independent pieces that move runs of consecutive elements.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;

/// The greatest divisor of n up to each power of two from 2 to `most`.
static std::set<int64_t> getSmallDivisors(int64_t n, int64_t most) {
  std::set<int64_t> found;
  for (int64_t bound = 2; bound <= most; bound *= 2)
    for (int64_t d = bound; 2 * d > bound; --d)
      if (n % d == 0) {
        found.insert(d);
        break;
      }
  return found;
}

static std::set<int64_t> getWidths(int64_t k) {
  return getSmallDivisors(k, 128);
}
static std::set<int64_t> getRadices(int64_t m) {
  std::set<int64_t> radices = getSmallDivisors(m, 16);
  radices.erase(m);
  return radices;
}

/// The (k, r, w) for k columns, a first step of radix r, and strips of w.
static Choices blockings(DFTOp op) {
  Choices choices;
  for (const Choice &km : factorPairs(op.getSize())) {
    std::set<int64_t> widths = getWidths(km[0]);
    for (int64_t r : getRadices(km[1]))
      for (int64_t w : widths)
        choices.push_back({km[0], r, w});
  }
  return choices;
}

/// Decimation in time for n = km and m = rq. The first stage takes w columns at
/// a time, and stores them as rows. Its radix-r step makes the lowest digit of
/// the output, which the lanes hold from the transposition on.
static Formula blocked(DFTOp op, const Choice &choice) {
  int64_t n = op.getSize(), k = choice[0], m = n / k, r = choice[1], q = m / r,
          w = choice[2], root = op.getRoot();
  Formula strip = tensor(I(w), tensor(DFT(q, root), I(r))) * L(m * w, w) *
                  tensor(L(m, q), I(w)) * tensor(T(m, q, root), I(w)) *
                  tensor(tensor(unrolled(DFT(r, root)), I(q)), I(w));
  return tensor(DFT(k, root), I(m)) * T(n, m, root) * tensor(I(k / w), strip) *
         tensor(L(n / w, k / w), I(w));
}

/// The cache size that matters to each rank's part of `op`, or 0 if none does.
static int64_t getCacheBytes(DFTOp op, Situation situation) {
  return fitsCache(bytesOf(op) / situation.ranks, situation.cacheBytes)
             ? 0
             : situation.cacheBytes;
}

/// The first step spills least with just one output for each lane, which counts
/// for more than the number of passes until a row outgrows the nearest cache.
static int64_t chooseRadix(int64_t m, int64_t lanes) {
  int64_t best = std::max<int64_t>(lanes, m < 2048 ? 4 : 8);
  auto rank = [&](int64_t r) {
    return std::pair(getImbalance(r, lanes), std::abs(r - best));
  };
  std::set<int64_t> radices = getRadices(m);
  return *llvm::min_element(
      radices, [&](int64_t a, int64_t b) { return rank(a) < rank(b); });
}

/// How far k and w are from the best shape, runs of the best length, whole
/// vectors and equal shares. One unit is about a tenth of the time.
static double getFlaws(DFTOp op, int64_t k, int64_t w, Situation situation) {
  int64_t m = op.getSize() / k, ranks = situation.ranks, p = situation.threads;
  if (k / ranks % w != 0 || getRadices(m).empty() ||
      (ranks > 1 && k != chooseDistributedColumns(op, situation)))
    return HUGE_VAL;
  int64_t element = op.getType().getInput().elementBytes(),
          line = cacheLineBytes / element;
  int64_t bytes = getCacheBytes(op, situation);
  // Within the caches, the fewest columns give the second stage the longest
  // runs of lines that another core has written.
  int64_t columns = bytes ? m : p * w,
          run = bytes ? chooseRun(m, bytes) : cacheLineBytes;
  auto distance = [](int64_t a, int64_t b) {
    return std::abs(std::log2(a) - std::log2(b));
  };
  auto unevenness = [](int64_t count, int64_t parts) {
    return count % parts == 0 ? 0 : 1 + 5 * (getImbalance(count, parts) - 1);
  };
  return (ranks > 1 ? 0 : distance(k, columns) / 4) +
         distance(w * element, run) +
         unevenness(w, std::max(situation.lanes, line)) +
         unevenness(k / ranks / w, p) + unevenness(m / ranks, p * line) +
         unevenness(chooseRadix(m, situation.lanes), situation.lanes);
}

/// The cost model knows nothing of memory, and so gets the one choice with the
/// least flaws, unless that has too many. A search also tries its neighbours.
static Choices withFewFlaws(Operation *transform, Situation situation) {
  auto op = dyn_cast<DFTOp>(transform);
  if (!op || op.getSize() < 1024 || situation.unrolled)
    return {};
  bool suitsThreads = situation.threads > 1 && situation.lanes > 1;
  if (situation.ranks == 1 &&
      (situation.inPlace || !(suitsThreads || getCacheBytes(op, situation))))
    return {};
  constexpr double tooMany = 8, near = 1.3;
  std::multimap<double, std::pair<int64_t, int64_t>> byFlaws;
  for (const Choice &km : factorPairs(op.getSize()))
    for (int64_t w : getWidths(km[0]))
      if (double flaws = getFlaws(op, km[0], w, situation); flaws < tooMany)
        byFlaws.emplace(flaws, std::pair(km[0], w));

  Choices choices;
  for (auto [flaws, shape] : byFlaws) {
    auto [k, w] = shape;
    if (!situation.isSearching)
      return {{k, chooseRadix(op.getSize() / k, situation.lanes), w}};
    if (flaws < byFlaws.begin()->first + near)
      for (int64_t r : getRadices(op.getSize() / k))
        choices.push_back({k, r, w});
  }
  return choices;
}

void ol::addBlockedRules(RuleSet &rules) {
  rules.breakdowns.emplace_back("blocked", blockings, blocked)
      .prescribe(withFewFlaws);
}
