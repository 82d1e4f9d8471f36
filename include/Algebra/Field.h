//===- Field.h - The numbers that an evaluation computes with -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_FIELD_H
#define SPIRAL_ALGEBRA_FIELD_H

#include "Algebra/Table.h"

#include "llvm/ADT/DenseMap.h"

namespace spiral {

/// A constant as scale·ω(order, exponent), which every large field can hold.
struct ScaledRoot {
  static std::optional<ScaledRoot> of(const Constant &c);

  Rational scale;
  int64_t order = 1, exponent = 0;
};

/// Arithmetic on `long double`: rounded, or exact on the residues mod a prime.
///
/// Every `Real` is a rational function of some root of unity. Sending that root
/// to a residue of the same order keeps all identities between constants, so
/// equal operators give equal residues. A complex number stays a pair, and NaN
/// stays NaN.
class Field {
public:
  /// The real numbers, rounded.
  Field() = default;
  /// Residues mod a prime near 2^61 that has roots of unity of `order`.
  explicit Field(int64_t order);
  /// The residues of the user's `prime`, as numbers without an imaginary part.
  /// Its roots of unity are powers of the least generator.
  static Field modulo(int64_t prime);
  static bool isModulus(int64_t prime) {
    return prime > 2 && prime < (int64_t{1} << 62) && isPrime(prime);
  }
  /// Whether `q` has a residue, and is not the result of rounding.
  bool hasValue(const Rational &q) const {
    return q.denominator() % prime != 0 && q.denominator() <= Real::maxArgument;
  }

  static constexpr int64_t maxOrder = int64_t{1} << 52;

  /// The prime, or zero.
  int64_t getPrime() const { return prime; }
  /// The least multiple of the order that has all roots asked for so far, or
  /// more than `maxOrder`. Unless that is the order, results mean nothing.
  int64_t getNeededOrder() const { return neededOrder; }

  long double negate(long double a) const;
  long double add(long double a, long double b) const;
  long double multiply(long double a, long double b) const;
  WideComplex add(WideComplex a, WideComplex b) const;
  WideComplex subtract(WideComplex a, WideComplex b) const;
  WideComplex multiply(WideComplex a, WideComplex b) const;

  long double valueOf(const Real &x);
  WideComplex valueOf(const Constant &c);
  /// The entry when each variable equals `point[id]`. Not for an array.
  WideComplex valueOf(const Table &table, llvm::ArrayRef<int64_t> point);
  /// exp(2πi·k/n).
  WideComplex root(int64_t n, int64_t k);

private:
  int64_t cosine(int64_t a, int64_t b);
  int64_t squareRoot(int64_t q);

  int64_t prime = 0, order = 1, neededOrder = 1;
  bool hasParts = true;
  /// A residue of that order.
  int64_t omega = 1;
  /// By the arguments of a `Real::Factor`.
  llvm::DenseMap<std::pair<int64_t, int64_t>, int64_t> known;
};

/// The bits of a word that holds the sum of two residues.
inline unsigned getWordBits(int64_t prime) {
  return prime < (int64_t{1} << 31) ? 32 : 64;
}

/// ⌊w·2^bits / prime⌋, by which a product with w needs no division.
inline uint64_t getShoupQuotient(int64_t w, int64_t prime) {
  return (static_cast<unsigned __int128>(w) << getWordBits(prime)) / prime;
}

} // namespace spiral

#endif // SPIRAL_ALGEBRA_FIELD_H
