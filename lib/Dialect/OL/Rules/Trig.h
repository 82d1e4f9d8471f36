//===- Trig.h - What the rules of real transforms share ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_OL_RULES_TRIG_H
#define SPIRAL_LIB_DIALECT_OL_RULES_TRIG_H

#include "Dialect/OL/IR/Trigonometry.h"
#include "Dialect/OL/Rules/Rule.h"

namespace spiral::ol {

/// The right side for a transform of some kind and size on reals, if any.
using TrigRule = std::optional<Formula>(TrigKind kind, int64_t n);

/// The rule for those kinds, and by transposition for their transposes.
template <TrigRule rule>
std::optional<Formula> orTransposed(TrigOp op) {
  if (op.getType().isComplex())
    return std::nullopt;
  if (std::optional<Formula> own = rule(op.getKind(), op.getSize()))
    return own;
  std::optional<Formula> other =
      rule(getTransposedKind(op.getKind()), op.getSize());
  return other ? std::optional(adjoint(*other)) : std::nullopt;
}

/// A real operator that acts on the parts of `columns` complex numbers, and
/// gives those of `rows`.
inline Formula onParts(int64_t rows, int64_t columns, const Formula &a) {
  return unrolled(toComplex(rows) * a.onReals() * toReals(columns));
}

inline Formula onParts(int64_t columns, ArrayRef<int64_t> entries) {
  return onParts(std::ssize(entries) / (4 * columns), columns,
                 matrixOf(2 * columns, entries));
}

/// z -> factor·conj(z)
inline Formula conjugate(int64_t factor = 1) {
  return onParts(1, {factor, 0, 0, -factor});
}

/// The diagonal with exp(2πi·root·(first + step·i) / order) at position i.
Formula powers(int64_t n, int64_t order, int64_t root, int64_t first,
               int64_t step);

/// n reals as complex numbers, and the real parts of n complex numbers.
inline Formula fromReals(int64_t n) {
  return toComplex(n) * tensor(I(n), resize(1, 2)).onReals();
}
inline Formula realParts(int64_t n) {
  return tensor(I(n), resize(2, 1)).onReals() * toReals(n);
}

} // namespace spiral::ol

#endif // SPIRAL_LIB_DIALECT_OL_RULES_TRIG_H
