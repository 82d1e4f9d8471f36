//===- FilterRules.cpp - FIR filters, Toeplitz matrices and circulants ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Below, a filter has n rows and w taps. Most rules are for interior filters,
// to which `filter_edges` reduces the others.
//
//===----------------------------------------------------------------------===//

#include "Convolution.h"

#include "Algebra/NumberTheory.h"

using namespace spiral;
using namespace spiral::ol;

static Constants tapsOf(FilterOp op) { return op.getTaps().getValues(); }

/// Rows `begin` to `end` of `op`, as `interior` on what they read.
static Formula takeRows(FilterOp op, int64_t begin, int64_t end,
                        const Formula &interior) {
  return interior * slice(columnsOf(op), begin - op.getLead(),
                          end - begin + op.getLength() - 1, op.getCyclic());
}

static Formula takeRows(FilterOp op, int64_t begin, int64_t end) {
  return takeRows(op, begin, end, filter(end - begin, tapsOf(op)));
}

/// `block` on each b rows in turn, and a filter for the rest.
static Formula inBlocksOf(FilterOp op, int64_t b, const Formula &block) {
  int64_t n = rowsOf(op), whole = n / b * b, w = op.getLength();
  Formula blocks =
      tensor(I(n / b), block) * window(columnsOf(op), n / b, b + w - 1, b);
  return whole == n ? blocks : stack({blocks, takeRows(op, whole, n)});
}

//===----------------------------------------------------------------------===//
// By the definition
//===----------------------------------------------------------------------===//

static std::optional<Formula> asMatrix(FilterOp op) {
  int64_t columns = columnsOf(op);
  if (Size(rowsOf(op)) * columns > MatrixOp::maxColumns)
    return std::nullopt;
  return matrix(rowsOf(op), columns, [&](int64_t row, int64_t column) {
    int64_t l = column - row + op.getLead();
    l = op.getCyclic() ? llvm::mod(l, columns) : l;
    return l >= 0 && l < op.getLength() ? tapsOf(op)[l] : 0;
  });
}

/// Only the first and last rows wrap around or meet zeros. They get loops of
/// their own, which leave whole cache lines to the others.
static std::optional<Formula> splitEdges(FilterOp op) {
  if (op.isInterior())
    return std::nullopt;
  constexpr int64_t line = 16;
  int64_t n = rowsOf(op), first = llvm::alignTo(op.getLead(), line),
          last = columnsOf(op) + op.getLead() - op.getLength() + 1;
  last = last >= n ? n : last / line * line;
  if (first >= last)
    return takeRows(op, 0, n);
  SmallVector<Formula> pieces;
  for (auto [begin, end] : {std::pair(0L, first), {first, last}, {last, n}})
    if (begin < end)
      pieces.push_back(takeRows(op, begin, end));
  return stack(pieces);
}

/// The row of taps on w copies of the input, each one further ahead.
static std::optional<Formula> direct(FilterOp op) {
  int64_t n = rowsOf(op), w = op.getLength();
  if (!op.isInterior() || w > MatrixOp::maxColumns)
    return std::nullopt;
  Formula row = matrix(1, w, [&](int64_t, int64_t l) { return tapsOf(op)[l]; });
  return tensor(row, I(n)) * window(columnsOf(op), w, n, 1);
}

/// The pairs (b, ν) of b vectors of ν outputs.
static Choices blockShapes(FilterOp op) {
  Choices shapes;
  for (int64_t b = 2; b <= 8 && op.isInterior(); b *= 2)
    for (int64_t nu = 1; nu <= maxLanes && b * nu <= rowsOf(op); nu *= 2)
      if (op.getLength() + nu * (b - 1) <= UnrolledOp::maxSize / 4)
        shapes.push_back({b, nu});
  return shapes;
}

