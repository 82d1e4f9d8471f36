//===- Stages.h - The code of one thread for a stage ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_ICODETOGPU_STAGES_H
#define SPIRAL_LIB_CONVERSION_ICODETOGPU_STAGES_H

#include "Dialect/ICode/IR/ICodeOps.h"

namespace spiral {

/// Replaces `stage` by the code that `thread` runs of it. The builder stands
/// before the stage.
LogicalResult lowerStage(ImplicitLocOpBuilder &builder, icode::ParallelOp stage,
                         Value thread);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_ICODETOGPU_STAGES_H
