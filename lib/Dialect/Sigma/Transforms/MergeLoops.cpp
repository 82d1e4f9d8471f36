//===- MergeLoops.cpp - Loop merging --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Each pattern rewrites two neighbours in a product. It shortens the product,
// or moves a diagonal towards the kernel, so the rewriting ends.

#include "Footprint.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/Transforms/Passes.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace spiral::sigma {
#define GEN_PASS_DEF_MERGELOOPS
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

namespace {
/// Two neighbouring factors, and those to the left of them.
struct Pair {
  Value left, right;
  ValueRange before;
};
/// What replaces a pair, or nothing if the rule does not apply.
using Factors = SmallVector<Value, 2>;
using PairRule = Factors(PatternRewriter &, Pair);

struct RewritePair : OpRewritePattern<ComposeOp> {
  RewritePair(MLIRContext *context, PatternBenefit benefit, PairRule *rule)
      : OpRewritePattern(context, benefit), rule(rule) {}

  LogicalResult matchAndRewrite(ComposeOp op,
                                PatternRewriter &rewriter) const override {
    ValueRange factors = op.getFactors();
    for (size_t k = 0; k + 1 < factors.size(); ++k) {
      Factors merged =
          rule(rewriter, {factors[k], factors[k + 1], factors.take_front(k)});
      if (merged.empty())
        continue;
      SetVector<Value> replaced(llvm::from_range, factors.slice(k, 2));
      rewriter.modifyOpInPlace(op, [&] { op->setOperands(k, 2, merged); });
      // At once, or a sum would seem shared, and be copied at every level.
      for (Value factor : replaced)
        if (factor.use_empty())
          rewriter.eraseOp(factor.getDefiningOp());
      return success();
    }
    return failure();
  }

  PairRule *rule;
};
} // namespace

template <typename... Ops>
static bool is(Value factor) {
  return isa_and_present<Ops...>(factor.getDefiningOp());
}

/// Past this many digits an index function is left in two pieces.
static bool isTooComplex(const Index &index) {
  return index.complexity() > 4096;
}

/// (A·B)·C = A·B·C    A·(B·C) = A·B·C
static Factors flatten(PatternRewriter &, Pair pair) {
  if (!is<ComposeOp>(pair.left) && !is<ComposeOp>(pair.right))
    return {};
  Factors flat;
  for (Value factor : {pair.left, pair.right}) {
    auto product = factor.getDefiningOp<ComposeOp>();
    llvm::append_range(flat, product ? ValueRange(product.getFactors())
                                     : ValueRange(factor));
  }
  return flat;
}

/// G(f)·G(g) = G(g∘f)    S(g)·S(f) = S(g∘f)
template <typename Op>
static Factors fuse(PatternRewriter &rewriter, Pair pair) {
  auto left = pair.left.getDefiningOp<Op>();
  auto right = pair.right.getDefiningOp<Op>();
  if (!left || !right)
    return {};

  IndexScope scope;
  Move f = left.getMove(scope), g = right.getMove(scope);
  Move composed = std::is_same_v<Op, GatherOp> ? f.within(g) : g.within(f);
  if (isTooComplex(composed.index))
    return {};
  return {Op::create(rewriter, left.getLoc(),
                     right.getType().withOutputs(left.getType().getOutputs()),
                     composed, scope)};
}

