//===- CommandLine.h - Parsing the flags of spiral-compile ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_COMMANDLINE_H
#define SPIRAL_LIB_DRIVER_COMMANDLINE_H

#include "Driver/CoreCompilation.h"
#include "Library/Library.h"
#include "Search/Tuner.h"

namespace spiral {

struct CommandLine {
  /// Parses and checks `arguments`. The result is empty if they asked for help
  /// or the version, which has been printed.
  static llvm::Expected<std::optional<CommandLine>>
  parse(ArrayRef<const char *> arguments, bool tunes);

  static StringRef getProgram(bool tunes) {
    return tunes ? "spiral-tune" : "spiral-compile";
  }

  /// A specification, or the path of a file.
  std::string input;
  /// Empty for standard output.
  std::string output;
  Artifact artifact = Artifact::C;
  /// What `parseTypeFlag` makes of the type, if that was given.
  std::string type;
  std::string target, cpu;
  CompileOptions options;
  CoreOptions core;
  /// A flag that was given, and that only fixed point takes or that it does
  /// not.
  std::string fixedFlag, floatingFlag;
  bool printsStatistics = false, verifies = false;
  /// What to compare with exactly; empty for the input.
  std::optional<std::string> exactSpecification;
  /// Paths, or empty.
  std::string wisdom, log, report, testbench;

  std::vector<std::string> ruleFiles;
  /// For `--library`, whose output is a folder, and its f64 or f32.
  std::optional<LibraryOptions> library;
  std::vector<std::string> precisions;
  /// Whether the catalogue is all that is asked for.
  bool lists = false;

  search::TuningOptions tuning;
  std::string command;
  /// For a GPU: the folders of `--export` and `--import`, or empty.
  std::string exportFolder, importFolder;
  std::optional<int64_t> candidates;
};

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_COMMANDLINE_H
