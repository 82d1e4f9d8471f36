//===- Stages.cpp - The code of one thread for a stage --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

#include <deque>

using namespace spiral;
using namespace spiral::icode;

/// A value, and the least that it must be.
using Guard = std::pair<Value, int64_t>;

template <typename Access>
static SmallVector<Guard> getGuards(Access op) {
  SmallVector<Guard> guards;
  for (auto [n, value] : llvm::enumerate(op.getGuards()))
    guards.emplace_back(value, getThresholds(op, n).front());
  return guards;
}

namespace {
/// One iteration of a shared loop in each thread. Its stores are built apart
/// from the rest, so that a barrier may come in between.
class Round {
public:
  Round(ImplicitLocOpBuilder &builder, ShareOp loop, Value thread,
        int64_t first);
  void compute();
  void store();

private:
  Value lookup(Value value);
  Value test(ArrayRef<Guard> guards, Value all = nullptr);
  SmallVector<Value> buildIf(Value condition, TypeRange types,
                             function_ref<SmallVector<Value>()> body,
                             bool elseZero = false);
  template <typename Access>
  Access cloneUnguarded(Access op);
  template <typename Access>
  Value testOwnGuards(Access op);

  ImplicitLocOpBuilder &builder;
  ShareOp loop;
  IRMapping mapping;
  /// What all stores depend on. Without that the iteration has nothing to do.
  SmallVector<Guard> common;
  /// Whether this thread has an iteration with something to do, or null if all
  /// do.
  Value isActive;
  SetVector<Value> stored;
  SmallVector<Value> results;
};
} // namespace

static bool usesLookup(Value index) {
  Operation *op = index.getDefiningOp();
  return op &&
         (isa<LookupOp>(op) || llvm::any_of(op->getOperands(), usesLookup));
}

Round::Round(ImplicitLocOpBuilder &builder, ShareOp loop, Value thread,
             int64_t first)
    : builder(builder), loop(loop) {
  auto constant = [&](int64_t n) {
    return arith::ConstantIndexOp::create(builder, n);
  };
  mapping.map(loop.getVariable(),
              builder.createOrFold<arith::AddIOp>(thread, constant(first)));
  if (int64_t left = loop.getCount() - first;
      left < loop.getParentOp().getCount())
    isActive = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt, thread,
                                     constant(left));

  for (auto [n, op] : llvm::enumerate(loop.getOps<StoreOp>())) {
    SmallVector<Guard> own = getGuards(op);
    if (n == 0)
      common = own;
    // A thread without an iteration would look beyond a table.
    llvm::erase_if(common, [&](Guard guard) {
      return !llvm::is_contained(own, guard) || usesLookup(guard.first);
    });
    stored.insert(op.getValue());
  }
  isActive = test(common, isActive);
}

/// Builds `value` where it is first needed.
Value Round::lookup(Value value) {
  if (Operation *op = value.getDefiningOp();
      op && op->getParentOp() == loop && !mapping.contains(value)) {
    llvm::for_each(op->getOperands(), [&](Value operand) { lookup(operand); });
    builder.clone(*op, mapping);
  }
  return mapping.lookupOrDefault(value);
}

Value Round::test(ArrayRef<Guard> guards, Value all) {
  for (auto [value, least] : guards) {
    Value index = lookup(value);
    Value own =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::sge, index,
                              arith::ConstantIndexOp::create(builder, least));
    all = all ? arith::AndIOp::create(builder, all, own) : own;
  }
  return all;
}

template <typename Access>
Value Round::testOwnGuards(Access op) {
  return test(llvm::filter_to_vector(getGuards(op), [&](Guard guard) {
    return !llvm::is_contained(common, guard);
  }));
}

template <typename Access>
Access Round::cloneUnguarded(Access op) {
  llvm::for_each(op->getOperands(), [&](Value operand) { lookup(operand); });
  auto copy = cast<Access>(builder.clone(*op, mapping));
  copy.getGuardsMutable().clear();
  copy.removeThresholdsAttr();
  return copy;
}

