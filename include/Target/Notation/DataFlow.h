//===- DataFlow.h - Formulas as graphs --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_NOTATION_DATAFLOW_H
#define SPIRAL_TARGET_NOTATION_DATAFLOW_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// Prints a graph for Graphviz. A formula in `ol` that is small enough has an
/// edge for each element, and a larger one a box for each factor. A module
/// without such formulas is drawn op by op.
LogicalResult exportDot(ModuleOp module, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_TARGET_NOTATION_DATAFLOW_H
