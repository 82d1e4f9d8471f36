//===- Polyhedra.h - Integer sets over named symbols ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_POLYHEDRA_H
#define SPIRAL_LIB_LOOPS_POLYHEDRA_H

#include "Support/LLVM.h"

#include "llvm/ADT/SmallVector.h"

#include <isl/aff.h>
#include <isl/set.h>
#include <map>
#include <memory>

// Loop counters and invariants alike are parameters to isl, which aligns them
// by name. So nothing here has dimensions to keep track of.

namespace spiral::loops {

/// Owns an object of isl. It is null once the budget of operations is spent.
template <typename T, T *(*Copy)(T *), T *(*Free)(T *)>
class Handle {
public:
  Handle(T *owned) : object(owned) {}
  Handle(const Handle &other) : object(other.copy()) {}
  Handle &operator=(Handle other) {
    std::swap(object, other.object);
    return *this;
  }
  ~Handle() { Free(object); }

  T *get() const { return object; }
  T *copy() const { return Copy(object); }

private:
  T *object;
};

using Symbol = unsigned;

/// constant + Σ coefficient · symbol
struct Linear {
  int64_t operator[](Symbol symbol) const {
    auto term = terms.find(symbol);
    return term == terms.end() ? 0 : term->second;
  }
  Linear operator-() const;

  std::map<Symbol, int64_t> terms;
  int64_t constant = 0;
};

struct Set : Handle<isl_set, isl_set_copy, isl_set_free> {
  using Handle::Handle;

  Set operator&(const Set &b) const {
    return isl_set_intersect(copy(), b.copy());
  }
  Set operator|(const Set &b) const { return isl_set_union(copy(), b.copy()); }
  Set operator-(const Set &b) const {
    return isl_set_subtract(copy(), b.copy());
  }
  Set &operator&=(const Set &b) { return *this = *this & b; }
  Set &operator|=(const Set &b) { return *this = *this | b; }

  /// False if that is not known.
  bool isEmpty() const { return isl_set_is_empty(get()) == isl_bool_true; }
  bool equals(const Set &b) const {
    return isl_set_is_equal(get(), b.get()) == isl_bool_true;
  }
  SmallVector<Symbol> getSymbols() const;
  /// The values of the other symbols, for which some of these exist.
  Set eliminate(function_ref<bool(Symbol)> isGone) const;
  /// The same within `context`, in fewer constraints.
  Set simplify(const Set &context) const {
    return isl_set_gist(copy(), context.copy());
  }
  /// Constraints e >= 0 of one polyhedron that holds the set.
  std::optional<std::vector<Linear>> getHull() const;
  /// Convex sets, whose union it is.
  std::vector<Set> getPieces() const;
  /// Some point, as coefficients.
  Linear getSample() const;
};

/// A piecewise quasi-affine function.
struct Affine : Handle<isl_pw_aff, isl_pw_aff_copy, isl_pw_aff_free> {
  using Handle::Handle;

  Affine operator+(const Affine &b) const {
    return isl_pw_aff_add(copy(), b.copy());
  }
  Affine operator-(const Affine &b) const {
    return isl_pw_aff_sub(copy(), b.copy());
  }
  Affine operator*(int64_t factor) const;
  Affine getConstant(int64_t value) const;
  Affine divideDown(int64_t divisor) const;
  /// C's `/`.
  Affine divideTowardsZero(int64_t divisor) const;

  Set operator<(const Affine &b) const {
    return isl_pw_aff_lt_set(copy(), b.copy());
  }
  Set operator<=(const Affine &b) const {
    return isl_pw_aff_le_set(copy(), b.copy());
  }
  Set is(const Affine &b) const { return isl_pw_aff_eq_set(copy(), b.copy()); }
  Set isMultipleOf(int64_t divisor) const {
    return is(divideDown(divisor) * divisor);
  }
};

/// condition ? a : b
Affine select(const Set &condition, const Affine &a, const Affine &b);

/// Where `a` comes before `b` in lexicographic order.
Set precedes(ArrayRef<Affine> a, ArrayRef<Affine> b);

/// Makes sets and functions, and must outlive them.
class Polyhedra {
public:
  Polyhedra();

  Set getEverything() const;
  Set getNothing() const;
  Affine getConstant(int64_t value) const;
  Affine get(Symbol symbol) const;
  Affine get(const Linear &linear) const;
  /// Where all are at least 0.
  Set get(ArrayRef<Linear> constraints) const;

private:
  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> context;
};

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_POLYHEDRA_H
