//===- SharedMemory.cpp - Layouts and places in shared memory -------------===//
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

#include "../Formats.h"
#include "Launch.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

/// The 32 banks of 4 bytes that can be read at once.
constexpr int64_t bankRowBytes = 128;

//===----------------------------------------------------------------------===//
// Layouts
//===----------------------------------------------------------------------===//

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

/// Tries each pass's own order, and improves the padding of one axis at a time.
static Layout chooseLayout(ArrayRef<Access> accesses, int64_t reals,
                           const Launch &launch) {
  int64_t banks = bankRowBytes / launch.getRealBytes(), unit = 1;
  SmallVector<Sample> samples;
  for (const Access &access : accesses) {
    samples.emplace_back(access, launch);
    unit = std::max(unit, access.getPort().parts());
  }
  // An eighth more memory is worth about a tenth of the cycles.
  auto getCost = [&](const Layout &layout) {
    double cycles = 0;
    for (const Sample &sample : samples)
      cycles += sample.countCycles(layout);
    return cycles * (0.25 + static_cast<double>(layout.getLength()) /
                                static_cast<double>(reals));
  };

  Layout natural = findAxes(accesses, reals, banks), best = natural;
  SmallVector<Layout> orders = {natural};
  for (const Sample &sample : ArrayRef(samples).take_front(4))
    orders.push_back(orderFor(sample, natural, unit));
  double least = getCost(best);
  for (Layout &layout : orders) {
    double cost = getCost(layout);
    for (double before = HUGE_VAL; cost < std::exchange(before, cost);)
      for (Axis &axis : llvm::drop_begin(layout.axes))
        for (int64_t padding = 0; padding < banks; padding += unit) {
          int64_t kept = std::exchange(axis.padding, padding);
          double own = 2 * layout.getLength() < 3 * reals + 2 * banks
                           ? getCost(layout)
                           : HUGE_VAL;
          if (own < cost)
            cost = own;
          else
            axis.padding = kept;
        }
    if (cost < least)
      std::tie(least, best) = std::pair(cost, layout);
  }
  return best;
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

/// A vector lives from its first store to its last load. In that stage, the
/// next may take its place.
static SmallVector<Allocation> getLifetimes(Launch &launch) {
  SmallVector<Allocation> vectors;
  for (int64_t reals : launch.sharedVectors)
    vectors.push_back({reals});
  for (auto [pass, place, stage, isStore] : launch.getAccesses()) {
    if (!place->isShared)
      continue;
    Allocation &vector = vectors[place->vector];
    vector.begin = std::min(vector.begin, stage);
    vector.end = std::max(vector.end, stage + isStore);
  }
  return vectors;
}

int64_t sigma::gpu::countLiveReals(Launch &launch) {
  SmallVector<Allocation> vectors = getLifetimes(launch);
  return pack(vectors, /*alignment=*/1);
}

/// A short term of a direct sum, such as the first element in Rader's
/// algorithm, would keep its whole output alive while the long term runs. So
/// its results wait in a vector of their own.
static void parkShortTerms(Launch &launch) {
  SmallVector<std::pair<size_t, sigma::gpu::Pass>, 0> copies;
  for (unsigned vector : llvm::seq<unsigned>(launch.sharedVectors.size())) {
    SmallVector<Access> stores = launch.getAccesses(vector, /*isShared=*/true);
    llvm::erase_if(stores, std::not_fn(&Access::isStore));
    for (const Access &store : stores) {
      sigma::gpu::Pass &pass = *store.pass;
      Port port = store.getPort();
      int64_t reals = pass.count() * port.reals();
      if (store.stage == stores.back().stage ||
          8 * reals > launch.sharedVectors[vector])
        continue;
      Place parked = launch.addShared(
          reals, sigma::interleaved(linearize({positionIn(port.size.value()),
                                               pass.loops.front()}),
                                    port));
      auto copy = sigma::gpu::Pass::copy(
          port, parked, std::exchange(pass.output, parked), pass.loops);
      copy.loadGuards = copy.storeGuards = pass.storeGuards;
      copies.emplace_back(stores.back().stage, std::move(copy));
    }
  }
  for (auto &[stage, copy] : copies)
    launch.stages[stage].passes.push_back(std::move(copy));
}

void sigma::gpu::assignSharedMemory(Launch &launch, bool padded) {
  parkShortTerms(launch);
  for (auto [vector, reals] : llvm::enumerate(launch.sharedVectors)) {
    SmallVector<Access> accesses =
        launch.getAccesses(vector, /*isShared=*/true);
    Layout layout =
        padded ? chooseLayout(accesses, reals, launch) : Layout{{{1, reals}}};
    for (const Access &access : accesses)
      access.place->address = layout.getAddress(access.place->address);
    reals = layout.getLength();
  }

  SmallVector<Allocation> vectors = getLifetimes(launch);
  launch.sharedReals = pack(vectors, widestAccess / launch.getRealBytes());
  for (const Allocation &old : vectors)
    for (const Allocation &next : vectors)
      if (old.end == next.begin && old.offset < next.offset + next.reals &&
          next.offset < old.offset + old.reals)
        launch.stages[next.begin].isBuffered = true;
  for (const Access &access : launch.getAccesses())
    if (auto &[vector, isShared, address] = *access.place; isShared)
      address = address + vectors[vector].offset;
}
