//===- Race.cpp - Timing on a noisy machine -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Race.h"

#include "llvm/ADT/STLExtras.h"

using namespace spiral::search;

/// Far longer than reading the clock, and shorter than most disturbances.
constexpr double sampleSeconds = 100e-6;

static double measure(const Race::Contestant &contestant, int64_t calls) {
  Stopwatch watch;
  contestant(calls);
  return watch.seconds();
}

static double median(std::vector<double> values) {
  llvm::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Race::Race(std::vector<Contestant> all)
    : contestants(std::move(all)), times(contestants.size()) {
  for (const Contestant &contestant : contestants) {
    // The first call faults pages in and fills tables.
    contestant(1);
    int64_t &count = calls.emplace_back(1);
    while (measure(contestant, count) < sampleSeconds)
      count *= 2;
  }
}

void Race::run(double seconds) {
  Stopwatch watch;
  do {
    // The first sample of a turn finds the caches full of another's data.
    for (auto [contestant, count, own] :
         llvm::zip_equal(contestants, calls, times))
      own.push_back(
          std::min({measure(contestant, count), measure(contestant, count),
                    measure(contestant, count)}) /
          count);
  } while (watch.seconds() < seconds);
}

double Race::getRatio(size_t contestant) const {
  std::vector<double> ratios;
  for (auto [own, first] : llvm::zip_equal(times[contestant], times.front()))
    ratios.push_back(own / first);
  return median(std::move(ratios));
}

double Race::getSeconds(size_t contestant) const {
  return median(times[contestant]);
}
