//===- SplitMasks.cpp - Masks as narrower accesses ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

namespace spiral::icode {
#define GEN_PASS_DEF_SPLITMASKS
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

/// Cuts the active lanes into pieces that each begin at a multiple of their
/// length, and so are one instruction to extract or insert.
template <typename Access>
static void forEachPiece(Access op,
                         function_ref<void(int64_t, int64_t)> visit) {
  int64_t begin = op.getMaskAttr()[0], end = op.getMaskAttr()[1];
  for (int64_t length; begin < end; begin += length) {
    length = std::gcd<int64_t>(begin, llvm::bit_floor<uint64_t>(end - begin));
    visit(begin, length);
  }
}

static void split(StoreOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value whole = op.getValue();
  forEachPiece(op, [&](int64_t begin, int64_t length) {
    Value piece = length == 1
                      ? Value(ExtractOp::create(builder, whole, begin))
                      : ShuffleOp::create(
                            builder, whole, whole,
                            llvm::to_vector(llvm::seq(begin, begin + length)));
    StoreOp::create(builder, piece, op.getArray(), op.getBase(),
                    op.getOffset() + begin, nullptr, ValueRange(), nullptr);
  });
  op.erase();
}

static void split(LoadOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  int64_t lanes = lanesOf(op.getType());
  Value whole = ConstantOp::create(builder, op.getType(),
                                   RealAttr::get(op.getContext(), 0));
  forEachPiece(op, [&](int64_t begin, int64_t length) {
    Value piece = LoadOp::create(
        builder, withLanes(getElementTypeOrSelf(whole), length), op.getArray(),
        op.getBase(), op.getOffset() + begin, nullptr, ValueRange(), nullptr);
    SmallVector<int64_t> repeat, blend;
    for (int64_t lane : llvm::seq(lanes)) {
      repeat.push_back(lane % length);
      blend.push_back(lane >= begin && lane < begin + length ? lanes + lane
                                                             : lane);
    }
    Value repeated = length == 1
                         ? Value(PackOp::create(builder, op.getType(), piece))
                         : ShuffleOp::create(builder, piece, piece, repeat);
    whole = ShuffleOp::create(builder, whole, repeated, blend);
  });
  op.replaceAllUsesWith(whole);
  op.erase();
}

template <typename Access>
static bool hasOnlyMask(Access op) {
  return op.getMask() && op.getGuards().empty() &&
         isa<VectorType>(op.getValue().getType());
}

namespace {
struct SplitMasksPass : icode::impl::SplitMasksBase<SplitMasksPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (auto store = dyn_cast<StoreOp>(op); store && hasOnlyMask(store))
        split(store);
      else if (auto load = dyn_cast<LoadOp>(op);
               loads && load && hasOnlyMask(load))
        split(load);
    });
  }
};
} // namespace
