//===- RuleFiles.h - Users' transforms and rules ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_SPL_RULEFILES_H
#define SPIRAL_TARGET_SPL_RULEFILES_H

#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/MemoryBuffer.h"

namespace spiral {

/// Adds the transforms, abbreviations and rules of a rule file to `context`,
/// and checks the rules on small sizes. A failure has had its diagnostic, and
/// leaves a context that is of no further use.
LogicalResult loadRules(std::unique_ptr<llvm::MemoryBuffer> text,
                        MLIRContext *context);

/// The same for the files at these `paths`, in order.
LogicalResult loadRuleFiles(ArrayRef<std::string> paths, MLIRContext *context);

} // namespace spiral

#endif // SPIRAL_TARGET_SPL_RULEFILES_H
