//===- Expansion.cpp - From non-terminals to formulas ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Expansion.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/CostModel.h"
#include "Support/Spelling.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace spiral;
using namespace spiral::ol;

SmallVector<Operation *> ol::getNonTerminals(Value formula) {
  SmallVector<Operation *> nonTerminals;
  walkFormula(formula, [&](Operation *op) {
    if (isa<NonTerminalOpInterface>(op))
      nonTerminals.push_back(op);
  });
  return nonTerminals;
}

//===----------------------------------------------------------------------===//
// Rule trees
//===----------------------------------------------------------------------===//

/// The breakdown rule at the root of `tree`, if it applies to `op`.
static FailureOr<const Rule *>
findRule(NonTerminalOpInterface op, RuleTreeAttr tree, const RuleSet &rules) {
  auto names =
      llvm::map_to_vector(rules.breakdowns, std::mem_fn(&Rule::getName));
  const auto *name = llvm::find(names, tree.getRule());
  if (name == names.end())
    return op.emitError("unknown breakdown rule '")
           << tree.getRule() << "'" << suggestSpelling(tree.getRule(), names);
  const Rule &rule = rules.breakdowns[name - names.begin()];
  if (llvm::is_contained(rule.getChoices(op), Choice(tree.getChoice())))
    return &rule;
  auto step = RuleTreeAttr::get(op.getContext(), *name, tree.getChoice(), {});
  return op.emitError("rule ")
         << step.str() << " does not apply to " << op.describe();
}

/// Expands the formulas of the tables that a rule has put in `formula`. They
/// run at most once, so rule trees do not describe them.
static LogicalResult expandTables(Value formula, const RuleSet &rules) {
  SetVector<TableOp> tables;
  walkFormula(formula, [&](Operation *op) {
    if (auto diagonal = dyn_cast<DiagonalOp>(op);
        diagonal && diagonal.getArray())
      tables.insert(diagonal.getArray().getDefiningOp<TableOp>());
  });
  CostModel model(ChosenBy::Time, rules);
  CostModel::Plan plan;
  for (TableOp table : tables)
    if (failed(model.plan(table.getFormulaMutable(), plan,
                          /*isInterleaved=*/false)))
      return failure();
  for (auto [use, tree] : plan) {
    Operation *nonTerminal = use->get().getDefiningOp();
    OpBuilder builder(nonTerminal);
    FailureOr<Value> expansion = replay(builder, nonTerminal, tree, rules);
    if (failed(expansion))
      return failure();
    use->set(*expansion);
  }
  return success();
}

FailureOr<Value> ol::replay(OpBuilder &builder, Operation *nonTerminal,
                            RuleTreeAttr tree, const RuleSet &rules,
                            RewriteChecker *checker) {
  auto transform = cast<NonTerminalOpInterface>(nonTerminal);
  FailureOr<const Rule *> rule = findRule(transform, tree, rules);
  if (failed(rule))
    return failure();
  Value formula =
      (*rule)->apply(builder, nonTerminal, Choice(tree.getChoice()));
  if (failed(expandTables(formula, rules)))
    return failure();
  SmallVector<Operation *> children = getNonTerminals(formula);
  if (children.size() != tree.getChildren().size())
    return transform.emitError("rule ")
           << tree.getRule() << " leaves " << children.size()
           << " non-terminals in " << transform.describe()
           << ", but the rule tree expands " << tree.getChildren().size();

  OpBuilder::InsertionGuard guard(builder);
  for (auto [child, subtree] : llvm::zip_equal(children, tree.getChildren())) {
    builder.setInsertionPoint(child);
    FailureOr<Value> expansion =
        replay(builder, child, subtree, rules, checker);
    if (failed(expansion))
      return failure();
    // `pushDown` expands this, to transforms that can be transposed.
    if (isa<DefinedOp>(child) &&
        llvm::any_of(child->getUsers(), llvm::IsaPred<TransposeOp>))
      continue;
    if (formula == child->getResult(0))
      formula = *expansion;
    child->getResult(0).replaceAllUsesWith(*expansion);
  }
  // After its children, so that the first rule to fail is the one at fault.
  if (failed(
          (*rule)->checkUse(nonTerminal, Choice(tree.getChoice()), formula)) ||
      (checker && failed(checker->check(tree.getRule(), nonTerminal, formula))))
    return failure();
  return formula;
}

/// Builds `ol.derived` for `nonTerminal`, just before `position`.
static FailureOr<Value> derive(Operation *position, Operation *nonTerminal,
                               RuleTreeAttr tree, ChosenBy chosenBy,
                               const RuleSet &rules, RewriteChecker *checker) {
  OpBuilder builder(position);
  Operation *source = builder.clone(*nonTerminal);
  source->setLoc(position->getLoc());
  FailureOr<Value> expansion = replay(builder, source, tree, rules, checker);
  if (failed(expansion))
    return failure();
  return Value(DerivedOp::create(
      builder, position->getLoc(), expansion->getType(), *expansion,
      source->getResult(0), chosenBy, tree, /*tags=*/nullptr));
}

