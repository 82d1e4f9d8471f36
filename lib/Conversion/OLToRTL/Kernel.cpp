//===- Kernel.cpp - From icode to integers --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Datapath.h"

#include "Conversion/Passes.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Formula.h"
#include "Dialect/Sigma/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

using namespace spiral;
using namespace spiral::fixed;

Wide fixed::roundShift(Wide x, int64_t shift) {
  if (shift <= 0)
    return x * (Wide{1} << -shift);
  return (x + (Wide{1} << (shift - 1)) - 1 + ((x >> shift) & 1)) >> shift;
}

int64_t fixed::chooseFraction(long double magnitude, int64_t bits) {
  constexpr int64_t most = 24;
  int64_t more = 0;
  while (more < most && std::ldexp(magnitude, more + 1) <= 1)
    ++more;
  return bits + more;
}

Kernel Kernel::identity(int64_t parts) {
  auto inputs = llvm::seq(parts);
  return {.size = 1, .outputs = {inputs.begin(), inputs.end()}};
}

long double Kernel::getBound(long double input) const {
  std::vector<long double> bounds(outputs.size(), input);
  auto at = [&](int64_t value) { return value == zero ? 0 : bounds[value]; };
  long double most = input;
  for (const Step &step : steps) {
    long double sum = step.kind == Step::Scale
                          ? at(step.a) * std::abs(step.factor)
                          : at(step.a) + at(step.b);
    bounds.push_back(std::ceil(std::ldexp(sum, -step.shift)));
    most = std::max({most, sum, bounds.back()});
  }
  return most;
}

long double Kernel::getError(long double input, int64_t bits) const {
  struct Interval {
    long double bound, error;
  };
  std::vector<Interval> values(outputs.size(), {input, 0});
  auto at = [&](int64_t value) {
    return value == zero ? Interval() : values[value];
  };
  for (const Step &step : steps) {
    Interval a = at(step.a), b = at(step.b);
    long double c = std::ldexp(std::abs(step.factor), -step.shift);
    values.push_back(
        step.kind == Step::Scale
            ? Interval{c * a.bound + 1,
                       c * a.error + std::ldexp(a.bound + a.error, -bits - 1) +
                           0.5L}
            : Interval{a.bound + b.bound, a.error + b.error});
  }
  return std::ranges::max(llvm::map_to_vector(
      outputs, [&](int64_t value) { return at(value).error; }));
}

/// Copies `value` with all that it depends on.
static Value copy(Value value, OpBuilder &builder, IRMapping &copies) {
  if (Value known = copies.lookupOrNull(value))
    return known;
  Operation *op = value.getDefiningOp();
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      if (!op->isAncestor(operand.getParentBlock()->getParentOp()))
        copy(operand, builder, copies);
  });
  return builder.clone(*op, copies)->getResult(0);
}

static LogicalResult foldLookup(icode::LookupOp op, PatternRewriter &rewriter) {
  std::optional<int64_t> rank = getConstantIntValue(op.getRank());
  if (rank)
    rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op,
                                                        op.evaluate()[*rank]);
  return success(rank.has_value());
}

/// A function of icode that applies `formula` to its first argument.
static OwningOpRef<ModuleOp> lowerToICode(Value formula) {
  Location loc = formula.getLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  OpBuilder builder(module->getBodyRegion());
  Type array = MemRefType::get(ol::rowsOf(formula),
                               ol::typeOf(formula).getElementType());
  auto function = func::FuncOp::create(
      builder, loc, "kernel", builder.getFunctionType({array, array}, {}));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping copies;
  Value kernel = ol::unrolled(copy(formula, builder, copies))
                     .buildLike(builder, formula.getDefiningOp());
  ol::ApplyOp::create(builder, loc, TypeRange(), kernel,
                      function.getArgument(0), function.getArgument(1));
  func::ReturnOp::create(builder, loc);

  PassManager pm(loc.getContext());
  pm.addPass(createOLToSigma());
  pm.addPass(sigma::createMergeLoops());
  pm.addPass(sigma::createAssignBuffers({.pairs = false}));
  pm.addPass(createSigmaToICode());
  // What only moves and scales has become a loop that copies.
  pm.addPass(icode::createUnroll({.loopOps = Size::limit}));
  if (failed(pm.run(*module)))
    return nullptr;
  RewritePatternSet patterns(loc.getContext());
  patterns.add(foldLookup);
  (void)applyPatternsGreedily(*module, std::move(patterns));
  pm.clear();
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
  pm.addPass(icode::createScalarize());
  pm.addPass(icode::createSimplify());
  pm.addPass(createCanonicalizerPass());
  return failed(pm.run(*module)) ? nullptr : std::move(module);
}

