//===- Move.h - What gathers and scatters do ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_IR_MOVE_H
#define SPIRAL_DIALECT_SIGMA_IR_MOVE_H

#include "Dialect/OL/IR/IndexScope.h"

namespace spiral::sigma {

/// Where each element of a short vector lies in a long one.
struct Move {
  /// A function of `i` that counts the long vector's elements; or, if
  /// `countsReals`, a function of `i` and `part` that counts its reals.
  Index index;
  /// Where one of these is negative, nothing moves and `index` has no meaning.
  SmallVector<Index, 0> guards;
  bool countsReals = false;
  /// The reals in one element of either vector.
  int64_t longParts = 1, shortParts = 1;

  static Move identity(ol::Port port) {
    return {ol::positionIn(port.size.value()),
            {},
            false,
            port.parts(),
            port.parts()};
  }

  bool isPlain() const { return !countsReals && guards.empty(); }
  /// Whether the parts of a complex number may go different ways.
  bool treatsPartsApart() const {
    return countsReals || llvm::any_of(guards, [](const Index &guard) {
             return guard.uses(ol::partId);
           });
  }

  /// `index` in reals.
  Index getRealIndex() const;
  /// Whether every guard holds when each variable equals `point[id]`.
  bool holds(ArrayRef<int64_t> point) const;

  /// `f`, a function of `i` and `part` in the long vector, as one of those in
  /// the short vector.
  Index pullBack(const Index &f) const;
  /// This move, and from its long vector on `outer`.
  Move within(const Move &outer) const;
  /// The move with `change` applied to its index and guards. It drops guards
  /// that always hold, and counts elements if they move whole.
  Move map(function_ref<Index(const Index &)> change) const;
};

} // namespace spiral::sigma

#endif // SPIRAL_DIALECT_SIGMA_IR_MOVE_H
