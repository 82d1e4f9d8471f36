//===- Residues.h - Modular arithmetic in C ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_C_RESIDUES_H
#define SPIRAL_LIB_TARGET_C_RESIDUES_H

#include "Dialect/ICode/IR/ICodeOps.h"

namespace spiral {

/// The C for `op`, whose `operands` are free of side effects and need no
/// brackets. `type` is the C type of them all.
std::string getModularExpression(icode::ModularOpInterface op,
                                 ArrayRef<std::string> operands,
                                 StringRef type);

/// The macros that such expressions use for one `type`, which C calls `name`.
/// Functions could not pass vectors that are wider than the target's.
std::string getModularMacros(Type type, StringRef name);

} // namespace spiral

#endif // SPIRAL_LIB_TARGET_C_RESIDUES_H
