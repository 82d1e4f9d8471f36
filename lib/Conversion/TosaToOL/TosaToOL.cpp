//===- TosaToOL.cpp - The FFTs of TOSA as formulas ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"

#include "Dialect/OL/Rules/Formula.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace spiral {
#define GEN_PASS_DEF_TOSATOOL
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;

/// The height and width of the input of `op`.
static ArrayRef<int64_t> getSizes(Operation *op) {
  return cast<ShapedType>(op->getOperand(0).getType()).getShape().drop_front();
}

/// Why `op` has no formula, if it has none.
static std::optional<StringRef> findObstacle(Operation *op) {
  for (Type type : op->getOperandTypes()) {
    auto array = dyn_cast<RankedTensorType>(type);
    if (!array || ShapedType::isDynamicShape(array.getShape().drop_front()))
      return "its height and width are not static";
    if (!isa<Float32Type, Float64Type>(array.getElementType()))
      return "its elements are neither f32 nor f64";
  }
  if (!llvm::product_of(getSizes(op), Size()).isValid())
    return "it has more than 2^39 points";
  return std::nullopt;
}

static LogicalResult
replaceBy(Operation *op, PatternRewriter &rewriter,
          function_ref<Formula(ArrayRef<int64_t>)> transform) {
  if (std::optional<StringRef> obstacle = findObstacle(op))
    return rewriter.notifyMatchFailure(op, *obstacle);
  Type complex = ComplexType::get(getElementTypeOrSelf(op->getOperand(0)));
  Value formula =
      transform(getSizes(op)).build({rewriter, op->getLoc(), complex});
  // The results may be declared with less of their shape.
  auto input = cast<RankedTensorType>(op->getOperand(0).getType());
  Type part = input.clone({input.getDimSize(0), input.getDimSize(1),
                           rowsOf(formula) / input.getDimSize(1)});
  auto apply = ApplyOp::create(
      rewriter, op->getLoc(), {part, part}, formula, op->getOperands(),
      ValueRange(),
      /*inPlace=*/false, /*batch=*/rewriter.getI64IntegerAttr(1),
      /*splitIn=*/op->getNumOperands() == 2, /*splitOut=*/true);
  SmallVector<Value> results;
  for (auto [result, type] :
       llvm::zip_equal(apply.getResults(), op->getResultTypes()))
    results.push_back(type == part ? Value(result)
                                   : mlir::tensor::CastOp::create(
                                         rewriter, op->getLoc(), type, result));
  rewriter.replaceOp(op, results);
  return success();
}

// Neither direction is scaled.
static LogicalResult convertFFT(tosa::FFT2dOp op, PatternRewriter &rewriter) {
  return replaceBy(op, rewriter, [&](ArrayRef<int64_t> sizes) {
    return MDDFT(sizes, op.getInverse() ? 1 : -1);
  });
}

static LogicalResult convertRealFFT(tosa::RFFT2dOp op,
                                    PatternRewriter &rewriter) {
  return replaceBy(op, rewriter, PRDFT);
}

void spiral::populateTosaToOLPatterns(RewritePatternSet &patterns) {
  patterns.add(convertFFT).add(convertRealFFT);
}

namespace {
struct TosaToOLPass : spiral::impl::TosaToOLBase<TosaToOLPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateTosaToOLPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
    getOperation()->walk([](Operation *op) {
      if (isa<tosa::FFT2dOp, tosa::RFFT2dOp>(op))
        emitWarning(op->getLoc())
            << op->getName() << " is left as it is: " << *findObstacle(op);
    });
  }
};
} // namespace