/// The b sums are independent, and share what they load.
static Formula blocked(FilterOp op, const Choice &shape) {
  int64_t b = shape[0], nu = shape[1], w = op.getLength(),
          loads = w + nu * (b - 1);
  Formula sums = matrix(b, loads, [&](int64_t row, int64_t column) {
    int64_t l = column - nu * row;
    return l >= 0 && l < w ? tapsOf(op)[l] : 0;
  });
  return inBlocksOf(op, b * nu,
                    tensor(unrolled(sums), I(nu)) *
                        window(b * nu + w - 1, loads, nu, 1));
}

//===----------------------------------------------------------------------===//
// Karatsuba
//===----------------------------------------------------------------------===//

/// With E and O the filters of the even and the odd taps, and x0, x1 and x2 the
/// inputs 2k, 2k + 1 and 2k + 2, three filters do the work of four:
///   y[2k] = (E + O)·x1 + E·(x0 - x1)    y[2k + 1] = (E + O)·x1 + O·(x2 - x1)
static std::optional<Formula> karatsuba(FilterOp op) {
  int64_t n = rowsOf(op), w = op.getLength();
  if (!op.isInterior() || n % 2 != 0 || w % 2 != 0)
    return std::nullopt;
  std::vector<Constant> even, odd, sum;
  for (int64_t l = 0; l < w; l += 2) {
    const Constant &e = even.emplace_back(tapsOf(op)[l]),
                   &o = odd.emplace_back(tapsOf(op)[l + 1]);
    std::optional<Real> re = e.re.plus(o.re), im = e.im.plus(o.im);
    // Among residues, only sums of integers are sure to be constants again.
    auto isInteger = [](const Constant &c) {
      return c.isReal() && c.re.rationalPart().denominator() == 1;
    };
    if (!re || !im ||
        (op.getType().getModulus() && !(isInteger(e) && isInteger(o))))
      return std::nullopt;
    sum.emplace_back(*re, *im);
  }
  int64_t m = n / 2, q = m + w / 2 - 1;
  return L(n, m) * tensor(matrixOf(3, {1, 1, 0, 0, 1, 1}), I(m)) *
         directSum({filter(m, even), filter(m, sum), filter(m, odd)}) *
         tensor(matrixOf(3, {1, -1, 0, 0, 1, 0, 0, -1, 1}), I(q)) *
         L(3 * q, 3) * window(columnsOf(op), q, 3, 2);
}

//===----------------------------------------------------------------------===//
// Through the DFT
//===----------------------------------------------------------------------===//

/// The pairs (m, k) for a circulant of m rows that contains the filter. On
/// reals its DFT begins with a step of radix k; otherwise k is 1.
static Choices circulants(FilterOp op) {
  int64_t n = rowsOf(op), w = op.getLength(), lead = op.getLead();
  Choices choices;
  for (const Choice &m : op.getCyclic()
                             ? Choices{{n}}
                             : smoothLengths(std::max({columnsOf(op) + lead,
                                                       n + w - 1 - lead, w})))
    for (int64_t k : divisors(m[0]))
      if (isOnReals(op.getType()) ? k > 1 && k <= maxRealRadix
                                  : k == 1 && op.getType().hasRoots(m[0]))
        choices.push_back({m[0], k});
  return choices;
}

/// The DFT of a circulant's first column is its spectrum.
static Formula byDFT(FilterOp op, const Choice &mk) {
  int64_t m = mk[0], k = mk[1], w = op.getLength(), rows = k / 2 + 1;
  Formula spectrum = scale(Real(1) / m, DFT(m)) *
                     slice(m, w - 1 - op.getLead(), m, /*cyclic=*/true) *
                     resize(w, m) * J(w) * diagonal(tapsOf(op));
  Formula circulant =
      withTable(resize(m, rows * m / k) * L(m, k) * spectrum, [=](Value t) {
        return tensor(I(rows), spectral(m / k, -1, /*both=*/false)) *
               feed(diagonalOf(t));
      }).onComplex();
  if (k > 1)
    circulant = joinReals(k, m / k) * circulant * splitReals(k, m / k);
  return resize(m, rowsOf(op)) * circulant * resize(columnsOf(op), m);
}

