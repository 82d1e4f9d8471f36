//===- Numbers.h - Integers on wires ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTORTL_NUMBERS_H
#define SPIRAL_LIB_CONVERSION_OLTORTL_NUMBERS_H

#include "Conversion/Datapath.h"
#include "Dialect/RTL/IR/Circuit.h"

namespace spiral::fixed {

/// The multiples of 2^exponent, from `least` to `most` of those.
struct Interval {
  unsigned getBits() const;
  friend auto operator<=>(Interval, Interval) = default;

  Wide least = 0, most = 0;
  int64_t exponent = 0;
};

/// A signed wire, just wide enough for its range. Zero has no wire.
struct Number : Interval {
  Value wire;
};

/// Builds exact arithmetic, which is never wider than its values need.
class Numbers {
public:
  explicit Numbers(rtl::Circuit &circuit) : c(circuit) {}

  Number constant(int64_t value, int64_t exponent);
  Number add(const Number &a, const Number &b) { return combine(a, b, false); }
  Number subtract(const Number &a, const Number &b) {
    return combine(a, b, true);
  }
  Number multiply(const Number &a, const Number &b);
  /// The nearest multiple of 2^exponent, and from a tie the even one.
  Number round(const Number &a, int64_t exponent);
  /// The nearest number in `range`, which is all that some bits can hold. Like
  /// `cast`, it takes a multiple of the range's unit.
  Number saturate(const Number &a, Interval range);
  Number select(Value index, ArrayRef<Number> choices);
  /// `a` on a wire for `range`, in which it is known to lie.
  Number cast(const Number &a, Interval range);

private:
  Number combine(const Number &a, const Number &b, bool subtracts);
  Number align(const Number &a, int64_t exponent);

  rtl::Circuit &c;
};

} // namespace spiral::fixed

#endif // SPIRAL_LIB_CONVERSION_OLTORTL_NUMBERS_H
