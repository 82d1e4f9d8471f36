//===- Field.cpp - The numbers that an evaluation computes with -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Field.h"

#include "Algebra/Size.h"

#include "llvm/ADT/STLExtras.h"

#include <numbers>
#include <numeric>

using namespace spiral;

static_assert(std::numeric_limits<long double>::digits >= 63,
              "the sum of two residues is exact");

Field::Field(int64_t order)
    : prime((int64_t{1} << 61) / order * order + 1), order(order),
      neededOrder(order) {
  while (!isPrime(prime))
    prime += order;
  llvm::SmallVector<int64_t> factors = primeFactors(order);
  auto lowersOrder = [&](int64_t q) {
    return powerMod(omega, order / q, prime) == 1;
  };
  for (int64_t x = 2; llvm::any_of(factors, lowersOrder); ++x)
    omega = powerMod(x, prime / order, prime);
}

Field Field::modulo(int64_t prime) {
  Field field;
  field.prime = prime;
  field.order = field.neededOrder = prime - 1;
  field.omega = leastGenerator(prime);
  field.hasParts = false;
  return field;
}

std::optional<ScaledRoot> ScaledRoot::of(const Constant &c) {
  if (c.isReal() && c.re.isRational())
    return ScaledRoot{c.re.rationalPart()};
  // The real part is cos(π·a/b), unless b divides 12.
  int64_t n = 24;
  for (Real::Factor factor : c.re.irrationalFactors())
    n = factor.b ? 2 * factor.b : n;
  int64_t k = std::llround(std::arg(c.value()) * n /
                           (2 * std::numbers::pi_v<long double>));
  Constant unit = Constant::root(n, k);
  Real scale = unit.re.isZero() ? c.im / unit.im : c.re / unit.re;
  if (!scale.isRational() || c != Constant(unit.re * scale, unit.im * scale))
    return std::nullopt;
  int64_t common = std::gcd(n, k);
  return ScaledRoot{scale.rationalPart(), n / common, k / common};
}

// Arithmetic

long double Field::negate(long double a) const {
  return prime && a != 0 ? prime - a : -a;
}

long double Field::add(long double a, long double b) const {
  return prime && a + b >= prime ? a + b - prime : a + b;
}

long double Field::multiply(long double a, long double b) const {
  if (!prime || std::isunordered(a, b))
    return a * b;
  return mulMod(static_cast<int64_t>(a), static_cast<int64_t>(b), prime);
}

WideComplex Field::add(WideComplex a, WideComplex b) const {
  return {add(a.real(), b.real()), add(a.imag(), b.imag())};
}

WideComplex Field::subtract(WideComplex a, WideComplex b) const {
  return add(a, {negate(b.real()), negate(b.imag())});
}

WideComplex Field::multiply(WideComplex a, WideComplex b) const {
  if (!prime)
    return a * b;
  return {
      add(multiply(a.real(), b.real()), negate(multiply(a.imag(), b.imag()))),
      add(multiply(a.real(), b.imag()), multiply(a.imag(), b.real()))};
}

// Constants

/// cos(π·a/b) = (ζ + 1/ζ)/2, where ζ is the a-th power of a root of order 2b.
int64_t Field::cosine(int64_t a, int64_t b) {
  if (order % (2 * b) != 0) {
    neededOrder =
        (Size(neededOrder / std::gcd(neededOrder, 2 * b)) * (2 * b)).value();
    return 1;
  }
  int64_t &residue = known[{a = llvm::mod(a, 2 * b), b}];
  if (residue == 0) {
    int64_t zeta = powerMod(omega, order / (2 * b) * a, prime);
    residue = mulMod(zeta + inverseMod(zeta, prime), prime / 2 + 1, prime);
  }
  return residue;
}

/// For an odd prime, Gauss's sum Σ exp(2πi·k²/q) is √q or i·√q.
int64_t Field::squareRoot(int64_t q) {
  constexpr int64_t longestSum = 1 << 20;
  if (q == 2)
    return 2 * cosine(1, 4) % prime;
  if (q > longestSum) {
    neededOrder = maxOrder + 1;
    return 1;
  }
  if (int64_t residue = known.lookup({q, 0}))
    return residue;
  WideComplex sum;
  for (int64_t k = 0; k < q; ++k)
    sum = add(sum, root(q, k * k));
  return known[{q, 0}] = static_cast<int64_t>(add(sum.real(), sum.imag()));
}

long double Field::valueOf(const Real &x) {
  if (!prime)
    return x.value();
  auto reduce = [&](const Rational::Integer &n) {
    return static_cast<int64_t>(n % prime);
  };
  int64_t top = reduce(x.rationalPart().numerator());
  int64_t bottom = reduce(x.rationalPart().denominator());
  for (auto [a, b, exponent] : x.irrationalFactors()) {
    int64_t &side = exponent > 0 ? top : bottom;
    int64_t base = b ? cosine(a, b) : squareRoot(a);
    side = mulMod(side, powerMod(base, std::abs(exponent), prime), prime);
  }
  return mulMod(top, inverseMod(bottom, prime), prime);
}

WideComplex Field::valueOf(const Constant &c) {
  if (hasParts)
    return {valueOf(c.re), valueOf(c.im)};
  std::optional<ScaledRoot> parts = ScaledRoot::of(c);
  if (!parts)
    return NAN;
  return multiply(valueOf(Real(parts->scale)),
                  root(parts->order, parts->exponent).real());
}

WideComplex Field::valueOf(const Table &table, llvm::ArrayRef<int64_t> point) {
  return table.isList() ? valueOf(table.at(point))
                        : root(table.order, table.exponentAt(point));
}

WideComplex Field::root(int64_t n, int64_t k) {
  if (!prime)
    return rootOfUnity(n, k);
  if (!hasParts)
    return powerMod(omega, order / n * llvm::mod(k, n), prime);
  k %= n;
  return WideComplex(cosine(2 * k, n), cosine(4 * k - n, 2 * n));
}