/// The numbers of rows or columns b with which b + w - 1 is a power of two.
static Choices blockLengths(FilterOp op) {
  Choices lengths;
  int64_t excess = op.getLength() - 1;
  for (int64_t m = 2; op.isInterior() && m - excess < rowsOf(op); m *= 2)
    if (m >= 2 * excess)
      lengths.push_back({m - excess});
  return lengths;
}

/// Each block of b outputs reads w - 1 inputs of the next.
static Formula overlapSave(FilterOp op, const Choice &b) {
  return inBlocksOf(op, b[0], filter(b[0], tapsOf(op)));
}

/// Each block of b inputs has b + w - 1 outputs, which are padded to 2b. The
/// second half of one block adds to the first of the next.
static Formula overlapAdd(FilterOp op, const Choice &length) {
  int64_t b = length[0], w = op.getLength(), columns = columnsOf(op),
          count = llvm::divideCeilSigned(columns, b);
  Formula whole =
      resize(b + w - 1, 2 * b) * filter(b + w - 1, b, tapsOf(op), w - 1);
  return slice(count * b, w - 1, rowsOf(op)) *
         tensor(I(count), tensor(summation(2), I(b))) *
         slice(2 * count * b, -b, 2 * count * b) * tensor(I(count), whole) *
         resize(columns, count * b);
}

//===----------------------------------------------------------------------===//
// What the cost model considers
//===----------------------------------------------------------------------===//

/// Longer sums lose accuracy, and shorter ones beat any DFT.
constexpr int64_t mostSummed = 128, leastTransformed = 16;

static int64_t lengthOf(Operation *op) {
  return cast<FilterOp>(op).getLength();
}

static bool ifSummed(Operation *op, const Choice &, Situation) {
  return lengthOf(op) <= mostSummed ||
         cast<FilterOp>(op).getType().getModulus();
}

static bool forEdges(Operation *op, const Choice &choice, Situation situation) {
  auto filter = cast<FilterOp>(op);
  return ifSummed(op, choice, situation) ||
         (filter.getCyclic() && primeFactors(rowsOf(filter)).back() > 13) ||
         rowsOf(filter) > 4 * filter.getLength();
}

static bool forTheLanes(Operation *op, const Choice &shape,
                        Situation situation) {
  return !situation.unrolled && shape[1] == situation.lanes &&
         ifSummed(op, shape, situation);
}

/// Every step triples the problems to solve, and adds to the error.
static bool ifFewSteps(Operation *op, const Choice &, Situation situation) {
  return lengthOf(op) <= (situation.isSearching ? 32 : 8) &&
         rowsOf(op->getResult(0)) >= lengthOf(op) &&
         (situation.lanes == 1 || situation.isSearching);
}

static bool ifTransformed(Operation *op, const Choice &mk,
                          Situation situation) {
  int64_t m = mk[0], k = mk[1];
  auto filter = cast<FilterOp>(op);
  return lengthOf(op) >= leastTransformed && m <= 64 * lengthOf(op) &&
         (filter.getCyclic() || isNearlyBinary(m, situation) ||
          llvm::isPowerOf2_64(m)) &&
         (k == 1 || isRealRadix(k, m, situation));
}

template <bool needsSearch>
static bool ifOverlapping(Operation *op, const Choice &b, Situation situation) {
  return !situation.unrolled && lengthOf(op) >= leastTransformed &&
         b[0] <= 32 * lengthOf(op) && (situation.isSearching || !needsSearch);
}

void ol::addFilterRules(RuleSet &rules) {
  const Rule filterRules[] = {
      {"filter_matrix", asMatrix, ifSummed},
      {"filter_edges", splitEdges, forEdges},
      {"filter_direct", direct, ifSummed},
      {"filter_blocked", blockShapes, blocked, forTheLanes},
      {"filter_karatsuba", karatsuba, ifFewSteps},
      {"filter_dft", circulants, byDFT, ifTransformed},
      {"overlap_save", blockLengths, overlapSave, ifOverlapping<false>},
      {"overlap_add", blockLengths, overlapAdd, ifOverlapping<true>},
  };
  llvm::append_range(rules.breakdowns, filterRules);
}
