//===- RuleTrees.h - The rule trees of formulas, as text --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_RULETREES_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_RULETREES_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// The uses of non-terminals, pinned, expanded or neither, from left to right.
SmallVector<OpOperand *> getTransforms(ArrayRef<OpOperand *> roots);

/// The trees of the expanded non-terminals, separated by commas.
std::string printRuleTrees(Operation *scope);

FailureOr<ArrayRef<RuleTreeAttr>> parseRuleTrees(StringRef text,
                                                 MLIRContext *context);

/// Pins each of `transforms` to its tree. Errors are reported at `loc`.
LogicalResult pinRuleTrees(ArrayRef<OpOperand *> transforms,
                           ArrayRef<RuleTreeAttr> trees, Location loc);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_RULETREES_H
