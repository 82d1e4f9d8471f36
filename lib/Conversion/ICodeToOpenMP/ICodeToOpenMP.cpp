//===- ICodeToOpenMP.cpp - Lowers threads to the omp dialect --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace spiral {
#define GEN_PASS_DEF_ICODETOOPENMP
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::icode;

/// Whether every thread of a region can run `op`: it is a stage, or a loop with
/// nothing but stages and pure ops.
static bool isTeamwork(Operation &op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  if (!loop)
    return isa<ParallelOp>(op);
  return loop.getNumResults() == 0 &&
         llvm::any_of(*loop.getBody(), isTeamwork) &&
         llvm::all_of(*loop.getBody(), [](Operation &inner) {
           return isTeamwork(inner) ||
                  (isPure(&inner) && inner.getNumRegions() == 0);
         });
}

static void lowerShare(ShareOp share, ParallelOp stage) {
  ImplicitLocOpBuilder builder(share.getLoc(), share);
  auto constant = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(builder, n);
  };
  int64_t p = stage.getCount(), count = share.getCount();
  Value product =
      builder.createOrFold<arith::MulIOp>(stage.getVariable(), constant(count));
  auto bound = [&](int64_t addend) {
    return builder.createOrFold<arith::DivUIOp>(
        builder.createOrFold<arith::AddIOp>(
            product, constant(addend + share.getRounding(p))),
        constant(p));
  };
  Value begin = bound(0), end = bound(count);
  auto loop = scf::ForOp::create(builder, begin, end, constant(1));
  IRRewriter(builder).inlineBlockBefore(
      share.getBody(), loop.getBody()->getTerminator(), loop.getInductionVar());
  share.erase();
}

static void lowerStage(ParallelOp stage, bool isLast) {
  for (ShareOp share : llvm::make_early_inc_range(stage.getOps<ShareOp>()))
    lowerShare(share, stage);
  ImplicitLocOpBuilder builder(stage.getLoc(), stage);
  auto constant = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(builder, n);
  };
  omp::LoopNestOperands bounds;
  bounds.loopLowerBounds = {constant(0)};
  bounds.loopUpperBounds = {constant(stage.getCount())};
  bounds.loopSteps = {constant(1)};
  auto sharing = omp::WsloopOp::create(builder);
  sharing.setScheduleKind(omp::ClauseScheduleKind::Static);
  sharing.setNowait(isLast);
  builder.createBlock(&sharing.getRegion());
  auto nest = omp::LoopNestOp::create(builder, bounds);
  nest.getRegion().takeBody(stage.getRegion());
  builder.setInsertionPointToEnd(&nest.getRegion().front());
  omp::YieldOp::create(builder);
  stage.erase();
}

static void buildRegion(ArrayRef<Operation *> work) {
  SmallVector<ParallelOp> stages;
  int64_t threads = 1;
  for (Operation *op : work)
    op->walk([&](ParallelOp stage) {
      stages.push_back(stage);
      threads = std::max(threads, stage.getCount());
    });
  // After the last, and so after the pure ops in between.
  ImplicitLocOpBuilder builder(work.front()->getLoc(), work.back());
  omp::ParallelOperands clauses;
  clauses.numThreads =
      arith::ConstantIntOp::create(builder, threads, /*width=*/32);
  auto region = omp::ParallelOp::create(builder, clauses);
  builder.createBlock(&region.getRegion());
  Operation *end = omp::TerminatorOp::create(builder);
  for (Operation *op : work)
    op->moveBefore(end);
  // The end of the region is the last stage's barrier.
  for (ParallelOp stage : stages)
    lowerStage(stage, /*isLast=*/stage == work.back());
}

static void lowerBlock(Block &block) {
  SmallVector<SmallVector<Operation *>> regions(1);
  for (Operation &op : block) {
    if (isTeamwork(op)) {
      regions.back().push_back(&op);
      continue;
    }
    if (!isPure(&op) && !regions.back().empty())
      regions.emplace_back();
    for (Region &region : op.getRegions())
      llvm::for_each(region, lowerBlock);
  }
  for (ArrayRef<Operation *> work : regions)
    if (!work.empty())
      buildRegion(work);
}

namespace {

struct ICodeToOpenMPPass : spiral::impl::ICodeToOpenMPBase<ICodeToOpenMPPass> {
  void runOnOperation() override {
    for (Region &region : getOperation()->getRegions())
      llvm::for_each(region, lowerBlock);
  }
};

} // namespace