static LogicalResult replayPins(Operation *scope, const RuleSet &rules,
                                RewriteChecker *checker) {
  WalkResult result = scope->walk([&](PinOp pin) {
    FailureOr<Value> derived =
        derive(pin, pin.getInput().getDefiningOp(), pin.getTree(),
               ChosenBy::User, rules, checker);
    if (failed(derived))
      return WalkResult::interrupt();
    pin.replaceAllUsesWith(*derived);
    pin.erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

//===----------------------------------------------------------------------===//
// Tags and transpositions
//===----------------------------------------------------------------------===//

namespace {
/// Applies the first of `rules` that fits an `Op`.
template <typename Op>
struct ApplyFirstRule : OpRewritePattern<Op> {
  ApplyFirstRule(MLIRContext *context, ArrayRef<Rule> rules,
                 RewriteChecker *checker)
      : OpRewritePattern<Op>(context), rules(rules), checker(checker) {}

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    if (op.getInput().template getDefiningOp<TransposeOp>())
      return rewriter.notifyMatchFailure(op, "the transposition moves first");
    auto [rule, rightSide] = applyFirstRule(rewriter, op, rules);
    if (!rule)
      return rewriter.notifyMatchFailure(op, "no rule applies");
    // A pattern cannot fail the driver; the checker remembers.
    if (checker)
      (void)checker->check(rule->getName(), op, rightSide);
    rewriter.replaceOp(op, rightSide);
    return success();
  }

  ArrayRef<Rule> rules;
  RewriteChecker *checker;
};
} // namespace

void ol::populatePushDownPatterns(RewritePatternSet &patterns,
                                  const RuleSet &rules,
                                  RewriteChecker *checker) {
  MLIRContext *context = patterns.getContext();
  patterns.add<ApplyFirstRule<TaggedOp>>(context, rules.tagRules, checker);
  patterns.add<ApplyFirstRule<TransposeOp>>(
      context, *rules.lookup("push_transpose"), checker);
}

static LogicalResult applyPushDownPatterns(Operation *scope,
                                           const RuleSet &rules,
                                           RewriteChecker *checker) {
  SmallVector<Operation *> ops;
  scope->walk([&](Operation *op) {
    if (isa<TaggedOp, TransposeOp>(op))
      ops.push_back(op);
  });
  RewritePatternSet patterns(scope->getContext());
  populatePushDownPatterns(patterns, rules, checker);
  // Ops that are no part of a formula are left alone.
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  // This tag waits for all below it, however far, and so needs another round.
  bool mayWait = llvm::any_of(ops, [](Operation *op) {
    return isa<TaggedOp>(op) &&
           findTag<StreamAttr>(cast<TaggedOp>(op).getTags());
  });
  bool hasChanged = false;
  LogicalResult result =
      applyOpPatternsGreedily(ops, std::move(patterns), config, &hasChanged);
  eraseUnusedFormulas(scope);
  if (failed(result) || (checker && checker->hasFailed()))
    return failure();
  return mayWait && hasChanged ? applyPushDownPatterns(scope, rules, checker)
                               : success();
}

/// Follows `tree`, which fits, as far as it expands users' transforms.
static Value replayDefinitions(Operation *op, RuleTreeAttr tree,
                               const RuleSet &rules) {
  OpBuilder builder(op);
  Value formula = rules.lookup(tree.getRule())
                      ->apply(builder, op, Choice(tree.getChoice()));
  for (auto [child, subtree] :
       llvm::zip_equal(getNonTerminals(formula), tree.getChildren())) {
    if (!isa<DefinedOp>(child))
      continue;
    Value expansion = replayDefinitions(child, subtree, rules);
    formula = formula == child->getResult(0) ? expansion : formula;
    child->getResult(0).replaceAllUsesWith(expansion);
  }
  return formula;
}

/// A user's transform has no transposed twin. So its rules apply first, down to
/// built-in transforms, which do.
static LogicalResult expandForTransposition(TransposeOp op,
                                            const RuleSet &rules) {
  OpOperand &use = op.getInputMutable();
  Operation *defined = use.get().getDefiningOp();
  CostModel model(ChosenBy::Time, rules);
  CostModel::Plan plan;
  OpBuilder builder(defined);
  // The whole expansion is what the rules are checked on.
  if (failed(model.plan(use, plan, /*isInterleaved=*/false)) ||
      failed(replay(builder, defined, plan[&use], rules)))
    return failure();
  use.set(replayDefinitions(defined, plan[&use], rules));
  return expandTables(use.get(), rules);
}

static LogicalResult checkTargets(Operation *scope) {
  WalkResult result = scope->walk([](TaggedOp op) -> WalkResult {
    if (llvm::all_of(op.getTags(),
                     llvm::IsaPred<VecAttr, SmpAttr, CacheAttr>) ||
        !isGeneral(op))
      return WalkResult::advance();
    return emitError(op.getLoc(),
                     "maps, folds and matrix products run on one processor, "
                     "and not on ranks, a GPU or an FPGA");
  });
  return failure(result.wasInterrupted());
}

LogicalResult ol::pushDown(Operation *scope, const RuleSet &rules,
                           RewriteChecker *checker) {
  if (failed(checkTargets(scope)) ||
      failed(applyPushDownPatterns(scope, rules, checker)))
    return failure();
  SmallVector<TransposeOp> stuck;
  scope->walk([&](TransposeOp op) {
    if (op.getInput().getDefiningOp<DefinedOp>())
      stuck.push_back(op);
  });
  if (stuck.empty())
    return success();
  for (TransposeOp op : stuck)
    if (failed(expandForTransposition(op, rules)))
      return failure();
  eraseUnusedFormulas(scope);
  return failure(failed(applyPushDownPatterns(scope, rules, checker)) ||
                 failed(checkFormulas(scope)));
}

//===----------------------------------------------------------------------===//
// Expansion
//===----------------------------------------------------------------------===//

std::optional<ChosenBy> ol::forgetExpansions(OpOperand &root, bool keepsTags) {
  std::optional<ChosenBy> metric;
  walkFormula(root.get(), [&](Operation *op) {
    auto derived = dyn_cast<DerivedOp>(op);
    if (!derived || derived.getChosenBy() == ChosenBy::User)
      return;
    metric = derived.getChosenBy();
    Formula source = derived.getSource();
    if (keepsTags && derived.getTags())
      source = tagged(derived.getTagsAttr(), source);
    OpBuilder builder(op);
    derived.replaceAllUsesWith(source.buildLike(builder, op));
  });
  return metric;
}

/// Reports a tag that no rule moves. No rule drops `mpi` or `stream`.
static LogicalResult checkResolved(Operation *scope, bool isExpanded) {
  WalkResult result = scope->walk([&](TaggedOp op) -> WalkResult {
    Operation *input = op.getInput().getDefiningOp();
    if (findTag<StreamAttr>(op.getTags()))
      return isExpanded ? reportUnstreamed(input) : success();
    auto mpi = findTag<MpiAttr>(op.getTags());
    // Any other waits for a transposition.
    if (!mpi || (!isExpanded && isa<NonTerminalOpInterface, TaggedOp>(input)))
      return WalkResult::advance();
    return reportUndistributed(input, mpi);
  });
  if (isExpanded && !result.wasInterrupted())
    result = scope->walk([](TransposeOp op) -> WalkResult {
      return op.emitError("no rule transposes ")
             << op.getInput().getDefiningOp()->getName()
             << ", which this formula expands to";
    });
  return failure(result.wasInterrupted());
}

/// Expands the non-terminals of `scope` as the cost model chooses.
static LogicalResult expandByModel(Operation *scope, ChosenBy metric,
                                   const RuleSet &rules,
                                   RewriteChecker *checker) {
  CostModel model(metric, rules);
  CostModel::Plan plan;
  for (OpOperand *root : getRoots(scope))
    if (failed(model.plan(
            *root, plan,
            SettingsAttr::lookup(root->getOwner()).getInterleaved())))
      return failure();

  for (auto [use, tree] : plan) {
    FailureOr<Value> derived =
        derive(use->get().getDefiningOp(), use->get().getDefiningOp(), tree,
               metric, rules, checker);
    if (failed(derived))
      return failure();
    use->set(*derived);
  }
  return pushDown(scope, rules, checker);
}

LogicalResult ol::expand(Operation *scope, ChosenBy metric,
                         const RuleSet &rules, RewriteChecker *checker) {
  if (failed(checkFormulas(scope)) ||
      failed(replayPins(scope, rules, checker)) ||
      failed(checkFormulas(scope)) || failed(pushDown(scope, rules, checker)) ||
      failed(checkResolved(scope, /*isExpanded=*/false)) ||
      failed(expandByModel(scope, metric, rules, checker)))
    return failure();
  // A user's rule that transposes a user's transform leaves built-in ones.
  auto isExpanded = [](OpOperand *root) {
    return getNonTerminals(root->get()).empty();
  };
  if (!llvm::all_of(getRoots(scope), isExpanded) &&
      failed(expandByModel(scope, metric, rules, checker)))
    return failure();
  return checkResolved(scope, /*isExpanded=*/true);
}
