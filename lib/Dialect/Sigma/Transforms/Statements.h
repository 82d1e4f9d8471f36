//===- Statements.h - Turning formulas into statements ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STATEMENTS_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STATEMENTS_H

#include "Placement.h"

#include "mlir/IR/IRMapping.h"

namespace spiral::sigma {

/// Copies `formula` to the insertion point, with the loop variables of
/// `mapping`.
Value cloneFormula(OpBuilder &builder, Value formula, IRMapping &mapping);

/// A sum that copies a vector, in lanes of `width` and on `threads`.
Value buildCopy(ImplicitLocOpBuilder &builder, ol::Port all, int64_t width = 1,
                int64_t threads = 1);

/// Replaces each table that is filled at run time by an array, and an
/// application that fills it once.
void fillTablesOnce(Operation *scope);

/// An operand of `apply` that has static strides.
Placement::Array getArray(ol::ApplyOp apply, Value array);

} // namespace spiral::sigma

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_STATEMENTS_H