/// Whether an access of unrolled code takes place.
template <typename Access>
static bool passesGuards(Access op) {
  return llvm::all_of(llvm::enumerate(op.getGuards()), [&](auto guard) {
    return getConstantIntValue(guard.value()) >=
           icode::getThresholds(op, guard.index())[0];
  });
}

FailureOr<Kernel> Kernel::derive(Value formula, int64_t bits) {
  OwningOpRef<ModuleOp> module = lowerToICode(formula);
  if (!module)
    return failure();
  auto function = cast<func::FuncOp>(module->getBody()->front());
  ol::Port port = ol::typeOf(formula).getInput();
  Kernel kernel{.size = port.size.value(),
                .outputs = std::vector(port.reals(), zero)};

  DenseMap<Value, int64_t> numbers;
  DenseMap<Value, long double> constants;
  // As the formula is linear, a constant that is no factor is zero.
  auto define = [&](Value constant, long double value) {
    constants[constant] = value;
    numbers[constant] = zero;
    return success();
  };
  auto set = [](int64_t &place, int64_t number) {
    place = number;
    return success();
  };
  auto append = [&](Value result, Step step) {
    kernel.steps.push_back(step);
    return set(numbers[result], port.reals() + std::ssize(kernel.steps) - 1);
  };
  auto scale = [&](icode::MulOp op) -> LogicalResult {
    Value a = op.getLhs(), b = op.getRhs();
    if (constants.contains(b))
      std::swap(a, b);
    long double c = constants.at(a);
    if (!(std::abs(c) <= maxConstant))
      return emitError(op.getLoc(),
                       "a constant of a fixed-point kernel exceeds 2^20");
    int64_t shift = chooseFraction(std::abs(c), bits),
            factor = std::llround(std::ldexp(c, shift));
    for (; factor != 0 && factor % 2 == 0; factor /= 2)
      --shift;
    return append(op, {Step::Scale, numbers.at(b), zero, factor, shift});
  };
  for (Operation &op : function.front().without_terminator()) {
    auto operand = [&](unsigned n) { return numbers.at(op.getOperand(n)); };
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(&op)
            .Case<icode::RealsOp, icode::TableOp, arith::ConstantOp>(
                [](auto) { return success(); })
            .Case([&](icode::ConstantOp c) {
              return define(c, c.getValue().getValue().value());
            })
            .Case([&](icode::LoadOp load) {
              if (!passesGuards(load))
                return define(load, 0);
              Field reals;
              auto table = load.getArray().getDefiningOp<icode::TableOp>();
              return table
                         ? define(load, table.evaluate(reals)[load.getOffset()])
                         : set(numbers[load], load.getOffset());
            })
            .Case([&](icode::StoreOp store) {
              return passesGuards(store)
                         ? set(kernel.outputs[store.getOffset()], operand(0))
                         : success();
            })
            .Case([&](icode::AddOp sum) {
              return append(sum, {Step::Add, operand(0), operand(1)});
            })
            .Case([&](icode::SubOp sum) {
              return append(sum, {Step::Subtract, operand(0), operand(1)});
            })
            .Case([&](icode::NegOp sum) {
              return append(sum, {Step::Subtract, zero, operand(0)});
            })
            .Case(scale)
            .Default([&](Operation *) {
              return emitError(formula.getLoc(),
                               "cannot stream this kernel, which needs ")
                     << op.getName();
            });
    if (failed(result))
      return failure();
  }
  return kernel;
}
