//===- Passes.h - Passes on the rtl dialect ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_H
#define SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_H

#include "Dialect/RTL/IR/RTLOps.h"

#include "mlir/Pass/Pass.h"

namespace spiral::rtl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/RTL/Transforms/Passes.h.inc"

} // namespace spiral::rtl

#endif // SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_H
