//===- LinalgToOL.cpp - Matrix products from linalg -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"

#include "Dialect/OL/Rules/Formula.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace spiral {
#define GEN_PASS_DEF_LINALGTOOL
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;

/// Whether `map` takes these dimensions of (m, n, k), and if so in reverse.
static std::optional<bool> isTransposed(AffineMap map, unsigned row,
                                        unsigned column) {
  for (bool transposed : {false, true})
    if (map == AffineMap::getMultiDimMapWithTargets(
                   3, {transposed ? column : row, transposed ? row : column},
                   map.getContext()))
      return transposed;
  return std::nullopt;
}

static bool isCleared(Value tensor) {
  auto fill = tensor.getDefiningOp<linalg::FillOp>();
  return fill && matchPattern(fill.value(), m_AnyZeroFloat());
}

// linalg.matmul: C + A·B -> Map(+)·(I × MMM)(C, A, B)
static LogicalResult convertMatmul(linalg::MatmulOp op,
                                   PatternRewriter &rewriter) {
  Value a = op.getInputs()[0], b = op.getInputs()[1], c = op.getOutputs()[0];
  Type real = getElementTypeOrSelf(c);
  auto isPlain = [&](Type type) {
    auto array = dyn_cast<ShapedType>(type);
    return array && array.hasStaticShape() && array.getElementType() == real &&
           Size(array.getNumElements()).isValid() &&
           isa<MemRefType>(type) == isa<MemRefType>(c.getType());
  };
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  std::optional<bool> turnsA = isTransposed(maps[0], 0, 2),
                      turnsB = isTransposed(maps[1], 2, 1);
  if (!(real.isF32() || real.isF64()) ||
      !llvm::all_of(op->getOperandTypes(), isPlain) || !turnsA || !turnsB ||
      isTransposed(maps[2], 0, 1) != false || c == a || c == b)
    return rewriter.notifyMatchFailure(op,
                                       "needs static matrices of f32 or f64");

  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  int64_t m = sizes[0], n = sizes[1], k = sizes[2];
  Formula product = mmm({{m, k, n}});
  if (*turnsA || *turnsB)
    product = product * cartesian(*turnsA ? L(m * k, m) : I(m * k),
                                  *turnsB ? isolated(L(k * n, k)) : I(k * n));
  SmallVector<Value> inputs = {a, b};
  if (!isCleared(c)) {
    product = map(m * n, 2, functionOf(ScalarKind::Add)) *
              cartesian(I(m * n), product);
    inputs.insert(inputs.begin(), c);
  }
  bool isInPlace = op->getNumResults() == 0;
  rewriter.replaceOpWithNewOp<ApplyOp>(
      op, op->getResultTypes(), product.build({rewriter, op.getLoc(), real}),
      inputs, isInPlace ? ValueRange(c) : ValueRange(), isInPlace);
  return success();
}

namespace {
struct LinalgToOLPass : spiral::impl::LinalgToOLBase<LinalgToOLPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(convertMatmul);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace
