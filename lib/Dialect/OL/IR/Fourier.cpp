//===- Fourier.cpp - The definitions of the Fourier transforms ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;

/// y[r] = Σ ω^(Σ r(d)·c(d)·n/n(d)) · x[c], over the dimensions d of `sizes`.
static void defineDFT(ArrayRef<int64_t> sizes, int64_t root,
                      ArrayRef<int64_t> rows, const Signal &x, Signal &y) {
  int64_t n = x.length();
  std::vector<WideComplex> roots(n);
  for (int64_t k = 0; k < n; ++k)
    roots[k] = rootOfUnity(n, mulMod(k, root, n));

  for (int64_t r : rows) {
    // Each step of c(d) adds this to the exponent, and n(d) of them nothing.
    SmallVector<int64_t> steps, digits(sizes.size());
    for (int64_t rest = r; int64_t size : llvm::reverse(sizes)) {
      steps.push_back(rest % size * (n / size));
      rest /= size;
    }
    llvm::fill(y.row(r), 0);
    for (int64_t c = 0, exponent = 0; c < n; ++c) {
      y.accumulate(r, roots[exponent], x.row(c));
      for (auto [digit, size, step] :
           llvm::zip_equal(digits, llvm::reverse(sizes), steps)) {
        exponent = (exponent + step) % n;
        if (++digit < size)
          break;
        digit = 0;
      }
    }
  }
}

static Signals evaluateAllRows(NonTerminalOpInterface op, ArrayRef<Signal> x) {
  int64_t rows = rowsOf(op->getResult(0));
  Signal y(rows, x.front().batch());
  op.define(llvm::to_vector(llvm::seq(rows)), x, y);
  return {y};
}

static std::string describeRoot(int64_t root) {
  return root == -1 ? "" : ", " + std::to_string(root);
}

static std::string describeLargestFactor(int64_t size) {
  return llvm::formatv("its size has the prime factor {0}, and the rules cover "
                       "prime factors up to 31",
                       primeFactors(size).back());
}

void DFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y) {
  defineDFT(getSize(), getRoot(), rows, x.front(), y);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals DFTOp::evaluate(Signals x, Evaluation &) {
  return evaluateAllRows(*this, x);
}

std::string DFTOp::describe() {
  return llvm::formatv("DFT({0}{1})", getSize(), describeRoot(getRoot()));
}

std::string DFTOp::describeCoverage() {
  return describeLargestFactor(getSize());
}

void MDDFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y) {
  defineDFT(getSizes(), getRoot(), rows, x.front(), y);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals MDDFTOp::evaluate(Signals x, Evaluation &) {
  return evaluateAllRows(*this, x);
}

std::string MDDFTOp::describe() {
  return llvm::formatv("MDDFT([{0}]{1})", llvm::iterator_range(getSizes()),
                       describeRoot(getRoot()));
}

std::string MDDFTOp::describeCoverage() {
  return describeLargestFactor(rowsOf(*this));
}
