//===- Arrays.h - Static arrays for kernels -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_ARRAYS_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_ARRAYS_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// If `apply` is on memrefs with a dynamic number of short vectors, hands most
/// of them to a new application, in blocks across which SIMD lanes can run.
/// Returns that, or null.
ApplyOp peelBlocks(ApplyOp apply);

/// Has `apply`, which is on memrefs, work on one vector with static strides.
///
/// A batch becomes loops around it. An array with other strides is used where
/// it lies if it turns out to be contiguous, and otherwise through a copy. Of a
/// split vector, both arrays get one layout.
LogicalResult makeArraysStatic(ApplyOp apply);

/// Marks an allocation or its deallocation as none of upstream's business.
template <typename Op>
Op ownDeallocation(Op op) {
  op->setAttr("bufferization.manual_deallocation",
              UnitAttr::get(op.getContext()));
  return op;
}

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_ARRAYS_H
