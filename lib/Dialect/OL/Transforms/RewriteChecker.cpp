//===- RewriteChecker.cpp - Finding a wrong rule --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/RewriteChecker.h"

#include "Dialect/OL/IR/Definitions.h"
#include "Dialect/OL/IR/Traversal.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace spiral;
using namespace spiral::ol;

/// Far above the rounding errors of `long double`.
constexpr double tolerance = 1e-12;

/// The most elements on which a rewrite of `left` is evaluated.
static int64_t getLimit(Operation *left) {
  // These take quadratic time, except where an expansion can stand in.
  bool isQuadratic =
      !isa<NonTerminalOpInterface>(left) &&
      containsOp(left->getResult(0),
                 llvm::IsaPred<NonTerminalOpInterface, TransposeOp>);
  return isQuadratic ? 1 << 10 : 1 << 20;
}

static std::string describe(Operation *left) {
  if (auto transform = dyn_cast<NonTerminalOpInterface>(left))
    return transform.describe();
  Value formula = left->getResult(0);
  return llvm::formatv(
      "{0} of {1}, {2} -> {3}", left->getName().getStringRef(),
      left->getOperand(0).getDefiningOp()->getName().getStringRef(),
      columnsOf(formula), rowsOf(formula));
}

static double measureDistance(Operation *left, Value right) {
  Value formula = left->getResult(0);
  Signals x = makeRandomInputs(typeOf(formula), /*seed=*/0);
  Signal actual = Evaluation().apply(right, x)[0];
  if (!isa<NonTerminalOpInterface>(left))
    return relativeError(actual, Evaluation().apply(formula, std::move(x))[0]);
  Evaluation reference;
  reference.definitionBudget = 1 << 22;
  return relativeError(
      actual, reference.applyExpansion(right, formula, std::move(x))[0]);
}

LogicalResult RewriteChecker::check(StringRef rule, Operation *left,
                                    Value right) {
  if (foundFault)
    return failure();
  Value formula = left->getResult(0);
  int64_t size = std::max(rowsOf(formula), columnsOf(formula));
  if (size > getLimit(left)) {
    emitWarning(left->getLoc(), "rule '")
        << rule << "' is not checked on " << size << " elements";
    return success();
  }
  if (right.getType() == formula.getType() &&
      measureDistance(left, right) <= tolerance)
    return success();
  foundFault = true;
  return emitError(left->getLoc(), "rule '")
         << rule << "' changes the meaning of " << describe(left);
}

static std::string format(WideComplex z) {
  auto re = static_cast<double>(z.real()), im = static_cast<double>(z.imag());
  constexpr double noise = 1e-17;
  re = std::abs(re) < noise ? 0 : re;
  std::string text;
  llvm::raw_string_ostream(text)
      << (std::abs(im) < noise ? llvm::format("%.15g", re, im)
                               : llvm::format("%.15g%+.15gi", re, im));
  return text;
}

int64_t ol::countComparedRows(Operation *nonTerminal) {
  Value formula = nonTerminal->getResult(0);
  int64_t n = rowsOf(formula), m = columnsOf(formula);
  // A user's entries are interpreted one by one.
  auto defined = dyn_cast<DefinedOp>(nonTerminal);
  bool isAffordable = Size(n) * m <= (defined ? 1 << 20 : 1 << 24) ||
                      (defined && Definitions::of(defined.getContext())
                                      .lookup(defined.getName())
                                      ->definesAllRows(defined));
  return isAffordable ? n : std::min(n, std::max<int64_t>(6, (1 << 16) / m));
}

std::optional<std::string> ol::findCounterexample(Operation *nonTerminal,
                                                  Value right) {
  // The first and last rows are the likeliest to be special.
  int64_t n = rowsOf(right), count = countComparedRows(nonTerminal);
  SetVector<int64_t> sample(llvm::from_range,
                            ArrayRef{int64_t{0}, n / 2, n - 1});
  std::mt19937_64 random(n);
  sample.insert_range(llvm::seq(count == n ? n : 0));
  while (std::ssize(sample) < count)
    sample.insert(static_cast<int64_t>(random() % n));

  Evaluation evaluation;
  auto apply = [&](const Signal &x, ArrayRef<int64_t> rows) {
    Signal actual = evaluation.apply(right, x), expected = actual;
    cast<NonTerminalOpInterface>(nonTerminal)
        .define(rows, x, expected, evaluation.field);
    return std::pair(actual, expected);
  };
  auto distance = [](const std::pair<Signal, Signal> &y, int64_t row) {
    long double gap = std::abs(y.first.row(row)[0] - y.second.row(row)[0]);
    return std::isnan(gap) ? HUGE_VALL : gap;
  };

  // Constants that a user has written with 16 digits pass.
  constexpr double mostError = 1e-15;
  Signal x = makeRandomInputs(typeOf(right), /*seed=*/0).front();
  auto outputs = apply(x, sample.getArrayRef());
  long double largest = 0;
  for (WideComplex element : outputs.second.data())
    largest = std::max(largest, std::abs(element));
  int64_t row = 0;
  for (int64_t other : llvm::seq(n))
    row = distance(outputs, other) > distance(outputs, row) ? other : row;
  if (distance(outputs, row) <= mostError * std::max(largest, 1e-3L))
    return std::nullopt;

  // Of the reals of the input, keep the half that adds more to the error.
  bool isComplex = typeOf(right).isComplex();
  Signal reals = isComplex ? x.asReals() : x;
  auto applyToPart = [&](int64_t begin, int64_t end) {
    Signal part(reals.length(), 1);
    llvm::copy(reals.data().slice(begin, end - begin), part.row(begin).begin());
    return apply(isComplex ? part.asComplex() : part, row);
  };
  int64_t begin = 0;
  for (int64_t end = reals.length(); end - begin > 1;) {
    int64_t middle = (begin + end) / 2;
    bool isEarly = distance(applyToPart(begin, middle), row) >=
                   distance(applyToPart(middle, end), row);
    (isEarly ? end : begin) = middle;
  }
  reals.row(begin)[0] = 1;
  auto [actual, expected] = applyToPart(begin, begin + 1);
  return llvm::formatv(
      "if x[{0}] = {1} and the rest is 0, it gives y[{2}] = {3} in place of "
      "{4}",
      isComplex ? begin / 2 : begin, isComplex && begin % 2 ? "i" : "1", row,
      format(actual.row(row)[0]), format(expected.row(row)[0]));
}
