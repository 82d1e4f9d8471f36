//===- Derivation.h - From a user's module to expanded formulas -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_DERIVATION_H
#define SPIRAL_LIB_DRIVER_DERIVATION_H

#include "Dialect/OL/IR/OLOps.h"
#include "Dialect/OL/Transforms/Problems.h"
#include "Driver/Compilation.h"

namespace spiral {

/// The metric that the formulas of `module` were derived for, or else time.
ol::ChosenBy getStoredMetric(ModuleOp module);

/// What wisdom is looked up by, for this `metric`.
ol::Request getRequest(const CompileOptions &options, const Backend &backend,
                       StringRef metric);

inline int64_t getSharedBytes(const CompileOptions &options,
                              const Device &device) {
  return options.cacheBytes.value_or(device.sharedBytes);
}

/// Reports what of `kernel` or of `options` does not suit a GPU.
LogicalResult checkForDevice(func::FuncOp kernel, const CompileOptions &options,
                             const Device &device);

/// Follows `--rule-tree` and `--settings`.
LogicalResult followFlags(ModuleOp module, func::FuncOp kernel,
                          const CompileOptions &options);

/// Derives every formula of the prepared `module`, and marks it as final.
LogicalResult derive(ModuleOp module, func::FuncOp kernel,
                     const CompileOptions &options, const Backend &backend);

/// Whether a function of `module` computes with intervals.
bool hasIntervals(ModuleOp module);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_DERIVATION_H
