//===- Interpreter.h - Running icode without rounding ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_INTERPRETER_H
#define SPIRAL_EXECUTION_INTERPRETER_H

#include "Dialect/OL/IR/Evaluation.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral {

/// Runs the icode of `kernel`, which has a `KernelInterface` with one output,
/// in `field`. It reports an access outside an array, a race between threads,
/// and an op that the lowering of a formula does not make.
FailureOr<ol::Signal> interpret(func::FuncOp kernel,
                                ArrayRef<ol::Signal> inputs, Field &field);

} // namespace spiral

#endif // SPIRAL_EXECUTION_INTERPRETER_H
