//===- Passes.h - Passes on the ol dialect --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_H

#include "Dialect/OL/Transforms/Tagging.h"

#include "mlir/Pass/Pass.h"

namespace spiral::ol {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/OL/Transforms/Passes.h.inc"

/// What `--ol-check-parallel` does for one formula.
LogicalResult checkFullyOptimized(Value formula);

/// Lets `ol.apply` on tensors take part in one-shot bufferization.
void registerBufferizationModels(DialectRegistry &registry);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_H
