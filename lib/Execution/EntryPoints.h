//===- EntryPoints.h - The two entry points of a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EXECUTION_ENTRYPOINTS_H
#define SPIRAL_LIB_EXECUTION_ENTRYPOINTS_H

#include "Conversion/KernelABI.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spiral {

/// Gives `module`, which has the kernel's body, both NAME and
/// NAME_with_scratch.
void addEntryPoints(llvm::Module &module, const KernelInterface &kernel);

} // namespace spiral

#endif // SPIRAL_LIB_EXECUTION_ENTRYPOINTS_H
