//===- Bench.h - Building and running variants ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_BENCH_H
#define SPIRAL_LIB_LOCUS_DRIVER_BENCH_H

#include "CommandLine.h"
#include "Mirror.h"
#include "Reference.h"
#include "Shell.h"

namespace spiral::locus {

/// All that decides how a variant does.
struct Build {
  /// Equal for equal builds.
  std::string getKey() const;

  /// One for each source.
  std::vector<std::string> contents;
  Settings settings;
};

struct Result {
  enum class Kind : uint8_t {
    Timed,
    /// It was cut short, as it could no longer win.
    Slow,
    Failed,
    /// The search ended first, so that nothing is known.
    Stopped
  };

  Kind kind = Kind::Timed;
  /// In seconds, or in the program's unit if it reports its time.
  double time = INFINITY;
  std::string failure;
};

/// Builds, runs and checks variants in a mirror of the user's folder. An error
/// means that no variant can be measured.
class Bench {
public:
  Bench(const CommandLine &line, std::vector<std::string> originals)
      : line(line), originals(std::move(originals)) {}

  /// The first build that works sets the standard for the output of all others.
  llvm::Expected<Result> measure(const Build &build,
                                 const std::function<bool()> &shouldStop);
  /// Keeps what was last measured, so that `rerun` need not build it again.
  llvm::Error keep();
  void discard(const std::string &key);
  llvm::Expected<Result> rerun(const Build &build);

  bool usesWallClock() const { return !hasReportedTime; }
  /// How long the first run took, and the shortest.
  double getFirstSeconds() const { return firstSeconds; }
  double getLeastSeconds() const { return leastSeconds; }

private:
  Outcome execute(StringRef command, double mostSeconds);
  llvm::Expected<Result> compile(const Build &build);
  Result run(const Settings &settings, bool mayCut, Transcript &transcript);
  Result runAndCheck(const Settings &settings, bool mayCut);
  llvm::Expected<Result> calibrate(const Settings &settings, Transcript first);
  llvm::Error checkUse(const Build &build);
  void findResults(const Settings &settings);
  llvm::Expected<Result> buildAndRun(const Build &build);
  llvm::Expected<Result> runAgain(const Build &build);
  llvm::Expected<bool> recheckBaseline();
  llvm::Expected<Result>
  withRechecks(function_ref<llvm::Expected<Result>()> attempt);

  const CommandLine &line;
  std::vector<std::string> originals;
  std::unique_ptr<Mirror> mirror;
  std::function<bool()> shouldStop;

  /// The key of what is built now, and those that are stashed.
  std::string current;
  llvm::StringSet<> kept;
  std::string lastPrebuild;
  /// The files that the last build made and its run command names.
  std::vector<std::string> products;

  std::optional<Reference> reference;
  Build referenceBuild;
  std::string referenceKey;
  /// Where the last run differed, and where the baseline has proved steady.
  std::string doubted;
  llvm::StringSet<> confirmed;
  bool hasReportedTime = false, hasWarned = false;
  double buildSeconds = 0, firstSeconds = 0, lastSeconds = 0,
         leastSeconds = INFINITY;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_BENCH_H
