//===- KernelBlock.h - A kernel as one statement of C -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_BRIDGES_KERNELBLOCK_H
#define SPIRAL_LIB_LOCUS_BRIDGES_KERNELBLOCK_H

#include "Driver/Compilation.h"

namespace spiral::locus {

/// A block that runs the kernel at the addresses `arrays`, and has all its
/// types and tables within. It mentions the variables `unused`, so that
/// compilers do not warn.
FailureOr<std::string> printKernelBlock(const Compilation &compilation,
                                        ArrayRef<std::string> arrays,
                                        ArrayRef<std::string> unused);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_BRIDGES_KERNELBLOCK_H
