//===- CostModel.cpp - Choosing rules without timing ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/CostModel.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Prices.h"

#include "llvm/Support/SaveAndRestore.h"

#include <set>

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

constexpr double impossible = std::numeric_limits<double>::infinity();

LogicalResult ol::reportUndistributed(Operation *op, MpiAttr tag) {
  auto transform = dyn_cast<NonTerminalOpInterface>(op);
  int64_t p = tag.getRanks(), q = tag.getColumns();
  InFlightDiagnostic error = emitError(op->getLoc(), "cannot distribute ");
  if (transform)
    error << transform.describe();
  else
    error << op->getName() << " of " << columnsOf(op->getResult(0))
          << " elements";
  if (q > 1 && transform)
    return error << " over " << p / q << " x " << q
                 << " ranks: pencils need an MDDFT "
                 << "of three dimensions or more, with " << p / q
                 << " dividing the first two, and " << q
                 << " the second and the product of the rest";
  error << " over " << p << " ranks: ";
  if (isa<DFTOp>(op))
    return error << "their square, " << p * p << ", must divide the size";
  if (transform)
    return error
           << "it needs two dimensions or more, of which they divide the first";
  return error << "they can share only transforms, Tensor(I, A), Tensor(A, I), "
                  "stride permutations "
                  "and diagonals, and must divide the batch or the rows and "
                  "the columns";
}

/// The op that computes `formula`, whatever its tags.
static Operation *getUntagged(Value formula) {
  Operation *op = formula.getDefiningOp();
  return isa<TaggedOp, SimdOp, ParallelOp>(op) ? getUntagged(op->getOperand(0))
                                               : op;
}

static bool onlyTransposes(Value formula) {
  return !containsOp(formula, [](Operation *op) {
    return getSubformulas(op).empty() && !isa<StrideOp, IdentityOp>(op);
  });
}

/// Whether twiddle factors follow `factor` in its product, and merge into it.
static bool isTwiddledAfter(OpOperand &factor) {
  ValueRange later =
      factor.getOwner()->getOperands().take_front(factor.getOperandNumber());
  return later.size() >= 2 && isa<TwiddleOp>(getUntagged(later.back())) &&
         isPermutation(getUntagged(later.drop_back().back()));
}

/// Whether the blocks of the direct sum in `use` share their input, so that
/// none can stay where it is.
static bool isStacked(OpOperand &use) {
  Operation *owner = use.getOwner();

  unsigned next = use.getOperandNumber() + 1;
  return isa<ComposeOp>(owner) && next < owner->getNumOperands() &&
         isa<WindowOp>(getUntagged(owner->getOperand(next)));
}

static bool transformsBothInputs(Operation *op) {
  auto both = dyn_cast<CartesianOp>(op);
  return isa<ConvOp>(op) || (both && !isFree(both.getRhs()));
}

/// Fold ⊗ I(`columns`), in quarters of a cycle. A step waits for the one
/// before, for two arithmetic units, for two loads, or to issue four
/// instructions.
static double priceFolds(FoldOp op, int64_t columns, int64_t lanes,
                         ChosenBy metric) {
  int64_t ways = op.getWays(), steps = op.getLength();
  if (metric == ChosenBy::Flops)
    return static_cast<double>(columnsOf(op) * columns) *
           (op.getBody()->getOperations().size() - 1);
  int64_t vectors = llvm::divideCeilSigned(columns, lanes),
          sums = ways * vectors, loads = ways + vectors;
  constexpr int64_t latency = 16, perTile = 24;
  // A partial vector takes several stores.
  int64_t stores =
      sums * (columns < lanes ? llvm::popcount<uint64_t>(columns) : 1);
  return static_cast<double>(steps) *
             (std::max({latency, 2 * sums, 2 * loads, sums + loads + 1}) +
              loads / 4.0) +
         static_cast<double>(3 * stores + perTile);
}

