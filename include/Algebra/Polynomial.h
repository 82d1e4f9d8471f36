//===- Polynomial.h - Sizes and indices in symbols --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_POLYNOMIAL_H
#define SPIRAL_ALGEBRA_POLYNOMIAL_H

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace spiral {

/// An integer polynomial in named symbols. It is to sizes that are chosen at
/// run time what `Index` is to constant ones. L(k·m, k) reads element i from
///   k * (i mod m) + i floordiv m
/// and with i = m·j + l, l < m, that is k·l + j.
///
/// A quotient that does not dissolve stays as an atom, and a remainder is kept
/// as x - d·(x floordiv d), so equal digits cancel.
class Polynomial {
public:
  struct Atom {
    enum Kind : uint8_t {
      Symbol,
      /// operands[0] floordiv operands[1]
      Quotient,
      /// g^operands[0] mod p, for the least generator g of p = operands[1]
      Power,
    };
    bool operator<(const Atom &other) const;
    bool operator==(const Atom &other) const;

    Kind kind;
    std::string name;
    std::vector<Polynomial> operands;
  };
  /// A sorted product of atoms.
  using Monomial = std::vector<Atom>;
  /// The symbols that range over [0, extent). All others are at least 1.
  using Extents = std::map<std::string, Polynomial, std::less<>>;

  Polynomial(int64_t constant = 0);
  static Polynomial symbol(llvm::StringRef name);
  /// x floordiv divisor, for a divisor that is positive.
  static Polynomial quotient(const Polynomial &x, const Polynomial &divisor,
                             const Extents &extents = {});
  static Polynomial power(const Polynomial &exponent, const Polynomial &prime);

  friend Polynomial operator+(Polynomial a, const Polynomial &b);
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator-(const Polynomial &a) { return a * -1; }
  friend Polynomial operator-(const Polynomial &a, const Polynomial &b) {
    return a + -b;
  }
  friend Polynomial operator/(const Polynomial &a, const Polynomial &b) {
    return quotient(a, b);
  }
  friend Polynomial operator%(const Polynomial &a, const Polynomial &b) {
    return a - a / b * b;
  }
  bool operator==(const Polynomial &other) const;
  bool operator<(const Polynomial &other) const;

  const std::map<Monomial, int64_t> &terms() const { return coefficients; }
  std::optional<int64_t> asConstant() const;
  /// The atom, if the polynomial is nothing else.
  const Atom *asAtom() const;
  std::set<std::string> symbols() const;
  bool uses(llvm::StringRef name) const;
  /// Whether that is evident from all symbols being at least 1.
  bool isNonNegative() const;

  Polynomial substitute(llvm::StringRef name, const Polynomial &value,
                        const Extents &extents = {}) const;
  /// The a and b of a + b·name, if neither uses `name`.
  std::optional<std::pair<Polynomial, Polynomial>>
  splitLinear(llvm::StringRef name) const;

  /// Prints as in `ol`, or with `asC` by calls of floorDiv.
  void print(llvm::raw_ostream &os, bool asC = false) const;

private:
  explicit Polynomial(Atom atom);
  void add(const Monomial &monomial, int64_t coefficient);
  Polynomial
  mapAtoms(llvm::function_ref<Polynomial(const Atom &)> replacement) const;
  bool isBelow(const Polynomial &bound, const Extents &extents) const;

  /// None of them is zero.
  std::map<Monomial, int64_t> coefficients;
};

Polynomial operator+(Polynomial a, const Polynomial &b);
Polynomial operator*(const Polynomial &a, const Polynomial &b);
llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const Polynomial &x);
llvm::hash_code hash_value(const Polynomial &x);

} // namespace spiral

#endif // SPIRAL_ALGEBRA_POLYNOMIAL_H
