//===- Outlining.h - An op as a function, and back --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_BRIDGES_OUTLINING_H
#define SPIRAL_LIB_LOCUS_BRIDGES_OUTLINING_H

#include "Support/LLVM.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral::locus {

/// A function that does what `op` does. Its arguments are the values that `op`
/// takes from outside, except for constants, which passes need to see.
OwningOpRef<func::FuncOp> outline(mlir::Operation *op, StringRef name);

/// Puts the body of `function`, which was outlined from `op`, in place of that.
/// It fails if the function has changed its type.
LogicalResult inlineInPlace(func::FuncOp function, mlir::Operation *op);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_BRIDGES_OUTLINING_H