/// The cost of one application of the operator in `use`.
double CostModel::price(OpOperand &use, Context context, Plan &trees) {
  // In hardware every operation has its own adder or multiplier.
  Prices prices(context.radix ? ChosenBy::Flops : metric, typeOf(use.get()),
                context);
  auto repeated = [&](OpOperand &operand, int64_t count, int64_t stride,
                      int64_t lanes) {
    Context inner = context;
    inner.inPlace &= count == 1;
    if (!context.unrolled) {
      inner.stride *= stride;
      inner.lanes = lanes;
    }
    return static_cast<double>(count) * price(operand, inner, trees);
  };

  return TypeSwitch<Operation *, double>(use.get().getDefiningOp())
      .Case([&](NonTerminalOpInterface) {
        return priceNonTerminal(use, nullptr, context, trees);
      })
      .Case([&](TaggedOp op) { return priceTagged(op, context, trees); })
      .Case([](PinOp) { return 0; })
      .Case([&](ComposeOp op) {
        double sum = 0;
        for (OpOperand &factor : llvm::reverse(op->getOpOperands())) {
          context.pairs &= !isTwiddledAfter(factor);
          double cost = price(factor, context, trees);
          sum += cost;
          // A permutation is free, and no pass.
          context.isFirst &= cost == 0 || context.unrolled;
          context.pairs &= context.isFirst || onlyTransposes(factor.get());
        }
        return sum;
      })
      .Case([&](DirectSumOp op) {
        double sum = 0;
        for (OpOperand &block : op->getOpOperands())
          sum += price(block, context, trees) +
                 (isStacked(use) && isFree(block.get())
                      ? Prices(metric, typeOf(block.get()), context).copy()
                      : 0);
        return sum;
      })
      .Case([&](FoldOp op) { return priceFolds(op, 1, 1, metric); })
      .Case([&](MapOp op) {
        return static_cast<double>(rowsOf(op) *
                                   op.getBody()->getOperations().size()) /
               context.lanes;
      })
      .Case([&](TiledOp op) {
        double sum = 0;
        for (OpOperand &part : op->getOpOperands())
          sum += repeated(part, part.getOperandNumber() ? 1 : op.getCount(), 1,
                          context.lanes);
        return sum;
      })
      .Case([&](TensorOp op) {
        int64_t rows = rowsOf(op.getRhs());
        if (auto fold = op.getLhs().getDefiningOp<FoldOp>();
            fold && isIdentity(op.getRhs()))
          return priceFolds(fold, rows, context.lanes, metric);
        return repeated(op.getLhsMutable(), rows, rows, context.lanes) +
               repeated(op.getRhsMutable(), columnsOf(op.getLhs()), 1,
                        context.lanes);
      })
      .Case([&](VectorTensorOp op) {
        int64_t lanes = op.getLanes(), count = op.getCount();
        return prices.masking(count, lanes) *
               repeated(op.getInputMutable(), count, count, lanes);
      })
      .Case([&](IndexedSumOp op) {
        OpOperand &body = getSubformulas(op).front();
        // Each rank has arrays of its own.
        context.inPlace &= !op.getRanks();
        if (!context.unrolled)
          return repeated(body, op.getCount(), 1, context.lanes);
        double sum = 0;
        for (int64_t j = 0; j < op.getCount(); ++j) {
          loops[op.getVariable()] = j;
          sum += price(body, context, trees);
        }
        return sum;
      })
      .Case([&](UnrolledOp op) {
        // The trees within a GPU's registers differ too little to be timed.
        llvm::SaveAndRestore asked(chooser, context.onGPU ? nullptr : chooser);
        return prices.kernel(price(op.getInputMutable(),
                                   {.unrolled = true, .radix = context.radix},
                                   trees),
                             containsOp(op, transformsBothInputs) ? 2 : 1);
      })
      .Case([&](SimdOp op) {
        if (auto stride = op.getInput().getDefiningOp<StrideOp>())
          return prices.transposition(op.getLanes()) *
                 prices.masking(stride.getStride(), op.getLanes()) *
                 prices.masking(stride.getSize() / stride.getStride(),
                                op.getLanes());
        return repeated(op.getInputMutable(), 1, 1, op.getLanes());
      })
      .Case([&](ParallelOp op) {
        double work = price(op.getInputMutable(), context, trees);
        if (isFree(op.getInput()) || isGeneral(op.getInput()))
          return work / static_cast<double>(op.getThreads());
        Tasks tasks = Tasks::of(op.getInput());
        return prices.shared(
            work,
            llvm::divideCeilSigned(
                tasks.count, llvm::divideCeilSigned(op.getLine(), tasks.run)),
            op.getThreads());
      })
      .Case([&](BufferedOp op) {
        // The rows of a strip meet in the same sets of the cache in any pass.
        context.isFirst &= context.stride == 1;
        context.inPlace = false;
        return prices.launch() + price(op.getInputMutable(), context, trees);
      })
      .Case([&](TwiddleOp op) {
        return prices.diagonal(op.getTable(positionIn(op.getSize())), {0});
      })
      .Case([&](DiagonalOp op) {
        IndexScope scope;
        Table table = op.getTable(scope);
        return prices.diagonal(table, scope.point(loops));
      })
      .Case([&](PointwiseOp) { return prices.kernel(prices.pointwise()); })
      .Case([](FeedOp) { return 0; })
      .Case([&](RaderMapOp) { return prices.scatteredAccess(); })
      .Case([&](ButterflyOp) { return prices.kernel(prices.butterfly()); })
      .Case([&](MatrixOp op) { return prices.kernel(prices.matrix(op)); })
      .Default([&](Operation *op) {
        double sum = 0;
        for (OpOperand &operand : getSubformulas(op))
          sum += price(operand, context, trees);
        return sum;
      });
}

