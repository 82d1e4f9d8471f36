//===- SimulatedRanks.cpp - Runs a distributed kernel in one process ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SimulatedRanks.h"

#include <algorithm>
#include <numeric>

using namespace spiral;

void SimulatedJob::exchange(const SimulatedJob *job, std::byte *target,
                            const std::byte *source, int64_t group,
                            int64_t stride, int64_t message, int64_t send,
                            int64_t receive) {
  auto [rank, realBytes, others] = *job;
  if (!others) {
    std::copy_n(source, group * message * realBytes, target);
    return;
  }
  auto place = [&](int64_t member, int64_t k, int64_t run) {
    return ((k / run * group + member) * run + k % run) * realBytes;
  };
  others->sources[rank] = source;
  others->barrier.arrive_and_wait();
  int64_t own = rank / stride % group, piece = std::gcd(send, receive);
  for (int64_t member = 0; member < group; ++member)
    for (int64_t k = 0; k < message; k += piece)
      std::copy_n(others->sources[rank + (member - own) * stride] +
                      place(own, k, send),
                  piece * realBytes, target + place(member, k, receive));
  others->barrier.arrive_and_wait();
}
