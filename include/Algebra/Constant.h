//===- Constant.h - Exact real and complex constants ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_CONSTANT_H
#define SPIRAL_ALGEBRA_CONSTANT_H

#include "Algebra/NumberTheory.h"
#include "Algebra/Rational.h"
#include "Algebra/SharedList.h"

#include <optional>

namespace spiral {

/// An exact real number: a fraction times powers of cosines and square roots,
///   1/2 * sqrt(2)    cospi(3/8) / cospi(1/8)
/// The set holds both parts of every root of unity and is closed under the
/// products and quotients that simplification forms.
class Real {
public:
  /// A positive irrational to a nonzero power: cos(π·a/b) with 0 < a/b < 1/2,
  /// or, when b is 0, the square root of the prime a.
  struct Factor {
    int64_t a, b, exponent;
    friend auto operator<=>(const Factor &, const Factor &) = default;
  };

  Real(Rational coefficient = 0) : coefficient(std::move(coefficient)) {}
  Real(int64_t value) : coefficient(value) {}
  /// cos(π·a/b), for 0 < b ≤ `maxArgument`.
  static Real cosPi(int64_t a, int64_t b);
  /// √n, for 0 ≤ n ≤ `maxArgument`.
  static Real sqrt(int64_t n);
  static constexpr int64_t maxArgument = int64_t{1} << 40;

  bool isZero() const { return coefficient.isZero(); }
  bool isNegative() const { return coefficient.isNegative(); }
  bool isRational() const { return factors.empty(); }
  const Rational &rationalPart() const { return coefficient; }
  llvm::ArrayRef<Factor> irrationalFactors() const { return factors; }
  long double value() const;

  Real operator-() const;
  Real abs() const { return isNegative() ? -*this : *this; }
  Real inverse() const;
  Real operator*(const Real &other) const;
  Real operator/(const Real &other) const { return *this * other.inverse(); }
  /// The sum, where it is again a single product.
  std::optional<Real> plus(const Real &other) const;

  /// That sum, or else its value in `long double`.
  Real plusRounded(const Real &other) const;

  friend bool operator==(const Real &, const Real &) = default;
  friend llvm::hash_code hash_value(const Real &x);
  friend llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Real &x);

private:
  void multiplyBy(Factor factor);

  Rational coefficient;
  llvm::SmallVector<Factor, 1> factors;
};

llvm::hash_code hash_value(const Real &x);
llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Real &x);

/// An exact complex number. It prints as `re`, or as `(re, im)`.
struct Constant {
  Constant(Real re = 0, Real im = 0) : re(std::move(re)), im(std::move(im)) {}
  Constant(int64_t value) : re(value) {}
  /// exp(2πi·k/n).
  static Constant root(int64_t n, int64_t k);

  bool isReal() const { return im.isZero(); }
  WideComplex value() const { return {re.value(), im.value()}; }

  friend bool operator==(const Constant &, const Constant &) = default;
  friend llvm::hash_code hash_value(const Constant &c) {
    return llvm::hash_combine(c.re, c.im);
  }

  Real re, im;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Constant &c);

using Constants = SharedList<Constant>;

} // namespace spiral

#endif // SPIRAL_ALGEBRA_CONSTANT_H