double CostModel::priceTagged(TaggedOp op, Context context, Plan &trees) {
  // This tag moves only through expanded formulas.
  if (auto stream = findTag<StreamAttr>(op.getTags()))
    return price(
        op.getInputMutable(),
        {.radix = stream.getRadix(), .iterative = stream.getIterative()},
        trees);
  auto [entry, isNew] = untagged.try_emplace(op);
  if (isNew) {
    OpBuilder builder(op.getContext());
    builder.setInsertionPointToEnd(&scratch);
    if (Value formula = applyFirstRule(builder, op, rules.tagRules).second)
      entry->second = &hold(formula);
  }
  if (OpOperand *rightSide = entry->second)
    return price(*rightSide, context, trees);
  if (!op.getInput().getDefiningOp<NonTerminalOpInterface>())
    return impossible;
  return priceNonTerminal(op.getInputMutable(), op.getTags(), context, trees);
}

double CostModel::priceNonTerminal(OpOperand &use, ArrayAttr tags,
                                   Context context, Plan &trees) {
  Operation *op = use.get().getDefiningOp();
  // What no rule breaks into stages is one kernel.
  context.unrolled |= context.radix &&
                      !isa<DFTOp, MDDFTOp, TrigOp, DefinedOp>(op) &&
                      rowsOf(use.get()) <= StreamAttr::maxKernel;
  if (context.unrolled)
    tags = nullptr;
  // A GPU's threads and layouts adapt to any stride.
  if (context.onGPU || findTag<GpuAttr>(tags) || findTag<BlockAttr>(tags))
    context = {.unrolled = context.unrolled, .pairs = false, .onGPU = true};
  context.isInterleaved |=
      findTag<VecAttr>(tags) &&
      context.stride * columnsOf(use.get()) <= maxInterleavedSpan;
  Derivation derivation =
      chooser ? ask(op, tags, context) : choose(op, tags, context);
  trees.try_emplace(&use, derivation.tree);
  return derivation.cost;
}

/// Gives `formula` a use, by which it can be priced.
OpOperand &CostModel::hold(Value formula) {
  OpBuilder builder(formula.getContext());
  builder.setInsertionPointToEnd(&scratch);
  return UnrealizedConversionCastOp::create(builder, formula.getLoc(),
                                            TypeRange(), formula)
      ->getOpOperand(0);
}

CostModel::Problem CostModel::getProblem(Operation *op, ArrayAttr tags) {
  return {op->getName().getAsOpaquePointer(),
          op->getPropertiesAsAttribute().getAsOpaquePointer(),
          op->getResult(0).getType().getAsOpaquePointer(),
          tags.getAsOpaquePointer()};
}

static Situation getSituation(ArrayAttr tags, CostModel::Context context) {
  Situation situation{.unrolled = context.unrolled,
                      .inPlace = context.inPlace,
                      .onGPU = context.onGPU,
                      .radix = context.unrolled ? 0 : context.radix,
                      .iterative = context.iterative};
  if (auto gpu = findTag<GpuAttr>(tags))
    situation.blockBytes = gpu.getBytes();
  if (auto vec = findTag<VecAttr>(tags))
    situation.lanes = vec.getLanes();
  if (auto cache = findTag<CacheAttr>(tags))
    situation.cacheBytes = cache.getBytes();
  if (auto smp = findTag<SmpAttr>(tags))
    situation.threads = smp.getThreads();
  if (auto mpi = findTag<MpiAttr>(tags))
    std::tie(situation.ranks, situation.rankColumns, situation.transposed) =
        std::tuple(mpi.getRanks(), mpi.getColumns(), mpi.getTransposed());
  return situation;
}

