//===- Import.h - Programs of small linear algebra --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_LA_IMPORT_H
#define SPIRAL_TARGET_LA_IMPORT_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace spiral {

/// Translates the `.la` program in the main buffer of `source` to a function on
/// memrefs, with an `ol.algebra` for each product, solve or factorisation. The
/// numbers are those of a `spelling` from `parseTypeFlag`. Returns null after a
/// diagnostic.
OwningOpRef<ModuleOp> importProgram(const llvm::SourceMgr &source,
                                    StringRef spelling, MLIRContext *context);

} // namespace spiral

#endif // SPIRAL_TARGET_LA_IMPORT_H
