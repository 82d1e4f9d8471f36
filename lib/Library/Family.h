//===- Family.h - Recipes for formulas of symbolic size ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_FAMILY_H
#define SPIRAL_LIB_LIBRARY_FAMILY_H

#include "Dialect/OL/IR/FamilyOps.h"
#include "Dialect/OL/Rules/Formula.h"

namespace spiral::library {

/// What `ol::Formula` is for constant sizes. The element type of its site is
/// that of the reals.
using Family = ol::Formula;

struct Vector;

/// The elements of a vector at a function of `i` and of a loop's `j`.
struct Elements {
  const Vector &vector;
  Polynomial index;
};

struct Vector {
  Elements operator[](Polynomial index) const {
    return {*this, std::move(index)};
  }

  bool isComplex;
  Polynomial size;
};

inline Vector reals(Polynomial n) { return {false, std::move(n)}; }
inline Vector complexes(Polynomial n) { return {true, std::move(n)}; }

/// The symbols of rules: the position, a loop's variable, the planner's choice,
/// and two sizes.
struct Symbols {
  Polynomial i = ol::family::position(), j = Polynomial::symbol("j"),
             k = Polynomial::symbol("k"), m = Polynomial::symbol("m"),
             n = Polynomial::symbol("n");
};

Family transform(StringRef name, const Polynomial &n);
Family kernel(const ol::Formula &formula);
Family identity(const Vector &vector);
/// L(k·m, k) and T(k·m, m).
Family stride(const Polynomial &k, const Polynomial &m);
Family twiddles(const Polynomial &k, const Polynomial &m, int64_t root);
/// The diagonal of `size` entries exp(2πi·u·v/order).
Family roots(const Polynomial &size, const Polynomial &order,
             const Polynomial &u, const Polynomial &v);
/// Ones, and last the mean of 1 and such a root.
Family lastMean(int64_t size, const Polynomial &order, const Polynomial &u,
                const Polynomial &v);
Family spectrum(const Family &transform, const Family &taps);
Family table(const Polynomial &size, int64_t from);

/// A · B, and A ⊗ B. The operator of `ol::Formula` is for constant sizes.
Family product(ArrayRef<Family> factors);
Family kronecker(const Family &a, const Family &b);
Family add(ArrayRef<Family> terms);

/// y = A·x, for some elements of two vectors.
Family apply(const Elements &y, const Family &a, const Elements &x);
/// The same for each j below `count`.
Family forEach(const Polynomial &count, const Elements &y, const Family &a,
               const Elements &x);

/// The kernel with these `rows` of real entries. Each two rows or columns are
/// the parts of a complex number on the sides that `Ends` says.
enum class Ends : uint8_t { Real, FromComplex, ToComplex, Complex };
Family onParts(Ends ends, const std::vector<std::vector<Real>> &rows);

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_FAMILY_H
