//===- StripMine.h - Cutting lane loops to vectors ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STRIPMINE_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STRIPMINE_H

#include "Dialect/Sigma/IR/SigmaOps.h"

namespace spiral::sigma {

/// The iteration of a lane sum that runs in lane `lane`.
Index iterationInLane(Variable lane, ol::OperatorType type);

/// Replaces a lane loop with more than `width` iterations by a loop over whole
/// vectors, and one vector for the rest. These get the `mapping`.
void stripMine(LoopOp loop, int64_t width, Mapping mapping);

} // namespace spiral::sigma

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STRIPMINE_H
