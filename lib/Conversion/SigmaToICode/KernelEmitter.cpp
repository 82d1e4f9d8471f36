//===- KernelEmitter.cpp - Unrolling a kernel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelEmitter.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/IR/SigmaOps.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

icode::Scaled KernelEmitter::add(const icode::Scaled &a,
                                 const icode::Scaled &b) {
  return residues ? residues->add(a, b) : arithmetic.add(a, b);
}

Element KernelEmitter::valueOf(const Constant &c) {
  return residues ? Element{residues->valueOf(c)} : Element{c.re, c.im};
}

void KernelEmitter::addTo(Element &sum, const Element &term) {
  // A sum of residues has no quotient.
  if (residues && !sum.re.factor.isZero())
    sum = {add(sum.re, term.re)};
  else
    sum = {add(sum.re, term.re), add(sum.im, term.im)};
}

Element KernelEmitter::multiply(const Element &a, const Element &b) {
  if (residues && !a.re.value && a.re.factor == 1)
    return b;
  if (residues)
    return {residues->multiply(a.re, b.re, b.im.value)};
  // Named products, so that the ops have one order under every compiler.
  icode::Scaled rr = arithmetic.multiply(a.re, b.re);
  icode::Scaled re = arithmetic.subtract(rr, arithmetic.multiply(a.im, b.im));
  icode::Scaled ri = arithmetic.multiply(a.re, b.im);
  return {re, arithmetic.add(ri, arithmetic.multiply(a.im, b.re))};
}

Element KernelEmitter::multiplyInputs(const Element &a, const Element &b) {
  if (!pairs)
    return multiply(a, b);
  icode::Scaled x = pairs->join(a.re, a.im);
  if (b.re.value || b.im.value)
    return {pairs->multiply(x, pairs->join(b.re, b.im))};
  Element product = multiply({x}, b);
  return {pairs->join(product.re, product.im)};
}

Index KernelEmitter::bindSums(const Index &index) const {
  return index.substitute([&](Variable variable) -> Index {
    auto known = unrolled.find(variable.id);
    return known == unrolled.end() ? Index(variable) : known->second;
  });
}

Elements KernelEmitter::getEntries(DiagonalOp op, Table table) {
  if (Value array = op.getArray()) {
    if (hasPartsApart(op))
      return loadParts(memory, table, rowsOf(op));
    auto source = array.getDefiningOp<TableOp>();
    if (!source)
      return loadStoredTable(builder, memory, table, rowsOf(op));
    auto [contents, isNew] = tables.try_emplace(array);
    if (isNew)
      contents->second = computeTable(source);
    table = Table::list(contents->second, table.indices.front());
  }
  Elements entries = loadTable(builder, memory, table, op.getType());
  for (Element &entry : entries)
    if (!entry.re.value)
      entry = valueOf({entry.re.factor, entry.im.factor});
  return entries;
}

static bool usesLoop(const Index &f) {
  return llvm::any_of(f.variables(),
                      [](Variable v) { return v.id >= firstLoopId; });
}

void KernelEmitter::accumulateDiagonal(DiagonalOp op, const Elements &x,
                                       Elements &y) {
  Table table = op.getTable(scope).mapIndices(
      [&](const Index &index) { return bindSums(index); });
  bool isLoaded =
      pairs && (hasPartsApart(op) || llvm::any_of(table.indices, usesLoop));
  if (isLoaded) {
    Index lane = memory.getLane();
    table = table.mapIndices([&](const Index &f) {
      return f.substitute([&](Variable v) {
        return v.id == memory.getLane().id ? lane / 2 % v.extent : v;
      });
    });
    // The lanes of the real parts get the conjugate: from the real before, or
    // as ω^((order - 1)·e).
    if (hasPartsApart(op))
      table =
          table.mapIndices([&](const Index &f) { return f + lane % 2 - 1; });
    else
      table.indices.push_back(lane % 2 * (2 - table.order) + (table.order - 1));
  }
  // Only these twiddle factors leave conjugate results with the same terms.
  bool keepsSymmetry = table.isPowers() && llvm::isPowerOf2_64(table.order);

  for (auto [sum, a, w] : llvm::zip_equal(y, x, getEntries(op, table))) {
    if (isLoaded && w.re.value) {
      addTo(sum, {pairs->multiply(pairs->join(a.re, a.im), w.re, w.im)});
    } else if (!pairs || keepsSymmetry || w.re.factor.isZero() ||
               w.im.factor.isZero()) {
      addTo(sum, multiply(a, w));
    } else {
      Element product = multiply({pairs->join(a.re, a.im)}, w);
      addTo(sum, {pairs->join(product.re, product.im)});
    }
  }
}

