//===- Globals.h - Tables as global arrays --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_ICODETOVECTOR_GLOBALS_H
#define SPIRAL_LIB_CONVERSION_ICODETOVECTOR_GLOBALS_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// Rounds `values`, once, to the elements of `type`.
DenseElementsAttr roundTo(ShapedType type, ArrayRef<long double> values);

/// Replaces `icode.table`, `icode.lookup` and `icode.once` by globals.
void lowerTablesToGlobals(ModuleOp module);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_ICODETOVECTOR_GLOBALS_H
