//===- OLToStatements.cpp - From general formulas to loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "DataFlow.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Factors.h"
#include "Tiles.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"

namespace spiral {
#define GEN_PASS_DEF_OLTOSTATEMENTS
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::statements;

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

/// Linear neighbours stay together, so that their loops merge.
Vectors DataFlow::applyProduct(ValueRange factors, Vectors x, Context context) {
  while (!factors.empty()) {
    size_t length = 1;
    for (size_t n = 1;
         n <= factors.size() && !isGeneral(factors.take_back(n).front()); ++n)
      if (typeOf(factors.back())
              .withOutputs(typeOf(factors.take_back(n).front()).getOutputs())
              .isRepeatable())
        length = n;
    ValueRange run = factors.take_back(length);
    if (length == 1 || llvm::all_of(run, isGather)) {
      x = apply(factors.back(), std::move(x), context);
      factors = factors.drop_back();
      continue;
    }
    x = {applyLinear(Value(ComposeOp::create(nest.builder, run)),
                     typeOf(run.front()).getOutput(), x, context)};
    factors = factors.drop_back(length);
  }
  return x;
}

/// I(count) ⊗ A as a loop, or with `isInterleaved` A ⊗ I(count).
Vectors DataFlow::repeat(Value formula, int64_t count, bool isInterleaved,
                         Vectors x, Context context) {
  Context each{isInterleaved ? 1 : context.columns, context.lanes};
  for (Vector &input : x)
    input = readable(input);
  auto in = [=](const Index &j, Port port) -> Place {
    int64_t size = each.repeat(port).size.value();
    return [=](const Index &i) {
      return isInterleaved ? i * count + j : j * size + i;
    };
  };
  OperatorType type = typeOf(formula);
  auto write = [=, this](ArrayRef<Target> targets) {
    nest.loop(count, context.threads, [&](const Index &j) {
      Vectors parts;
      for (auto [input, port] : llvm::zip_equal(x, type.getInputs()))
        parts.push_back(
            gather(input, each.repeat(port).size.value(), in(j, port)));
      parts = apply(formula, parts, each);
      for (auto [part, target, port] :
           llvm::zip_equal(parts, targets, type.getOutputs()))
        store(part, target.within(in(j, port)));
    });
  };
  ArrayRef<Port> ports = type.repeated(count * each.columns).getOutputs();
  if (ports.size() == 1)
    return {{.port = ports[0], .stage = write, .context = context}};
  Vectors y = llvm::map_to_vector<2>(ports, [&](Port port) {
    return viewOf(nest.allocate(port, /*mayGrow=*/false), port);
  });
  write(llvm::map_to_vector(
      y, [](const Vector &output) { return Target{output.array}; }));
  return y;
}

Vectors DataFlow::applyTensor(TensorOp op, Vectors x, Context context) {
  Value a = op.getLhs(), b = op.getRhs();
  bool isElementwise = !containsOp(b, [](Operation *inner) {
    return !isa<MapOp, SimdOp, ComposeOp, RouteOp>(inner);
  });
  if (isElementwise)
    x = apply(b, std::move(x),
              {context.columns * columnsOf(a), context.lanes, context.threads});
  else if (!isIdentity(b))
    x = repeat(b, columnsOf(a), /*isInterleaved=*/false, std::move(x), context);
  context.columns *= rowsOf(b);
  return apply(a, std::move(x), context);
}

Vector DataFlow::applyDirectSum(DirectSumOp op, Vectors x, Context context) {
  for (Vector &input : x)
    input = readable(input);
  auto from = [=](int64_t start) {
    return [=](const Index &i) { return i + start * context.columns; };
  };
  auto stage = [=, this](const Target &target) mutable {
    int64_t column = 0, row = 0;
    for (Value block : op.getBlocks()) {
      auto parts = llvm::map_to_vector<2>(x, [&](const Vector &input) {
        return gather(input, columnsOf(block) * context.columns, from(column));
      });
      store(apply(block, parts, context)[0], target.within(from(row)));
      column += columnsOf(block);
      row += rowsOf(block);
    }
  };
  return {.port = context.repeat(op.getType().getOutput()),
          .stage = stage,
          .context = context};
}

Vectors DataFlow::apply(Value formula, Vectors x, Context context) {
  Operation *op = formula.getDefiningOp();
  Port output = typeOf(formula).getOutput();
  if (isIdentity(formula))
    return x;
  if (!isGeneral(formula) && typeOf(formula).isRepeatable() &&
      !(isGather(formula) &&
        isa<ComposeOp, IsolatedOp, SimdOp, ParallelOp>(op))) {
    std::optional<Vector> y = applyGather(formula, x[0], context);
    return {y ? *y : applyLinear(formula, output, x, context)};
  }
  if (context.columns > 1 && isa<TiledOp, AlgebraTilesOp>(op))
    return repeat(formula, context.columns, /*isInterleaved=*/true, x, context);
  auto within = [&](Value inner, Context own) {
    return apply(inner, std::move(x), own);
  };
  return TypeSwitch<Operation *, Vectors>(op)
      .Case([&](SimdOp simd) {
        return within(simd.getInput(),
                      {context.columns, simd.getLanes(), context.threads});
      })
      .Case([&](ParallelOp shared) {
        return within(shared.getInput(),
                      {context.columns, context.lanes, shared.getThreads()});
      })
      .Case([&](IsolatedOp isolated) -> Vectors {
        return llvm::map_to_vector<2>(within(isolated.getInput(), context),
                                      [&](const Vector &y) { return keep(y); });
      })
      .Case([&](ComposeOp product) {
        return applyProduct(product.getFactors(), std::move(x), context);
      })
      .Case([&](TensorOp tensor) {
        return applyTensor(tensor, std::move(x), context);
      })
      .Case([&](DirectSumOp sum) -> Vectors {
        return {applyDirectSum(sum, std::move(x), context)};
      })
      .Case([&](CartesianOp both) {
        auto *cut = x.begin() + typeOf(both.getLhs()).getInputs().size();
        Vectors y = apply(both.getLhs(), Vectors(x.begin(), cut), context);
        y.append(apply(both.getRhs(), Vectors(cut, x.end()), context));
        return y;
      })
      .Case([&](RouteOp route) {
        for (auto [port, input] : llvm::enumerate(x))
          if (llvm::count(route.getSources(), port) > 1)
            input = reusable(input);
        return llvm::map_to_vector<2>(route.getSources(),
                                      [&](int64_t port) { return x[port]; });
      })
      .Case([&](BindOp constants) -> Vectors {
        return {x[0], getConstants(constants, context)};
      })
      .Case([&](FeedOp feed) -> Vectors {
        Port port = typeOf(feed.getInput()).getInput();
        Vector ones{.port = {nest.real, x[0].port.size},
                    .at = [this](const Index &) { return nest.number(1); }};
        Formula entries =
            Formula(feed.getInput()) *
            (port.parts() == 1
                 ? I(port.size)
                 : toComplex(port.size) * tensor(I(port.size), resize(1, 2)));
        return {x[0], applyLinear(entries, port, {ones}, context)};
      })
      .Case([&](ScaleOp scale) -> Vectors {
        Vectors y = within(scale.getInput(), context);
        Constant c = scale.getConstant();
        if (output.parts() == 2)
          return {
              applyLinear(ol::scale(c, I(output.size)), output, y, context)};
        return {applyMap(
            [c](ArrayRef<Scalar> v) { return v[0] * v[0].number(c.re); }, y,
            context)};
      })
      .Case([&](MapOp map) -> Vectors {
        return {applyMap(functionOf(*map.getBody()), std::move(x), context)};
      })
      .Case([&](FoldOp fold) -> Vectors {
        return {applyFold(fold, std::move(x), context)};
      })
      .Case([&](TiledOp tiles) -> Vectors {
        return {applyTiled(tiles, std::move(x), context)};
      })
      .Case([&](AlgebraTilesOp tiles) -> Vectors {
        auto inputs = llvm::map_to_vector(
            x, [&](const Vector &input) { return arrayOf(input); });
        return {inWholeArray(output, context, [=, this](Value array) {
          buildTiles(nest, tiles, inputs, array, context.lanes);
        })};
      })
      .Default([&](Operation *wrapper) {
        return within(wrapper->getOperand(0), context);
      });
}

void DataFlow::run(ApplyOp op) {
  Value formula = op.getFormula();
  Vectors x;
  for (auto [array, port] :
       llvm::zip_equal(op.getInputs(), typeOf(formula).getInputs())) {
    x.push_back(viewOf(array, port));
    x.back().context.lanes = lookupLanes(op);
  }
  auto mayOverwrite = [](Operation *part) {
    auto tiles = dyn_cast<AlgebraTilesOp>(part);
    return tiles ? worksInPlace(tiles)
                 : isa<DerivedOp, SimdOp, ParallelOp>(part);
  };
  if (op.getInPlace() && containsOp(formula, std::not_fn(mayOverwrite)))
    x[0] = keep(x[0], /*mayGrow=*/false);
  Vectors y = apply(formula, x, {});
  for (auto [output, array] : llvm::zip_equal(y, op.getOutputs()))
    store(output, {array});
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

bool spiral::needsStatements(Value formula) {
  return (isGeneral(formula) || typeOf(formula).getOutputs().size() > 1) &&
         !containsOp(formula, [](Operation *op) {
           return !isa<OLDialect>(op->getDialect());
         });
}

static LogicalResult checkLowerable(ApplyOp apply) {
  if (apply.getSplitIn() || apply.getSplitOut() ||
      typeOf(apply.getFormula()).getModulus())
    return apply.emitOpError(
        "needs a linear operator with one output for split arrays or residues");
  LogicalResult result = success();
  walkFormula(apply.getFormula(), [&](Operation *op) {
    OperatorType type = typeOf(op->getResult(0));
    auto isComplex = [](Port port) { return port.parts() == 2; };
    if (failed(result))
      return;
    if (isa<NonTerminalOpInterface, PinOp, TaggedOp, TransposeOp>(op))
      result = op->emitOpError("is not expanded; run --expand-ol first");
    else if (isa<TensorOp, DirectSumOp>(op) && isGeneral(op->getResult(0)) &&
             (llvm::any_of(type.getInputs(), isComplex) ||
              llvm::any_of(type.getOutputs(), isComplex)))
      result = op->emitError("an operator that is nonlinear or has several "
                             "outputs can be repeated or summed "
                             "only between reals; use RC");
  });
  return result;
}

namespace {
struct OLToStatementsPass
    : spiral::impl::OLToStatementsBase<OLToStatementsPass> {
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    SmallVector<ApplyOp> applications;
    scope->walk([&](ApplyOp apply) {
      if (!apply.getOutputs().empty() && needsStatements(apply.getFormula()))
        applications.push_back(apply);
    });
    bool hasLinearParts = false;
    for (ApplyOp apply : applications) {
      if (failed(checkLowerable(apply)) || failed(makeArraysStatic(apply)))
        return signalPassFailure();
      DataFlow flow(apply);
      flow.run(apply);
      hasLinearParts |= flow.hasLinearParts;
      apply.erase();
    }
    eraseUnusedFormulas(scope);
    OpPassManager linear(scope->getName());
    linear.addPass(createOLToSigma());
    linear.addPass(sigma::createMergeLoops());
    linear.addPass(sigma::createSplitTables());
    if (hasLinearParts && failed(runPipeline(linear, scope)))
      signalPassFailure();
  }
};
} // namespace
