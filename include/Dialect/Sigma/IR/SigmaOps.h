//===- SigmaOps.h - The sigma dialect -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_H
#define SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_H

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/OLOps.h"
#include "Dialect/Sigma/IR/Move.h"

#include "mlir/Interfaces/InferTypeOpInterface.h"

#include "Dialect/Sigma/IR/SigmaDialect.h.inc"
#include "Dialect/Sigma/IR/SigmaEnums.h.inc"

#define GET_OP_CLASSES
#include "Dialect/Sigma/IR/SigmaOps.h.inc"

namespace spiral::sigma {

/// The type of a gather of `count` elements from each input of `consumer`'s
/// kind of operator, which has inputs of `from` elements.
ol::OperatorType getGatherType(ol::OperatorType consumer, Size from,
                               Size count);

/// Whether `op` stands in a `block` loop.
bool isOnGPU(Operation *op);

/// Whether a `pair` loop can run `kernel`.
bool canPair(Value kernel);

/// Whether `op` finds the two parts of its entries by an index each.
inline bool hasPartsApart(ol::DiagonalOp op) {
  return op.getArray() && !op.getArray().getType().hasStaticShape();
}

/// The highest order of a diagonal of `kernel` that depends on a loop around
/// it, or 0 if none does.
int64_t getTwiddleOrder(Value kernel);

/// Replaces the variable of `loop` by `replacement(scope)` in all the index
/// functions that use it.
void substituteVariable(Value loop,
                        function_ref<Index(ol::IndexScope &)> replacement);

} // namespace spiral::sigma

#endif // SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_H
