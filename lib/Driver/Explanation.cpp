//===- Explanation.cpp - A kernel as its reader sees it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Explanation.h"

#include "Dialect/ICode/Transforms/Statistics.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Choices.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/RuleTrees.h"
#include "Target/Notation/Typesetting.h"

#include "llvm/ADT/StringSet.h"

using namespace spiral;
using namespace spiral::ol;

static double countNominally(Value formula) {
  return TypeSwitch<Operation *, double>(formula.getDefiningOp())
      .Case([](DerivedOp op) {
        return op.getSource()
            .getDefiningOp<NonTerminalOpInterface>()
            .getNominalFlops();
      })
      .Case([](TensorOp op) {
        return countNominally(op.getLhs()) * rowsOf(op.getRhs()) +
               countNominally(op.getRhs()) * columnsOf(op.getLhs());
      })
      .Case([](VectorTensorOp op) {
        return countNominally(op.getInput()) * op.getCount();
      })
      .Default([](Operation *op) {
        double sum = 0;
        for (OpOperand &use : getSubformulas(op))
          sum += countNominally(use.get());
        auto loop = dyn_cast<CountedOpInterface>(op);
        return loop ? sum * loop.getCount() : sum;
      });
}

double spiral::countOperations(Compilation &compilation) {
  if (Value formula = compilation.getDefinition())
    if (double nominal = countNominally(formula))
      return nominal;
  // A loop without constant bounds has no count, which is no fault here.
  ScopedDiagnosticHandler ignore(compilation.getLowered().getContext(),
                                 [](Diagnostic &) {});
  auto counts = icode::Statistics::count(compilation.getLowered())
                    .value_or(icode::Statistics());
  return static_cast<double>(counts.adds + counts.muls);
}

/// Builds each right side just before `transform`. A step that is in `shown`
/// already is not broken down again.
static void printStep(raw_ostream &os, Operation *transform, RuleTreeAttr tree,
                      llvm::StringSet<> &shown) {
  OpBuilder builder(transform);
  Value formula = RuleSet::of(tree.getContext())
                      .lookup(tree.getRule())
                      ->apply(builder, transform, Choice(tree.getChoice()));
  os << "<li><code>";
  llvm::printHTMLEscaped(
      RuleTreeAttr::get(tree.getContext(), tree.getRule(), tree.getChoice(), {})
          .str(),
      os);
  std::string left = typeset(transform->getResult(0), Markup::HTML),
              right = typeset(formula, Markup::HTML);
  os << "</code> &nbsp; <span class=\"formula\">" << left;
  if (!shown.insert(left + tree.str()).second) {
    os << "</span> as above</li>\n";
    return;
  }
  os << (left == right ? "" : " = " + right) << "</span>\n<ul>";

  for (auto [child, subtree] :
       llvm::zip_equal(getNonTerminals(formula), tree.getChildren()))
    printStep(os, child, subtree, shown);
  os << "</ul></li>\n";
}

std::string spiral::explain(func::FuncOp expanded) {
  SmallVector<OpOperand *> roots = getApplications(expanded);
  std::string html;
  llvm::raw_string_ostream os(html);
  if (SmallVector<OpOperand *> transforms = getTransforms(roots);
      !transforms.empty()) {
    os << "<h2>Rule tree</h2>\n<ul>";
    llvm::StringSet<> shown;
    for (OpOperand *use : transforms) {
      auto derived = use->get().getDefiningOp<DerivedOp>();
      printStep(os, derived.getSource().getDefiningOp(), derived.getTree(),
                shown);
    }
    os << "</ul>\n";
  }
  for (OpOperand *root : roots)
    os << "<h2>Formula</h2>\n<p class=\"formula\">"
       << typeset(root->get(), Markup::HTML) << "</p>\n";
  return html;
}
