//===- ExactComparison.h - Equality without rounding ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_EXACTCOMPARISON_H
#define SPIRAL_EXECUTION_EXACTCOMPARISON_H

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral {

/// The most elements on a port of a specification that is compared exactly.
/// Definitions and sums take quadratic time.
constexpr int64_t maxExactSize = 1 << 13;

/// What should equal a specification: a formula in `ol` or `sigma`, or else the
/// icode of a kernel.
struct Implementation {
  StringRef name;
  Value formula;
  func::FuncOp kernel;
};

/// Applies `specification` and each of `implementations` to one random vector
/// over a finite `Field`, and returns its prime, or reports the first that
/// differs. Operators that differ there agree with a chance of about 2^-61.
FailureOr<int64_t> compareExactly(Value specification,
                                  ArrayRef<Implementation> implementations);

/// Gives the elements of `inputs` that share an address in the arrays of
/// `kernel` one value.
void fitToLayouts(ol::Signals &inputs, func::FuncOp kernel);

} // namespace spiral

#endif // SPIRAL_EXECUTION_EXACTCOMPARISON_H
