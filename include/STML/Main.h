//===- Main.h - The command line of spiral-stml -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_STML_MAIN_H
#define SPIRAL_STML_MAIN_H

#include "Support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"

namespace spiral::stml {

/// Does what the arguments say, without the program's name. A failure has been
/// reported on standard error.
LogicalResult stmlMain(ArrayRef<const char *> arguments);

} // namespace spiral::stml

#endif // SPIRAL_STML_MAIN_H
