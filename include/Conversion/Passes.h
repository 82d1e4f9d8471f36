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

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace spiral {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/Passes.h.inc"

/// Rewrites `tosa.fft2d` and `tosa.rfft2d` to `ol.apply`.
void populateTosaToOLPatterns(RewritePatternSet &patterns);

/// Rewrites the arithmetic, loads and stores of icode. Tables become globals of
/// the module, and so need the pass `--icode-to-vector`.
void populateICodeToVectorPatterns(RewritePatternSet &patterns);

/// Lowers `icode.reals`, the one op that outlasts that pass.
void populateICodeToLLVMConversionPatterns(const LLVMTypeConverter &converter,
                                           RewritePatternSet &patterns);

/// Has `--convert-to-llvm` use those.
void registerICodeToLLVMInterface(DialectRegistry &registry);

} // namespace spiral

#endif // SPIRAL_CONVERSION_PASSES_H
