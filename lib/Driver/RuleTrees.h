//===- RuleTrees.h - The rule trees of a module, as text ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_RULETREES_H
#define SPIRAL_LIB_DRIVER_RULETREES_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// The trees of the expanded non-terminals, from left to right.
std::string printRuleTrees(ModuleOp module);

/// Pins each non-terminal to its tree in such a list.
LogicalResult pinRuleTrees(ModuleOp module, StringRef text);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_RULETREES_H
