//===- Aliases.h - Whether arrays share memory ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_ICODE_TRANSFORMS_ALIASES_H
#define SPIRAL_LIB_DIALECT_ICODE_TRANSFORMS_ALIASES_H

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Analysis/AliasAnalysis.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace spiral::icode {

/// The function argument that `array` views, if that aliases nothing else.
inline Value getExclusiveArgument(Value array) {
  if (auto view = array.getDefiningOp<RealsOp>())
    array = view.getViewSource();
  auto argument = dyn_cast<BlockArgument>(array);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function &&
                 function.getArgAttr(argument.getArgNumber(), "llvm.noalias")
             ? argument
             : nullptr;
}

inline bool mayOverlap(Value a, Value b, AliasAnalysis &aliases) {
  Value first = getExclusiveArgument(a), second = getExclusiveArgument(b);
  if ((first && second && first != second) || isTable(a) != isTable(b))
    return false;
  return !aliases.alias(a, b).isNo();
}

} // namespace spiral::icode

#endif // SPIRAL_LIB_DIALECT_ICODE_TRANSFORMS_ALIASES_H
