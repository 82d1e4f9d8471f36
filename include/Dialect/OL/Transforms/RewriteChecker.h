//===- RewriteChecker.h - Finding a wrong rule ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_REWRITECHECKER_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_REWRITECHECKER_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// Compares the two sides of rewrites on a random vector, and reports the first
/// pair that differs.
class RewriteChecker {
public:
  /// Checks that `right`, which `rule` made of `left`, has its meaning. If
  /// `left` is a non-terminal, `right` is fully expanded.
  LogicalResult check(StringRef rule, Operation *left, Value right);
  bool hasFailed() const { return foundFault; }

private:
  bool foundFault = false;
};

/// An input and an output on which `right` differs from the definition of the
/// linear `nonTerminal`, in words. Of many outputs it compares a sample.
std::optional<std::string> findCounterexample(Operation *nonTerminal,
                                              Value right);

/// How many rows of `nonTerminal` that can afford to compare.
int64_t countComparedRows(Operation *nonTerminal);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_REWRITECHECKER_H
