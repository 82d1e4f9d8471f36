//===- Filters.cpp - The names of filters and wavelets --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Filters.h"

#include "Numbers.h"
#include "Support/Spelling.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

static FailureOr<std::vector<Constant>> evaluateList(const Node &node) {
  FailureOr<ArrayRef<Node>> entries = getList(node);
  if (failed(entries))
    return failure();
  std::vector<Constant> values;
  for (const Node &entry : *entries) {
    FailureOr<Constant> value = evaluateNumber(entry, {});
    if (failed(value))
      return failure();
    values.push_back(*value);
  }
  return values;
}

static bool isReal(ArrayRef<Constant> list) {
  return llvm::all_of(list, std::mem_fn(&Constant::isReal));
}

/// The filter without the zeros at the ends of its taps, which keeps a band
/// matrix as cheap as its band.
static Operator trimmed(Size rows, Size columns, ArrayRef<Constant> taps,
                        int64_t lead, bool cyclic) {
  for (; lead > 0 && taps.front() == 0; --lead)
    taps = taps.drop_front();
  while (std::ssize(taps) > lead + 1 && taps.back() == 0)
    taps = taps.drop_back();
  return withEntries(filter(rows, columns, taps.vec(), lead, cyclic), columns,
                     rows, !isReal(taps));
}

FailureOr<Operator> spl::translateFilt(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  auto taps = evaluateList(node.operands[1]);
  if (failed(taps))
    return failure();
  return withEntries(filter(*n, *taps), *n + (std::ssize(*taps) - 1), *n,
                     !isReal(*taps));
}

/// The list runs from the upper right corner to the lower left.
FailureOr<Operator> spl::translateToeplitz(const Node &node) {
  auto diagonals = evaluateList(node.operands[0]);
  if (failed(diagonals))
    return failure();
  if (diagonals->size() % 2 == 0)
    return emitError(node.operands[0].loc,
                     "a square matrix has an odd number of diagonals, not ")
           << diagonals->size();
  std::ranges::reverse(*diagonals);
  int64_t n = std::ssize(*diagonals) / 2 + 1;
  return trimmed(n, n, *diagonals, n - 1, /*cyclic=*/false);
}

/// The list is the first column.
FailureOr<Operator> spl::translateCirculant(const Node &node) {
  auto column = evaluateList(node.operands[0]);
  if (failed(column))
    return failure();
  int64_t n = std::ssize(*column), lead = n / 2;
  std::vector<Constant> taps;
  for (int64_t l : llvm::seq(n))
    taps.push_back((*column)[llvm::mod(lead - l, n)]);
  return trimmed(n, n, taps, lead, /*cyclic=*/true);
}

constexpr StringRef waveletNames[] = {"Haar", "CDF97", "Daubechies"};

bool spl::isWaveletName(StringRef name) {
  return llvm::any_of(waveletNames, [&](StringRef known) {
    return known.equals_insensitive(name);
  });
}

static FailureOr<FilterBank> evaluateNamedBank(const Node &node) {
  if (node.kind == Node::Name && node.name.equals_insensitive("Haar"))
    return FilterBank::daubechies(1);
  if (node.kind == Node::Name && node.name.equals_insensitive("CDF97"))
    return FilterBank::cdf97();
  if (!node.name.equals_insensitive("Daubechies"))
    return emitError(node.loc,
                     "expected Haar, Daubechies(p), CDF97 or two lists of taps")
           << suggestSpelling(node.name, waveletNames);
  if (failed(checkArguments(node, 1, 1, "Daubechies(p)")))
    return failure();
  FailureOr<int64_t> p = evaluateInteger(node.operands[0], {});
  if (failed(p))
    return failure();
  if (*p < 1 || *p > FilterBank::maxVanishingMoments)
    return emitError(node.operands[0].loc, "expected from 1 to ")
           << FilterBank::maxVanishingMoments << " vanishing moments, not "
           << *p;
  return FilterBank::daubechies(*p);
}

static FailureOr<FilterBank> evaluateBank(ArrayRef<Node> nodes) {
  if (nodes.size() == 1)
    return evaluateNamedBank(nodes.front());
  SmallVector<std::vector<Constant>, 2> filters;
  for (const Node &node : nodes) {
    auto taps = evaluateList(node);
    if (failed(taps))
      return failure();
    if (!isReal(*taps) || std::ssize(*taps) > FilterBank::maxLength)
      return emitError(node.loc, "a wavelet's filter has at most ")
             << FilterBank::maxLength << " taps, all real";
    filters.push_back(*taps);
  }
  return FilterBank::convolvingWith(filters[0], filters[1]);
}

static FailureOr<Operator> translateWavelet(const Node &node, bool isInverse) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  FailureOr<int64_t> levels =
      failed(n) ? FailureOr<int64_t>() : evaluateInteger(node.operands[1], {});
  if (failed(levels))
    return failure();
  FailureOr<FilterBank> bank =
      evaluateBank(ArrayRef(node.operands).drop_front(2));
  if (failed(bank))
    return failure();
  std::optional<FilterBank> used = isInverse ? bank->getDual() : bank;
  if (!used)
    return emitError(node.operands[2].loc,
                     "no finite filters invert these: the determinant of their "
                     "polyphase matrix is not a single term");
  return Operator{wavelet(*n, *levels, *used, isInverse), *n, *n};
}

FailureOr<Operator> spl::translateDWT(const Node &node) {
  return translateWavelet(node, /*isInverse=*/false);
}

FailureOr<Operator> spl::translateIDWT(const Node &node) {
  return translateWavelet(node, /*isInverse=*/true);
}
