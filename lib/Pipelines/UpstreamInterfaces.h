//===- UpstreamInterfaces.h - What the pipelines need of upstream ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_PIPELINES_UPSTREAMINTERFACES_H
#define SPIRAL_LIB_PIPELINES_UPSTREAMINTERFACES_H

#include "Support/LLVM.h"

#include "mlir/IR/DialectRegistry.h"

namespace spiral {

/// Lets the upstream ops that kernels consist of be inlined, bufferized and
/// converted to LLVM.
void registerUpstreamInterfaces(DialectRegistry &registry);

} // namespace spiral

#endif // SPIRAL_LIB_PIPELINES_UPSTREAMINTERFACES_H
