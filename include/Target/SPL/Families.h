//===- Families.h - Transforms of any size ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_SPL_FAMILIES_H
#define SPIRAL_TARGET_SPL_FAMILIES_H

#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"

#include <string>
#include <vector>

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace spiral {

/// The names of `ol.family.transform` for a list in the main buffer of
/// `source`, such as `DFT(n), DFT(n, 1)`.
FailureOr<std::vector<std::string>>
importFamilies(const llvm::SourceMgr &source, MLIRContext *context);

} // namespace spiral

#endif // SPIRAL_TARGET_SPL_FAMILIES_H
