//===- Numbers.cpp - Integers on wires ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Numbers.h"

using namespace spiral;
using namespace spiral::fixed;
using rtl::bitsOf;

unsigned Interval::getBits() const {
  unsigned bits = 1;
  for (Wide rest = std::max(most, ~least); rest > 0; rest >>= 1)
    ++bits;
  return bits;
}

static bool isConstant(const Number &a) { return a.least == a.most; }

Number Numbers::constant(int64_t value, int64_t exponent) {
  if (value == 0)
    return {};
  int zeros = llvm::countr_zero<uint64_t>(value);
  Interval range{value >> zeros, value >> zeros, exponent + zeros};
  return {range, c.constant(range.getBits(), value >> zeros)};
}

/// The same number in a unit that is no larger.
Number Numbers::align(const Number &a, int64_t exponent) {
  int64_t zeros = a.exponent - exponent;
  if (!a.wire || zeros == 0)
    return {{a.least, a.most, exponent}, a.wire};
  return {{roundShift(a.least, -zeros), roundShift(a.most, -zeros), exponent},
          c.concat({a.wire, c.constant(zeros, 0)})};
}

Number Numbers::cast(const Number &a, Interval range) {
  return {range, a.wire
                     ? c.resize(align(a, range.exponent).wire, range.getBits())
                     : c.constant(range.getBits(), 0)};
}

Number Numbers::select(Value index, ArrayRef<Number> choices) {
  if (choices.size() == 1 || !choices.front().wire)
    return choices.front();
  Interval all = std::ranges::min(choices, {}, &Number::exponent);
  for (const Number &choice : choices) {
    Interval own = align(choice, all.exponent);
    all = {std::min(all.least, own.least), std::max(all.most, own.most),
           all.exponent};
  }
  return {all, c.name("scaled",
                      c.select(index, llvm::map_to_vector(
                                          choices, [&](const Number &choice) {
                                            return cast(choice, all).wire;
                                          })))};
}

Number Numbers::combine(const Number &a, const Number &b, bool subtracts) {
  if (!b.wire || (!a.wire && !subtracts))
    return b.wire ? b : a;
  int64_t exponent = a.wire ? std::min(a.exponent, b.exponent) : b.exponent;
  Number x = align(a, exponent), y = align(b, exponent);
  Interval range = subtracts
                       ? Interval{x.least - y.most, x.most - y.least, exponent}
                       : Interval{x.least + y.least, x.most + y.most, exponent};
  if (range.least == range.most)
    return constant(range.least, exponent);
  Value left = cast(x, range).wire, right = cast(y, range).wire;
  return {range, subtracts ? c.subtract(left, right) : c.add(left, right)};
}

Number Numbers::multiply(const Number &a, const Number &b) {
  if (!a.wire || !b.wire)
    return {};
  // A factor ±1 or 2^k ± 1 takes at most an adder.
  if (isConstant(b) && (b.least > 0 || b.least == -1)) {
    auto times = [&](int64_t power) {
      return Number{
          {a.least, a.most, a.exponent + b.exponent + llvm::Log2_64(power)},
          a.wire};
    };
    int64_t factor = b.least;
    if (std::abs(factor) == 1)
      return combine({}, times(1), factor < 0);
    if (llvm::isPowerOf2_64(factor - 1))
      return add(times(factor - 1), times(1));
    if (llvm::isPowerOf2_64(factor + 1))
      return subtract(times(factor + 1), times(1));
  }
  auto [least, most] = std::minmax(
      {a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  Interval range{least, most, a.exponent + b.exponent};
  return cast({range, c.multiply(a.wire, b.wire, range.getBits())}, range);
}

Number Numbers::round(const Number &a, int64_t exponent) {
  int64_t dropped = exponent - a.exponent;
  if (!a.wire || dropped <= 0)
    return a;
  if (dropped >= bitsOf(a.wire))
    return {};
  Interval range{roundShift(a.least, dropped), roundShift(a.most, dropped),
                 exponent};
  if (range.least == range.most)
    return {};
  Value kept =
      c.name("floor", c.extract(a.wire, dropped, bitsOf(a.wire) - dropped));
  Value breaksTie = c.name("odd", c.extract(kept, 0, 1));
  if (dropped > 1)
    breaksTie = c.either(
        breaksTie, c.invert(c.equals(
                       c.name("rest", c.extract(a.wire, 0, dropped - 1)), 0)));
  Value up = c.name(
      "round_up",
      c.both(c.name("half", c.extract(a.wire, dropped - 1, 1)), breaksTie));
  unsigned bits = range.getBits();
  return {
      range,
      c.name("rounded",
             c.add(c.resize(kept, bits),
                   bits == 1 ? up : c.concat({c.constant(bits - 1, 0), up})))};
}

Number Numbers::saturate(const Number &a, Interval range) {
  unsigned bits = range.getBits();
  Number x = align(a, range.exponent);
  if (x.getBits() <= bits)
    return cast(x, range);
  Value sign = c.extract(x.wire, bitsOf(x.wire) - 1, 1);
  Value high = c.extract(x.wire, bits - 1, bitsOf(x.wire) - bits);
  Value fits = c.name("fits", c.equals(high, c.resize(sign, bitsOf(high))));
  Value limit =
      c.concat({sign, c.resize(c.name("positive", c.invert(sign)), bits - 1)});
  return {range, c.name("saturated",
                        c.choose(fits, c.extract(x.wire, 0, bits), limit))};
}
