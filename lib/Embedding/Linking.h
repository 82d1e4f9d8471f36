//===- Linking.h - A kernel in another compiler's module ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EMBEDDING_LINKING_H
#define SPIRAL_LIB_EMBEDDING_LINKING_H

#include "Conversion/KernelABI.h"

namespace spiral {

/// Moves the symbols of `code`, a kernel in the LLVM dialect, to `host`, under
/// free names. Returns a new private function, named much like `name`, that
/// calls the kernel on memrefs of these `types`, and supplies its scratch.
FailureOr<func::FuncOp> linkKernel(SymbolTable &host, ModuleOp code,
                                   const KernelInterface &kernel,
                                   TypeRange types, StringRef name);

} // namespace spiral

#endif // SPIRAL_LIB_EMBEDDING_LINKING_H
