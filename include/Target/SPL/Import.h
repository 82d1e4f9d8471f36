//===- Import.h - The specification language ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_SPL_IMPORT_H
#define SPIRAL_TARGET_SPL_IMPORT_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace spiral {

/// Translates the specification in the main buffer of `source`, such as
/// `Tensor(I(4), DFT(8))`, to a module with one function on tensors of `real`
/// or its complex numbers; that is f32, f64 or `!ol.mod`. The function is named
/// after the specification. Returns null after a diagnostic.
OwningOpRef<ModuleOp> importSpecification(const llvm::SourceMgr &source,
                                          Type real);

/// The MLIR spelling of the type that users call f64, f32 or mod:P, or of the
/// attribute for fixed:W.F, or else `intervalType`.
llvm::Expected<std::string> parseTypeFlag(StringRef text);
constexpr StringRef intervalType = "interval";
inline bool isFixedType(StringRef spelling) {
  return spelling.starts_with('#');
}

/// Imports with the numbers of such a `spelling`. In fixed point the formula is
/// on f64, and its function has `ol.fixed`.
OwningOpRef<ModuleOp> importSpecification(const llvm::SourceMgr &source,
                                          StringRef spelling,
                                          MLIRContext *context);

/// The base type of formulas for such a `spelling`.
Type getFormulaType(StringRef spelling, MLIRContext *context);

/// Gives the functions of `module` what that type does not say of `spelling`.
void setNumbers(ModuleOp module, StringRef spelling);

/// Gives the functions of `module` the fixed-point format of that `spelling`.
void setFixedType(ModuleOp module, StringRef spelling);

/// How to call each transform and building block, such as `L(n, k)`.
SmallVector<StringRef> getBlockUsages();

} // namespace spiral

#endif // SPIRAL_TARGET_SPL_IMPORT_H
