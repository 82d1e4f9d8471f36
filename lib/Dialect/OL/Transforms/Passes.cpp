//===- Passes.cpp - Passes that apply rules -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Passes.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Problems.h"
#include "Support/Spelling.h"

#include "mlir/Transforms/Passes.h"
#include "llvm/TargetParser/Host.h"

namespace spiral::ol {
#define GEN_PASS_DEF_APPLYRULE
#define GEN_PASS_DEF_EXPANDOL

#include "Dialect/OL/Transforms/Passes.h.inc"
} // namespace spiral::ol

using namespace spiral;
using namespace spiral::ol;

namespace {
struct ExpandOLPass : ol::impl::ExpandOLBase<ExpandOLPass> {
  using Base::Base;

  LogicalResult initialize(MLIRContext *context) override {
    if (wisdomPath.empty())
      return success();
    llvm::Expected<search::Wisdom> file = search::Wisdom::read(wisdomPath);
    if (!file)
      return emitError(UnknownLoc::get(context),
                       llvm::toString(file.takeError()));
    wisdom = std::move(*file);
    return success();
  }

  LogicalResult replayWisdom() {
    // Problems are stored in their canonical form.
    OpPassManager cleanUp(getOperation()->getName());
    cleanUp.addPass(createCanonicalizerPass());
    cleanUp.addPass(createFuseTransforms());
    cleanUp.addPass(createCanonicalizerPass());
    if (failed(runPipeline(cleanUp, getOperation())) ||
        failed(checkFormulas(getOperation())))
      return failure();
    Request request{
        .cpu = cpu.empty() ? llvm::sys::getHostCPUName().str() : cpu,
        .metric = metric.hasValue() ? stringifyChosenBy(metric).str() : ""};
    auto replay = [&](FunctionOpInterface function) -> WalkResult {
      return LogicalResult(ol::replayWisdom(function, wisdom, request));
    };
    return failure(getOperation()->walk(replay).wasInterrupted());
  }

  void runOnOperation() override {
    RewriteChecker checker;
    if ((!wisdom.entries.empty() && failed(replayWisdom())) ||
        failed(expand(getOperation(), metric, RuleSet::of(&getContext()),
                      checkRules ? &checker : nullptr)))
      signalPassFailure();
  }

  search::Wisdom wisdom;
};

struct ApplyRulePass : ol::impl::ApplyRuleBase<ApplyRulePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }

  LogicalResult run(Operation *scope) {
    const RuleSet &rules = RuleSet::of(&getContext());
    const Rule *chosen = rules.lookup(rule);
    if (!chosen) {
      SmallVector<StringRef> names;
      for (const Rule &known : rules.all())
        names.push_back(known.getName());
      return emitError(scope->getLoc(), "unknown rule '")
             << rule << "'" << suggestSpelling(rule, names);
    }
    if (failed(checkFormulas(scope)))
      return failure();

    Choice wanted(choice.begin(), choice.end());
    SmallVector<std::pair<Operation *, Choice>> matches;
    scope->walk([&](OperatorOpInterface op) {
      Choices choices = chosen->getChoices(op);
      if (wanted.empty() ? !choices.empty() : is_contained(choices, wanted))
        matches.emplace_back(op, wanted.empty() ? choices.front() : wanted);
    });
    if (matches.empty())
      return emitError(scope->getLoc(), "rule '") << rule << "' fits nowhere";

    for (auto &[op, how] : matches) {
      OpBuilder builder(op);
      // A rule tree's non-terminal has to remain one.
      op->getResult(0).replaceUsesWithIf(
          chosen->apply(builder, op, how), [&](OpOperand &use) {
            return !isa<NonTerminalOpInterface>(op) ||
                   !isa<PinOp, DerivedOp>(use.getOwner());
          });
    }
    eraseUnusedFormulas(scope);
    return success();
  }
};
} // namespace