/// G(f)·D(d) = D(d∘f)·G(f)    D(d)·S(f) = S(f)·D(d∘f)
static Factors moveDiagonalInwards(PatternRewriter &rewriter, Pair pair) {
  bool gathers = is<GatherOp>(pair.left) && is<DiagonalOp>(pair.right);
  if (!gathers && !(is<DiagonalOp>(pair.left) && is<ScatterOp>(pair.right)))
    return {};
  Value move = gathers ? pair.left : pair.right;
  auto diagonal =
      (gathers ? pair.right : pair.left).getDefiningOp<DiagonalOp>();

  IndexScope scope;
  Move f = gathers ? move.getDefiningOp<GatherOp>().getMove(scope)
                   : move.getDefiningOp<ScatterOp>().getMove(scope);
  Table table = diagonal.getTable(scope);
  if (f.countsReals) {
    // Only a real number treats all parts alike.
    std::optional<Constant> factor = table.asConstant();
    if (!factor || !factor->isReal())
      return {};
    table = Table::list(std::vector{*factor}, 0);
  }
  table = table.mapIndices([&](const Index &index) {
    return index.substitute(positionId, f.index);
  });
  if (llvm::any_of(table.indices, isTooComplex))
    return {};

  Port port = gathers ? typeOf(move).getOutput() : typeOf(move).getInput();
  Value moved = DiagonalOp::create(rewriter, diagonal.getLoc(),
                                   OperatorType::get(port, port), table, scope);
  return gathers ? Factors{moved, move} : Factors{move, moved};
}

/// feed(d∘f), if `feed` gives d and f is the plain move of `gather`.
static Value gatherEntries(PatternRewriter &rewriter, FeedOp feed,
                           GatherOp gather) {
  IndexScope scope;
  Move f = gather.getMove(scope);
  SmallVector<Value> factors = factorsOf(feed.getInput());
  if (!f.isPlain() || !llvm::all_of(factors, is<DiagonalOp, IdentityOp>))
    return nullptr;
  Port port = gather.getType().getOutput();
  for (Value &factor : factors) {
    auto diagonal = factor.getDefiningOp<DiagonalOp>();
    Table table = diagonal ? diagonal.getTable(scope) : Table();
    factor = DiagonalOp::create(rewriter, feed.getLoc(),
                                OperatorType::get(port, port),
                                table.mapIndices([&](const Index &index) {
                                  return index.substitute(positionId, f.index);
                                }),
                                scope);
  }
  return FeedOp::create(
      rewriter, feed.getLoc(),
      rewriter.createOrFold<ComposeOp>(feed.getLoc(), factors));
}

/// `gather` on one of its ports.
static Value onOnePort(PatternRewriter &rewriter, GatherOp gather) {
  Operation *copy = rewriter.clone(*gather);
  copy->getResult(0).setType(OperatorType::get(gather.getType().getInput(),
                                               gather.getType().getOutput()));
  return copy->getResult(0);
}

/// G(f)·feed(d) = feed(d∘f)·G(f)    (A × G(f))·feed(d) = feed(d∘f)·A
static Factors moveFeedInwards(PatternRewriter &rewriter, Pair pair) {
  auto feed = pair.right.getDefiningOp<FeedOp>();
  auto both = pair.left.getDefiningOp<CartesianOp>();
  if (feed && both && isIdentity(both.getRhs()))
    return {feed, both.getLhs()};
  auto gather = (both ? both.getRhs() : pair.left).getDefiningOp<GatherOp>();
  Value moved =
      feed && gather ? gatherEntries(rewriter, feed, gather) : nullptr;
  if (!moved)
    return {};
  return {moved, both ? both.getLhs() : onOnePort(rewriter, gather)};
}

/// (A × B)·(C × D) = A·C × B·D, where a gather of two ports is G × G.
static Factors enterCartesian(PatternRewriter &rewriter, Pair pair) {
  auto left = pair.left.getDefiningOp<CartesianOp>();
  if (!left || !is<CartesianOp, GatherOp>(pair.right))
    return {};
  Operation *right = pair.right.getDefiningOp();
  auto onPort = [&](unsigned n) {
    Value inner = isa<GatherOp>(right)
                      ? onOnePort(rewriter, cast<GatherOp>(right))
                      : right->getOperand(n);
    return rewriter.createOrFold<ComposeOp>(
        left.getLoc(), ValueRange{left.getOperand(n), inner});
  };
  Value lhs = onPort(0);
  return {CartesianOp::create(rewriter, left.getLoc(), lhs, onPort(1))};
}

