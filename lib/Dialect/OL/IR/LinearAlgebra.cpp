//===- LinearAlgebra.cpp - What statements on matrices mean ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;

LogicalResult MatrixAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 int64_t rows, int64_t columns,
                                 Structure structure, bool) {
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > maxSize)
    return emitError() << "a matrix has 1 to " << maxSize
                       << " rows and columns, and not " << rows << " x "
                       << columns;
  if (structure != Structure::General && rows != columns)
    return emitError() << "a triangular or symmetric matrix is square, and not "
                       << rows << " x " << columns;
  return success();
}

AlgebraTerms ol::getTerms(ArrayAttr terms) {
  return llvm::map_to_vector<0>(
      terms.getAsRange<ArrayAttr>(), [](ArrayAttr term) {
        return llvm::to_vector<2>(term.getAsRange<MatrixAttr>());
      });
}

static bool hasShapeOf(MatrixAttr target, ArrayRef<MatrixAttr> term) {
  if (term.size() == 2 && term[0].isScalar())
    term = term.drop_front();
  return (term.size() == 1 ||
          (term.size() == 2 && term[0].getWidth() == term[1].getHeight())) &&
         term.front().getHeight() == target.getRows() &&
         term.back().getWidth() == target.getColumns();
}

template <typename Op>
static LogicalResult verifyStatement(Op op) {
  AlgebraTerms terms = getTerms(op.getTerms());
  MatrixAttr target = op.getTarget();
  Constants coefficients = op.getCoefficients().getValues();
  SmallVector<MatrixAttr> all;
  for (ArrayRef<MatrixAttr> term : terms)
    llvm::append_range(all, term);
  bool isSum = op.getAlgebra() == Algebra::Sum;
  if (terms.empty() || std::ssize(coefficients) != std::ssize(terms) ||
      target.getTransposed() ||
      !llvm::all_of(coefficients, [&](const Constant &c) {
        return isSum ? c.isReal() : c == 1;
      }))
    return op.emitOpError(
        "needs a target that is not transposed, and terms with real "
        "coefficients, which only in a sum differ from 1");
  bool isSingle =
      all.size() == terms.size() &&
      llvm::none_of(terms, [](const auto &term) { return term.empty(); });
  bool fits = isSum ? llvm::all_of(terms,
                                   [&](const auto &term) {
                                     return hasShapeOf(target, term);
                                   })
              : op.getAlgebra() == Algebra::Solve
                  ? isSingle && all.size() == 2 && all[0].isTriangular() &&
                        target.isGeneral() &&
                        all[0].getRows() == target.getRows() &&
                        hasShapeOf(target, all[1])
                  : isSingle && all.size() == 1 && all[0].isSymmetric() &&
                        target.getStructure() == Structure::Upper &&
                        hasShapeOf(target, all[0]);
  if (!fits)
    return op.emitOpError("has terms whose shapes or structures do not fit");
  auto sizeOf = [](MatrixAttr a) { return Size(a.getRows() * a.getColumns()); };
  return verifyRealPorts(op, llvm::map_to_vector(all, sizeOf), sizeOf(target));
}

LogicalResult AlgebraOp::verify() { return verifyStatement(*this); }

LogicalResult AlgebraTilesOp::verify() {
  if (std::min(getHeight(), getWidth()) < 1 || getHeight() > 16 ||
      getWidth() > 128)
    return emitOpError("needs tiles of up to 16 x 128");
  return verifyStatement(*this);
}

namespace {
struct Dense {
  Dense(int64_t rows, int64_t columns)
      : columns(columns), entries(rows * columns) {}
  long double &operator()(int64_t i, int64_t j) {
    return entries[i * columns + j];
  }
  int64_t getRows() const { return std::ssize(entries) / columns; }

  int64_t columns;
  std::vector<long double> entries;
};
} // namespace

static bool isStored(MatrixAttr a, int64_t i, int64_t j) {
  return a.isGeneral() || (a.isUpper() ? i <= j : i >= j);
}

static Dense expand(MatrixAttr a, const Signal &x, int64_t vector) {
  auto at = [&](int64_t i, int64_t j) {
    return x
        .row(a.getTransposed() ? j * a.getColumns() + i
                               : i * a.getColumns() + j)[vector]
        .real();
  };
  Dense all(a.getHeight(), a.getWidth());
  for (int64_t i : llvm::seq(a.getHeight()))
    for (int64_t j : llvm::seq(a.getWidth()))
      all(i, j) = isStored(a, i, j) ? at(i, j) : a.isSymmetric() ? at(j, i) : 0;
  return all;
}

