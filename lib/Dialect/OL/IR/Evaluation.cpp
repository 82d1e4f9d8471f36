//===- Evaluation.cpp - What formulas compute -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Evaluation.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/OLOps.h"

#include <random>

using namespace spiral;
using namespace spiral::ol;

void Signal::accumulate(int64_t i, WideComplex factor,
                        ArrayRef<WideComplex> source) {
  for (auto [sum, x] : llvm::zip_equal(row(i), source))
    sum += factor * x;
}

Signal Signal::gather(int64_t length,
                      function_ref<int64_t(int64_t)> source) const {
  Signal result(length, batch());
  for (int64_t i = 0; i < length; ++i)
    llvm::copy(row(source(i)), result.row(i).begin());
  return result;
}

Signals ol::makeRandomInputs(OperatorType type, uint64_t seed, int64_t batch) {
  std::mt19937_64 random(seed);
  int bits = static_cast<int>(type.getRealType().getFPMantissaWidth());
  auto next = [&] {
    return std::ldexp(1.0L * (random() >> (64 - bits)), -bits) - 0.5L;
  };
  Signals inputs;
  for (Port port : type.getInputs()) {
    for (WideComplex &element :
         inputs.emplace_back(port.size.value(), batch).data()) {
      element.real(next());
      element.imag(isa<ComplexType>(port.element) ? next() : 0);
    }
  }
  return inputs;
}

double ol::relativeError(const Signal &actual, const Signal &expected) {
  long double distance = 0, norm = 0;
  for (auto [a, e] : llvm::zip_equal(actual.data(), expected.data())) {
    distance += std::norm(a - e);
    norm += std::norm(e);
  }
  if (!std::isfinite(distance))
    return std::numeric_limits<double>::infinity();
  return static_cast<double>(std::sqrt(norm == 0 ? distance : distance / norm));
}

Signals Evaluation::apply(Value formula, Signals inputs) {
  return cast<OperatorOpInterface>(formula.getDefiningOp())
      .evaluate(std::move(inputs), *this);
}

Signal Evaluation::apply(Value formula, Signal input) {
  Signals inputs;
  inputs.push_back(std::move(input));
  return apply(formula, std::move(inputs)).pop_back_val();
}

static Signals multiplyRows(Signals x, const Table &table,
                            SmallVector<int64_t> point) {
  for (int64_t i = 0; i < x[0].length(); ++i) {
    point[positionId] = i;
    WideComplex factor = table.evaluate(point);
    for (WideComplex &element : x[0].row(i))
      element *= factor;
  }
  return x;
}

/// Swaps the two outer dimensions of an array of `outer` × `inner` rows.
static Signal swapDimensions(const Signal &x, int64_t outer, int64_t inner) {
  return x.gather(x.length(),
                  [&](int64_t i) { return i % outer * inner + i / outer; });
}

/// (A ⊗ I(count))·x
static Signals applyInterleaved(Evaluation &evaluation, Value a, int64_t count,
                                Signals x) {
  int64_t batch = x[0].batch();
  for (Signal &port : x)
    port.reshape(batch * count);
  x = evaluation.apply(a, std::move(x));
  x[0].reshape(batch);
  return x;
}

/// Applies `block` to the rows of `x` from `column`, into `y` from `row`.
static void applyBlock(Evaluation &evaluation, Value block, const Signals &x,
                       int64_t column, Signal &y, int64_t row) {
  Signals slices;
  for (const Signal &port : x)
    slices.push_back(
        port.gather(columnsOf(block), [&](int64_t i) { return column + i; }));
  llvm::copy(evaluation.apply(block, std::move(slices))[0].data(),
             y.row(row).begin());
}

//===----------------------------------------------------------------------===//
// Derivations
//===----------------------------------------------------------------------===//

Signals Evaluation::applyExpansion(Value expansion, Value nonTerminal,
                                   Signals x) {
  if (definitionBudget <= 0)
    return apply(expansion, std::move(x));
  constexpr int64_t fewestRows = 8;
  int64_t rows = rowsOf(nonTerminal);
  int64_t affordable =
      std::max(fewestRows, definitionBudget / std::ssize(x[0].data()));
  if (affordable >= rows)
    return apply(nonTerminal, std::move(x));

  Signals y = apply(expansion, x);
  std::mt19937_64 random(rows);
  SmallVector<int64_t> sample(affordable);
  for (int64_t &row : sample)
    row = static_cast<int64_t>(random() % rows);
  nonTerminal.getDefiningOp<NonTerminalOpInterface>().define(sample, x, y[0]);
  return y;
}

Signals DerivedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyExpansion(getInput(), getSource(), std::move(x));
}

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

Signals IdentityOp::evaluate(Signals x, Evaluation &) { return x; }

Signals ReverseOp::evaluate(Signals x, Evaluation &) {
  return {x[0].gather(getSize(), [&](int64_t i) { return getSize() - 1 - i; })};
}

