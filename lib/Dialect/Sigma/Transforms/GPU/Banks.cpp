//===- Banks.cpp - Layouts without bank conflicts -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A layout cuts the position in a vector into digits, and gives each a stride.
// The 16 rows of 16 complex numbers that a DFT of 256 points transposes get the
// strides 17 and 1, so that rows and columns both cover all banks. Unlike an
// exclusive or, that leaves a kernel's addresses constant offsets from one
// base.
//
//===----------------------------------------------------------------------===//

#include "Launch.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

/// The 32 banks of 4 bytes that can be read at once.
constexpr int64_t bankRowBytes = 128;

namespace {
/// The digit (x floordiv weight) mod extent of a position x.
struct Axis {
  int64_t weight, extent;
  /// What is added to its stride, beyond the length of the axes before it.
  int64_t padding = 0;
};

/// Axes, of which the first has the least stride.
struct Layout {
  template <typename T>
  T getAddress(const T &position) const {
    T address = 0;
    int64_t stride = 1;
    for (auto [weight, extent, padding] : axes) {
      address = address + position / weight % extent * (stride += padding);
      stride *= extent;
    }
    return address;
  }

  int64_t getLength() const {
    int64_t length = 1;
    for (const Axis &axis : axes)
      length = (length + axis.padding) * axis.extent;
    return length;
  }

  SmallVector<Axis> axes;
};

/// The positions that the first threads of a pass touch, for the first 16 bytes
/// of its kernel.
struct Sample {
  Sample(const Access &access, const Launch &launch);
  /// The cycles that the whole pass takes for them.
  double countCycles(const Layout &layout) const;

  int64_t realBytes, threads, reals;
  double weight;
  /// By thread, and then by real.
  std::vector<int64_t> positions;
};
} // namespace

Sample::Sample(const Access &access, const Launch &launch)
    : realBytes(launch.getRealBytes()),
      threads(std::min(access.pass->count(), 6 * warpSize)),
      reals(std::gcd(access.getPort().reals(), widestAccess / realBytes)),
      weight(
          static_cast<double>(access.pass->count() * access.getPort().reals()) /
          static_cast<double>(threads * reals)) {
  Port port = access.getPort();
  SmallVector<int64_t> point(launch.nextId);
  for (int64_t &t = point[access.pass->loops.front().id]; t < threads; ++t)
    for (int64_t k = 0; k < reals; ++k) {
      std::tie(point[positionId], point[partId]) =
          std::pair(k / port.parts(), k % port.parts());
      positions.push_back(
          std::max<int64_t>(access.place->address.evaluate(point), 0));
    }
}

double Sample::countCycles(const Layout &layout) const {
  auto addresses = llvm::map_to_vector<0>(
      positions, [&](int64_t x) { return layout.getAddress(x); });
  // Aligned neighbours move as one, and then fewer threads are served at once.
  int64_t width = reals;
  for (auto [n, address] : llvm::enumerate(addresses))
    while (address % width != static_cast<int64_t>(n) % width ||
           address / width != addresses[n - n % width] / width)
      width /= 2;
  int64_t banks = bankRowBytes / (width * realBytes), cycles = 0;
  for (int64_t first = 0; first < threads; first += banks)
    for (int64_t k = 0; k < reals; k += width) {
      std::array<int64_t, warpSize> users = {};
      for (int64_t t = first; t < std::min(first + banks, threads); ++t)
        ++users[addresses[t * reals + k] / width % banks];
      cycles += *llvm::max_element(users);
    }
  // Each instruction has a small price of its own.
  return weight * (static_cast<double>(cycles) +
                   0.01 * static_cast<double>(threads * reals) /
                       static_cast<double>(width * warpSize));
}

static double countCycles(ArrayRef<Sample> samples, const Layout &layout) {
  return llvm::sum_of(llvm::map_range(samples, [&](const Sample &sample) {
    return sample.countCycles(layout);
  }));
}

/// Whether a kernel's addresses stay constant offsets from each other if a
/// digit begins at `weight`.
static bool keepsOffsets(const Access &access, int64_t weight) {
  const Index &address = access.place->address;
  Index first = address.substitute(positionId, 0);
  return llvm::all_of(llvm::seq<int64_t>(1, access.getPort().size.value()),
                      [&](int64_t i) {
                        Index other = address.substitute(positionId, i);
                        return !(other - first).isConstant() ||
                               (other / weight - first / weight).isConstant();
                      });
}

