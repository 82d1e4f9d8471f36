//===- RuleTrees.cpp - The rule trees of a module, as text ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RuleTrees.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"

#include "mlir/AsmParser/AsmParser.h"

using namespace spiral;
using namespace spiral::ol;

/// The uses of non-terminals, pinned, expanded or neither, from left to right.
static SmallVector<OpOperand *> getTransforms(Operation *scope) {
  SetVector<OpOperand *> uses;
  auto visit = [&](auto &self, OpOperand &use) -> void {
    Operation *op = use.get().getDefiningOp();
    if (isa<NonTerminalOpInterface, PinOp, DerivedOp>(op))
      uses.insert(&use);
    else
      for (OpOperand &operand : getSubformulas(op))
        self(self, operand);
  };
  for (OpOperand *root : getRoots(scope))
    visit(visit, *root);
  return uses.takeVector();
}

LogicalResult spiral::pinRuleTrees(ModuleOp module, StringRef text) {
  // Transpositions first, as they reorder the non-terminals.
  if (failed(checkFormulas(module)) ||
      failed(pushDown(module, RuleSet::builtin())))
    return failure();
  auto list = dyn_cast_if_present<RuleTreeAttr>(parseAttribute(
      ("#ol.tree<all(" + text + ")>").str(), module.getContext()));
  if (!list)
    return failure();
  SmallVector<OpOperand *> uses = getTransforms(module);
  if (uses.size() != list.getChildren().size())
    return emitError(module.getLoc(), "--rule-tree gives ")
           << list.getChildren().size() << " trees for " << uses.size()
           << " non-terminals";
  for (auto [use, tree] : llvm::zip_equal(uses, list.getChildren())) {
    Value transform = use->get();
    if (isa<PinOp, DerivedOp>(transform.getDefiningOp()))
      transform = transform.getDefiningOp()->getOperands().back();
    OpBuilder builder(use->getOwner());
    use->set(PinOp::create(builder, transform.getLoc(), transform.getType(),
                           tree, transform));
  }
  eraseUnusedFormulas(module);
  return success();
}

std::string spiral::printRuleTrees(ModuleOp module) {
  SmallVector<std::string> trees;
  for (OpOperand *use : getTransforms(module))
    trees.push_back(use->get().getDefiningOp<DerivedOp>().getTree().str());
  return llvm::join(trees, ", ");
}
