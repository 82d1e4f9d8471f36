//===- WaveletRules.cpp - Discrete wavelet transforms ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One level is P·L(n, 2), where the polyphase matrix P has four cyclic filters
// on vectors of m = n/2 elements. The transposed level is L(n, m)·Pᵀ.
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;

static Formula withLevels(WaveletOp op, int64_t n, int64_t levels) {
  return wavelet(n, levels, op.getBank(), op.getTransposed());
}

/// DWT(n, levels) = (DWT(n/2, levels - 1) ⊕ I(n/2))·DWT(n, 1)
static std::optional<Formula> mallat(WaveletOp op) {
  if (op.getLevels() == 1)
    return std::nullopt;
  int64_t n = rowsOf(op);
  Formula first = withLevels(op, n, 1),
          rest =
              directSum({withLevels(op, n / 2, op.getLevels() - 1), I(n / 2)});
  return op.getTransposed() ? first * rest : rest * first;
}

namespace {
/// The powers of z that some filters have.
struct Reach {
  explicit Reach(ArrayRef<Laurent> filters) {
    for (const Laurent &filter : filters)
      for (int64_t power : llvm::make_first_range(filter))
        std::tie(least, most) =
            std::pair(std::min(least, power), std::max(most, power));
  }
  int64_t count() const { return most - least + 1; }

  int64_t least = 0, most = 0;
};
} // namespace

static Constant coefficient(const Laurent &filter, int64_t power) {
  auto found = filter.find(power);
  return found == filter.end() ? Constant() : Constant(found->second);
}

/// These `rows` of a polyphase matrix, as one kernel on shifted copies of both
/// inputs. Only the first and last outputs wrap around, in loops of their own.
static Formula sumDirectly(ArrayRef<std::array<Laurent, 2>> rows, int64_t m) {
  std::vector<Laurent> filters;
  for (const auto &row : rows)
    llvm::append_range(filters, row);
  Reach reach(filters);
  int64_t w = reach.count(), r = std::ssize(rows);
  Formula sums = matrix(r, 2 * w, [&](int64_t row, int64_t column) {
    return coefficient(rows[row][column / w], reach.least + column % w);
  });

  constexpr int64_t line = 8;
  int64_t first = llvm::alignTo(-reach.least, line),
          last = reach.most == 0 ? m : (m - reach.most) / line * line;
  if (first >= last)
    first = last = m;
  SmallVector<Formula> pieces;
  for (auto [begin, end] : {std::pair(0L, first), {first, last}, {last, m}})
    if (int64_t count = end - begin)
      pieces.push_back(L(r * count, count) * tensor(sums, I(count)) *
                       tensor(I(2), window(m, w, count, 1, begin + reach.least,
                                           /*cyclic=*/true)));
  return L(r * m, r) * stack(pieces);
}

/// One level, from `factors` whose product, from the last to the first, is P.
static Formula fromFactors(WaveletOp op, ArrayRef<Polyphase> factors,
                           function_ref<Formula(const Polyphase &)> realize) {
  int64_t n = rowsOf(op);
  Formula level = L(n, op.getTransposed() ? n / 2 : 2);
  for (const Polyphase &factor : factors)
    level = op.getTransposed() ? level * realize(transpose(factor))
                               : realize(factor) * level;
  return level;
}

static bool isOneLevel(WaveletOp op) { return op.getLevels() == 1; }

static std::optional<Formula> direct(WaveletOp op) {
  if (!isOneLevel(op))
    return std::nullopt;
  return fromFactors(op, op.getBank().getPolyphase(), [&](const Polyphase &p) {
    return sumDirectly(p, rowsOf(op) / 2);
  });
}

/// Each of the four filters is a transform of its own.
static std::optional<Formula> polyphase(WaveletOp op) {
  int64_t m = rowsOf(op) / 2;
  Polyphase whole = op.getBank().getPolyphase();
  if (!isOneLevel(op) ||
      std::max(Reach(whole[0]).count(), Reach(whole[1]).count()) > m)
    return std::nullopt;
  return fromFactors(op, whole, [&](const Polyphase &p) {
    SmallVector<Formula> filters;
    for (const Laurent &entry : llvm::concat<const Laurent>(p[0], p[1])) {
      Reach reach(entry);
      std::vector<Constant> taps;
      for (int64_t power : llvm::seq_inclusive(reach.least, reach.most))
        taps.push_back(coefficient(entry, power));
      filters.push_back(filter(m, m, taps, -reach.least, /*cyclic=*/true));
    }
    return tensor(I(2), tensor(summation(2), I(m))) * directSum(filters) *
           window(2 * m, 2, 2 * m, 0);
  });
}

/// Each lifting step adds a short filter of one half to the other.
static std::optional<Formula> lifting(WaveletOp op) {
  // The steps are rounded.
  if (!isOneLevel(op) || op.getType().getModulus())
    return std::nullopt;
  std::vector<Polyphase> steps =
      factorIntoLiftingSteps(op.getBank().getPolyphase());
  if (steps.empty())
    return std::nullopt;
  return fromFactors(op, steps, [&](const Polyphase &p) {
    return sumDirectly(p, rowsOf(op) / 2);
  });
}

/// Mallat's step, with the two halves of a level apart. The details then go
/// straight to or from their place, and are not copied.
static std::optional<Formula> mallatByBands(WaveletOp op) {
  if (op.getLevels() == 1 || op.getTransposed())
    return std::nullopt;
  int64_t n = rowsOf(op);
  Polyphase p = op.getBank().getPolyphase();
  return stack({withLevels(op, n / 2, op.getLevels() - 1) *
                    sumDirectly(p[0], n / 2),
                sumDirectly(p[1], n / 2)}) *
         L(n, 2);
}

static std::optional<Formula> unroll(WaveletOp op) {
  int64_t n = rowsOf(op);
  if (n * (op.getBank().low.size() + 4) > UnrolledOp::maxSize)
    return std::nullopt;
  return unrolled(withLevels(op, n, op.getLevels()));
}

static bool asKernel(Operation *op, const Choice &, Situation situation) {
  return !situation.unrolled && rowsOf(op->getResult(0)) <= 32;
}

static bool inSearch(Operation *, const Choice &, Situation situation) {
  return situation.isSearching;
}

/// Its extra passes pay only where the filters then go through a DFT.
static bool ifLong(Operation *op, const Choice &, Situation situation) {
  return !situation.unrolled &&
         (situation.isSearching ||
          cast<WaveletOp>(op).getBank().low.size() >= 128);
}

void ol::addWaveletRules(RuleSet &rules) {
  const Rule waveletRules[] = {
      {"wavelet_unroll", unroll, asKernel},
      {"mallat", mallat, anywhere},
      {"mallat_bands", mallatByBands, inSearch},
      {"wavelet_direct", direct, anywhere},
      {"polyphase", polyphase, ifLong},
      {"lifting", lifting, anywhere},
  };
  llvm::append_range(rules.breakdowns, waveletRules);
}