/// Cuts positions wherever a stride of `accesses` begins or ends, or comes
/// round to the same bank.
static Layout findAxes(ArrayRef<Access> accesses, int64_t reals,
                       int64_t banks) {
  std::set<int64_t> weights;
  for (const Access &access : accesses)
    for (const auto &[digit, stride] : access.place->address.terms())
      for (int64_t weight : {std::abs(stride), std::abs(stride) * digit.extent})
        if (weight > 0)
          weights.insert({weight, std::lcm(weight, banks)});
  Layout layout;
  int64_t last = 1;
  for (int64_t weight : weights)
    if (weight > last && weight < reals && weight % last == 0 &&
        8 * llvm::mod(-reals, weight) <= reals &&
        llvm::all_of(
            accesses,
            [&](const Access &access) { return keepsOffsets(access, weight); }))
      layout.axes.push_back({last, weight / std::exchange(last, weight)});
  layout.axes.push_back({last, llvm::divideCeilSigned(reals, last)});
  return layout;
}

/// The order in which the threads of `sample` first change the axes.
static Layout orderFor(const Sample &sample, Layout layout, int64_t unit) {
  std::ranges::stable_sort(layout.axes, {}, [&](const Axis &axis) {
    auto digit = [&](int64_t t) {
      return sample.positions[t * sample.reals] / axis.weight % axis.extent;
    };
    int64_t t = 0;
    while (axis.weight >= unit && t < sample.threads && digit(t) == digit(0))
      ++t;
    return t;
  });
  return layout;
}

/// Tries each pass's own order, and then the best change of one axis's padding
/// for as long as that helps.
static Layout chooseLayout(ArrayRef<Access> accesses, ArrayRef<Sample> samples,
                           int64_t reals) {
  // No stride helps against a table, and a digit of one takes a division.
  if (llvm::any_of(accesses, [](const Access &access) {
        return !findScrambling(access.place->address).empty();
      }))
    return {{{1, reals}}};
  int64_t banks = bankRowBytes / samples.front().realBytes, unit = 1;
  for (const Access &access : accesses)
    unit = std::max(unit, access.getPort().parts());
  // An eighth more memory is worth about a tenth of the cycles.
  auto getCost = [&](const Layout &layout) {
    return countCycles(samples, layout) *
           (0.25 + static_cast<double>(layout.getLength()) /
                       static_cast<double>(reals));
  };

  auto pad = [&](Layout layout) {
    for (double cost = getCost(layout), before = HUGE_VAL;
         cost < std::exchange(before, cost);) {
      const Layout start = layout;
      for (size_t n : llvm::seq<size_t>(1, start.axes.size()))
        for (Layout next = start; int64_t padding : llvm::seq(banks / unit)) {
          next.axes[n].padding = padding * unit;
          if (2 * next.getLength() >= 3 * reals + 2 * banks)
            break;
          if (double own = getCost(next); own < cost)
            std::tie(cost, layout) = std::pair(own, next);
        }
    }
    return layout;
  };

  Layout natural = findAxes(accesses, reals, banks), best = pad(natural);
  for (const Sample &sample : samples.take_front(4))
    if (Layout own = pad(orderFor(sample, natural, unit));
        getCost(own) < getCost(best))
      best = own;
  return best;
}

double sigma::gpu::avoidConflicts(Launch &launch) {
  double cycles = 0;
  for (auto [vector, reals] : llvm::enumerate(launch.sharedVectors)) {
    SmallVector<Access> accesses =
        launch.getAccesses(vector, /*isShared=*/true);
    if (accesses.empty())
      continue;
    auto samples = llvm::map_to_vector<0>(
        accesses, [&](const Access &access) { return Sample(access, launch); });
    Layout layout = chooseLayout(accesses, samples, reals);
    for (const Access &access : accesses)
      access.place->address = layout.getAddress(access.place->address);
    reals = layout.getLength();
    cycles += countCycles(samples, layout);
  }
  return cycles;
}
