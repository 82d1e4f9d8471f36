//===- Repetition.h - Sees formulas as loops --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_RULES_REPETITION_H
#define SPIRAL_DIALECT_OL_RULES_REPETITION_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// A formula as A ⊗ I(count), or as I(count) ⊗ A.
struct Repetition {
  static std::optional<Repetition> ofColumns(Value formula);
  static std::optional<Repetition> ofBlocks(Value formula);

  Value a;
  int64_t count;
};

/// The tasks that threads share, and the consecutive elements in each.
struct Tasks {
  /// Those of `formula` ⊗ I(`inner`).
  static Tasks of(Value formula, int64_t inner = 1);

  int64_t count, run;
  StringRef name;
};

/// By what factor the longest share of `count` tasks exceeds the mean.
inline double getImbalance(int64_t count, int64_t threads) {
  return static_cast<double>(llvm::alignTo(count, threads)) /
         static_cast<double>(count);
}

/// `formula` without the wrappers that leave its loops as they are.
Value unwrap(Value formula);

/// Whether `op` is a stage of its own, whatever its operands are.
bool needsLoop(Operation *op);

/// Whether `formula` is made of diagonals and identities.
bool isDiagonalMatrix(Value formula);

/// Whether `formula` only moves and scales, and so merges into other loops.
bool isFree(Value formula);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_RULES_REPETITION_H
