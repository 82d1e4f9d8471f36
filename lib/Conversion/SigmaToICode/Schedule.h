//===- Schedule.h - Ordering the ops of one kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_SCHEDULE_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_SCHEDULE_H

#include "Support/LLVM.h"

#include "mlir/IR/Block.h"

namespace spiral {

/// Reorders `block`, whose ops from `coreBegin` to `coreEnd` are a kernel's own
/// arithmetic, so that few values are live at once. What feeds the core moves
/// down to its first use, and what drains it moves up to its last operand. The
/// core keeps its order, and no store passes a load of data.
void scheduleAroundCore(Block &block, size_t coreBegin, size_t coreEnd);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_SCHEDULE_H
