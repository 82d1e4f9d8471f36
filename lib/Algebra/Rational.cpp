//===- Rational.cpp - Exact fractions -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Rational.h"

#include "llvm/Support/raw_ostream.h"

#include <cmath>

using namespace spiral;

static std::string decimal(const Rational::Integer &n) {
  std::string text;
  llvm::raw_string_ostream(text) << n;
  return text;
}

Rational::Rational(const Integer &numerator, const Integer &denominator) {
  assert(denominator != 0 && "division by zero");
  Integer common = gcd(abs(numerator), abs(denominator));
  if (denominator < 0)
    common = -common;
  top = numerator / common;
  bottom = denominator / common;
}

Rational Rational::fromFloat(long double value) {
  // value = fraction · 2^exponent; take 32 bits of the fraction at a time.
  int exponent;
  long double fraction = std::frexp(value, &exponent);
  Integer mantissa;
  for (; fraction != 0; exponent -= 32) {
    long double bits;
    fraction = std::modf(std::ldexp(fraction, 32), &bits);
    mantissa = mantissa * (int64_t{1} << 32) + static_cast<int64_t>(bits);
  }
  return Rational(mantissa, Integer(1)) * Rational(2).pow(exponent);
}

bool Rational::isWithin(int64_t bound) const {
  return abs(top) <= bound && bottom <= bound;
}

bool Rational::hasTooManyDigits() const {
  return !isWithin(INT64_MAX) && (decimal(abs(top)).size() > maxDigits ||
                                  decimal(bottom).size() > maxDigits);
}

long double Rational::value() const {
  if (isWithin(INT64_MAX))
    return static_cast<long double>(static_cast<int64_t>(top)) /
           static_cast<int64_t>(bottom);
  return std::strtold(decimal(top).c_str(), nullptr) /
         std::strtold(decimal(bottom).c_str(), nullptr);
}

Rational Rational::pow(int64_t exponent) const {
  if (exponent < 0)
    return inverse().pow(-exponent);
  if (exponent == 0)
    return 1;
  Rational half = pow(exponent / 2);
  return exponent % 2 ? half * half * *this : half * half;
}

llvm::raw_ostream &spiral::operator<<(llvm::raw_ostream &os,
                                      const Rational &q) {
  os << q.numerator();
  return q.denominator() == 1 ? os : os << '/' << q.denominator();
}
