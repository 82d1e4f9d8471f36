//===- Passes.h - Passes on the icode dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_H
#define SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_H

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Pass/Pass.h"

namespace spiral::icode {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/ICode/Transforms/Passes.h.inc"

/// Erases the icode ops of `block` whose results nothing uses.
void eraseDeadCode(Block &block);

} // namespace spiral::icode

#endif // SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_H
