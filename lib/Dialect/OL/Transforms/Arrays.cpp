//===- Arrays.cpp - Static arrays for kernels -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Arrays.h"

#include "Dialect/OL/IR/Layout.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace spiral;
using namespace spiral::ol;

static MemRefType memrefOf(Value array) {
  return cast<MemRefType>(array.getType());
}

static MutableArrayRef<OpOperand> getArrays(ApplyOp apply) {
  return apply->getOpOperands().drop_front();
}

/// Leaves `builder` in the innermost of new loops from 0 to each of `counts`.
static SmallVector<scf::ForOp> enterLoops(ImplicitLocOpBuilder &builder,
                                          ArrayRef<OpFoldResult> counts) {
  auto index = [&](OpFoldResult n) {
    return getValueOrCreateConstantIndexOp(builder, builder.getLoc(), n);
  };
  return llvm::map_to_vector(counts, [&](OpFoldResult count) {
    Value zero = index(builder.getIndexAttr(0)),
          one = index(builder.getIndexAttr(1));
    auto loop = scf::ForOp::create(builder, zero, index(count), one);
    builder.setInsertionPointToStart(loop.getBody());
    return loop;
  });
}

/// Restricts `apply` to `count` indices of its first dimension.
static void takeRows(ImplicitLocOpBuilder &builder, ApplyOp apply, Value first,
                     OpFoldResult count) {
  for (OpOperand &array : getArrays(apply)) {
    SmallVector<OpFoldResult> sizes = {count};
    llvm::append_range(
        sizes,
        getAsIndexOpFoldResult(builder.getContext(),
                               memrefOf(array.get()).getShape().drop_front()));
    SmallVector<OpFoldResult> offsets(sizes.size(), builder.getIndexAttr(0)),
        steps(sizes.size(), builder.getIndexAttr(1));
    offsets.front() = first;
    array.set(
        memref::SubViewOp::create(builder, array.get(), offsets, sizes, steps));
  }
}

ApplyOp ol::peelBlocks(ApplyOp apply) {
  // From 64 elements, one vector fills the lanes as well.
  constexpr int64_t block = 16, longest = 63;
  OperatorType type = typeOf(apply.getFormula());
  if (apply.getOutputs().empty() || apply.getBatchRank() != 1 ||
      !type.isRepeatable() ||
      std::max(type.getRows(), type.getColumns()) > longest ||
      llvm::any_of(getArrays(apply), [](OpOperand &array) {
        return memrefOf(array.get()).hasStaticShape();
      }))
    return nullptr;

  ImplicitLocOpBuilder builder(apply.getLoc(), apply);
  auto count = cast<Value>(apply.getBatchSizes(builder).front());
  Value zero = arith::ConstantIndexOp::create(builder, 0),
        step = arith::ConstantIndexOp::create(builder, block);
  Value rest = arith::RemUIOp::create(builder, count, step);
  Value end = arith::SubIOp::create(builder, count, rest);
  auto loop = scf::ForOp::create(builder, zero, end, step);
  auto blocks = cast<ApplyOp>(apply->clone());
  takeRows(builder, apply, end, rest);

  builder.setInsertionPointToStart(loop.getBody());
  takeRows(builder, blocks, loop.getInductionVar(),
           builder.getIndexAttr(block));
  blocks.setBatch(1);
  builder.insert(blocks);
  return blocks;
}

/// Moves `apply` into loops over its batch, and returns the outermost op.
static Operation *loopOverBatch(ApplyOp apply) {
  ImplicitLocOpBuilder builder(apply.getLoc(), apply);
  SmallVector<scf::ForOp> loops =
      enterLoops(builder, apply.getBatchSizes(builder));
  apply.removeBatchAttr();
  if (loops.empty())
    return apply;

  for (OpOperand &array : getArrays(apply)) {
    MemRefType type = memrefOf(array.get());
    ArrayRef<int64_t> shape = type.getShape().drop_front(loops.size());
    SmallVector<OpFoldResult> offsets(type.getRank(), builder.getIndexAttr(0)),
        sizes(loops.size(), builder.getIndexAttr(1)),
        steps(type.getRank(), builder.getIndexAttr(1));
    for (auto [offset, loop] : llvm::zip(offsets, loops))
      offset = loop.getInductionVar();
    llvm::append_range(sizes,
                       getAsIndexOpFoldResult(builder.getContext(), shape));
    array.set(builder.createOrFold<memref::SubViewOp>(
        memref::SubViewOp::inferRankReducedResultType(shape, type, offsets,
                                                      sizes, steps),
        array.get(), offsets, sizes, steps));
  }
  apply->moveBefore(loops.back().getBody()->getTerminator());
  return loops.front();
}

