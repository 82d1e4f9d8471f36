//===- Evaluation.cpp - What formulas compute -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Evaluation.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/OLOps.h"

#include <cfloat>
#include <random>

using namespace spiral;
using namespace spiral::ol;

void Signal::accumulate(const Field &field, int64_t i, WideComplex factor,
                        ArrayRef<WideComplex> source) {
  for (auto [sum, x] : llvm::zip_equal(row(i), source))
    sum = field.add(sum, field.multiply(factor, x));
}

Signal Signal::gather(int64_t length,
                      function_ref<int64_t(int64_t)> source) const {
  Signal result(length, batch());
  for (int64_t i = 0; i < length; ++i)
    llvm::copy(row(source(i)), result.row(i).begin());
  return result;
}

Signal Signal::asReals() const {
  Signal reals(2 * length(), batch());
  for (int64_t i = 0; i < length(); ++i)
    for (auto [z, re, im] :
         llvm::zip_equal(row(i), reals.row(2 * i), reals.row(2 * i + 1)))
      std::tie(re, im) = std::pair(z.real(), z.imag());
  return reals;
}

Signal Signal::asComplex() const {
  Signal pairs(length() / 2, batch());
  for (int64_t i = 0; i < pairs.length(); ++i)
    for (auto [z, re, im] :
         llvm::zip_equal(pairs.row(i), row(2 * i), row(2 * i + 1)))
      z = {re.real(), im.real()};
  return pairs;
}

Signal ol::concatenate(Signals parts) {
  if (parts.size() == 1)
    return parts.pop_back_val();
  Signal all(llvm::sum_of(llvm::map_range(parts, std::mem_fn(&Signal::length))),
             parts.front().batch());
  WideComplex *next = all.data().begin();
  for (const Signal &part : parts)
    next = llvm::copy(part.data(), next);
  return all;
}

