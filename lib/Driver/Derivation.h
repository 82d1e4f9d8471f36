//===- Derivation.h - From a user's module to expanded formulas -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_DERIVATION_H
#define SPIRAL_LIB_DRIVER_DERIVATION_H

#include "Dialect/OL/IR/OLOps.h"
#include "Driver/Compilation.h"

namespace spiral {

/// The `ol.apply` from the arguments of `function` to its result or its other
/// argument, if it does nothing else.
ol::ApplyOp getSoleApplication(func::FuncOp function);

/// The metric that the formulas of `module` were derived for, or else time.
ol::ChosenBy getStoredMetric(ModuleOp module);

/// Derives every formula of the prepared `module`, and marks it as final.
LogicalResult derive(ModuleOp module, func::FuncOp kernel,
                     const CompileOptions &options, const Backend &backend);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_DERIVATION_H
