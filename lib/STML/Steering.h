//===- Steering.h - The search over sequences of rules ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_STEERING_H
#define SPIRAL_LIB_STML_STEERING_H

#include "Metrics.h"
#include "Moves.h"
#include "STML/Rewriter.h"

namespace spiral::stml {

/// A weighted sum of metrics. Lower is better.
struct Fitness {
  double of(const Metrics &metrics) const;
  /// What the rule's own `metrics` add.
  double getDeclared(const Move &move) const;

  const Options &options;
  Metrics weights;
};

/// Improves one window.
class Steering {
public:
  Steering(MoveFinder finder, Meter &meter, const Fitness &fitness,
           size_t effort)
      : finder(finder), meter(meter), fitness(fitness), effort(effort) {}

  /// Steps from `state` whose result is fitter, or none. No state that has been
  /// passed comes again.
  std::vector<Move> findImprovement(const Term &state);

private:
  struct Option {
    Move move;
    /// The change of fitness.
    double change;
  };
  const std::vector<Option> &getOptions(const Term &state, unsigned since);

  MoveFinder finder;
  Meter &meter;
  const Fitness &fitness;
  /// How many states may yet be looked at that are no improvement.
  size_t effort;
  std::map<const Term *, std::vector<Option>> options;
  llvm::DenseSet<uint64_t> passed;
};

/// `body` with `#pragma omp parallel for` before its outermost independent
/// loops.
const Term &
markParallel(Workshop &shop, const Function &function,
             function_ref<void(const Term &before, const Term &after)> observe);

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_STEERING_H
