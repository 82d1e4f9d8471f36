//===- Shapes.h - The arrays of a kernel, as callers see them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_SHAPES_H
#define SPIRAL_LIB_DRIVER_SHAPES_H

#include "Conversion/KernelABI.h"

#include "llvm/Support/JSON.h"

namespace spiral {

/// The dimensions of the output and of each input, such as 4 × 6 for
/// `Tensor(I(4), DFT(6))`. None unless `module` applies one formula to tensors.
SmallVector<SmallVector<int64_t>> findShapes(ModuleOp module);

/// The `arrays` of the statistics. One without a shape is flat.
llvm::json::Array describeArrays(const KernelInterface &kernel,
                                 ArrayRef<SmallVector<int64_t>> shapes);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_SHAPES_H
