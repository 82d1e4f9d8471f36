//===- Progress.h - What a search tells its user ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_PROGRESS_H
#define SPIRAL_LIB_LOCUS_DRIVER_PROGRESS_H

#include "Bench.h"
#include "Locus/Interpreter.h"
#include "Search/Console.h"

namespace spiral::locus {

/// Reports on standard error. Unless it is verbose, it shows few of the points
/// that go wrong, and counts the rest.
class Progress {
public:
  explicit Progress(const CommandLine &line) : line(line), console(toolName) {}

  /// Ends the line of progress, and starts one of the tool's own.
  raw_ostream &say();
  std::string format(double time) const;

  void showBaseline(double time);
  /// A point that could not be applied.
  void showError(StringRef message, bool isRefusal);
  void showTrial(const Variant &variant, const Result &result);
  void showTotals();

  bool usesWallClock = true;
  double baseline = INFINITY, best = INFINITY;
  size_t built = 0, failed = 0, slow = 0, refused = 0, mistaken = 0;

private:
  void update();
  std::string getTotals() const;

  const CommandLine &line;
  search::Console console;
  /// Of the calls whose errors have been shown.
  llvm::StringSet<> places;
  search::Stopwatch sinceUpdate;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_PROGRESS_H
