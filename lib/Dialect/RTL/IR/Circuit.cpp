//===- Circuit.cpp - Building a module ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/RTL/IR/Circuit.h"

#include "llvm/ADT/SetVector.h"

using namespace spiral;
using namespace spiral::rtl;

static std::optional<APInt> valueOf(Value wire) {
  if (auto constant = wire.getDefiningOp<ConstantOp>())
    return constant.getValue().getValue();
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

Circuit::Circuit(Location loc) : builder(loc, loc.getContext()) {
  builder.setInsertionPointToEnd(body.get());
}

Value Circuit::input(const Twine &name, unsigned bits) {
  inputNames.push_back(builder.getStringAttr(name));
  return body->addArgument(builder.getIntegerType(bits), builder.getLoc());
}

void Circuit::output(const Twine &name, Value value) {
  outputNames.push_back(builder.getStringAttr(name));
  outputs.push_back(value);
}

RTLModuleOp Circuit::finish(OpBuilder &outer, const Twine &name,
                            const Twine &purpose) {
  SetVector<Operation *> live;
  live.insert(OutputOp::create(builder, outputs));
  for (size_t n = 0; n < live.size(); ++n)
    for (Value operand : live[n]->getOperands())
      if (Operation *source = operand.getDefiningOp())
        live.insert(source);
  for (Operation &op : llvm::make_early_inc_range(*body)) {
    if (live.contains(&op))
      continue;
    op.dropAllUses();
    op.erase();
  }
  auto module = RTLModuleOp::create(
      outer, builder.getLoc(), builder.getStringAttr(name),
      builder.getArrayAttr(inputNames), builder.getArrayAttr(outputNames),
      /*feedforward=*/nullptr, /*latency=*/nullptr,
      builder.getStringAttr(purpose));
  module.getRegion().push_back(
      std::exchange(body, std::make_unique<Block>()).release());
  return module;
}

Value Circuit::name(const Twine &hint, Value wire) {
  Operation *op = wire.getDefiningOp();
  if (op && !isa<ConstantOp, InstanceOp>(op) &&
      !op->getDiscardableAttr(RTLDialect::hintName))
    op->setDiscardableAttr(RTLDialect::hintName, builder.getStringAttr(hint));
  return wire;
}

Value Circuit::declare(unsigned bits) {
  return UnrealizedConversionCastOp::create(
             builder, builder.getIntegerType(bits), ValueRange())
      .getResult(0);
}

void Circuit::define(Value declared, Value value) {
  declared.replaceAllUsesWith(value);
}

ValueRange Circuit::instance(RTLModuleOp module, ValueRange inputs,
                             const Twine &hint) {
  auto op = InstanceOp::create(builder, module.getOutputs().getTypes(),
                               FlatSymbolRefAttr::get(module.getSymNameAttr()),
                               inputs);
  if (StringAttr text = builder.getStringAttr(hint); !text.empty())
    op->setDiscardableAttr(RTLDialect::hintName, text);
  return op.getResults();
}

//===----------------------------------------------------------------------===//
// Wiring and logic
//===----------------------------------------------------------------------===//

Value Circuit::constant(const APInt &value) {
  auto attr = builder.getIntegerAttr(
      builder.getIntegerType(value.getBitWidth()), value);
  Value &known = constants[attr];
  if (!known)
    known = ConstantOp::create(builder, attr);
  return known;
}

Value Circuit::extract(Value x, unsigned low, unsigned bits) {
  if (bits == bitsOf(x))
    return x;
  if (std::optional<APInt> value = valueOf(x))
    return constant(value->extractBits(bits, low));
  if (auto inner = x.getDefiningOp<ExtractOp>())
    return extract(inner.getInput(), inner.getLow() + low, bits);
  if (auto inner = x.getDefiningOp<ExtendOp>();
      inner && low + bits <= bitsOf(inner.getInput()))
    return extract(inner.getInput(), low, bits);
  if (auto inner = x.getDefiningOp<ConcatOp>()) {
    unsigned start = 0;
    for (Value part : llvm::reverse(inner.getParts())) {
      if (low >= start && low + bits <= start + bitsOf(part))
        return extract(part, low - start, bits);
      start += bitsOf(part);
    }
  }
  return ExtractOp::create(builder, builder.getIntegerType(bits), x, low);
}

Value Circuit::concat(ArrayRef<Value> parts) {
  SmallVector<Value> runs = {parts.front()};
  for (Value part : parts.drop_front()) {
    auto high = runs.back().getDefiningOp<ExtractOp>(),
         low = part.getDefiningOp<ExtractOp>();
    if (high && low && high.getInput() == low.getInput() &&
        high.getLow() == low.getLow() + bitsOf(low))
      runs.back() =
          extract(low.getInput(), low.getLow(), bitsOf(high) + bitsOf(low));
    else
      runs.push_back(part);
  }
  if (runs.size() == 1)
    return runs.front();
  unsigned bits = llvm::sum_of(llvm::map_range(runs, bitsOf));
  return ConcatOp::create(builder, builder.getIntegerType(bits), runs);
}

Value Circuit::resize(Value x, unsigned bits) {
  if (bits <= bitsOf(x))
    return extract(x, 0, bits);
  if (std::optional<APInt> value = valueOf(x))
    return constant(value->sext(bits));
  if (auto inner = x.getDefiningOp<ExtendOp>())
    x = inner.getInput();
  return ExtendOp::create(builder, builder.getIntegerType(bits), x);
}

Value Circuit::multiply(Value a, Value b, unsigned bits) {
  return MulOp::create(
      builder, builder.getIntegerType(std::max({bits, bitsOf(a), bitsOf(b)})),
      a, b);
}

Value Circuit::equals(Value a, Value b) {
  std::optional<APInt> x = valueOf(a), y = valueOf(b);
  if (x && y)
    return constant(1, x == y);
  if (y && bitsOf(a) == 1)
    return y->isOne() ? a : invert(a);
  return EqualOp::create(builder, a, b);
}

Value Circuit::exceeds(Value a, int64_t b) {
  if (bitsOf(a) == 1 && b == 0)
    return a;
  return AboveOp::create(builder, a, constant(bitsOf(a), b));
}

Value Circuit::select(Value index, ArrayRef<Value> choices) {
  if (llvm::all_equal(choices))
    return choices.front();
  if (std::optional<APInt> known = valueOf(index))
    return choices[known->getLimitedValue(choices.size() - 1)];
  return SelectOp::create(builder, choices.front().getType(), index, choices);
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

bool rtl::isAffine(ArrayRef<APInt> entries) {
  return llvm::all_of(llvm::seq(entries.size()), [&](size_t i) {
    return (entries[i] ^ entries[i & (i - 1)]) ==
           (entries[i & -i] ^ entries[0]);
  });
}

/// The length of a few long pieces on which a table is affine, or else 0.
static size_t findAffinePieces(ArrayRef<APInt> entries) {
  constexpr size_t shortest = 128, mostPieces = 24;
  for (size_t length = size_t{1} << llvm::countr_zero(entries.size());
       length >= shortest && length * mostPieces >= entries.size(); length /= 2)
    if (llvm::all_of(llvm::seq(entries.size() / length), [&](size_t piece) {
          return isAffine(entries.slice(piece * length, length));
        }))
      return length;
  return 0;
}

Value Circuit::computeAffine(Value address, ArrayRef<APInt> entries) {
  SmallVector<Value> bits;
  for (unsigned bit : llvm::reverse(llvm::seq(entries[0].getBitWidth()))) {
    Value sum;
    for (unsigned source : llvm::seq(bitsOf(address)))
      if (entries[size_t{1} << source][bit] != entries[0][bit]) {
        Value term = extract(address, source, 1);
        sum = sum ? XorOp::create(builder, sum, term) : term;
      }
    bits.push_back(!sum              ? constant(1, entries[0][bit])
                   : entries[0][bit] ? invert(sum)
                                     : sum);
  }
  return concat(bits);
}

/// A ROM without the address bits that make no difference.
Value Circuit::rom(const Twine &hint, Value address, ArrayRef<APInt> entries) {
  if (llvm::all_equal(entries))
    return constant(entries.front());
  auto type = builder.getIntegerType(entries.front().getBitWidth());
  auto toAttr = [&](ArrayRef<APInt> values) {
    return DenseIntElementsAttr::get(
        RankedTensorType::get(std::ssize(values), type), values);
  };
  Value &known = lookups[{toAttr(entries), address}];
  if (known)
    return known;
  if (type.getWidth() <= bitsOf(address) && isAffine(entries))
    return known = name(hint, computeAffine(address, entries));
  if (size_t length = findAffinePieces(entries);
      length && type.getWidth() <= bitsOf(address)) {
    unsigned bits = llvm::Log2_64(length);
    Value within = extract(address, 0, bits);
    SmallVector<Value> pieces;
    for (ArrayRef<APInt> rest = entries, last; !rest.empty();
         rest = rest.drop_front(length)) {
      bool repeats = std::exchange(last, rest.take_front(length)) ==
                     rest.take_front(length);
      pieces.push_back(repeats ? pieces.back() : computeAffine(within, last));
    }
    return known =
               name(hint, select(extract(address, bits, bitsOf(address) - bits),
                                 pieces));
  }

  auto positions = llvm::seq(entries.size());
  uint64_t needed = 0;
  for (uint64_t bit = 1; bit < entries.size(); bit *= 2)
    if (llvm::any_of(positions,
                     [&](size_t i) { return entries[i] != entries[i & ~bit]; }))
      needed |= bit;
  SmallVector<APInt> kept;
  for (size_t i : positions)
    if ((i & ~needed) == 0)
      kept.push_back(entries[i]);
  SmallVector<Value> runs;
  for (uint64_t rest = needed; rest != 0;) {
    unsigned low = llvm::countr_zero(rest),
             bits = llvm::countr_one(rest >> low);
    runs.insert(runs.begin(), extract(address, low, bits));
    rest &= ~uint64_t{0} << (low + bits);
  }
  return known = name(hint,
                      RomOp::create(builder, type, toAttr(kept), concat(runs)));
}

Value Circuit::lookup(const Twine &hint, Value index, ArrayRef<APInt> entries) {
  // The last stage of a transform has all its factors, in a regular order.
  SetVector<APInt> distinct(llvm::from_range, llvm::reverse(entries));
  // A second ROM of numbers pays if it saves a third, and at least a few LUTs.
  size_t bits = entries.front().getBitWidth(), whole = entries.size() * bits;
  size_t split = distinct.size() * bits +
                 entries.size() * bitsToNumber(std::ssize(distinct));
  if (distinct.size() == 1 || bits < 16 || 3 * split + 3072 > 2 * whole)
    return rom(hint, index, entries);
  DenseMap<APInt, int64_t> numbers;
  for (auto [n, entry] : llvm::enumerate(distinct))
    numbers[entry] = n;
  auto rows = llvm::map_to_vector(
      entries, [&](const APInt &entry) { return numbers[entry]; });
  return rom(hint, lookup(hint + "_row", index, rows, std::ssize(distinct)),
             distinct.getArrayRef());
}

Value Circuit::lookup(const Twine &hint, Value index, ArrayRef<int64_t> entries,
                      int64_t bound) {
  return rom(hint, index, llvm::map_to_vector(entries, [&](int64_t entry) {
               return APInt(bitsToNumber(bound), entry);
             }));
}

//===----------------------------------------------------------------------===//
// State
//===----------------------------------------------------------------------===//

Value Circuit::reg(Value next, Value enable, bool reset) {
  if (reset)
    return RegOp::create(builder, next, enable, reset);
  Value &known = registers[{next, enable}];
  if (!known)
    known = valueOf(next) ? next : RegOp::create(builder, next, enable);
  return known;
}

Value Circuit::ram(int64_t depth, Value data, Value writeAddress,
                   Value writeEnable, Value readAddress, Value readEnable) {
  return RamOp::create(builder, depth, data, writeAddress, writeEnable,
                       readAddress, readEnable);
}

Value Circuit::count(const Twine &hint, int64_t period, Value step) {
  if (period == 1)
    return constant(1, 0);
  unsigned bits = bitsToNumber(period);
  Value next = declare(bits), now = name(hint, reg(next, step, /*reset=*/true));
  Value following = add(now, constant(bits, 1));
  if (!llvm::isPowerOf2_64(period))
    following = choose(equals(now, period - 1), constant(bits, 0), following);
  define(next, following);
  return now;
}
