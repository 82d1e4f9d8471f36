//===- IndexRange.h - How wide a GPU kernel's indices are -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_C_INDEXRANGE_H
#define SPIRAL_LIB_TARGET_C_INDEXRANGE_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace spiral {

/// A bound on the magnitude of every value of type index in `kernel`.
double boundIndices(mlir::gpu::GPUFuncOp kernel);

} // namespace spiral

#endif // SPIRAL_LIB_TARGET_C_INDEXRANGE_H
