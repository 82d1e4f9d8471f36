//===- Placement.cpp - Where intermediate vectors live --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Placement.h"

#include "Dialect/OL/IR/Traversal.h"
#include "StripMine.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

static Variable partOf(OperatorType type) {
  return {partId, type.isComplex() ? 2 : 1};
}

/// The address of `element` in an ordinary array.
static Index interleaved(const Index &element, OperatorType type) {
  return element * partOf(type).extent + partOf(type);
}

/// The factors of `formula`, through nested products.
static SmallVector<Value> factorsOf(Value formula) {
  auto product = formula.getDefiningOp<ComposeOp>();
  if (!product)
    return {formula};
  SmallVector<Value> factors;
  for (Value factor : product.getFactors())
    llvm::append_range(factors, factorsOf(factor));
  return factors;
}

static bool isSum(Value formula) {
  return isa<SumOp, AddOp>(formula.getDefiningOp());
}

/// If the lanes and parts of an element fill consecutive addresses, returns
/// addresses in the same range that hold one vector of each part.
static std::optional<Index> asWholeVectors(const Index &address, Variable lane,
                                           Variable part) {
  Index within = address.select([&](const Digit &digit) {
    return Index(digit).uses(lane.id) || Index(digit).uses(part.id);
  });
  int64_t least = within.lowerBound();
  if (!(within - least).invert({part, lane}, 0))
    return std::nullopt;
  return address - within + least + linearize({part, lane});
}

/// The layout of a vector of `size` elements under which `reader` loads from
/// `address`, if it reads each element exactly once.
std::optional<Index> Placement::layOutFor(const Pass &reader,
                                          const Index &address, int64_t size) {
  SmallVector<Variable> domain(ArrayRef(reader.loops).drop_front(loops.size()));
  domain.push_back(positionIn(reader.type.getColumns().value()));
  auto inverse = reader.gather.invert(domain, positionIn(size));
  if (!inverse || countPoints(domain) != size)
    return std::nullopt;
  return address.substitute([&](Variable variable) -> Index {
    auto *inner = llvm::find(domain, variable);
    return inner == domain.end() ? variable
                                 : (*inverse)[inner - domain.begin()];
  });
}

/// Chooses the place of the input of an operator of `type`.
Placement::Place Placement::placeInput(ArrayRef<Pass *> readers,
                                       OperatorType type) {
  int64_t size = type.getColumns().value();
  const Pass &reader = *readers.front();
  auto layOutVectors = [&](std::optional<Index> address) {
    if (reader.lane) {
      auto whole = asWholeVectors(*address, *reader.lane, partOf(type));
      // Vectors of two lengths have no common format, and stay as they are.
      if (!whole || reader.isOneVector)
        address = whole;
    }
    return address && readers.size() == 1 ? layOutFor(reader, *address, size)
                                          : std::nullopt;
  };

  if (reader.type.getColumns() == reader.type.getRows() &&
      reader.output.buffer->depth <= loops.size())
    if (std::optional<Index> inPlace = layOutVectors(reader.output.address))
      return {reader.output.buffer, *inPlace};

  Buffer &scratch =
      buffers.emplace_back(Buffer{.reals = size * partOf(type).extent,
                                  .depth = loops.size(),
                                  .begin = ~0U});
  return {&scratch, layOutVectors(interleaved(reader.gather, type))
                        .value_or(interleaved(positionIn(size), type))};
}

/// Sums become stores, not additions, so the terms must tile the output. That
/// is checked element by element for up to 2^16 elements.
LogicalResult Placement::checkWrittenOnce(Value formula,
                                          ArrayRef<Pass *> writers) {
  int64_t size = rowsOf(formula);
  auto domainOf = [&](const Pass *pass) {
    SmallVector<Variable> domain(
        ArrayRef(pass->loops).drop_front(loops.size()));
    domain.push_back(positionIn(pass->type.getRows().value()));
    return domain;
  };
  Size stores = 0;
  for (const Pass *pass : writers)
    stores = stores + countPoints(domainOf(pass));
  if (stores != size)
    return emitError(formula.getLoc(), "the terms of this formula write ")
           << stores.value() << " elements, but it has " << size << " outputs";
  if (size > (1 << 16) || (writers.size() == 1 &&
                           writers[0]->scatter.invert(domainOf(writers[0]), 0)))
    return success();

  BitVector written(size);
  for (const Pass *pass : writers) {
    SmallVector<Variable> domain = domainOf(pass);
    for (Variable outer : loops)
      domain.push_back({outer.id, 1});
    forEachPoint(domain, [&](ArrayRef<int64_t> point) {
      written.set(pass->scatter.evaluate(point));
    });
  }
  if (!written.all())
    return emitError(formula.getLoc(), "no term of this formula writes output ")
           << written.find_first_unset();
  return success();
}

