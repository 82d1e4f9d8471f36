//===- Convolution.cpp - Convolutions, filters and wavelets ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::ol;

/// The constants if they are few, and otherwise their number and a digest.
static std::string describeList(ArrayRef<Constant> list) {
  std::string text = llvm::formatv("{0}", llvm::iterator_range(list));
  if (text.size() <= 60)
    return "[" + text + "]";
  return llvm::formatv("{0} taps {1:x-16}", list.size(),
                       llvm::xxh3_64bits(text));
}

static std::vector<WideComplex> getValues(const Constants &taps, Field &field) {
  std::vector<WideComplex> values;
  for (const Constant &tap : taps)
    values.push_back(field.valueOf(tap));
  return values;
}

/// A product and a sum for each entry of the matrix.
static double countDirectly(Value transform, int64_t length) {
  return (typeOf(transform).isComplex() ? 4.0 : 2.0) *
         static_cast<double>(rowsOf(transform)) * static_cast<double>(length);
}

static std::string describeLimit(OperatorType type) {
  if (int64_t prime = type.getModulus())
    return llvm::formatv(
        "it needs a root of unity of its length or of a smooth "
        "one twice as long, but no such order divides {0}",
        prime - 1);
  return "it needs a DFT beyond the limit of 2^30 elements";
}

//===----------------------------------------------------------------------===//
// ConvOp
//===----------------------------------------------------------------------===//

void ConvOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                    Field &field) {
  int64_t n = getSize();
  for (int64_t k : rows) {
    llvm::fill(y.row(k), 0);
    for (int64_t i : llvm::seq(n))
      for (auto [sum, a, b] :
           llvm::zip_equal(y.row(k), x[0].row(i), x[1].row((k - i + n) % n)))
        sum = field.add(sum, field.multiply(a, b));
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals ConvOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string ConvOp::describe() { return llvm::formatv("Conv({0})", getSize()); }

std::string ConvOp::describeCoverage() { return describeLimit(getType()); }

double ConvOp::getNominalFlops() {
  auto n = static_cast<double>(getSize());
  return (getType().isComplex() ? 15 : 7.5) * n * std::log2(n);
}

//===----------------------------------------------------------------------===//
// FilterOp
//===----------------------------------------------------------------------===//

void FilterOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                      Field &field) {
  std::vector<WideComplex> taps = getValues(getTaps().getValues(), field);
  int64_t n = columnsOf(*this), lead = getLead();
  bool wraps = getCyclic();
  for (int64_t k : rows) {
    llvm::fill(y.row(k), 0);
    for (int64_t column = k - lead; WideComplex tap : taps) {
      if (wraps || (column >= 0 && column < n))
        y.accumulate(field, k, tap, x.front().row(llvm::mod(column, n)));
      ++column;
    }
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals FilterOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string FilterOp::describe() {
  std::string taps = describeList(getTaps().getValues().entries());
  if (isInterior())
    return llvm::formatv("Filt({0}, {1})", rowsOf(*this), taps);
  if (getCyclic())
    return llvm::formatv("Circulant({0}, {1}, lead {2})", rowsOf(*this), taps,
                         getLead());
  return llvm::formatv("Toeplitz({0} x {1}, {2}, lead {3})", rowsOf(*this),
                       columnsOf(*this), taps, getLead());
}

std::string FilterOp::describeCoverage() { return describeLimit(getType()); }

double FilterOp::getNominalFlops() { return countDirectly(*this, getLength()); }

//===----------------------------------------------------------------------===//
// WaveletOp
//===----------------------------------------------------------------------===//

// Every row costs as much as a few, so all are computed.
void WaveletOp::define(ArrayRef<int64_t>, ArrayRef<Signal> x, Signal &y,
                       Field &field) {
  const std::vector<WideComplex> filters[] = {
      getValues(getLow().getValues(), field),
      getValues(getHigh().getValues(), field)};
  bool isTransposed = getTransposed();
  int64_t lead = getLead();
  y = x.front();
  for (int64_t level : llvm::seq(getLevels())) {
    int64_t n = y.length() >> (isTransposed ? getLevels() - 1 - level : level);
    Signal result(n, y.batch());
    for (int64_t row : llvm::seq(n))
      for (int64_t l = 0; WideComplex tap : filters[row / (n / 2)]) {
        int64_t column = llvm::mod(2 * row + l++ - lead, n);
        result.accumulate(field, isTransposed ? column : row, tap,
                          y.row(isTransposed ? row : column));
      }
    llvm::copy(result.data(), y.data().begin());
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals WaveletOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string WaveletOp::describe() {
  return llvm::formatv(
      "{0}DWT({1}, {2}, {3}, {4}, lead {5})",
      getTransposed() ? "Transposed" : "", rowsOf(*this), getLevels(),
      describeList(getLow().getValues().entries()),
      describeList(getHigh().getValues().entries()), getLead());
}

std::string WaveletOp::describeCoverage() { return describeLimit(getType()); }

double WaveletOp::getNominalFlops() {
  return countDirectly(*this, getLow().getValues().size()) *
         (2 - std::exp2(1 - getLevels()));
}
