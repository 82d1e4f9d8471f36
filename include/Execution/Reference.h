//===- Reference.h - Checking results against definitions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_REFERENCE_H
#define SPIRAL_EXECUTION_REFERENCE_H

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral {

/// The matrix of a formula with one input, by evaluating it on a basis.
ol::Signal matrixOf(Value formula);

/// What an expanded formula should compute. A non-terminal is evaluated by its
/// definition, unless that takes more than `products`. Then its expansion is
/// evaluated, and as many outputs as those products allow, at least 8, come
/// from the definition. Several outputs follow each other.
ol::Signal evaluateReference(Value formula, ol::Signals inputs,
                             int64_t products = 1 << 25);

/// Random inputs on which to compare `kernel` with its `formula`.
ol::Signals makeTestInputs(Value formula, func::FuncOp kernel);

/// The machine epsilon of `real`.
/// For residues, that is so small that no bound admits any error.
double epsilonOf(Type real);

/// The relative error that a transform of `size` points may have, in epsilons.
double errorBound(int64_t size);
/// The same for a formula, in which the errors of the factors add up. It holds
/// unless their results cancel.
double errorBound(Value formula);

} // namespace spiral

#endif // SPIRAL_EXECUTION_REFERENCE_H
