//===- Rational.h - Exact fractions ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_RATIONAL_H
#define SPIRAL_ALGEBRA_RATIONAL_H

#include "llvm/ADT/DynamicAPInt.h"

namespace spiral {

/// A fraction of unbounded integers in lowest terms.
class Rational {
public:
  using Integer = llvm::DynamicAPInt;

  /// Parsers refuse longer numerators and denominators, which keeps both
  /// within the range of `long double`.
  static constexpr unsigned maxDigits = 1000;

  Rational(int64_t value = 0) : top(value), bottom(1) {}
  Rational(const Integer &numerator, const Integer &denominator);
  /// The exact value of a finite floating-point number.
  static Rational fromFloat(long double value);

  const Integer &numerator() const { return top; }
  const Integer &denominator() const { return bottom; }
  bool isZero() const { return top == 0; }
  bool isNegative() const { return top < 0; }
  /// Whether numerator and denominator both lie within ±bound.
  bool isWithin(int64_t bound) const;
  bool hasTooManyDigits() const;
  long double value() const;

  Rational operator-() const { return {-top, bottom}; }
  Rational inverse() const { return {bottom, top}; }
  Rational pow(int64_t exponent) const;
  friend Rational operator*(const Rational &a, const Rational &b) {
    return {a.top * b.top, a.bottom * b.bottom};
  }
  friend Rational operator+(const Rational &a, const Rational &b) {
    return {a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom};
  }
  friend bool operator==(const Rational &, const Rational &) = default;
  friend llvm::hash_code hash_value(const Rational &q) {
    return llvm::hash_value(static_cast<int64_t>(q.top % 1000003) * 1000003 +
                            static_cast<int64_t>(q.bottom % 1000003));
  }

private:
  Integer top, bottom;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Rational &q);

} // namespace spiral

#endif // SPIRAL_ALGEBRA_RATIONAL_H
