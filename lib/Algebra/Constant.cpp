//===- Constant.cpp - Exact real and complex constants --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Constant.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <numeric>

using namespace spiral;

Real Real::cosPi(int64_t a, int64_t b) {
  a = std::abs(balancedMod(a, 2 * b));
  if (2 * a > b)
    return -cosPi(b - a, b);
  int64_t common = std::gcd(a, b);
  a /= common;
  b /= common;
  switch (b) {
  case 1:
    return 1;
  case 2:
    return 0;
  case 3:
    return Real(1) / 2;
  case 4:
    return sqrt(2) / 2;
  case 6:
    return sqrt(3) / 2;
  default:
    Real result = 1;
    result.multiplyBy({a, b, 1});
    return result;
  }
}

Real Real::sqrt(int64_t n) {
  Real result = n != 0;
  for (int64_t p : primeFactors(n))
    result.multiplyBy({p, 0, 1});
  return result;
}

void Real::multiplyBy(Factor factor) {
  const auto *same = llvm::find_if(factors, [&](const Factor &other) {
    return other.a == factor.a && other.b == factor.b;
  });
  if (same != factors.end()) {
    factor.exponent += same->exponent;
    factors.erase(same);
  }
  if (factor.b == 0) {
    // √p^(2q + r) = p^q · √p^r
    int64_t whole = llvm::divideFloorSigned(factor.exponent, 2);
    coefficient = coefficient * Rational(factor.a).pow(whole);
    factor.exponent -= 2 * whole;
  }
  if (factor.exponent != 0)
    factors.insert(llvm::lower_bound(factors, factor), factor);
}

long double Real::value() const {
  long double result = coefficient.value();
  for (auto [a, b, exponent] : factors) {
    long double base =
        b ? spiral::cosPi(a, b) : std::sqrt(static_cast<long double>(a));
    result *= exponent == 1 ? base : std::pow(base, exponent);
  }
  return result;
}

Real Real::operator-() const {
  Real result = *this;
  result.coefficient = -coefficient;
  return result;
}

Real Real::inverse() const {
  Real result = coefficient.inverse();
  for (auto [a, b, exponent] : factors)
    result.multiplyBy({a, b, -exponent});
  return result;
}

Real Real::operator*(const Real &other) const {
  if (isZero() || other.isZero())
    return 0;
  Real result = *this;
  result.coefficient = coefficient * other.coefficient;
  for (Factor factor : other.factors)
    result.multiplyBy(factor);
  return result;
}

std::optional<Real> Real::plus(const Real &other) const {
  if (isZero() || other.isZero())
    return isZero() ? other : *this;
  if (factors != other.factors)
    return std::nullopt;
  Real result = *this;
  result.coefficient = coefficient + other.coefficient;
  return result.isZero() ? 0 : result;
}

Real Real::plusRounded(const Real &other) const {
  std::optional<Real> exact = plus(other);
  return exact ? *exact : Rational::fromFloat(value() + other.value());
}

llvm::hash_code spiral::hash_value(const Real &x) {
  llvm::hash_code hash = hash_value(x.coefficient);
  for (auto [a, b, exponent] : x.factors)
    hash = llvm::hash_combine(hash, a, b, exponent);
  return hash;
}

llvm::raw_ostream &spiral::operator<<(llvm::raw_ostream &os, const Real &x) {
  llvm::SmallVector<Real::Factor> factors(x.factors.begin(), x.factors.end());
  llvm::stable_sort(factors, [](Real::Factor f, Real::Factor g) {
    return f.exponent > g.exponent;
  });
  bool bare = !factors.empty() && factors.front().exponent > 0 &&
              (x.coefficient == 1 || x.coefficient == -1);
  if (!bare)
    os << x.coefficient;
  else if (x.isNegative())
    os << '-';
  for (auto [a, b, exponent] : factors) {
    for (int64_t i = 0; i < std::abs(exponent); ++i) {
      if (!std::exchange(bare, false))
        os << (exponent > 0 ? " * " : " / ");
      if (b)
        os << "cospi(" << a << '/' << b << ')';
      else
        os << "sqrt(" << a << ')';
    }
  }
  return os;
}

Constant Constant::root(int64_t n, int64_t k) {
  k %= n;
  return {Real::cosPi(2 * k, n), Real::cosPi(4 * k - n, 2 * n)};
}

llvm::raw_ostream &spiral::operator<<(llvm::raw_ostream &os,
                                      const Constant &c) {
  return c.isReal() ? os << c.re : os << '(' << c.re << ", " << c.im << ')';
}
