//===- Footprint.cpp - What the stages of a formula touch -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Footprint.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

SmallVector<Value> sigma::factorsOf(Value formula) {
  auto product = formula.getDefiningOp<ComposeOp>();
  if (!product)
    return {formula};
  SmallVector<Value> factors;
  for (Value factor : product.getFactors())
    llvm::append_range(factors, factorsOf(factor));
  return factors;
}

ArrayRef<Value> sigma::takeStage(ArrayRef<Value> &factors) {
  ArrayRef<Value> stage =
      isSum(factors.front()) ? factors.take_front() : factors.take_until(isSum);
  factors = factors.drop_front(stage.size());
  return stage;
}

Term Term::of(ArrayRef<Value> factors, IndexScope &scope) {
  OperatorType first = typeOf(factors.back());
  Port input = first.getInput(), output = typeOf(factors.front()).getOutput();
  Term term{Move::identity(output), Move::identity(input)};
  if (auto scatter = factors.front().getDefiningOp<ScatterOp>()) {
    term.scatter = scatter.getMove(scope);
    output = scatter.getType().getInput();
    factors = factors.drop_front();
  }
  if (auto gather = factors.empty()
                        ? nullptr
                        : factors.back().getDefiningOp<GatherOp>()) {
    term.gather = gather.getMove(scope);
    input = gather.getType().getOutput();
    factors = factors.drop_back();
  }
  term.kernel = factors;
  term.type = OperatorType::get(
      first.getContext(), SmallVector<Port>(first.getInputs().size(), input),
      output);
  return term;
}

static SmallVector<Value> termsOf(Value sum) {
  Operation *op = sum.getDefiningOp();
  if (isa<SumOp>(op))
    return {getYielded(op)};
  return llvm::to_vector(op->getOperands());
}

//===----------------------------------------------------------------------===//
// Touches
//===----------------------------------------------------------------------===//

template <typename MoveOp>
static void collect(ArrayRef<Value> factors, IndexScope &scope, Touch touch,
                    SmallVectorImpl<Touch> &touches) {
  constexpr bool reads = std::is_same_v<MoveOp, GatherOp>;
  Value outermost = reads ? factors.back() : factors.front();
  touch.isAlone &= factors.size() == 1 || llvm::none_of(factors, isSum);
  if (isSum(outermost)) {
    touch.lane.reset();
    if (auto sum = outermost.getDefiningOp<SumOp>()) {
      touch.loops.push_back(scope.variable(sum.getVariable()));
      if (sum.getMapping() == Mapping::Lane)
        touch.lane = touch.loops.back();
    }
    for (Value term : termsOf(outermost))
      collect<MoveOp>(factorsOf(term), scope, touch, touches);
    return;
  }

  auto move = outermost.getDefiningOp<MoveOp>();
  OperatorType type = typeOf(outermost);
  touch.port = reads == bool(move) ? type.getOutput() : type.getInput();
  touch.move = move ? move.getMove(scope) : Move::identity(touch.port);
  touch.copies = llvm::all_of(factors, [](Value factor) {
    return isa<GatherOp, ScatterOp, IdentityOp>(factor.getDefiningOp());
  });
  touches.push_back(std::move(touch));
}

SmallVector<Touch> sigma::getReads(ArrayRef<Value> factors, IndexScope &scope) {
  SmallVector<Touch> touches;
  collect<GatherOp>(factors, scope, {}, touches);
  return touches;
}

SmallVector<Touch> sigma::getWrites(ArrayRef<Value> factors,
                                    IndexScope &scope) {
  SmallVector<Touch> touches;
  collect<ScatterOp>(factors, scope, {}, touches);
  return touches;
}

