//===- Unroll.cpp - Unrolling short loops ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace spiral::icode {
#define GEN_PASS_DEF_UNROLL
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

/// The icode ops that `op` is once its loops are unrolled, saturating.
static Size countUnrolled(Operation *op) {
  Size count = isa_and_present<ICodeDialect>(op->getDialect()) ? 1 : 0;
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      count = count + countUnrolled(&nested);
  if (auto share = dyn_cast<ShareOp>(op))
    return count * share.getCount();
  auto loop = dyn_cast<scf::ForOp>(op);
  if (!loop || count == 0)
    return count;
  std::optional<APInt> trips = loop.getStaticTripCount();
  return count * (trips && trips->isStrictlyPositive() ? trips->getSExtValue()
                                                       : Size::limit);
}

/// Joins iterations of each innermost loop of icode that has enough of them.
static void unrollInnermost(Operation *function, int64_t factor) {
  SmallVector<scf::ForOp> loops;
  function->walk([&](scf::ForOp loop) {
    std::optional<APInt> trips = loop.getStaticTripCount();
    if (trips && trips->sge(factor) && countUnrolled(loop) > 0 &&
        loop.getOps<scf::ForOp>().empty())
      loops.push_back(loop);
  });
  for (scf::ForOp loop : loops)
    (void)loopUnrollByFactor(loop, factor);
}

namespace {
struct UnrollPass : icode::impl::UnrollBase<UnrollPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](FunctionOpInterface function) {
      auto settings = ol::SettingsAttr::lookup(function);
      Size whole = settings.getFunctionOps().value_or(functionOps);
      Size limit = countUnrolled(function) <= whole
                       ? whole
                       : settings.getLoopOps().value_or(loopOps);
      function.walk([&](scf::ForOp loop) {
        Size count = countUnrolled(loop);
        if (count > 0 && count <= limit && failed(loopUnrollFull(loop)))
          signalPassFailure();
      });
      if (settings.getUnroll() > 1)
        unrollInnermost(function, settings.getUnroll());
    });
  }
};
} // namespace
