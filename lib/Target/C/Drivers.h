//===- Drivers.h - What launchers say to each GPU driver --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_C_DRIVERS_H
#define SPIRAL_LIB_TARGET_C_DRIVERS_H

#include "Target/C/Launcher.h"

namespace spiral {

/// Pieces of C, in which `$` stands for the kernel's name. They declare what
/// they use of the driver themselves, so that no vendor's header is needed.
struct DriverText {
  static const DriverText &of(GPUDriver driver);

  /// The C type of the last argument of a kernel, and what its header says.
  StringRef streamType, description;
  /// The functions by which a launcher loads its code, and those by which it
  /// allocates and launches. Each returns a status.
  StringRef loading, launching;
  /// Those that only a runner needs.
  StringRef running;
};

/// Prints `text` with `name` for each `$`.
inline void printNamed(StringRef text, StringRef name, raw_ostream &os) {
  llvm::interleave(llvm::split(text, '$'), os, name);
}

} // namespace spiral

#endif // SPIRAL_LIB_TARGET_C_DRIVERS_H
