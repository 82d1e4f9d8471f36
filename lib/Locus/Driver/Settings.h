//===- Settings.h - The Search block ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_SETTINGS_H
#define SPIRAL_LIB_LOCUS_DRIVER_SETTINGS_H

#include "Support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace spiral::locus {

/// How one variant is built, run and checked.
struct Settings {
  /// Variables of other names are the program's own business.
  static llvm::Expected<Settings> parse(const llvm::json::Object &block);
  /// Warns of those that look like a slip.
  static void checkSpelling(const llvm::json::Object &block);

  Settings forBaseline() const;
  /// Equal for settings that treat a variant alike.
  std::string getKey() const;

  std::string prebuild, build, run, check, buildOriginal, runOriginal;
  bool measuresOriginal = true;
  int64_t repeats = 1;
  /// Regular expressions. An empty `timePattern` asks for the wall clock.
  std::optional<std::string> timePattern;
  std::vector<std::string> ignored;
  /// Files that a run writes, which are compared too.
  std::vector<std::string> outputs;
  std::optional<double> tolerance, absoluteTolerance;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_SETTINGS_H
