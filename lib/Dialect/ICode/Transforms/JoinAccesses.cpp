//===- JoinAccesses.cpp - Wide loads and stores for a GPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

#include "llvm/ADT/MapVector.h"

namespace spiral::icode {
#define GEN_PASS_DEF_JOINACCESSES
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

/// The greatest divisor of `limit` that is known to divide `index`.
static int64_t getFactor(Value index, int64_t limit) {
  if (std::optional<int64_t> constant = index ? getConstantIntValue(index) : 0)
    return std::gcd(*constant, limit);
  Operation *op = index.getDefiningOp();
  auto operand = [&](unsigned n) {
    return getFactor(op->getOperand(n), limit);
  };
  if (isa_and_present<arith::MulIOp>(op))
    return std::gcd(operand(0) * operand(1), limit);
  if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::RemUIOp>(op))
    return std::gcd(operand(0), operand(1));
  if (auto lookup = dyn_cast_if_present<LookupOp>(op))
    return llvm::accumulate(lookup.evaluate(), limit,
                            std::gcd<int64_t, int64_t>);
  return 1;
}

static DenseI64ArrayAttr repeatThresholds(DenseI64ArrayAttr thresholds,
                                          size_t lanes) {
  if (!thresholds)
    return nullptr;
  SmallVector<int64_t> repeated;
  for (int64_t threshold : thresholds.asArrayRef())
    repeated.append(lanes, threshold);
  return DenseI64ArrayAttr::get(thresholds.getContext(), repeated);
}

static void join(MutableArrayRef<LoadOp> run) {
  LoadOp low = run.front();
  IRRewriter rewriter(
      *llvm::min_element(run, std::mem_fn(&Operation::isBeforeInBlock)));
  Value wide = LoadOp::create(
      rewriter, low.getLoc(), withLanes(low.getType(), std::ssize(run)),
      low.getArray(), low.getBase(), low.getOffset(), nullptr, low.getGuards(),
      repeatThresholds(low.getThresholdsAttr(), run.size()));
  for (auto [lane, load] : llvm::enumerate(run)) {
    rewriter.setInsertionPoint(load);
    rewriter.replaceOpWithNewOp<ExtractOp>(load, wide, lane);
  }
}

static void join(MutableArrayRef<StoreOp> run) {
  StoreOp low = run.front();
  IRRewriter rewriter(
      *llvm::max_element(run, std::mem_fn(&Operation::isBeforeInBlock)));
  Value wide =
      PackOp::create(rewriter, low.getLoc(),
                     withLanes(low.getValue().getType(), std::ssize(run)),
                     llvm::map_to_vector(run, [](StoreOp store) -> Value {
                       return store.getValue();
                     }));
  StoreOp::create(rewriter, low.getLoc(), wide, low.getArray(), low.getBase(),
                  low.getOffset(), nullptr, low.getGuards(),
                  repeatThresholds(low.getThresholdsAttr(), run.size()));
  for (StoreOp store : run)
    store.erase();
}

template <typename Access>
static void joinAll(Block &block) {
  llvm::MapVector<std::pair<Value, Value>, SmallVector<Access>> byBase;
  for (Access op : block.getOps<Access>())
    if (!isa<VectorType>(op.getValue().getType()))
      byBase[{op.getArray(), op.getBase()}].push_back(op);

  for (auto &[base, ops] : byBase) {
    llvm::stable_sort(
        ops, [](Access a, Access b) { return a.getOffset() < b.getOffset(); });
    int64_t widest = getFactor(
        base.second,
        128 / ops.front().getValue().getType().getIntOrFloatBitWidth());
    for (MutableArrayRef<Access> rest = ops; !rest.empty();) {
      Access first = rest.front();
      auto isRun = [&](size_t width) {
        return width <= rest.size() &&
               llvm::all_of(
                   llvm::enumerate(rest.take_front(width)), [&](auto next) {
                     Access op = next.value();
                     return op.getOffset() ==
                                first.getOffset() +
                                    static_cast<int64_t>(next.index()) &&
                            llvm::equal(op.getGuards(), first.getGuards()) &&
                            op.getThresholdsAttr() == first.getThresholdsAttr();
                   });
      };
      size_t width = std::gcd(first.getOffset(), widest);
      while (!isRun(width))
        width /= 2;
      if (width > 1)
        join(rest.take_front(width));
      rest = rest.drop_front(width);
    }
  }
}

namespace {
struct JoinAccessesPass : icode::impl::JoinAccessesBase<JoinAccessesPass> {
  void runOnOperation() override {
    SmallVector<ShareOp> loops;
    getOperation()->walk([&](ShareOp loop) {
      if (loop->getParentOfType<GridOp>() && loadsFirst(*loop.getBody()))
        loops.push_back(loop);
    });
    for (ShareOp loop : loops) {
      joinAll<LoadOp>(*loop.getBody());
      joinAll<StoreOp>(*loop.getBody());
    }
  }
};
} // namespace
