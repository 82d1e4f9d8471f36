//===- Names.h - Names and comments in hardware -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_HARDWARE_NAMES_H
#define SPIRAL_LIB_TARGET_HARDWARE_NAMES_H

#include "Dialect/RTL/IR/RTLOps.h"

#include "llvm/ADT/StringSet.h"

namespace spiral::rtl {

/// Gives the wires of one module distinct names that are no keywords.
class Names {
public:
  explicit Names(RTLModuleOp module);

  /// `wanted`, or that with a number.
  std::string add(const Twine &wanted);
  std::string add(Operation *op) { return add(getHint(op)); }
  /// The name that `op` suggests, or else its kind.
  static StringRef getHint(Operation *op);

private:
  llvm::StringMap<unsigned> taken;
};

/// Prints the first lines of a file.
void printBanner(raw_ostream &os);

/// Prints the purpose and the latency of `module` as comments.
void printPurpose(RTLModuleOp module, raw_ostream &os);

} // namespace spiral::rtl

#endif // SPIRAL_LIB_TARGET_HARDWARE_NAMES_H
