//===- Inlining.h - Dialects that can be inlined --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SUPPORT_INLINING_H
#define SPIRAL_SUPPORT_INLINING_H

#include "Support/LLVM.h"

#include "mlir/Transforms/InliningUtils.h"

namespace spiral {

/// For a dialect whose ops mean the same in any function.
struct AlwaysInlinable : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

} // namespace spiral

#endif // SPIRAL_SUPPORT_INLINING_H