LogicalResult KernelEmitter::accumulateMove(Operation *op, const Ports &x,
                                            Ports &y) {
  auto gather = dyn_cast<GatherOp>(op);
  Move move =
      (gather ? gather.getMove(scope) : cast<ScatterOp>(op).getMove(scope))
          .map([&](const Index &f) { return bindSums(f); });
  Index index = move.getRealIndex();
  if (usesLoop(index) || llvm::any_of(move.guards, usesLoop))
    return op->emitOpError("inside a kernel cannot depend on a loop around it");

  auto [size, parts] = cast<IndexedOpInterface>(op).getDomain(0);
  for (auto [from, to] : llvm::zip_equal(x, y)) {
    forEachPoint(
        {positionIn(size), {partId, parts}}, [&](ArrayRef<int64_t> point) {
          if (!move.holds(point))
            return;
          auto near = [&](auto &port) -> auto & {
            return port[point[positionId]].part(point[partId]);
          };
          auto far = [&, real = index.evaluate(point)](auto &port) -> auto & {
            return port[real / move.longParts].part(real % move.longParts);
          };
          icode::Scaled &sum = gather ? near(to) : far(to);
          sum = add(sum, gather ? far(from) : near(from));
        });
  }
  return success();
}

void KernelEmitter::accumulateMatrix(MatrixOp op, const Elements &x,
                                     Elements &y) {
  // As many sums advance side by side as hide the latency of an addition, and
  // leave registers for the operands.
  constexpr int64_t mostSums = 9;
  int64_t columns = columnsOf(op);
  auto rows = llvm::to_vector(llvm::seq(rowsOf(op)));
  auto accumulateRows = [&](ArrayRef<int64_t> group) {
    for (int64_t column : llvm::seq(columns))
      for (int64_t row : group) {
        addTo(y[row], multiply(x[column], valueOf(op.at(row, column))));
      }
  };
  ArrayRef<int64_t> sums(
      std::stable_partition(
          rows.begin(), rows.end(),
          [&](int64_t row) {
            return llvm::count(op.getEntries().getValues().entries().slice(
                                   row * columns, columns),
                               0) >= columns - 1;
          }),
      rows.end());
  accumulateRows(ArrayRef(rows).drop_back(sums.size()));
  while (!sums.empty()) {
    size_t count =
        llvm::divideCeil(sums.size(), llvm::divideCeil(sums.size(), mostSums));
    accumulateRows(sums.take_front(count));
    sums = sums.drop_front(count);
  }
}

LogicalResult KernelEmitter::accumulateProduct(ValueRange factors,
                                               const Ports &x, Ports &y) {
  Ports intermediate;
  const Ports *input = &x;
  for (Value factor : llvm::reverse(factors.drop_front())) {
    FailureOr<Ports> output = apply(factor, *input);
    if (failed(output))
      return failure();
    intermediate = std::move(*output);
    input = &intermediate;
  }
  return accumulate(factors.front(), *input, y);
}

bool spiral::isDiagonal(Value formula) {
  return !containsOp(
      formula, std::not_fn(llvm::IsaPred<DiagonalOp, ComposeOp, KernelOp>));
}