Signals StrideOp::evaluate(Signals x, Evaluation &) {
  return {swapDimensions(x[0], getSize() / getStride(), getStride())};
}

Signals PermutationOp::evaluate(Signals x, Evaluation &) {
  return {
      x[0].gather(rowsOf(*this), [&](int64_t i) { return getSources()[i]; })};
}

Signals GoodMapOp::evaluate(Signals x, Evaluation &) {
  int64_t k = getOuter(), m = getInner();
  Signal y(k * m, x[0].batch());
  for (int64_t i = 0; i < k * m; ++i) {
    int64_t j = (i / m * m + i % m * k) % (k * m);
    llvm::copy(x[0].row(getInverse() ? i : j),
               y.row(getInverse() ? j : i).begin());
  }
  return {y};
}

Signals ButterflyOp::evaluate(Signals x, Evaluation &) {
  for (auto [a, b] : llvm::zip_equal(x[0].row(0), x[0].row(1)))
    std::tie(a, b) = std::pair(a + b, a - b);
  return x;
}

Signals TwiddleOp::evaluate(Signals x, Evaluation &) {
  return multiplyRows(std::move(x), getTable(positionIn(getSize())), {0});
}

Signals DiagonalOp::evaluate(Signals x, Evaluation &evaluation) {
  IndexScope scope;
  Table table = getTable(scope);
  return multiplyRows(std::move(x), table, scope.point(evaluation.loops));
}

Signals MatrixOp::evaluate(Signals x, Evaluation &) {
  Signal y(rowsOf(*this), x[0].batch());
  for (int64_t r = 0; r < y.length(); ++r)
    for (int64_t c = 0; c < x[0].length(); ++c)
      y.accumulate(r, at(r, c).value(), x[0].row(c));
  return {y};
}

Signals PointwiseOp::evaluate(Signals x, Evaluation &) {
  for (auto [a, b] : llvm::zip_equal(x[0].data(), x[1].data()))
    a *= b;
  x.pop_back();
  return x;
}

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

Signals ComposeOp::evaluate(Signals x, Evaluation &evaluation) {
  for (Value factor : llvm::reverse(getFactors()))
    x = evaluation.apply(factor, std::move(x));
  return x;
}

// A ⊗ B = (A ⊗ I)·L·(B ⊗ I)·L, which evaluates each operand once.
Signals TensorOp::evaluate(Signals x, Evaluation &evaluation) {
  Value a = getLhs(), b = getRhs();
  if (!isIdentity(b)) {
    for (Signal &port : x)
      port = swapDimensions(port, columnsOf(a), columnsOf(b));
    x = applyInterleaved(evaluation, b, columnsOf(a), std::move(x));
    x[0] = swapDimensions(x[0], rowsOf(b), columnsOf(a));
  }
  return applyInterleaved(evaluation, a, rowsOf(b), std::move(x));
}

Signals VectorTensorOp::evaluate(Signals x, Evaluation &evaluation) {
  return applyInterleaved(evaluation, getInput(), getCount(), std::move(x));
}

Signals DirectSumOp::evaluate(Signals x, Evaluation &evaluation) {
  Signal y(rowsOf(*this), x[0].batch());
  int64_t column = 0, row = 0;
  for (Value block : getBlocks()) {
    applyBlock(evaluation, block, x, column, y, row);
    column += columnsOf(block);
    row += rowsOf(block);
  }
  return {y};
}

Signals IndexedSumOp::evaluate(Signals x, Evaluation &evaluation) {
  Signal y(rowsOf(*this), x[0].batch());
  Value block = getYielded();
  for (int64_t j = 0; j < getCount(); ++j) {
    evaluation.loops[getVariable()] = j;
    applyBlock(evaluation, block, x, j * columnsOf(block), y,
               j * rowsOf(block));
  }
  return {y};
}

Signals ScaleOp::evaluate(Signals x, Evaluation &evaluation) {
  x = evaluation.apply(getInput(), std::move(x));
  WideComplex factor = getConstant().value();
  for (WideComplex &element : x[0].data())
    element *= factor;
  return x;
}

// By the definition, from the operand's matrix.
Signals TransposeOp::evaluate(Signals x, Evaluation &evaluation) {
  int64_t rows = rowsOf(*this);
  Signal basis(rows, rows), y(rows, x[0].batch());
  for (int64_t i = 0; i < rows; ++i)
    basis.row(i)[i] = 1;
  Signal matrix = evaluation.apply(getInput(), std::move(basis));
  for (int64_t r = 0; r < rows; ++r)
    for (int64_t c = 0; c < x[0].length(); ++c)
      y.accumulate(r, matrix.row(c)[r], x[0].row(c));
  return {y};
}

Signals PinOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals TaggedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals UnrolledOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals SimdOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}
