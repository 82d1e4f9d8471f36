//===- Unroll.cpp - Unrolling short loops ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"

namespace spiral::icode {
#define GEN_PASS_DEF_UNROLL
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

namespace {
struct UnrollPass : icode::impl::UnrollBase<UnrollPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](scf::ForOp loop) {
      if (isShort(loop) && failed(loopUnrollFull(loop)))
        signalPassFailure();
    });
  }

  bool isShort(scf::ForOp loop) {
    std::optional<APInt> trips = loop.getStaticTripCount();
    int64_t ops = 0;
    for (Operation &op : *loop.getBody()) {
      if (op.getNumRegions() != 0)
        return false;
      ops += isa_and_present<ICodeDialect>(op.getDialect());
    }
    return trips && ops > 0 && trips->isStrictlyPositive() &&
           trips->sle(limit / ops);
  }
};
} // namespace