/// y += formula(x)
LogicalResult KernelEmitter::accumulate(Value formula, const Ports &x,
                                        Ports &y) {
  Operation *op = formula.getDefiningOp();
  if (auto kernel = dyn_cast<KernelOp>(op);
      kernel && !pairs && isDiagonal(formula)) {
    // The entries first, as equal ones are then multiplied only once.
    FailureOr<Ports> entries =
        apply(kernel.getInput(), {Elements(rowsOf(formula), {Real(1)})});
    for (auto [sum, a, w] : llvm::zip_equal(y[0], x[0], entries->front()))
      addTo(sum, multiply(a, w));
    return success();
  }
  if (auto product = dyn_cast<ComposeOp>(op))
    return accumulateProduct(product.getFactors(), x, y);
  if (isa<GatherOp, ScatterOp>(op))
    return accumulateMove(op, x, y);
  if (isa<CartesianOp, FeedOp>(op)) {
    auto onPort = [&](unsigned port, Value operand, const Elements &input) {
      Ports own = {std::move(y[port])};
      LogicalResult result = accumulate(operand, {input}, own);
      y[port] = std::move(own.front());
      return succeeded(result);
    };
    if (isa<CartesianOp>(op))
      return success(onPort(0, op->getOperand(0), x[0]) &&
                     onPort(1, op->getOperand(1), x[1]));
    for (auto [sum, a] : llvm::zip_equal(y[0], x[0]))
      addTo(sum, a);
    // Constants keep their two parts.
    llvm::SaveAndRestore<Pairs *> apart(pairs, nullptr);
    return success(
        onPort(1, op->getOperand(0), Elements(x[0].size(), {Real(1)})));
  }
  if (isa<AddOp, KernelOp>(op))
    return success(llvm::all_of(op->getOperands(), [&](Value term) {
      return succeeded(accumulate(term, x, y));
    }));
  if (auto sum = dyn_cast<SumOp>(op);
      sum && sum.getCount() <= UnrolledOp::maxSize)
    return success(llvm::all_of(llvm::seq(sum.getCount()), [&](int64_t j) {
      unrolled[scope.variable(sum.getVariable()).id] = j;
      return succeeded(accumulate(sum.getYielded(), x, y));
    }));

  if (isa<ButterflyOp>(op) && residues) {
    const icode::Scaled &a = x[0][0].re, &b = x[0][1].re;
    addTo(y[0][0], {add(a, b)});
    addTo(y[0][1], {add(a, residues->negate(b))});
  } else if (isa<ButterflyOp>(op)) {
    const Element &a = x[0][0], &b = x[0][1];
    addTo(y[0][0], {arithmetic.add(a.re, b.re), arithmetic.add(a.im, b.im)});
    addTo(y[0][1],
          {arithmetic.subtract(a.re, b.re), arithmetic.subtract(a.im, b.im)});
  } else if (auto matrix = dyn_cast<MatrixOp>(op)) {
    accumulateMatrix(matrix, x[0], y[0]);
  } else if (auto diagonal = dyn_cast<DiagonalOp>(op)) {
    accumulateDiagonal(diagonal, x[0], y[0]);
  } else if (isa<PointwiseOp>(op)) {
    for (auto [sum, a, b] : llvm::zip_equal(y[0], x[0], x[1]))
      addTo(sum, multiplyInputs(a, b));
  } else if (isa<IdentityOp>(op)) {
    for (auto [sum, a] : llvm::zip_equal(y[0], x[0]))
      addTo(sum, a);
  } else {
    return op->emitOpError("cannot be unrolled; run --ol-to-sigma first");
  }
  return success();
}

FailureOr<Ports> KernelEmitter::apply(Value formula, const Ports &inputs) {
  if (rowsOf(formula) > 2 * UnrolledOp::maxSize)
    return emitError(formula.getLoc(), "an operator with ")
           << rowsOf(formula) << " outputs exceeds the limit of "
           << UnrolledOp::maxSize << " for straight-line code";
  Ports outputs(typeOf(formula).getOutputs().size(), Elements(rowsOf(formula)));
  if (failed(accumulate(formula, inputs, outputs)))
    return failure();
  return outputs;
}
