//===- Formulas.h - The formulas in specifications ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_FORMULAS_H
#define SPIRAL_LIB_TARGET_SPL_FORMULAS_H

#include "Operator.h"

namespace spiral::spl {

/// Gives `node` its meaning as a formula, and checks that the sizes fit.
FailureOr<Operator> translateFormula(const Node &node);

/// Whether `name` is that of a formula, a built-in one or a user's.
bool isFormulaName(StringRef name, MLIRContext *context);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_FORMULAS_H
