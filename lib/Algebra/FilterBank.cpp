//===- FilterBank.cpp - Polyphase matrices --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/FilterBank.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace spiral;

static void addTerm(Laurent &sum, int64_t power, const Real &term) {
  Real &c = sum[power];
  c = c.plusRounded(term);
  // Exact products of rounded numbers would grow without end.
  if (c.isRational() && !c.rationalPart().isWithin(INT64_MAX))
    c = Rational::fromFloat(c.value());
  if (c.isZero())
    sum.erase(power);
}

/// a + sign·b·c
static Laurent addProduct(Laurent a, int64_t sign, const Laurent &b,
                          const Laurent &c) {
  for (const auto &[s, x] : b)
    for (const auto &[t, y] : c)
      addTerm(a, s + t, x * y * sign);
  return a;
}

static long double getLargest(const Laurent &filter) {
  long double largest = 0;
  for (const Real &c : llvm::make_second_range(filter))
    largest = std::max(largest, std::abs(c.value()));
  return largest;
}

static void dropBelow(Laurent &filter, long double least) {
  std::erase_if(filter, [&](const auto &term) {
    return std::abs(term.second.value()) <= least;
  });
}

Polyphase spiral::transpose(const Polyphase &matrix) {
  Polyphase result;
  for (int row : {0, 1})
    for (int column : {0, 1})
      for (const auto &[power, c] : matrix[row][column])
        result[column][row][-power] = c;
  return result;
}

//===----------------------------------------------------------------------===//
// Lifting
//===----------------------------------------------------------------------===//

static int64_t getSpan(const Laurent &filter) {
  return filter.empty() ? 0
                        : filter.rbegin()->first - filter.begin()->first + 1;
}

/// The q that leaves a - q·b shorter than b. It takes terms from both ends in
/// turn, so that symmetric filters have symmetric quotients.
static Laurent divide(Laurent a, const Laurent &b, long double noise) {
  Laurent quotient;
  for (bool atFront = true; getSpan(a) >= getSpan(b); atFront = !atFront) {
    auto [s, x] = atFront ? *a.begin() : *a.rbegin();
    auto [t, y] = atFront ? *b.begin() : *b.rbegin();
    Laurent term;
    addTerm(term, s - t, x / y);
    a = addProduct(a, -1, term, b);
    a.erase(s);
    dropBelow(a, noise);
    quotient = addProduct(quotient, 1, term, {{0, 1}});
  }
  return quotient;
}

/// The largest coefficient in which the product of `steps` differs from
/// `matrix`.
static long double getDistance(const Polyphase &matrix,
                               llvm::ArrayRef<Polyphase> steps) {
  long double distance = 0;
  for (int r : {0, 1}) {
    std::array<Laurent, 2> row = steps.back()[r];
    for (const Polyphase &step : llvm::reverse(steps.drop_back())) {
      auto entry = [&](int c) {
        return addProduct(addProduct({}, 1, row[0], step[0][c]), 1, row[1],
                          step[1][c]);
      };
      row = {entry(0), entry(1)};
    }
    for (int c : {0, 1})
      distance = std::max(
          distance, getLargest(addProduct(row[c], -1, matrix[r][c], {{0, 1}})));
  }
  return distance;
}

std::vector<Polyphase> spiral::factorIntoLiftingSteps(const Polyphase &matrix) {
  // What is dropped stays below the rounding of `double`, and no intermediate
  // value grows so that its rounding matters.
  constexpr long double tolerance = 0x1p-56L, mostGrowth = 4;

  std::vector<Polyphase> steps;
  Polyphase rest = matrix;
  long double largest =
      std::max(getLargest(rest[0][0]), getLargest(rest[0][1]));

  // Subtracting q times one column from the other splits off a step with q.
  while (!rest[0][0].empty() && !rest[0][1].empty()) {
    int longer = getSpan(rest[0][0]) >= getSpan(rest[0][1]) ? 0 : 1,
        shorter = 1 - longer;
    Laurent q = divide(rest[0][longer], rest[0][shorter], tolerance * largest);
    for (auto &row : rest) {
      row[longer] = addProduct(row[longer], -1, q, row[shorter]);
      dropBelow(row[longer], tolerance * getLargest(row[shorter]));
    }
    if (getLargest(q) > mostGrowth ||
        getSpan(rest[0][longer]) >= getSpan(rest[0][shorter]))
      return {};
    Polyphase &step = steps.emplace_back();
    step[0][0] = step[1][1] = {{0, 1}};
    step[shorter][longer] = q;
  }
  if (steps.empty())
    return {};
  steps.push_back(rest);
  return getDistance(matrix, steps) <= tolerance / 2 * largest
             ? steps
             : std::vector<Polyphase>();
}

//===----------------------------------------------------------------------===//
// FilterBank
//===----------------------------------------------------------------------===//

FilterBank FilterBank::convolvingWith(std::vector<Constant> low,
                                      std::vector<Constant> high) {
  int64_t length = llvm::alignTo(std::max(low.size(), high.size()), 2);
  for (std::vector<Constant> *taps : {&low, &high}) {
    taps->resize(length);
    std::ranges::reverse(*taps);
  }
  return {std::move(low), std::move(high), length / 2 - 1};
}

Polyphase FilterBank::getPolyphase() const {
  Polyphase matrix;
  for (auto [row, taps] : llvm::enumerate(std::array{low, high}))
    for (int64_t l : llvm::seq(taps.size()))
      if (!taps[l].re.isZero())
        matrix[row][llvm::mod(l - lead, 2)]
              [llvm::divideFloorSigned(l - lead, 2)] = taps[l].re;
  return matrix;
}

/// The inverse of [a b; c d] is [d -b; -c a] over the determinant, which must
/// be one term. Filters printed with ten digits come that close.
std::optional<FilterBank> FilterBank::getDual() const {
  Polyphase p = getPolyphase();
  Laurent determinant =
      addProduct(addProduct({}, 1, p[0][0], p[1][1]), -1, p[0][1], p[1][0]);
  dropBelow(determinant, 1e-9L * getLargest(determinant));
  if (determinant.size() != 1)
    return std::nullopt;
  auto [shift, gain] = *determinant.begin();
  if (std::abs(std::abs(gain.value()) - 1) < 0x1p-58L)
    gain = gain.isNegative() ? -1 : 1;

  // The taps of the transposed inverse, by their distance from 2k.
  std::array<Laurent, 2> taps;
  int64_t least = 0, most = 0;
  for (int row : {0, 1})
    for (int column : {0, 1})
      for (const auto &[power, c] : p[1 - row][1 - column]) {
        int64_t distance = 2 * (shift - power) + column;
        taps[row][distance] = (row == column ? c : -c) / gain;
        std::tie(least, most) =
            std::pair(std::min(least, distance), std::max(most, distance));
      }
  auto list = [&](Laurent &filter) {
    std::vector<Constant> entries;
    for (int64_t distance : llvm::seq_inclusive(least, most))
      entries.emplace_back(filter[distance]);
    return entries;
  };
  return FilterBank{list(taps[0]), list(taps[1]), -least};
}