ArrayRef<CostModel::Candidate>
CostModel::getCandidates(Operation *op, ArrayAttr tags, Situation situation) {
  auto [entry, isNew] =
      candidates.try_emplace({getProblem(op, tags), situation});
  if (!isNew)
    return entry->second;

  OpBuilder builder(op->getContext());
  builder.setInsertionPointToEnd(&scratch);
  std::vector<Candidate> &list = entry->second;
  auto add = [&](const Rule &rule, const Choice &choice) {
    Value formula = rule.apply(builder, op, choice);
    Value priced =
        tags ? tagged(tags, formula).buildLike(builder, op) : formula;
    list.push_back({&rule, choice, &hold(priced), getNonTerminals(formula)});
  };
  for (const Rule &rule : rules.breakdowns)
    for (const Choice &choice : rule.getPrescribed(op, situation))
      add(rule, choice);
  if ((!list.empty() && !situation.isSearching) ||
      (situation.radix && !isa<DefinedOp>(op)))
    return list;
  for (const Rule &rule : rules.breakdowns)
    for (const Choice &choice :
         rule.hasShortlist() ? rule.getChoices(op) : Choices())
      if (rule.isShortlisted(op, choice, situation))
        add(rule, choice);
  return list;
}

CostModel::Derivation CostModel::derive(const Candidate &candidate,
                                        Context context) {
  Plan trees;
  double cost = price(*candidate.rightSide, context, trees);
  if (cost == impossible)
    return {impossible, nullptr};
  auto children =
      llvm::map_to_vector(candidate.children, [&](Operation *child) {
        for (auto [use, tree] : trees)
          if (use->get().getDefiningOp() == child)
            return tree;
        // A tag rule has copied the child, with the body that holds it.
        return choose(child, nullptr, context).tree;
      });
  return {cost, RuleTreeAttr::get(candidate.rightSide->get().getContext(),
                                  candidate.rule->getName(), candidate.choice,
                                  children)};
}

CostModel::Derivation CostModel::choose(Operation *op, ArrayAttr tags,
                                        Context context) {
  llvm::SaveAndRestore<search::Chooser *> unasked(chooser, nullptr);
  // Users' rules may lead to ever new problems.
  constexpr int64_t maxDepth = 100, maxAttempts = 200'000, maxGrowth = 64;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  bool isUsers = isa<DefinedOp>(op);
  int64_t size =
      std::max(rowsOf(op->getResult(0)), columnsOf(op->getResult(0)));
  outermostSize = depth == 1 ? std::max<int64_t>(size, 64) : outermostSize;
  if (depth > maxDepth || size > maxGrowth * outermostSize)
    return {impossible, nullptr};

  // While it is being solved, a problem that leads back to itself is
  // impossible.
  auto [entry, isNew] = best.try_emplace({getProblem(op, tags), context});
  if (!isNew && depth >= entry->second.failedAt)
    return entry->second;
  Derivation cheapest = entry->second = {impossible, nullptr};
  if (isUsers && ++attempts > maxAttempts)
    return cheapest;
  for (const Candidate &candidate :
       getCandidates(op, tags, getSituation(tags, context))) {
    // The margin keeps rounding from breaking ties.
    if (Derivation own = derive(candidate, context);
        own.cost < cheapest.cost * (1 - 1e-9))
      cheapest = own;
  }
  cheapest.failedAt = isUsers && !cheapest.tree ? depth : 0;
  return entry->second = cheapest;
}

