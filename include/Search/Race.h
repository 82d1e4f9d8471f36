//===- Race.h - Timing on a noisy machine -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_RACE_H
#define SPIRAL_SEARCH_RACE_H

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <functional>
#include <vector>

namespace spiral::search {

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// Contestants take turns in short rounds, so that a busy neighbour or a change
/// of clock slows them alike. Only times from one round are compared.
class Race {
public:
  /// Runs the code so many times.
  using Contestant = std::function<void(int64_t calls)>;

  explicit Race(std::vector<Contestant> contestants);

  /// Adds rounds for that long, and at least one.
  void run(double seconds);

  /// The median over the rounds of a contestant's time over the first one's.
  double getRatio(size_t contestant) const;
  /// The median of its seconds for one call.
  double getSeconds(size_t contestant) const;

private:
  std::vector<Contestant> contestants;
  std::vector<int64_t> calls;
  /// For each contestant, the seconds of one call in each round.
  std::vector<std::vector<double>> times;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_RACE_H
