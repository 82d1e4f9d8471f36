//===- Pipeline.cpp - Balanced stages of logic ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/RTL/Transforms/Passes.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spiral::rtl {
#define GEN_PASS_DEF_PIPELINE
#include "Dialect/RTL/Transforms/Passes.h.inc"
} // namespace spiral::rtl

using namespace spiral;
using namespace spiral::rtl;

/// Delays count levels of lookup tables.
constexpr int64_t adderDelay = 3;

constexpr int64_t maxLatency = 1 << 20;

namespace {
/// When a value is ready: in which cycle, and how long after the clock edge.
struct Arrival {
  int64_t stage = 0, delay = 0;
  friend auto operator<=>(Arrival, Arrival) = default;
};

class Scheduler {
public:
  Scheduler(RTLModuleOp module, SymbolTable &modules, int64_t period)
      : module(module), modules(modules), period(period),
        enable(module.getInputs().front()), builder(module.getContext()) {}

  LogicalResult run();

private:
  bool isTimeless(Value value) const {
    return value == enable || value.getDefiningOp<ConstantOp>();
  }
  int64_t getDelay(Operation *op) const;
  Value delay(Value value, int64_t stage);

  RTLModuleOp module;
  SymbolTable &modules;
  int64_t period;
  Value enable;
  OpBuilder builder;
  DenseMap<Value, Arrival> arrivals;
  /// Each value one stage later.
  DenseMap<Value, Value> delayed;
};
} // namespace

int64_t Scheduler::getDelay(Operation *op) const {
  return TypeSwitch<Operation *, int64_t>(op)
      .Case<AddOp, SubOp, AboveOp>([](auto) { return adderDelay; })
      .Case<MulOp, RomOp, InstanceOp, OutputOp>([&](auto) { return period; })
      .Case([](SelectOp select) {
        return llvm::divideCeil(bitsOf(select.getIndex()), 2);
      })
      .Case([](EqualOp) { return 1; })
      // Single bits join the logic after them.
      .Case<AndOp, OrOp, XorOp>([](auto gate) { return bitsOf(gate) > 1; })
      .Default(int64_t{0});
}

/// `value` as it is in a later `stage`.
Value Scheduler::delay(Value value, int64_t stage) {
  while (!isTimeless(value) && arrivals[value].stage < stage) {
    Value later = delayed.lookup(value);
    if (!later) {
      Arrival arrival{arrivals[value].stage + 1};
      Operation *op = value.getDefiningOp();
      // Copies of the sign and constant bits need no registers.
      if (isa_and_present<ExtendOp, ConcatOp>(op) &&
          (isa<ExtendOp>(op) ||
           llvm::any_of(op->getOperands(),
                        [&](Value part) { return isTimeless(part); }))) {
        auto parts = llvm::map_to_vector(op->getOperands(), [&](Value part) {
          return delay(part, arrival.stage);
        });
        later = builder.clone(*op)->getResult(0);
        later.getDefiningOp()->setOperands(parts);
      } else {
        later = RegOp::create(builder, value.getLoc(), value, enable,
                              /*reset=*/bitsOf(value) == 1);
      }
      delayed[value] = later;
      arrivals[later] = arrival;
    }
    value = later;
  }
  return value;
}

LogicalResult Scheduler::run() {
  Arrival start;
  for (Operation &op : *module.getBody()) {
    start = {};
    for (Value operand : op.getOperands())
      start = std::max(start, arrivals.lookup(operand));
    int64_t own = getDelay(&op);
    if (start.delay > 0 && start.delay + own > period)
      start = {start.stage + 1};
    builder.setInsertionPoint(&op);
    for (OpOperand &operand : op.getOpOperands())
      operand.set(delay(operand.get(), start.stage));

    Arrival end{start.stage, std::min(start.delay + own, period)};
    if (auto instance = dyn_cast<InstanceOp>(op)) {
      auto callee =
          modules.lookup<RTLModuleOp>(instance.getCalleeAttr().getAttr());
      if (!callee.getLatency())
        return instance.emitOpError("cannot be balanced, as ")
               << instance.getCalleeAttr() << " has no latency";
      end = {start.stage + *callee.getLatency()};
      if (end.stage > maxLatency)
        return instance.emitOpError("ends after more than 2^20 cycles");
    }
    for (Value result : op.getResults())
      arrivals[result] = end;
  }
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*module.getBody())))
    if (isa<ExtendOp, ConcatOp>(op) && op.use_empty())
      op.erase();
  module.setFeedforward(false);
  module.setLatency(start.stage);
  return success();
}

namespace {
struct PipelinePass : rtl::impl::PipelineBase<PipelinePass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable modules(getOperation());
    for (auto module : getOperation().getOps<RTLModuleOp>())
      if (module.getFeedforward() &&
          failed(Scheduler(module, modules,
                           adderDelay * std::max<int64_t>(adders, 1))
                     .run()))
        return signalPassFailure();
  }
};
} // namespace
