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

/// How far k and w are from a square matrix, runs of the best length, whole
/// vectors and equal shares. One unit is about a tenth of the time.
static double getFlaws(DFTOp op, int64_t k, int64_t w, Situation situation) {
  int64_t m = op.getSize() / k, ranks = situation.ranks, p = situation.threads;
  if (k / ranks % w != 0 ||
      (ranks > 1 && k != chooseDistributedColumns(op, situation)))
    return HUGE_VAL;
  int64_t element = op.getType().getInput().elementBytes(),
          line = cacheLineBytes / element;
  int64_t bytes = getCacheBytes(op, situation);
  int64_t run = bytes ? chooseRun(m, bytes) : 2 * cacheLineBytes;
  auto distance = [](int64_t a, int64_t b) {
    return std::abs(std::log2(a) - std::log2(b));
  };
  auto unevenness = [](int64_t count, int64_t parts) {
    return count % parts == 0 ? 0 : 0.5 + 5 * (getImbalance(count, parts) - 1);
  };
  return (ranks > 1 ? 0 : distance(k, m) / 4) + distance(w * element, run) +
         unevenness(w, std::max(situation.lanes, line)) +
         unevenness(k / ranks / w, p) + unevenness(m / ranks, p * line);
}

constexpr double mostFlaws = 6;

/// The k and w with the least flaws, or zeros if `situation` has no use for the
/// rule or all have too many.
static std::pair<int64_t, int64_t> chooseBlocking(DFTOp op,
                                                  Situation situation) {
  bool isWanted = situation.ranks > 1 || getCacheBytes(op, situation) ||
                  (situation.threads > 1 && situation.lanes > 1);
  if (!isWanted || situation.unrolled ||
      (situation.inPlace && situation.ranks == 1) || op.getSize() < 1024)
    return {};
  std::pair<int64_t, int64_t> best;
  double least = mostFlaws;
  for (const Choice &km : factorPairs(op.getSize()))
    for (int64_t w : getWidths(km[0]))
      if (double flaws = getFlaws(op, km[0], w, situation);
          flaws < least && !getRadices(km[1]).empty())
        std::tie(best, least) = std::pair(std::pair(km[0], w), flaws);
  return best;
}

bool ol::isBlocked(DFTOp op, Situation situation) {
  return chooseBlocking(op, situation).first != 0;
}

/// The first step spills least with just one output for each lane, which counts
/// for more than the number of passes until a row outgrows the nearest cache.
static int64_t chooseRadix(int64_t m, int64_t lanes) {
  int64_t best = std::max<int64_t>(lanes, m < 2048 ? 4 : 8);
  std::set<int64_t> radices = getRadices(m);
  return *llvm::min_element(radices, [&](int64_t a, int64_t b) {
    return getImbalance(a, best) < getImbalance(b, best);
  });
}

/// The cost model knows nothing of memory, and so gets one choice. A search
/// also tries its neighbours.
static bool withFewFlaws(Operation *transform, const Choice &choice,
                         Situation situation) {
  auto op = cast<DFTOp>(transform);
  double flaws = getFlaws(op, choice[0], choice[2], situation);
  if (flaws > mostFlaws)
    return false;
  auto [k, w] = chooseBlocking(op, situation);
  if (k != 0 && situation.isSearching)
    return flaws < getFlaws(op, k, w, situation) + 1.6;
  return k != 0 &&
         choice == Choice{k, chooseRadix(op.getSize() / k, situation.lanes), w};
}

void ol::addBlockedRules(RuleSet &rules) {
  rules.breakdowns.emplace_back("blocked", blockings, blocked, withFewFlaws);
}
