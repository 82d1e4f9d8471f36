//===- Bufferization.cpp - ol.apply from tensors to memrefs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"
#include "Dialect/OL/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace spiral::ol {
#define GEN_PASS_DEF_FREERESULTS
#include "Dialect/OL/Transforms/Passes.h.inc"
} // namespace spiral::ol

using namespace spiral;
using namespace spiral::ol;
using namespace mlir::bufferization;

namespace {
/// `ol.apply` reads its inputs and writes new buffers.
struct ApplyModel
    : BufferizableOpInterface::ExternalModel<ApplyModel, ApplyOp> {
  bool bufferizesToAllocation(Operation *, Value) const { return true; }
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }
  FailureOr<BufferLikeType> getBufferType(Operation *, Value value,
                                          const BufferizationOptions &,
                                          const BufferizationState &,
                                          SmallVector<Value> &) const {
    return cast<BufferLikeType>(getMemRefTypeWithStaticIdentityLayout(
        cast<TensorType>(value.getType())));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto apply = cast<ApplyOp>(op);
    SmallVector<Value> inputs, outputs;
    auto append = [](SmallVector<Value> &list, FailureOr<Value> buffer) {
      list.push_back(buffer.value_or(nullptr));
    };
    for (Value input : apply.getInputs())
      append(inputs, getBuffer(rewriter, input, options, state));
    if (is_contained(inputs, nullptr))
      return failure();
    for (Type result : apply.getResultTypes()) {
      auto type = cast<MemRefType>(
          getMemRefTypeWithStaticIdentityLayout(cast<TensorType>(result)));
      SmallVector<Value> batch;
      for (int64_t dimension : llvm::seq(type.getRank()))
        if (type.isDynamicDim(dimension))
          batch.push_back(rewriter.createOrFold<memref::DimOp>(
              op->getLoc(), inputs.front(), dimension));
      append(outputs, options.createAlloc(rewriter, op->getLoc(), type, batch));
    }
    if (is_contained(outputs, nullptr))
      return failure();

    ApplyOp::create(rewriter, op->getLoc(), TypeRange(), apply.getFormula(),
                    inputs, outputs, apply.getInPlace(), apply.getBatchAttr(),
                    apply.getSplitIn(), apply.getSplitOut())
        ->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    replaceOpWithBufferizedValues(rewriter, op, outputs);
    return success();
  }
};

struct FreeResultsPass : ol::impl::FreeResultsBase<FreeResultsPass> {
  void runOnOperation() override {
    BufferViewFlowAnalysis views(getOperation());
    SetVector<memref::AllocOp> results;
    getOperation()->walk([&](ApplyOp apply) {
      for (Value output : apply.getOutputs())
        if (auto alloc = output.getDefiningOp<memref::AllocOp>())
          results.insert(alloc);
    });
    for (memref::AllocOp alloc : results)
      freeIfLocal(alloc, views);
  }

  /// Whether the owner of `use` at most reads, writes or views the array.
  static bool onlyBorrows(OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto store = dyn_cast<memref::StoreOp>(user))
      return store.getValue() != use.get();
    return isa<ApplyOp, linalg::LinalgOp, memref::CopyOp, memref::DimOp,
               memref::LoadOp, memref::CastOp, memref::CollapseShapeOp,
               memref::ExpandShapeOp, memref::SubViewOp, scf::ForOp,
               scf::YieldOp, vector::TransferReadOp, vector::TransferWriteOp>(
        user);
  }

  static void freeIfLocal(memref::AllocOp alloc,
                          const BufferViewFlowAnalysis &views) {
    Block *block = alloc->getBlock();
    Operation *lastUser = alloc;
    for (Value view : views.resolve(alloc))
      for (OpOperand &use : view.getUses()) {
        Operation *ancestor = block->findAncestorOpInBlock(*use.getOwner());
        if (!ancestor || ancestor->hasTrait<OpTrait::IsTerminator>() ||
            !onlyBorrows(use))
          return;
        if (lastUser->isBeforeInBlock(ancestor))
          lastUser = ancestor;
      }
    OpBuilder builder(block, std::next(lastUser->getIterator()));
    memref::DeallocOp::create(builder, alloc.getLoc(), alloc);
  }
};
} // namespace

void ol::registerBufferizationModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, OLDialect *) {
    ApplyOp::attachInterface<ApplyModel>(*context);
  });
}
