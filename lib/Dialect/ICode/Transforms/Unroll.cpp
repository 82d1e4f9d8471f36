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
  auto loop = dyn_cast<scf::ForOp>(op);
  if (!loop || count == 0)
    return count;
  std::optional<APInt> trips = loop.getStaticTripCount();
  return count * (trips && trips->isStrictlyPositive() ? trips->getSExtValue()
                                                       : Size::limit);
}

namespace {
struct UnrollPass : icode::impl::UnrollBase<UnrollPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](FunctionOpInterface function) {
      Size whole = functionOps.getValue();
      Size limit =
          countUnrolled(function) <= whole ? whole : loopOps.getValue();
      function.walk([&](scf::ForOp loop) {
        Size count = countUnrolled(loop);
        if (count > 0 && count <= limit && failed(loopUnrollFull(loop)))
          signalPassFailure();
      });
    });
  }
};
} // namespace
