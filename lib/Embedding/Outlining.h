//===- Outlining.h - An application as a module of its own ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EMBEDDING_OUTLINING_H
#define SPIRAL_LIB_EMBEDDING_OUTLINING_H

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// The arrays of `apply` in the order of a kernel's: outputs, then inputs.
SmallVector<Value> getKernelArrays(ol::ApplyOp apply);

/// A module with one function, `kernel`, that does what `apply` does to the
/// origins of its arrays, which are static. Null after a diagnostic.
OwningOpRef<ModuleOp> outline(ol::ApplyOp apply);

} // namespace spiral

#endif // SPIRAL_LIB_EMBEDDING_OUTLINING_H
