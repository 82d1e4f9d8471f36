//===- Destination.h - The files that spiral-locus writes -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_DESTINATION_H
#define SPIRAL_LIB_LOCUS_DRIVER_DESTINATION_H

#include "CommandLine.h"
#include "Locus/Interpreter.h"

#include "llvm/ADT/SmallString.h"

namespace spiral::locus {

/// The files of one run.
class Destination {
public:
  explicit Destination(const CommandLine &line);
  ~Destination();

  /// Names the files of a search.
  llvm::Error addSearch();
  /// Fails, before any long work, if a file cannot or must not be written.
  llvm::Error prepare();
  /// Writes the sources of `variant`, and after a search its direct program.
  llvm::Error write(std::vector<std::string> contents, const Variant &variant,
                    const Interpreter &interpreter);

  std::string directProgram, state;

private:
  const CommandLine &line;
  /// One for each source, or none for standard output.
  std::vector<std::string> outputs;
  /// What the files of a search are named after.
  SmallString<128> stem;
  bool isFolder;
  /// In the order in which they were made.
  std::vector<std::string> newFolders;
};

/// Writes to standard output, which may fail.
llvm::Error print(StringRef text);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_DESTINATION_H
