//===- Passes.h - Passes on the sigma dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_H
#define SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_H

#include "Dialect/Sigma/IR/SigmaOps.h"

#include "mlir/Pass/Pass.h"

namespace spiral::sigma {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/Sigma/Transforms/Passes.h.inc"

/// The most scratch memory that a kernel puts on the stack.
constexpr int64_t maxStackBytes = int64_t{64} * 1024;

void populateLoopMergingPatterns(RewritePatternSet &patterns);

} // namespace spiral::sigma

#endif // SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_H
