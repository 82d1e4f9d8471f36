//===- Tuner.h - A search within a budget -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_TUNER_H
#define SPIRAL_SEARCH_TUNER_H

#include "Search/Race.h"
#include "Search/Strategies.h"

#include "llvm/Support/Error.h"

#include <deque>

namespace spiral::search {

/// The one metric whose values are noisy. An evaluator gives the untuned
/// candidate's in seconds, and all others as multiples of that.
constexpr llvm::StringLiteral timeMetric = "time";

/// The metric that a user's command gives.
constexpr llvm::StringLiteral commandMetric = "command";

struct Measurement {
  /// By metric. Lower is better.
  std::map<std::string, double, std::less<>> values;
  /// What was built. Candidates with equal artifacts are one contestant.
  std::string artifact;
};

struct Trial : Measurement {
  /// The value of `metric`, which is infinite after a failure.
  double get(llvm::StringRef metric) const;

  Candidate candidate;
  /// Empty if it was built and is right.
  std::string failure;
  /// The time at which it ended.
  double seconds = 0;
};

/// Builds and measures candidates. Each call is made in a process of its own.
class Evaluator {
public:
  virtual ~Evaluator() = default;

  /// Builds, verifies and measures `candidate`. Both trials are null for the
  /// untuned one.
  virtual llvm::Expected<Measurement> measure(const Candidate &candidate,
                                              const Trial *untuned,
                                              const Trial *best) = 0;

  /// Races artifacts for about `duration`, and returns the seconds of each.
  virtual llvm::Expected<std::vector<double>>
  race(llvm::ArrayRef<const Trial *> trials, double duration) = 0;
};

struct TuningOptions {
  bool uses(llvm::StringRef name) const {
    return name == metric || name == rivalMetric;
  }

  const Strategy *strategy = Strategy::all().data();
  /// What the winner minimises, and what else is traded against that.
  std::string metric = timeMetric.str(), rivalMetric;
  /// In seconds on `clock`.
  double budget = 30;
  Stopwatch clock;
  /// The seconds after which a candidate counts as hung. By default it is ten
  /// times what the untuned one took, and at least 3.
  std::optional<double> timeout;
  uint64_t seed = 0;
  /// Ends the search once it holds.
  std::function<bool()> isInterrupted = [] { return false; };
};

/// What one search passes on to the next.
struct Memory {
  std::optional<Candidate> winner;
  /// Scores by a hash of the candidate and of the untuned artifact, so that
  /// they lapse when the compiler changes.
  std::map<uint32_t, double> scores;
};

class Tuner {
public:
  Tuner(Space space, Evaluator &evaluator, TuningOptions options,
        Memory memory = {})
      : space(std::move(space)), evaluator(evaluator),
        options(std::move(options)), memory(std::move(memory)) {}

  using Observer = llvm::function_ref<llvm::Error(const Trial &)>;

  /// Searches, and calls `observe` after each trial. It ends with an error if
  /// that gives one, or if the untuned candidate fails.
  llvm::Error run(Observer observe);

  const TuningOptions &getOptions() const { return options; }
  /// In order. The first is the untuned candidate.
  const std::deque<Trial> &getTrials() const { return trials; }
  const Trial &getBest() const { return *best; }
  const Memory &getMemory() const { return memory; }
  /// How many candidates an earlier search had scored.
  size_t countRemembered() const { return remembered.size(); }

  /// The unit of the trials' times.
  double getUntunedSeconds() const { return untunedSeconds; }
  /// The trials of the final race, the untuned one first.
  llvm::ArrayRef<const Trial *> getFinalists() const { return finalists; }
  /// The trials that no other beats in both metrics, the best first.
  std::vector<const Trial *> getParetoFront() const;

private:
  const Trial *evaluate(const Candidate &candidate);
  double score(const Candidate &candidate, double rivalWeight);
  uint32_t hash(const Candidate &candidate) const;
  bool isOver() const;
  void raceFinalists(const Trial *previous);

  Space space;
  Evaluator &evaluator;
  TuningOptions options;
  Memory memory;
  Observer observer;
  /// The observer's error.
  std::string fault;

  std::deque<Trial> trials;
  std::map<Candidate, Trial *> byCandidate;
  std::map<llvm::StringRef, Trial *> byArtifact;
  std::map<Candidate, double> remembered;
  std::vector<const Trial *> finalists;
  const Trial *best = nullptr;
  double untunedSeconds = 0, deadline = INFINITY, timeout = INFINITY;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_TUNER_H
