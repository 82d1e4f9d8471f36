//===- Bufferization.cpp - ol.apply from tensors to memrefs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"
#include "Dialect/OL/Transforms/Passes.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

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
    getOperation()->walk([](ApplyOp apply) {
      for (Value output : apply.getOutputs())
        if (auto alloc = output.getDefiningOp<memref::AllocOp>())
          freeIfLocal(alloc);
    });
  }

  static void freeIfLocal(memref::AllocOp alloc) {
    Block *block = alloc->getBlock();
    Operation *lastUser = alloc;
    for (Operation *user : alloc->getUsers()) {
      Operation *ancestor = block->findAncestorOpInBlock(*user);
      auto store = dyn_cast<memref::StoreOp>(user);
      if (!ancestor || ancestor->hasTrait<OpTrait::IsTerminator>() ||
          (store ? store.getValue() == alloc
                 : !isa<ApplyOp, memref::LoadOp, memref::CopyOp, memref::DimOp>(
                       user)))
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
