//===- Passes.h - Conversions between the dialects ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_PASSES_H
#define SPIRAL_CONVERSION_PASSES_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace spiral {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/Passes.h.inc"

/// Lets `--convert-to-llvm` lower `icode.reals`.
void registerICodeToLLVMInterface(DialectRegistry &registry);

} // namespace spiral

#endif // SPIRAL_CONVERSION_PASSES_H