/// a[i, :]·b[:, j]
static long double multiply(Dense &a, Dense &b, int64_t i, int64_t j) {
  if (a.entries.size() == 1)
    return a(0, 0) * b(i, j);
  long double sum = 0;
  for (int64_t k : llvm::seq(a.columns))
    sum += a(i, k) * b(k, j);
  return sum;
}

/// Computes entry (i, j) of `y`, whose later entries are still zero.
template <typename Op>
static long double defineEntry(Op op, const AlgebraTerms &terms,
                               MutableArrayRef<Dense> x, Dense &y, int64_t i,
                               int64_t j) {
  if (op.getAlgebra() == Algebra::Solve)
    return (x[1](i, j) - multiply(x[0], y, i, j)) / x[0](i, i);
  if (op.getAlgebra() == Algebra::Cholesky) {
    long double rest = x[0](i, j);
    for (int64_t k : llvm::seq(i))
      rest -= y(k, i) * y(k, j);
    return i == j ? std::sqrt(rest) : rest / y(i, i);
  }
  long double sum = 0;
  for (auto [term, coefficient] :
       llvm::zip_equal(terms, op.getCoefficients().getValues())) {
    sum += coefficient.re.value() *
           (term.size() == 1 ? x[0](i, j) : multiply(x[0], x[1], i, j));
    x = x.drop_front(term.size());
  }
  return sum;
}

/// What the target does not store is zero.
template <typename Op>
static Signal evaluateStatement(Op op, ArrayRef<Signal> inputs) {
  AlgebraTerms terms = getTerms(op.getTerms());
  MatrixAttr target = op.getTarget();
  Signal result(rowsOf(op), inputs[0].batch());
  for (int64_t vector : llvm::seq(result.batch())) {
    SmallVector<Dense> x;
    for (ArrayRef<MatrixAttr> term : terms)
      for (MatrixAttr a : term)
        x.push_back(expand(a, inputs[x.size()], vector));
    Dense y(target.getRows(), target.getColumns());
    bool isBackwards =
        op.getAlgebra() == Algebra::Solve && terms[0][0].isUpper();
    auto rows = llvm::seq(y.getRows());
    for (int64_t i : llvm::reverse_conditionally(rows, isBackwards))
      for (int64_t j : llvm::seq(y.columns))
        if (isStored(target, i, j))
          result.row(i * y.columns + j)[vector] = y(i, j) =
              defineEntry(op, terms, x, y, i, j);
  }
  return result;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals AlgebraOp::evaluate(Signals x, Evaluation &) {
  return {evaluateStatement(*this, x)};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals AlgebraTilesOp::evaluate(Signals x, Evaluation &) {
  return {evaluateStatement(*this, x)};
}

void AlgebraOp::define(ArrayRef<int64_t>, ArrayRef<Signal> inputs,
                       Signal &output, Field &) {
  output = evaluateStatement(*this, inputs);
}

/// Such as sum(8x8 symmetric_upper = 8x4 * 8x4').
std::string AlgebraOp::describe() {
  auto describeMatrix = [](MatrixAttr a) -> std::string {
    return llvm::formatv(
        "{0}x{1}{2}{3}", a.getRows(), a.getColumns(),
        a.isGeneral() ? "" : " " + stringifyStructure(a.getStructure()).str(),
        a.getTransposed() ? "'" : "");
  };
  auto terms = llvm::map_to_vector(
      ol::getTerms(getTerms()), [&](ArrayRef<MatrixAttr> term) {
        return llvm::join(llvm::map_range(term, describeMatrix), " * ");
      });
  return llvm::formatv("{0}({1} = {2})", stringifyAlgebra(getAlgebra()),
                       describeMatrix(getTarget()), llvm::join(terms, ", "));
}

std::string AlgebraOp::describeCoverage() { return "it is too large"; }

double AlgebraOp::getNominalFlops() {
  double entries = rowsOf(*this), n = getTarget().getRows(), each = 0;
  if (getAlgebra() != Algebra::Sum)
    return entries * n / (getAlgebra() == Algebra::Solve ? 1 : 3);
  for (ArrayRef<MatrixAttr> term : ol::getTerms(getTerms()))
    each += term.size() == 1 ? 1 : 2 * term[0].getWidth();
  return entries * each / (getTarget().isGeneral() ? 1 : 2);
}
