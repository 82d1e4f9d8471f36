//===- Metrics.h - What code is expected to cost ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_METRICS_H
#define SPIRAL_LIB_STML_METRICS_H

#include "Analysis.h"

#include <array>

namespace spiral::stml {

/// All but the last two count what happens in a run.
enum Metric : uint8_t {
  Operations,
  Accesses,
  Traffic,
  Iterations,
  Branches,
  Serial,
  Forks,
  Cycles,
  Size,
  Registers,
};
constexpr StringRef metricNames[] = {
    "operations", "accesses", "traffic", "iterations", "branches",
    "serial",     "forks",    "cycles",  "size",       "registers"};
using Metrics = std::array<double, std::size(metricNames)>;

/// The weights of the metrics, or null if there is no such target.
const Metrics *getWeights(StringRef target);

double estimateTrips(const Term &loop);

class Meter {
public:
  /// Without `findsParallelism`, all loops count as serial.
  Meter(Analysis &analysis, bool findsParallelism)
      : analysis(analysis), findsParallelism(findsParallelism) {}

  Metrics measure(const Term &term);
  void forget() { cache.clear(); }

private:
  Metrics measureLoop(const Term &loop);
  Metrics measureAddress(const Term &lvalue);

  Analysis &analysis;
  bool findsParallelism;
  llvm::DenseMap<const Term *, Metrics> cache;
};

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_METRICS_H
