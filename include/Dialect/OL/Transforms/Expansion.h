//===- Expansion.h - From non-terminals to formulas -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H

#include "Dialect/OL/Rules/Rule.h"
#include "Dialect/OL/Transforms/RewriteChecker.h"
#include "Dialect/OL/Transforms/Tagging.h"

#include "mlir/IR/PatternMatch.h"

namespace spiral::ol {

// Each function here shows its rewrites to `checker`, if there is one.

/// The non-terminals of `formula` from left to right, which is the order of a
/// rule tree's children.
SmallVector<Operation *> getNonTerminals(Value formula);

/// Builds the fully expanded formula that `tree` derives from `nonTerminal`.
/// If the tree does not fit, says why and fails.
FailureOr<Value> replay(OpBuilder &builder, Operation *nonTerminal,
                        RuleTreeAttr tree, const RuleSet &rules,
                        RewriteChecker *checker = nullptr);

/// Patterns that move transpositions and tags towards the leaves.
void populatePushDownPatterns(RewritePatternSet &patterns, const RuleSet &rules,
                              RewriteChecker *checker = nullptr);
LogicalResult pushDown(Operation *scope, const RuleSet &rules,
                       RewriteChecker *checker = nullptr);

/// Turns the expansions under `root` that the cost model chose back into their
/// non-terminals, and returns the metric of the last, if there was one. With
/// `keepsTags`, each gets back the tags that its expansion has met.
std::optional<ChosenBy> forgetExpansions(OpOperand &root,
                                         bool keepsTags = false);

/// Expands every non-terminal in `scope`, and resolves every tag.
LogicalResult expand(Operation *scope, ChosenBy metric, const RuleSet &rules,
                     RewriteChecker *checker = nullptr);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_EXPANSION_H
