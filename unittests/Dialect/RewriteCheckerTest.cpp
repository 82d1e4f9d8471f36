//===- RewriteCheckerTest.cpp - Wrong rules are found ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Expansion.h"
#include "RandomFormulas.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;

namespace {
class RewriteCheckerTest : public FormulaTest {
protected:
  /// The diagnostics of expanding `specification`, tagged for 4 lanes.
  std::string diagnose(StringRef specification, const RuleSet &rules) {
    OwningOpRef<ModuleOp> module = import(specification);
    module->walk([&](ApplyOp apply) {
      OpBuilder builder(apply);
      Value formula = apply.getFormula();
      apply.getFormulaMutable().set(
          tagged(builder.getArrayAttr(VecAttr::get(&context, 4)), formula)
              .buildLike(builder, formula.getDefiningOp()));
    });
    std::string messages;
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      messages += diagnostic.str();
    });
    RewriteChecker checker;
    EXPECT_EQ(succeeded(expand(*module, ChosenBy::Time, rules, &checker)),
              messages.empty());
    return messages;
  }
};
} // namespace

/// Forgets the twiddle factors, and so is too cheap for the model to pass over.
static std::optional<Formula> withoutTwiddles(DFTOp op) {
  if (op.getSize() != 9)
    return std::nullopt;
  return tensor(DFT(3, op.getRoot()), DFT(3, op.getRoot())) * L(9, 3);
}

static std::optional<Formula> withoutReversal(TaggedOp op) {
  if (!op.getInput().getDefiningOp<ReverseOp>())
    return std::nullopt;
  return I(rowsOf(op));
}

TEST_F(RewriteCheckerTest, AcceptsTheBuiltInRules) {
  EXPECT_EQ(
      diagnose("J(360) * Transpose(L(360, 8) * DFT(360))", RuleSet::builtin()),
      "");
  EXPECT_EQ(diagnose("DFT(4 * 3^7)", RuleSet::builtin()), "");
}

TEST_F(RewriteCheckerTest, NamesAWrongRuleAndTheSmallestTransform) {
  RuleSet rules = RuleSet::builtin();
  rules.breakdowns.emplace_back(
      "hasty", withoutTwiddles,
      [](Operation *, const Choice &, Situation) { return true; });
  EXPECT_EQ(diagnose("DFT(4 * 3^7)", rules),
            "rule 'hasty' changes the meaning of DFT(9)");
}

TEST_F(RewriteCheckerTest, NamesAWrongTagRule) {
  RuleSet rules = RuleSet::builtin();
  rules.tagRules.insert(rules.tagRules.begin(), {"vec_hasty", withoutReversal});
  EXPECT_EQ(diagnose("DFT(64) * DirectSum(J(8), I(56))", rules),
            "rule 'vec_hasty' changes the meaning of ol.tagged of ol.reverse, "
            "8 -> 8");
}