const CostModel::Ranking &CostModel::rank(Operation *op, ArrayAttr tags,
                                          Context context) {
  auto [entry, isNew] = rankings.try_emplace({getProblem(op, tags), context});
  Ranking &ranking = entry->second;
  if (!isNew)
    return ranking;

  llvm::SaveAndRestore<search::Chooser *> unasked(chooser, nullptr);
  Derivation cheapest = choose(op, tags, context);
  Situation usual = getSituation(tags, context), wider = usual;
  wider.isSearching = true;
  std::multimap<double, const Candidate *> byRegret;
  for (const Candidate &candidate : getCandidates(op, tags, wider)) {
    auto [cost, tree, failedAt] = derive(candidate, context);
    if (!tree)
      continue;
    double regret = std::max(cost / std::max(cheapest.cost, 1.0) - 1, 0.0);
    // A GPU hides most of what is priced behind its device memory.
    if (context.onGPU)
      regret /= 4;
    // What the model seldom prices, it tends to flatter.
    if (!candidate.rule->isShortlisted(op, candidate.choice, usual))
      regret += 0.08;
    byRegret.emplace(tree == cheapest.tree ? -1 : regret, &candidate);
  }
  for (auto [regret, candidate] : byRegret) {
    ranking.decision.regrets.push_back(std::max(regret, 0.0));
    ranking.candidates.push_back(candidate);
  }
  ranking.decision.count = std::ssize(byRegret);
  ranking.decision.name = llvm::formatv(
      "{0} vec {1} stride {2} lanes {3}{4}{5}{6}{7}{8}{9}",
      cast<NonTerminalOpInterface>(op).describe(), usual.lanes, context.stride,
      context.lanes, context.unrolled ? " unrolled" : "",
      context.isFirst ? " first" : "", context.inPlace ? " in place" : "",
      context.isInterleaved ? " interleaved"
      : context.pairs       ? " on pairs"
                            : "",
      usual.threads > 1 ? " smp " + std::to_string(usual.threads) : "",
      usual.cacheBytes ? " cache " + std::to_string(usual.cacheBytes)
      : usual.onGPU    ? " gpu " + std::to_string(usual.blockBytes)
                       : "");
  return ranking;
}

CostModel::Derivation CostModel::ask(Operation *op, ArrayAttr tags,
                                     Context context) {
  // A problem that leads back to itself gets the model's tree there.
  auto [entry, isNew] = decided.try_emplace({getProblem(op, tags), context},
                                            choose(op, tags, context));
  Derivation &result = entry->second;
  if (isNew && result.tree) {
    const Ranking &ranking = rank(op, tags, context);
    chooser->decide(ranking.decision, [&](int64_t answer) {
      result = derive(*ranking.candidates[answer], context);
    });
  }
  return result;
}

/// Follows the first rule of each problem to a child that has no tree.
std::string CostModel::explainFailure(Operation *op) {
  auto describe = [](Operation *transform) {
    return cast<NonTerminalOpInterface>(transform).describe();
  };
  constexpr size_t longest = 6;
  SetVector<std::string, SmallVector<std::string>, std::set<std::string>> seen;
  std::string steps = describe(op);
  while (seen.size() < longest && seen.insert(describe(op))) {
    ArrayRef<Candidate> own = getCandidates(op, nullptr, {});
    const auto *step = llvm::find_if(own, [&](const Candidate &candidate) {
      return !is_contained(llvm::map_range(candidate.children, describe),
                           describe(op)) ||
             &candidate == &own.back();
    });
    auto stuck = llvm::make_filter_range(
        own.empty() ? ArrayRef<Operation *>() : ArrayRef(step->children),
        [&](Operation *child) { return !choose(child, nullptr, {}).tree; });
    if (!isa<DefinedOp>(op) || stuck.empty())
      return (seen.size() > 1 ? steps + ", and " : "") +
             cast<NonTerminalOpInterface>(op).describeCoverage();
    op = *stuck.begin();
    steps +=
        llvm::formatv(" -> {0} by {1}", describe(op), step->rule->getName());
  }
  return "its rules do not terminate: " + steps + " -> ...";
}

LogicalResult CostModel::plan(OpOperand &root, Plan &trees, bool isInterleaved,
                              search::Chooser &asked) {
  llvm::SaveAndRestore enter(chooser, &asked);
  decided.clear();
  return plan(root, trees, isInterleaved);
}

LogicalResult CostModel::plan(OpOperand &root, Plan &trees,
                              bool isInterleaved) {
  price(root,
        {.inPlace = isAppliedInPlace(root), .isInterleaved = isInterleaved},
        trees);
  for (auto [use, tree] : trees) {
    if (tree)
      continue;
    auto op = use->get().getDefiningOp<NonTerminalOpInterface>();
    auto tagged = dyn_cast<TaggedOp>(use->getOwner());
    if (auto mpi = findTag<MpiAttr>(tagged ? tagged.getTags() : nullptr))
      return reportUndistributed(op, mpi);
    if (auto outer = root.get().getDefiningOp<TaggedOp>();
        outer && findTag<StreamAttr>(outer.getTags()))
      return reportUnstreamed(op);
    return op.emitError("no rule derives ")
           << op.describe() << ": " << explainFailure(op);
  }
  return success();
}
