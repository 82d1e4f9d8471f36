//===- Residues.h - Modular arithmetic on words -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_ICODETOVECTOR_RESIDUES_H
#define SPIRAL_LIB_CONVERSION_ICODETOVECTOR_RESIDUES_H

#include "Support/LLVM.h"

#include "mlir/IR/PatternMatch.h"

namespace spiral {

/// Patterns that lower the modular ops of icode to the arith dialect.
void populateResiduePatterns(RewritePatternSet &patterns);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_ICODETOVECTOR_RESIDUES_H
