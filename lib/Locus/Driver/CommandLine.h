//===- CommandLine.h - The flags of spiral-locus ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_COMMANDLINE_H
#define SPIRAL_LIB_LOCUS_DRIVER_COMMANDLINE_H

#include "Search/Race.h"
#include "Search/Strategies.h"
#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

namespace spiral::locus {

constexpr llvm::StringLiteral toolName = "spiral-locus";

/// Prints a warning that has no place in a file.
void warn(const Twine &message);

struct CommandLine {
  /// The result is empty if `arguments` asked for help or the version, which
  /// has been printed.
  static llvm::Expected<std::optional<CommandLine>>
  parse(ArrayRef<const char *> arguments);

  std::string program;
  std::vector<std::string> inputs;
  /// Empty for standard output, and for the usual place.
  std::string output, directProgram;
  /// For Clang.
  std::vector<std::string> flags;
  bool counts = false, isVerbose = false;

  /// At most one of these two is set.
  const search::Strategy *strategy = nullptr;
  std::string searchCommand;
  /// In seconds on `clock`.
  double budget = 300;
  search::Stopwatch clock;
  std::optional<double> timeout;
  uint64_t trials = UINT64_MAX, seed = 0;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_COMMANDLINE_H
