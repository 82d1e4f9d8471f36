//===- CostModel.cpp - Choosing rules without timing ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/CostModel.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Prices.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

constexpr double impossible = std::numeric_limits<double>::infinity();

/// The cost of one application of the operator in `use`.
double CostModel::price(OpOperand &use, Context context, Plan &trees) {
  Prices prices(metric, typeOf(use.get()), context);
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
      .Case([&](ComposeOp op) {
        double sum = 0;
        for (OpOperand &factor : llvm::reverse(op->getOpOperands())) {
          double cost = price(factor, context, trees);
          sum += cost;
          // A permutation is free, and no pass.
          context.isFirst &= cost == 0 || context.unrolled;
        }
        return sum;
      })
      .Case([&](TensorOp op) {
        int64_t rows = rowsOf(op.getRhs());
        return repeated(op.getLhsMutable(), rows, rows, context.lanes) +
               repeated(op.getRhsMutable(), columnsOf(op.getLhs()), 1,
                        context.lanes);
      })
      .Case([&](VectorTensorOp op) {
        int64_t lanes = op.getLanes(), count = op.getCount();
        return Prices::masking(count, lanes) *
               repeated(op.getInputMutable(), count, count, lanes);
      })
      .Case([&](IndexedSumOp op) {
        OpOperand &body = getSubformulas(op).front();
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
        return prices.kernel(
            price(op.getInputMutable(), {.unrolled = true}, trees));
      })
      .Case([&](SimdOp op) {
        if (auto stride = op.getInput().getDefiningOp<StrideOp>())
          return prices.transposition(op.getLanes()) *
                 Prices::masking(stride.getStride(), op.getLanes()) *
                 Prices::masking(stride.getSize() / stride.getStride(),
                                 op.getLanes());
        return repeated(op.getInputMutable(), 1, 1, op.getLanes());
      })
      .Case([&](TwiddleOp op) {
        return prices.diagonal(op.getTable(positionIn(op.getSize())), {0});
      })
      .Case([&](DiagonalOp op) {
        IndexScope scope;
        Table table = op.getTable(scope);
        return prices.diagonal(table, scope.point(loops));
      })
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
  if (op.getInput().getDefiningOp<NonTerminalOpInterface>())
    return priceNonTerminal(op.getInputMutable(), op.getTags(), context, trees);
  OpOperand *rightSide = untagged.lookup(op);
  if (!rightSide) {
    OpBuilder builder(op.getContext());
    builder.setInsertionPointToEnd(&scratch);
    Value formula = applyFirstRule(builder, op, rules.tagRules).second;
    if (!formula)
      return impossible;
    rightSide = untagged[op] = &hold(formula);
  }
  return price(*rightSide, context, trees);
}

double CostModel::priceNonTerminal(OpOperand &use, ArrayAttr tags,
                                   Context context, Plan &trees) {
  Derivation derivation = choose(use.get().getDefiningOp(), tags, context);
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

ArrayRef<CostModel::Candidate> CostModel::getCandidates(const Problem &problem,
                                                        Operation *op,
                                                        ArrayAttr tags,
                                                        Context context) {
  Situation situation{.unrolled = context.unrolled, .inPlace = context.inPlace};
  if (auto vec = tags ? dyn_cast<VecAttr>(tags.getValue().back()) : nullptr)
    situation.lanes = vec.getLanes();
  auto [entry, isNew] = candidates.try_emplace({problem, situation});
  if (!isNew)
    return entry->second;

  OpBuilder builder(op->getContext());
  builder.setInsertionPointToEnd(&scratch);
  for (const Rule &rule : rules.breakdowns) {
    for (const Choice &choice : rule.getChoices(op)) {
      if (!rule.isShortlisted(op, choice, situation))
        continue;
      Value formula = rule.apply(builder, op, choice);
      Value priced =
          tags ? tagged(tags, formula).buildLike(builder, op) : formula;
      entry->second.push_back(
          {&rule, choice, &hold(priced), getNonTerminals(formula)});
    }
  }
  return entry->second;
}

CostModel::Derivation CostModel::choose(Operation *op, ArrayAttr tags,
                                        Context context) {
  if (context.unrolled)
    tags = nullptr;
  Problem problem = {op->getName().getAsOpaquePointer(),
                     op->getPropertiesAsAttribute().getAsOpaquePointer(),
                     op->getResult(0).getType().getAsOpaquePointer(),
                     tags.getAsOpaquePointer()};
  // While it is being solved, a problem that leads back to itself is
  // impossible.
  auto [entry, isNew] =
      best.try_emplace({problem, context}, Derivation{impossible, nullptr});
  if (!isNew)
    return entry->second;

  Derivation cheapest = entry->second;
  for (const Candidate &candidate : getCandidates(problem, op, tags, context)) {
    Plan trees;
    double cost = price(*candidate.rightSide, context, trees);
    // The margin keeps rounding from breaking ties.
    if (cost >= cheapest.cost * (1 - 1e-9))
      continue;
    auto children =
        llvm::map_to_vector(candidate.children, [&](Operation *child) {
          for (auto [use, tree] : trees)
            if (use->get().getDefiningOp() == child)
              return tree;
          // A tag rule has copied the child, with the body that holds it.
          return choose(child, nullptr, context).tree;
        });
    cheapest = {cost,
                RuleTreeAttr::get(op->getContext(), candidate.rule->getName(),
                                  candidate.choice, children)};
  }
  return entry->second = cheapest;
}

LogicalResult CostModel::plan(OpOperand &root, Plan &trees) {
  price(root, {.inPlace = isAppliedInPlace(root)}, trees);
  for (auto [use, tree] : trees) {
    if (tree)
      continue;
    auto op = use->get().getDefiningOp<NonTerminalOpInterface>();
    return op.emitError("no rule derives ")
           << op.describe() << ": " << op.describeCoverage();
  }
  return success();
}