/// Replaces each term A of `sum` by A·`factor`, or with `onLeft` `factor`·A.
static Factors multiplyTerms(PatternRewriter &rewriter, Value sum, Value factor,
                             bool onLeft) {
  Operation *op = sum.getDefiningOp();
  if (sum.hasOneUse())
    rewriter.moveOpBefore(op, &*rewriter.getInsertionPoint());
  else
    op = rewriter.clone(*op);

  OpBuilder::InsertionGuard guard(rewriter);
  for (OpOperand &term : getSubformulas(op)) {
    rewriter.setInsertionPoint(term.getOwner());
    Value product = ComposeOp::create(rewriter, op->getLoc(),
                                      onLeft ? ValueRange{factor, term.get()}
                                             : ValueRange{term.get(), factor});
    rewriter.modifyOpInPlace(term.getOwner(), [&] { term.set(product); });
  }
  rewriter.modifyOpInPlace(op, [&] {
    op->getResult(0).setType(getSubformulas(op).front().get().getType());
  });
  return {op->getResult(0)};
}

/// (Σ A)·B = Σ (A·B), for a gather, diagonal or feed B
static Factors mergeForwards(PatternRewriter &rewriter, Pair pair) {
  if (!is<SumOp, AddOp>(pair.left) ||
      !is<GatherOp, DiagonalOp, FeedOp>(pair.right))
    return {};
  return multiplyTerms(rewriter, pair.left, pair.right, /*onLeft=*/false);
}

/// C·(Σ A) = Σ (C·A), for a scatter C, or a diagonal that no kernel follows
/// directly. So a diagonal joins the pass on its own side of a permutation.
static Factors mergeBackwards(PatternRewriter &rewriter, Pair pair) {
  if (!is<SumOp, AddOp>(pair.right) || !is<ScatterOp, DiagonalOp>(pair.left))
    return {};
  ValueRange before = pair.before;
  while (!before.empty() && is<DiagonalOp>(before.back()))
    before = before.drop_back();
  if (is<DiagonalOp>(pair.left) && !before.empty() &&
      !is<GatherOp, ScatterOp>(before.back()))
    return {};
  return multiplyTerms(rewriter, pair.right, pair.left, /*onLeft=*/true);
}

/// G(i) = S(i) = D(1) = I
template <typename Op>
static LogicalResult removeIdentity(Op op, PatternRewriter &rewriter) {
  IndexScope scope;
  bool doesNothing;
  if constexpr (std::is_same_v<Op, DiagonalOp>)
    doesNothing = op.getTable(scope).asConstant() == Constant(1);
  else
    doesNothing = op.getType().isMatrix() && rowsOf(op) == columnsOf(op) &&
                  op.getMove(scope).isPlain() &&
                  op.getMove(scope).index == Index(positionIn(rowsOf(op)));
  if (!doesNothing)
    return failure();
  rewriter.replaceOpWithNewOp<IdentityOp>(op, op.getType(), rowsOf(op));
  return success();
}

void sigma::populateLoopMergingPatterns(RewritePatternSet &patterns) {
  // In order of priority: a pair is judged only once its neighbours are simple.
  PairRule *rules[] = {flatten,         fuse<GatherOp>, fuse<ScatterOp>,
                       mergeBackwards,  mergeForwards,  moveDiagonalInwards,
                       moveFeedInwards, enterCartesian};
  for (auto [rank, rule] : llvm::enumerate(rules))
    patterns.add<RewritePair>(patterns.getContext(), std::size(rules) - rank,
                              rule);
  patterns.add(removeIdentity<GatherOp>);
  patterns.add(removeIdentity<ScatterOp>);
  patterns.add(removeIdentity<DiagonalOp>);
}

namespace {
struct MergeLoopsPass : sigma::impl::MergeLoopsBase<MergeLoopsPass> {
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    SmallVector<Operation *> ops;
    scope->walk([&](OperatorOpInterface op) { ops.push_back(op); });
    RewritePatternSet patterns(&getContext());
    populateLoopMergingPatterns(patterns);
    GreedyRewriteConfig config;
    config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
    if (failed(applyOpPatternsGreedily(ops, std::move(patterns), config)))
      return signalPassFailure();
    eraseUnusedFormulas(scope);
  }
};
} // namespace
