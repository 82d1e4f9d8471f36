//===- Compute.h - Scalar statements on vectors -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_COMPUTE_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_COMPUTE_H

#include "Dialect/Sigma/IR/SigmaOps.h"

namespace spiral {

/// Replaces `op` by icode. `loops` has the run-time value of each loop
/// variable, and `getReals` the flat view of an array.
void emitCompute(sigma::ComputeOp op, DenseMap<Value, Value> &loops,
                 function_ref<Value(Value)> getReals);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_COMPUTE_H
