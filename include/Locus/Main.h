//===- Main.h - What spiral-locus does --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOCUS_MAIN_H
#define SPIRAL_LOCUS_MAIN_H

#include "llvm/ADT/ArrayRef.h"

namespace spiral::locus {

/// Runs the tool on its command line, and returns its exit status.
int locusMain(llvm::ArrayRef<const char *> arguments);

} // namespace spiral::locus

#endif // SPIRAL_LOCUS_MAIN_H
