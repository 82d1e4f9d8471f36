//===- Expansion.h - From non-terminals to formulas -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H

#include "Dialect/OL/Rules/Rule.h"

#include "mlir/IR/PatternMatch.h"

namespace spiral::ol {

/// The non-terminals of `formula` from left to right, which is the order of a
/// rule tree's children.
SmallVector<Operation *> getNonTerminals(Value formula);

/// Builds the fully expanded formula that `tree` derives from `nonTerminal`.
/// If the tree does not fit, says why and fails.
FailureOr<Value> replay(OpBuilder &builder, Operation *nonTerminal,
                        RuleTreeAttr tree, const RuleSet &rules);

/// Patterns that move transpositions and tags towards the leaves.
void populatePushDownPatterns(RewritePatternSet &patterns,
                              const RuleSet &rules);
LogicalResult pushDown(Operation *scope, const RuleSet &rules);

/// Expands every non-terminal in `scope`, and resolves every tag.
LogicalResult expand(Operation *scope, ChosenBy metric, const RuleSet &rules);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H
