//===- Typesetting.h - Formulas as mathematics ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_NOTATION_TYPESETTING_H
#define SPIRAL_TARGET_NOTATION_TYPESETTING_H

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace spiral {

enum class Markup : uint8_t { LaTeX, HTML };

/// A formula of `ol` or `sigma`, which has passed `checkFormulas`.
std::string typeset(Value formula, Markup markup);

/// Prints a LaTeX document with each formula that `module` applies.
LogicalResult exportLaTeX(ModuleOp module, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_TARGET_NOTATION_TYPESETTING_H