FailureOr<Placement::Plan> Placement::planPass(ArrayRef<Value> factors,
                                               const Place &output) {
  Location loc = factors.front().getLoc();
  OperatorType type =
      typeOf(factors.back()).withOutputs(typeOf(factors.front()).getOutputs());
  int64_t columns = type.getColumns().value(), rows = type.getRows().value();
  Pass &pass = passes.emplace_back(Pass{.gather = positionIn(columns),
                                        .scatter = positionIn(rows),
                                        .loops = loops});
  if (laneSum) {
    pass.lane = scope.variable(laneSum.getVariable());
    pass.isOneVector =
        !laneSum.getWidth() || laneSum.getCount() <= laneSum.getWidth();
  }
  if (auto scatter = factors.front().getDefiningOp<ScatterOp>()) {
    pass.scatter = scatter.getIndex(scope);
    rows = columnsOf(scatter);
    factors = factors.drop_front();
  }
  if (auto gather = factors.empty()
                        ? nullptr
                        : factors.back().getDefiningOp<GatherOp>()) {
    pass.gather = gather.getIndex(scope);
    columns = rowsOf(gather);
    factors = factors.drop_back();
  }
  if (!type.isUniform())
    return emitError(loc, "cannot store the results of an operator of type ")
           << type;
  pass.type = type.withSizes(columns, rows);
  pass.kernel.assign(factors.begin(), factors.end());

  int64_t largest = std::max(rows, columns);
  for (Value factor : factors)
    largest = std::max(largest, rowsOf(factor));
  if (largest > UnrolledOp::maxSize)
    return emitError(loc, "an operator on ")
           << largest << " elements is in no loop, and at most "
           << UnrolledOp::maxSize
           << " can be unrolled; run --ol-to-sigma and --sigma-merge-loops "
              "first";

  if (pass.isOneVector) {
    Index iteration = iterationInLane(*pass.lane, type);
    pass.gather = pass.gather.substitute(pass.lane->id, iteration);
    pass.scatter = pass.scatter.substitute(pass.lane->id, iteration);
  }
  pass.output = {output.buffer,
                 output.address.substitute(positionId, pass.scatter)};
  return Plan{{Step{.pass = &pass}}, {&pass}, {&pass}};
}

FailureOr<Placement::Plan> Placement::planProduct(ArrayRef<Value> factors,
                                                  const Place &output) {
  Plan product;
  Place target = output;
  for (bool isLast = true; !factors.empty(); isLast = false) {
    // A sum is one stage, and so is each run of factors between sums.
    ArrayRef<Value> stage = isSum(factors.front()) ? factors.take_front()
                                                   : factors.take_until(isSum);
    factors = factors.drop_front(stage.size());
    unsigned begin = passes.size();
    FailureOr<Plan> planned = isSum(stage.front()) ? plan(stage.front(), target)
                                                   : planPass(stage, target);
    if (failed(planned) ||
        (!isLast && failed(checkWrittenOnce(stage.front(), planned->writers))))
      return failure();
    target.buffer->end = passes.size();
    product.steps.insert(product.steps.begin(), planned->steps.begin(),
                         planned->steps.end());
    product.readers = planned->readers;
    if (isLast)
      product.writers = planned->writers;
    if (factors.empty())
      break;

    target = placeInput(product.readers, typeOf(stage.back()));
    target.buffer->begin = std::min(target.buffer->begin, begin);
    for (Pass *reader : product.readers)
      reader->inputs.push_back(
          {target.buffer,
           target.address.substitute(positionId, reader->gather)});
  }
  return product;
}

FailureOr<Placement::Plan> Placement::planSum(SumOp sum, const Place &output) {
  Variable variable = scope.variable(sum.getVariable());
  // Only an innermost sum can run in lanes.
  Mapping mapping = llvm::any_of(factorsOf(sum.getYielded()), isSum)
                        ? Mapping::Serial
                        : sum.getMapping();
  llvm::SaveAndRestore enter(laneSum, mapping == Mapping::Lane ? sum : SumOp());
  loops.push_back(variable);
  FailureOr<Plan> body = plan(sum.getYielded(), output);
  loops.pop_back();
  if (succeeded(body))
    body->steps = {
        Step{.sum = sum, .mapping = mapping, .body = std::move(body->steps)}};
  return body;
}

FailureOr<Placement::Plan> Placement::plan(Value formula, const Place &output) {
  if (auto sum = formula.getDefiningOp<SumOp>())
    return planSum(sum, output);
  auto add = formula.getDefiningOp<AddOp>();
  if (!add)
    return planProduct(factorsOf(formula), output);

  Plan all;
  for (Value term : llvm::reverse(add.getTerms())) {
    FailureOr<Plan> one = plan(term, output);
    if (failed(one))
      return failure();
    all.steps.insert(all.steps.begin(), one->steps.begin(), one->steps.end());
    llvm::append_range(all.readers, one->readers);
    llvm::append_range(all.writers, one->writers);
  }
  return all;
}

FailureOr<std::vector<Placement::Step>>
Placement::place(Value formula, ValueRange inputs, Value output) {
  OperatorType type = typeOf(formula);
  Buffer *result = &buffers.emplace_back(Buffer{output});
  FailureOr<Plan> whole =
      plan(formula, {result, interleaved(positionIn(rowsOf(formula)), type)});
  if (failed(whole) || failed(checkWrittenOnce(formula, whole->writers)))
    return failure();
  for (Value input : inputs) {
    Buffer *buffer = &buffers.emplace_back(Buffer{input});
    for (Pass *reader : whole->readers)
      reader->inputs.push_back({buffer, interleaved(reader->gather, type)});
  }
  return std::move(whole->steps);
}
