//===- Reporting.h - Errors as diagnostics ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_REPORTING_H
#define SPIRAL_LIB_DRIVER_REPORTING_H

#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace spiral {

/// Turns an error without a place into a diagnostic at `op`.
template <typename T>
FailureOr<T> report(Operation *op, llvm::Expected<T> result) {
  if (!result)
    return emitError(op->getLoc(), llvm::toString(result.takeError()));
  return std::move(*result);
}

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_REPORTING_H
