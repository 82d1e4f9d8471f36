//===- Formulas.h - The formulas in specifications ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_FORMULAS_H
#define SPIRAL_LIB_TARGET_SPL_FORMULAS_H

#include "Dialect/OL/Rules/Formula.h"
#include "Parser.h"

namespace spiral::spl {

/// A formula whose element type is still open: a block with real entries takes
/// that of its neighbours.
struct Operator {
  ol::Formula formula;
  Size columns, rows;
  bool isComplex = false;
  /// The number of input vectors.
  int inputs = 1;
};

/// Gives `node` its meaning as a formula, and checks that the sizes fit.
FailureOr<Operator> translateFormula(const Node &node);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_FORMULAS_H
