//===- LLVM.h - Upstream names used without a prefix ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SUPPORT_LLVM_H
#define SPIRAL_SUPPORT_LLVM_H

#include "mlir/Support/LLVM.h"

namespace spiral {
// The whole project is written against MLIR's vocabulary.
using namespace mlir;
} // namespace spiral

#endif // SPIRAL_SUPPORT_LLVM_H