std::optional<Index> sigma::getStationaryOffset(ArrayRef<Value> stage,
                                                IndexScope &scope) {
  SmallVector<Touch> reads = getReads(stage, scope),
                     writes = getWrites(stage, scope);
  if (!llvm::all_of(reads, std::mem_fn(&Touch::isAlone)))
    return std::nullopt;

  std::optional<Index> offset;
  int64_t unread = columnsOf(stage.back());
  for (auto [read, write] : llvm::zip_equal(reads, writes)) {
    if (!read.move.isPlain() || !write.move.isPlain() ||
        read.port.element != write.port.element ||
        read.port.size > write.port.size ||
        read.port.size > UnrolledOp::maxSize)
      return std::nullopt;
    unread -= read.countElements();
    for (int64_t i = 0; i < read.port.size; ++i) {
      Index distance = write.move.index.substitute(positionId, i) -
                       read.move.index.substitute(positionId, i);
      if (offset.value_or(distance) != distance ||
          llvm::any_of(read.loops,
                       [&](Variable j) { return distance.uses(j.id); }))
        return std::nullopt;
      offset = distance;
    }
  }
  return unread == 0 ? offset : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Overwriting the input
//===----------------------------------------------------------------------===//

/// The addresses at which `factors` load and store.
static SmallVector<Index> getAddresses(ArrayRef<Value> factors,
                                       const Index &input, const Index &output,
                                       IndexScope &scope) {
  SmallVector<Index> addresses;
  for (const Touch &write : getWrites(factors, scope))
    addresses.push_back(write.move.pullBack(output));
  for (const Touch &read : getReads(factors, scope))
    addresses.push_back(read.move.pullBack(input));
  return addresses;
}

/// Subtracts from all `addresses` the terms of the first that only the `outer`
/// variables decide, and its least value. Returns the lengths of the rows into
/// which they might be cut, or none if other such terms remain.
static std::set<int64_t> alignRows(MutableArrayRef<Index> addresses,
                                   ArrayRef<Variable> outer) {
  auto isOuter = [&](Variable v) { return llvm::is_contained(outer, v); };
  Index origin = addresses.front().select([&](const Digit &digit) {
    return llvm::all_of(Index(digit).variables(), isOuter);
  });
  int64_t least = INT64_MAX;
  for (const Index &address : addresses)
    least = std::min(least, (address - origin).lowerBound());

  std::set<int64_t> lengths;
  for (Index &address : addresses) {
    address = address - origin - least;
    if (llvm::any_of(address.variables(), isOuter))
      return {};
    lengths.insert(address.upperBound() + 1);
    for (const Index::Term &term : address.terms())
      lengths.insert(std::abs(term.stride));
  }
  return lengths;
}

/// Whether each address tells which iteration of `loop` uses it.
static bool areIterationsApart(Variable loop, SmallVector<Index> addresses,
                               ArrayRef<Variable> outer) {
  std::set<int64_t> lengths = alignRows(addresses, outer);
  Index own = addresses.front().select(
      [&](const Digit &digit) { return Index(digit).uses(loop.id); });
  return !own.isConstant() &&
         llvm::all_of(own.terms(), [&](const Index::Term &term) {
           return term.digit.isPlain() &&
                  llvm::any_of(lengths, [&](int64_t length) {
                    Index expected =
                        term.stride > 0
                            ? Index(term.digit)
                            : Index(term.digit.extent - 1) - term.digit;
                    return llvm::all_of(addresses, [&](const Index &address) {
                      return address % length / std::abs(term.stride) ==
                             expected;
                    });
                  });
         });
}

/// Whether the two lists of addresses lie in different columns of some rows.
static bool areApart(SmallVector<Index> addresses, ArrayRef<Index> others,
                     ArrayRef<Variable> outer) {
  size_t count = addresses.size();
  llvm::append_range(addresses, others);
  return llvm::any_of(alignRows(addresses, outer), [&](int64_t length) {
    return llvm::all_of(
        ArrayRef(addresses).take_front(count), [&](const Index &a) {
          return llvm::all_of(ArrayRef(addresses).drop_front(count),
                              [&](const Index &b) {
                                Index x = a % length, y = b % length;
                                return x.upperBound() < y.lowerBound() ||
                                       y.upperBound() < x.lowerBound();
                              });
        });
  });
}

static bool canOverwrite(ArrayRef<Value> factors, const Index &input,
                         const Index &output, IndexScope &scope,
                         SmallVector<Variable> outer) {
  // A kernel loads before it stores, and so does a product of stages.
  if (factors.size() > 1 || !isSum(factors.front()))
    return true;
  if (input == output && getStationaryOffset(factors, scope) == Index(0))
    return true;

  SmallVector<SmallVector<Index>> earlier;
  auto sum = factors.front().getDefiningOp<SumOp>();
  for (Value term : termsOf(factors.front())) {
    SmallVector<Value> inner = factorsOf(term);
    SmallVector<Index> addresses = getAddresses(inner, input, output, scope);
    if (sum) {
      if (sum.getMapping() == Mapping::Lane && !sum.getWidth() &&
          llvm::none_of(inner, isSum))
        return true;
      if (sum.getCount() > 1 &&
          !areIterationsApart(scope.variable(sum.getVariable()), addresses,
                              outer))
        return false;
      outer.push_back(scope.variable(sum.getVariable()));
    }
    if (!llvm::all_of(earlier,
                      [&](ArrayRef<Index> others) {
                        return areApart(addresses, others, outer);
                      }) ||
        !canOverwrite(inner, input, output, scope, outer))
      return false;
    earlier.push_back(std::move(addresses));
  }
  return true;
}

bool sigma::canOverwriteInput(ArrayRef<Value> factors, const Index &input,
                              const Index &output, IndexScope &scope) {
  return canOverwrite(factors, input, output, scope, {});
}
