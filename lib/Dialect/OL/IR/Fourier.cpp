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
                      ArrayRef<int64_t> rows, const Signal &x, Signal &y,
                      Field &field) {
  int64_t n = x.length();
  // Among residues, there may be no root of a higher order than this.
  int64_t order =
      llvm::accumulate(sizes, int64_t{1}, std::lcm<int64_t, int64_t>);
  std::vector<WideComplex> roots(order);
  for (int64_t k = 0; k < order; ++k)
    roots[k] = field.root(order, mulMod(k, root, order));

  for (int64_t r : rows) {
    // Each step of c(d) adds this to the exponent, and n(d) of them nothing.
    SmallVector<int64_t> steps, digits(sizes.size());
    for (int64_t rest = r; int64_t size : llvm::reverse(sizes)) {
      steps.push_back(rest % size * (order / size));
      rest /= size;
    }
    llvm::fill(y.row(r), 0);
    for (int64_t c = 0, exponent = 0; c < n; ++c) {
      y.accumulate(field, r, roots[exponent], x.row(c));
      for (auto [digit, size, step] :
           llvm::zip_equal(digits, llvm::reverse(sizes), steps)) {
        exponent = (exponent + step) % order;
        if (++digit < size)
          break;
        digit = 0;
      }
    }
  }
}

static std::string describeRoot(int64_t root) {
  return root == -1 ? "" : ", " + std::to_string(root);
}

static std::string describeRealTransform(StringRef prefix,
                                         ArrayRef<int64_t> sizes) {
  return llvm::formatv(sizes.size() == 1 ? "{0}PRDFT({1})"
                                         : "{0}MDPRDFT([{1}])",
                       prefix, llvm::iterator_range(sizes));
}

/// 5n·log₂n, and half that for real data.
static double countCustomarily(Value transform) {
  auto n =
      static_cast<double>(std::max(rowsOf(transform), columnsOf(transform)));
  return (typeOf(transform).isUniform() ? 5 : 2.5) * n * std::log2(n);
}

static std::string describeLimit(OperatorType type) {
  if (type.getModulus())
    return "on residues, a size has no prime factor beyond 1024";
  return "a size with a large prime factor needs a convolution of twice its "
         "length, and the limit for that is 2^30 elements";
}

/// Where element `i` of a half spectrum lies in the whole one, whose rows have
/// `n` elements.
static int64_t inWholeSpectrum(int64_t i, int64_t n) {
  return i / (n / 2 + 1) * n + i % (n / 2 + 1);
}

void DFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                   Field &field) {
  defineDFT(getSize(), getRoot(), rows, x.front(), y, field);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals DFTOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string DFTOp::describe() {
  return llvm::formatv("DFT({0}{1})", getSize(), describeRoot(getRoot()));
}

std::string DFTOp::describeCoverage() { return describeLimit(getType()); }

double DFTOp::getNominalFlops() { return countCustomarily(*this); }

void MDDFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                     Field &field) {
  defineDFT(getSizes(), getRoot(), rows, x.front(), y, field);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals MDDFTOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string MDDFTOp::describe() {
  return llvm::formatv("MDDFT([{0}]{1})", llvm::iterator_range(getSizes()),
                       describeRoot(getRoot()));
}

std::string MDDFTOp::describeCoverage() { return describeLimit(getType()); }

double MDDFTOp::getNominalFlops() { return countCustomarily(*this); }

void PRDFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                     Field &field) {
  auto wholeRows = llvm::map_to_vector(
      rows, [&](int64_t r) { return inWholeSpectrum(r, getSizes().back()); });
  Signal whole(columnsOf(*this), y.batch());
  defineDFT(getSizes(), -1, wholeRows, x.front(), whole, field);
  for (auto [r, wholeRow] : llvm::zip_equal(rows, wholeRows))
    llvm::copy(whole.row(wholeRow), y.row(r).begin());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals PRDFTOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string PRDFTOp::describe() {
  return describeRealTransform("", getSizes());
}

std::string PRDFTOp::describeCoverage() { return describeLimit(getType()); }

double PRDFTOp::getNominalFlops() { return countCustomarily(*this); }

// The real part of the DFT, in which an input that also stands for its
// conjugate counts twice.
void IPRDFTOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                      Field &field) {
  int64_t n = getSizes().back();
  Signal whole(rowsOf(*this), y.batch());
  for (int64_t i = 0; i < columnsOf(*this); ++i) {
    int64_t position = inWholeSpectrum(i, n);
    whole.accumulate(field, position, 2 * position % n == 0 ? 1 : 2,
                     x.front().row(i));
  }
  defineDFT(getSizes(), 1, rows, whole, y, field);
  for (int64_t r : rows)
    for (WideComplex &element : y.row(r))
      element.imag(0);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals IPRDFTOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string IPRDFTOp::describe() {
  return describeRealTransform("I", getSizes());
}

std::string IPRDFTOp::describeCoverage() { return describeLimit(getType()); }

double IPRDFTOp::getNominalFlops() { return countCustomarily(*this); }

/// All rows of the DFT along an axis of `n` elements, `stride` apart. With
/// n = pm, each sum over c = p·b + a is taken over b first.
static Signal sumInSteps(const Signal &x, int64_t n, int64_t stride,
                         int64_t root, Field &field) {
  if (n == 1)
    return x;
  int64_t p = primeFactors(n).front(), m = n / p;
  Signal inner = sumInSteps(x, m, stride * p, root, field),
         y(x.length(), x.batch());
  for (int64_t r : llvm::seq(n))
    for (int64_t a : llvm::seq(p)) {
      WideComplex factor = field.root(n, mulMod(r * root, a, n));
      for (int64_t block = 0; block < x.length(); block += n * stride)
        for (int64_t j : llvm::seq(block, block + stride))
          y.accumulate(field, j + r * stride, factor,
                       inner.row(j + (r % m * p + a) * stride));
    }
  return y;
}

// Even one output needs the whole spectrum.
void SpectralOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                        Field &field) {
  auto transform = [&](Signal signal) {
    for (int64_t stride = signal.length(); int64_t n : getSizes())
      signal = sumInSteps(signal, n, stride /= n, getRoot(), field);
    return signal;
  };
  Signal product = transform(x[0]), other = getBoth() ? transform(x[1]) : x[1];
  for (auto [a, b] : llvm::zip_equal(product.data(), other.data()))
    a = field.multiply(a, b);
  defineDFT(getSizes(), -getRoot(), rows, product, y, field);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals SpectralOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string SpectralOp::describe() {
  return llvm::formatv("Spectral{0}([{1}]{2})", getBoth() ? "Both" : "",
                       llvm::iterator_range(getSizes()),
                       describeRoot(getRoot()));
}

std::string SpectralOp::describeCoverage() { return describeLimit(getType()); }

double SpectralOp::getNominalFlops() {
  return countCustomarily(*this) * (getBoth() ? 3 : 2);
}