SmallVector<Value> Round::buildIf(Value condition, TypeRange types,
                                  function_ref<SmallVector<Value>()> body,
                                  bool elseZero) {
  if (!condition)
    return body();
  llvm::SaveAndRestore within(mapping);
  auto branch =
      scf::IfOp::create(builder, types, condition, /*addThenBlock=*/true,
                        /*addElseBlock=*/!types.empty());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, body());
  if (types.empty())
    return {};
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(
      builder, llvm::map_to_vector(types, [&](Type type) -> Value {
        if (elseZero)
          return ConstantOp::create(builder, type,
                                    RealAttr::get(builder.getContext(), 0));
        return ub::PoisonOp::create(builder, type);
      }));
  return branch.getResults();
}

void Round::compute() {
  results = buildIf(isActive, ValueRange(stored.getArrayRef()).getTypes(), [&] {
    for (Operation &op : *loop.getBody()) {
      if (auto load = dyn_cast<LoadOp>(op))
        mapping.map(
            load.getValue(),
            buildIf(
                testOwnGuards(load), load.getType(),
                [&] { return SmallVector<Value>{cloneUnguarded(load)}; },
                /*elseZero=*/true)
                .front());
      else if (!isa<StoreOp>(op) && !op.getResult(0).getType().isIndex())
        lookup(op.getResult(0));
    }
    return llvm::map_to_vector(stored,
                               [&](Value value) { return lookup(value); });
  });
}

void Round::store() {
  mapping.map(stored, results);
  buildIf(isActive, {}, [&] {
    for (StoreOp op : loop.getOps<StoreOp>()) {
      if (op.getBase())
        lookup(op.getBase());
      buildIf(testOwnGuards(op), {}, [&] {
        cloneUnguarded(op);
        return SmallVector<Value>();
      });
    }
    return SmallVector<Value>();
  });
}

template <typename Access>
static bool isWhole(Access op) {
  return !op.getMask() &&
         llvm::all_of(llvm::seq(op.getGuards().size()), [&](size_t n) {
           return llvm::all_equal(getThresholds(op, n));
         });
}

static LogicalResult checkStage(ParallelOp stage) {
  constexpr int64_t mostRounds = 4096;
  for (Operation &op : *stage.getBody()) {
    auto loop = dyn_cast<ShareOp>(op);
    if (!loop && (!isPure(&op) || op.getNumRegions()))
      return op.emitOpError("must stand in an icode.share to run on a GPU");
    if (loop && !(loadsFirst(*loop.getBody()) &&
                  llvm::all_of(loop.getOps<LoadOp>(), isWhole<LoadOp>) &&
                  llvm::all_of(loop.getOps<StoreOp>(), isWhole<StoreOp>)))
      return op.emitOpError("runs on a GPU only as straight-line code without "
                            "masks, that loads before it stores");
    if (loop && loop.getCount() > mostRounds * stage.getCount())
      return op.emitOpError("gives a GPU's thread more than ")
             << mostRounds << " iterations";
  }
  return success();
}

LogicalResult spiral::lowerStage(ImplicitLocOpBuilder &builder,
                                 ParallelOp stage, Value thread) {
  if (failed(checkStage(stage)))
    return failure();
  stage.getVariable().replaceAllUsesWith(thread);
  std::deque<Round> waiting;
  for (Operation &op : llvm::make_early_inc_range(*stage.getBody())) {
    auto loop = dyn_cast<ShareOp>(op);
    if (!loop) {
      op.moveBefore(stage);
      continue;
    }
    // A copy has all its loads under way before the first store waits for one.
    bool waits =
        stage.getBuffered() ||
        llvm::none_of(*loop.getBody(), llvm::IsaPred<AddOp, SubOp, FmaOp>);
    for (int64_t first = 0; first < loop.getCount();
         first += stage.getCount()) {
      waiting.emplace_back(builder, loop, thread, first).compute();
      if (!waits) {
        waiting.back().store();
        waiting.pop_back();
      }
    }
  }
  if (stage.getBuffered())
    gpu::BarrierOp::create(builder);
  for (Round &round : waiting)
    round.store();
  stage.erase();
  return success();
}
