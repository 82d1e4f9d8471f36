//===- Functions.h - Lowering what is not linear ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_ICODETOVECTOR_FUNCTIONS_H
#define SPIRAL_LIB_CONVERSION_ICODETOVECTOR_FUNCTIONS_H

#include "mlir/IR/PatternMatch.h"

namespace spiral {

/// Lowers `icode.function` and the changes of the rounding mode.
void populateFunctionPatterns(mlir::RewritePatternSet &patterns);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_ICODETOVECTOR_FUNCTIONS_H
