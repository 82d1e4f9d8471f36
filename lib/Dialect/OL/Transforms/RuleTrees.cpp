//===- RuleTrees.cpp - The rule trees of formulas, as text ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/RuleTrees.h"

#include "Dialect/OL/IR/Traversal.h"

#include "mlir/AsmParser/AsmParser.h"

using namespace spiral;
using namespace spiral::ol;

SmallVector<OpOperand *> ol::getTransforms(ArrayRef<OpOperand *> roots) {
  SetVector<OpOperand *> uses;
  auto visit = [&](auto &self, OpOperand &use) -> void {
    Operation *op = use.get().getDefiningOp();
    if (isa<NonTerminalOpInterface, PinOp, DerivedOp>(op))
      uses.insert(&use);
    else
      for (OpOperand &operand : getSubformulas(op))
        self(self, operand);
  };
  for (OpOperand *root : roots)
    visit(visit, *root);
  return uses.takeVector();
}

std::string ol::printRuleTrees(Operation *scope) {
  SmallVector<std::string> trees;
  for (OpOperand *use : getTransforms(getRoots(scope)))
    trees.push_back(use->get().getDefiningOp<DerivedOp>().getTree().str());
  return llvm::join(trees, ", ");
}

FailureOr<ArrayRef<RuleTreeAttr>> ol::parseRuleTrees(StringRef text,
                                                     MLIRContext *context) {
  if (text.empty())
    return ArrayRef<RuleTreeAttr>();
  auto list = dyn_cast_if_present<RuleTreeAttr>(
      parseAttribute(("#ol.tree<all(" + text + ")>").str(), context));
  if (!list)
    return failure();
  return list.getChildren();
}

LogicalResult ol::pinRuleTrees(ArrayRef<OpOperand *> transforms,
                               ArrayRef<RuleTreeAttr> trees, Location loc) {
  // A tag may give a non-terminal several uses, for which one tree will do.
  SetVector<Value> distinct;
  for (OpOperand *use : transforms)
    distinct.insert(use->get());
  if (trees.size() != transforms.size() && trees.size() != distinct.size())
    return emitError(loc, "there are ")
           << trees.size() << " rule trees for " << transforms.size()
           << " non-terminals";

  for (auto [n, use] : llvm::enumerate(transforms)) {
    Value transform = use->get();
    RuleTreeAttr tree =
        trees[trees.size() == transforms.size()
                  ? n
                  : llvm::find(distinct, transform) - distinct.begin()];
    if (isa<PinOp, DerivedOp>(transform.getDefiningOp()))
      transform = transform.getDefiningOp()->getOperands().back();
    OpBuilder builder(use->getOwner());
    use->set(PinOp::create(builder,
                           isa<UnknownLoc>(loc) ? transform.getLoc() : loc,
                           transform.getType(), tree, transform));
  }
  return success();
}