Signals ol::makeRandomInputs(OperatorType type, uint64_t seed, int64_t batch) {
  std::mt19937_64 random(seed);
  int bits = type.getRealBits() == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  auto next = [&]() -> long double {
    if (int64_t prime = type.getModulus())
      return random() % prime;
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
  if (int64_t prime = typeOf(formula).getModulus();
      prime && prime != field.getPrime())
    field = Field::modulo(prime);
  return cast<OperatorOpInterface>(formula.getDefiningOp())
      .evaluate(std::move(inputs), *this);
}

Signal Evaluation::apply(Value formula, Signal input) {
  Signals inputs;
  inputs.push_back(std::move(input));
  return apply(formula, std::move(inputs)).pop_back_val();
}

const Signal &Evaluation::getEntries(Value array) {
  if (auto known = tables.find(array.getAsOpaquePointer());
      known != tables.end())
    return known->second;
  auto table = array.getDefiningOp<TableOp>();
  Signal entries(table ? columnsOf(table.getFormula())
                       : cast<MemRefType>(array.getType()).getNumElements(),
                 1);
  llvm::fill(entries.data(),
             table ? 1 : std::numeric_limits<long double>::quiet_NaN());
  if (table)
    entries = apply(table.getFormula(), std::move(entries));
  return tables.emplace(array.getAsOpaquePointer(), std::move(entries))
      .first->second;
}

static Signals multiplyRows(Signals x, const Table &table,
                            SmallVector<int64_t> point,
                            Evaluation &evaluation) {
  const Signal *stored =
      table.array ? &evaluation.getEntries(arrayOf(table)) : nullptr;
  for (int64_t i = 0; i < x[0].length(); ++i) {
    point[positionId] = i;
    WideComplex factor = stored
                             ? stored->row(table.indices[0].evaluate(point))[0]
                             : evaluation.field.valueOf(table, point);
    for (WideComplex &element : x[0].row(i))
      element = evaluation.field.multiply(element, factor);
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
  for (Signal &port : x)
    port.reshape(batch);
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

Signals Evaluation::applyDefinition(Value nonTerminal, ArrayRef<Signal> x) {
  Signal y(rowsOf(nonTerminal), x.front().batch());
  nonTerminal.getDefiningOp<NonTerminalOpInterface>().define(
      llvm::to_vector(llvm::seq(y.length())), x, y, field);
  return {y};
}

Signals Evaluation::applyExpansion(Value expansion, Value nonTerminal,
                                   Signals x) {
  if (definitionBudget <= 0)
    return apply(expansion, std::move(x));
  constexpr int64_t fewestRows = 8;
  int64_t rows = rowsOf(nonTerminal);
  // A user's entries are interpreted one by one.
  int64_t price = nonTerminal.getDefiningOp<DefinedOp>() ? 128 : 1;
  int64_t affordable =
      std::max(fewestRows, definitionBudget / price / std::ssize(x[0].data()));
  // The expansions of matrix products save no operations.
  if (affordable >= rows || isa<MMMOp, AlgebraOp>(nonTerminal.getDefiningOp()))
    return apply(nonTerminal, std::move(x));

  Signals y = apply(expansion, x);
  std::mt19937_64 random(rows);
  SmallVector<int64_t> sample(affordable);
  for (int64_t &row : sample)
    row = static_cast<int64_t>(random() % rows);
  nonTerminal.getDefiningOp<NonTerminalOpInterface>().define(sample, x, y[0],
                                                             field);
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

/// y[i] = x[source(i)], or with `inverse`, y[source(i)] = x[i].
static Signals permuteRows(const Signal &x, bool inverse,
                           function_ref<int64_t(int64_t)> source) {
  Signal y(x.length(), x.batch());
  for (int64_t i = 0; i < x.length(); ++i) {
    int64_t j = source(i);
    llvm::copy(x.row(inverse ? i : j), y.row(inverse ? j : i).begin());
  }
  return {y};
}

Signals GoodMapOp::evaluate(Signals x, Evaluation &) {
  int64_t k = getOuter(), m = getInner();
  return permuteRows(x[0], getInverse(), [&](int64_t i) {
    return (i / m * m + i % m * k) % (k * m);
  });
}

Signals ExchangeOp::evaluate(Signals x, Evaluation &) {
  int64_t q = getGroup(), block = q * getMessage();
  auto place = [&](int64_t rank, int64_t member, int64_t k, int64_t run) {
    return rank * block + (k / run * q + member) * run + k % run;
  };
  Signal y(x[0].length(), x[0].batch());
  for (int64_t sender : llvm::seq(getRanks())) {
    int64_t own = sender / getStride() % q;
    for (int64_t other : llvm::seq(q)) {
      int64_t receiver = sender + (other - own) * getStride();
      for (int64_t k : llvm::seq(getMessage()))
        llvm::copy(x[0].row(place(sender, other, k, getSend())),
                   y.row(place(receiver, own, k, getReceive())).begin());
    }
  }
  return {y};
}

Signals DealOp::evaluate(Signals x, Evaluation &) {
  int64_t m = getRows(), k = getColumns(), run = getRun();
  return permuteRows(x[0], getInverse(), [&](int64_t i) {
    int64_t j = i / run % (m * k);
    return i + (j % m * k + j / m - j) * run;
  });
}

Signals RaderMapOp::evaluate(Signals x, Evaluation &) {
  return permuteRows(x[0], getInverse(), [&](int64_t i) {
    return i == 0 ? 0 : powerMod(getGenerator(), i, getPrime());
  });
}

Signals ZigzagOp::evaluate(Signals x, Evaluation &) {
  return permuteRows(x[0], getInverse(), [&](int64_t i) {
    return i % 2 == 0 ? i / 2 : getSize() - 1 - i / 2;
  });
}

Signals ResizeOp::evaluate(Signals x, Evaluation &) {
  Signal y(rowsOf(*this), x[0].batch());
  llvm::copy(x[0].data().take_front(y.data().size()), y.data().begin());
  return {y};
}

Signals WindowOp::evaluate(Signals x, Evaluation &) {
  Signal y(rowsOf(*this), x[0].batch());
  for (int64_t i = 0, n = x[0].length(); i < y.length(); ++i)
    if (int64_t source =
            getStart() + i / getWidth() * getStep() + i % getWidth();
        getCyclic() || (source >= 0 && source < n))
      llvm::copy(x[0].row(llvm::mod(source, n)), y.row(i).begin());
  return {y};
}

Signals ViewOp::evaluate(Signals x, Evaluation &) {
  return {getType().isComplex() ? x[0].asReals() : x[0].asComplex()};
}

Signals ButterflyOp::evaluate(Signals x, Evaluation &evaluation) {
  const Field &field = evaluation.field;
  for (auto [a, b] : llvm::zip_equal(x[0].row(0), x[0].row(1)))
    std::tie(a, b) = std::pair(field.add(a, b), field.subtract(a, b));
  return x;
}

Signals TwiddleOp::evaluate(Signals x, Evaluation &evaluation) {
  return multiplyRows(std::move(x), getTable(positionIn(getSize())), {0},
                      evaluation);
}

Signals DiagonalOp::evaluate(Signals x, Evaluation &evaluation) {
  IndexScope scope;
  Table table = getTable(scope);
  return multiplyRows(std::move(x), table, scope.point(evaluation.loops),
                      evaluation);
}

Signals MatrixOp::evaluate(Signals x, Evaluation &evaluation) {
  Field &field = evaluation.field;
  Signal y(rowsOf(*this), x[0].batch());
  for (int64_t r = 0; r < y.length(); ++r)
    for (int64_t c = 0; c < x[0].length(); ++c)
      y.accumulate(field, r, field.valueOf(at(r, c)), x[0].row(c));
  return {y};
}

Signals PointwiseOp::evaluate(Signals x, Evaluation &evaluation) {
  for (auto [a, b] : llvm::zip_equal(x[0].data(), x[1].data()))
    a = evaluation.field.multiply(a, b);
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
      port = swapDimensions(port, columnsOf(a), port.length() / columnsOf(a));
    x = applyInterleaved(evaluation, b, columnsOf(a), std::move(x));
    for (Signal &port : x)
      port = swapDimensions(port, port.length() / columnsOf(a), columnsOf(a));
    if (isIdentity(a))
      return x;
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

Signals CartesianOp::evaluate(Signals x, Evaluation &evaluation) {
  auto *cut = x.begin() + typeOf(getLhs()).getInputs().size();
  Signals y = evaluation.apply(getLhs(), Signals(std::move_iterator(x.begin()),
                                                 std::move_iterator(cut)));
  y.append(evaluation.apply(
      getRhs(), Signals(std::move_iterator(cut), std::move_iterator(x.end()))));
  return y;
}

Signals FeedOp::evaluate(Signals x, Evaluation &evaluation) {
  Signal ones(x[0].length(), x[0].batch());
  llvm::fill(ones.data(), 1);
  x.push_back(evaluation.apply(getInput(), std::move(ones)));
  return x;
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
  WideComplex factor = evaluation.field.valueOf(getConstant());
  for (WideComplex &element : x[0].data())
    element = evaluation.field.multiply(element, factor);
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
      y.accumulate(evaluation.field, r, matrix.row(c)[r], x[0].row(c));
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

Signals IsolatedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals BufferedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals ParallelOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals StreamedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

Signals SimdOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}
