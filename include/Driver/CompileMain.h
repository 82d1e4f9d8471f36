//===- CompileMain.h - The command line of spiral-compile -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DRIVER_COMPILEMAIN_H
#define SPIRAL_DRIVER_COMPILEMAIN_H

#include "Support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"

namespace spiral {

/// Does what the arguments of `spiral-compile` say, without the program's name.
/// A failure has been reported on standard error.
LogicalResult compileMain(ArrayRef<const char *> arguments);

/// The same for `spiral-tune`. It returns the exit status, which is 128 plus
/// the number of the signal if one cut the search short.
int tuneMain(ArrayRef<const char *> arguments);

} // namespace spiral

#endif // SPIRAL_DRIVER_COMPILEMAIN_H