/// Loops, as a strided `memref.copy` would call MLIR's run-time library.
static void buildCopy(ImplicitLocOpBuilder builder, Value from, Value to) {
  auto position = llvm::map_to_vector(
      enterLoops(builder, getAsIndexOpFoldResult(builder.getContext(),
                                                 memrefOf(from).getShape())),
      [](scf::ForOp loop) { return loop.getInductionVar(); });
  memref::StoreOp::create(
      builder, memref::LoadOp::create(builder, from, position), to, position);
}

/// Replaces `use` by a contiguous array. Memory for a copy outlasts `nest`.
static void makeContiguous(OpOperand &use, bool isWritten, Operation *nest) {
  Value array = use.get();
  MemRefType type = memrefOf(array);
  MLIRContext *context = type.getContext();
  ImplicitLocOpBuilder builder(nest->getLoc(), nest);
  Value copy = ownDeallocation(memref::AllocOp::create(
      builder, MemRefType::get(type.getShape(), type.getElementType()),
      builder.getI64IntegerAttr(cacheLineBytes)));
  builder.setInsertionPointAfter(nest);
  ownDeallocation(memref::DeallocOp::create(builder, copy));

  SmallVector<int64_t> strides = computeStrides(type.getShape());
  auto contiguous = MemRefType::get(
      type.getShape(), type.getElementType(),
      StridedLayoutAttr::get(context, ShapedType::kDynamic, strides));
  builder.setInsertionPoint(use.getOwner());
  Value view = memref::CastOp::create(builder, contiguous, copy);
  Value needsCopy = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
  if (type.isStrided() && !type.getMemorySpace()) {
    auto actual = memref::ExtractStridedMetadataOp::create(builder, array);
    needsCopy = arith::ConstantIntOp::create(builder, 0, /*width=*/1);
    for (auto [extent, stride, wanted] :
         llvm::zip_equal(type.getShape(), actual.getStrides(), strides))
      if (extent > 1)
        needsCopy = builder.createOrFold<arith::OrIOp>(
            needsCopy, arith::CmpIOp::create(
                           builder, arith::CmpIPredicate::ne, stride,
                           arith::ConstantIndexOp::create(builder, wanted)));
    view = arith::SelectOp::create(
        builder, needsCopy, view,
        memref::ReinterpretCastOp::create(
            builder, contiguous, actual.getBaseBuffer(), actual.getOffset(),
            getAsIndexOpFoldResult(context, type.getShape()),
            getAsIndexOpFoldResult(context, strides)));
  }
  use.set(view);

  if (isWritten)
    builder.setInsertionPointAfter(use.getOwner());
  builder.setInsertionPoint(
      scf::IfOp::create(builder, needsCopy, /*withElseRegion=*/false)
          .thenYield());
  buildCopy(builder, isWritten ? copy : array, isWritten ? array : copy);
}

LogicalResult ol::makeArraysStatic(ApplyOp apply) {
  if (apply.getOutputs().empty())
    return apply.emitOpError("must write one memref; bufferize it first");
  Operation *nest = loopOverBatch(apply);
  for (Value output : apply.getOutputs())
    if (getLayout(memrefOf(output)) && !isInjective(memrefOf(output)))
      return apply.emitError(
          "the strides of the output let its elements overlap");

  auto resolve = [&](MutableOperandRange arrays, bool isSplit, bool isWritten) {
    bool partsDiffer = isSplit && getLayout(memrefOf(arrays[0].get())) !=
                                      getLayout(memrefOf(arrays[1].get()));
    for (OpOperand &array : arrays)
      if (partsDiffer || !getLayout(memrefOf(array.get())))
        makeContiguous(array, isWritten, nest);
  };
  resolve(apply.getInputsMutable(), apply.getSplitIn(), /*isWritten=*/false);
  resolve(apply.getOutputsMutable(), apply.getSplitOut(), /*isWritten=*/true);
  return success();
}
