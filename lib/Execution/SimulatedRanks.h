//===- SimulatedRanks.h - Distributed kernels in one process ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EXECUTION_SIMULATEDRANKS_H
#define SPIRAL_LIB_EXECUTION_SIMULATEDRANKS_H

#include "Support/LLVM.h"

#include <barrier>
#include <vector>

namespace spiral {

/// Threads that stand for ranks.
struct SimulatedRanks {
  explicit SimulatedRanks(int64_t count) : barrier(count), sources(count) {}

  static constexpr int64_t maxCount = 1024;
  std::barrier<> barrier;
  std::vector<const std::byte *> sources;
};

/// What the body of a kernel takes for its job.
struct SimulatedJob {
  /// The kernel's NAME_exchange.
  static void exchange(const SimulatedJob *job, std::byte *target,
                       const std::byte *source, int64_t group, int64_t stride,
                       int64_t message, int64_t send, int64_t receive);

  int64_t rank = 0, realBytes;
  /// Without others, the rank receives what it sends, which takes as long as
  /// the fastest exchange could.
  SimulatedRanks *others = nullptr;
};

} // namespace spiral

#endif // SPIRAL_LIB_EXECUTION_SIMULATEDRANKS_H
