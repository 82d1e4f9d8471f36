//===- Project.h - A program and its sources --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_PROJECT_H
#define SPIRAL_LIB_LOCUS_DRIVER_PROJECT_H

#include "CommandLine.h"
#include "Locus/Interpreter.h"

namespace spiral::locus {

struct Project {
  static llvm::Expected<Project> open(const CommandLine &line);

  std::vector<std::string> getOriginals() const;
  /// The bytes of each source under `variant`.
  llvm::Expected<std::vector<std::string>> realize(const Variant &variant);

  std::vector<std::unique_ptr<Document>> documents;
  /// Of all documents together.
  size_t regions = 0;
  std::unique_ptr<Interpreter> interpreter;
};

/// Searches the space of the program, and keeps its state in the file
/// `statePath`. The winner may be the baseline, which has no calls.
llvm::Expected<Variant> findWinner(Project &project, const CommandLine &line,
                                   StringRef statePath);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_PROJECT_H
