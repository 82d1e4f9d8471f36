//===- Shuffles.cpp - Moving elements between lanes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shuffles.h"

#include <map>
#include <set>

using namespace spiral;
using namespace spiral::icode;

namespace {
using Mask = SmallVector<int64_t>;

/// Two shuffles that together move each lane of two vectors once.
struct Butterfly {
  std::array<Mask, 2> masks;
  /// Whether it pairs neighbouring targets, or ones half the list apart. Either
  /// way, the stages before it are again of its kind.
  bool pairsNeighbours;
};

class Router {
public:
  Router(ImplicitLocOpBuilder &builder, ArrayRef<Value> sources);
  SmallVector<Value> route(ArrayRef<Slots> targets);

private:
  Value mergeOneByOne(const Slots &target);
  SmallVector<Value> routeThrough(const Butterfly &butterfly,
                                  ArrayRef<Slots> targets);
  SmallVector<Value> routeGroup(ArrayRef<Slots> targets);

  ImplicitLocOpBuilder &builder;
  ArrayRef<Value> sources;
  int64_t lanes;
  SmallVector<Butterfly> butterflies;
};
} // namespace

static std::set<unsigned> sourcesOf(const Slots &target) {
  std::set<unsigned> sources;
  for (Slot slot : target)
    sources.insert(slot.vector);
  return sources;
}

Router::Router(ImplicitLocOpBuilder &builder, ArrayRef<Value> sources)
    : builder(builder), sources(sources),
      lanes(lanesOf(sources.front().getType())) {
  auto add = [&](bool pairsNeighbours, auto pick) {
    Butterfly &butterfly = butterflies.emplace_back();
    butterfly.pairsNeighbours = pairsNeighbours;
    for (int64_t half : {0, 1})
      for (int64_t lane = 0; lane < lanes; ++lane)
        butterfly.masks[half].push_back(pick(half, lane));
  };
  int64_t bits = getElementTypeOrSelf(sources.front()).getIntOrFloatBitWidth();
  int64_t block = std::min(lanes, 128 / bits);
  // The even and the odd 128-bit blocks: vshuff64x2, vperm2f128.
  if (lanes > block)
    add(false, [&](int64_t odd, int64_t lane) {
      return (2 * (lane / block) + odd) * block + lane % block;
    });
  // The low and the high halves of each block, interleaved: unpckl, zip.
  add(true, [&](int64_t high, int64_t lane) {
    return lane % 2 * lanes + lane / block * block + high * block / 2 +
           lane % block / 2;
  });
  // Otherwise, any one bit of the lane number swaps with the vector's.
  for (int64_t bit = lanes / 2; bit > 0; bit /= 2)
    add(false, [&](int64_t set, int64_t lane) {
      return (lane & bit ? lanes : 0) + (lane & ~bit) + set * bit;
    });
}

/// Builds a target from s sources with s - 1 shuffles of its own.
Value Router::mergeOneByOne(const Slots &target) {
  std::set<unsigned> pending = sourcesOf(target);
  unsigned first = target.front().vector;
  if (pending.size() > 1)
    pending.erase(first);
  Value merged = sources[first];
  Mask mask = llvm::map_to_vector(target, [](Slot slot) { return slot.lane; });
  for (unsigned next : pending) {
    for (auto [picked, slot] : llvm::zip_equal(mask, target))
      if (slot.vector == next && next != first)
        picked = lanes + slot.lane;
    merged = builder.createOrFold<ShuffleOp>(merged, sources[next], mask);
    std::iota(mask.begin(), mask.end(), 0);
  }
  return merged;
}

/// Makes `butterfly` the last stage, if each of its inputs then draws on only
/// half of the sources.
SmallVector<Value> Router::routeThrough(const Butterfly &butterfly,
                                        ArrayRef<Slots> targets) {
  size_t pairs = targets.size() / 2;
  auto member = [&](size_t pair, size_t half) {
    return butterfly.pairsNeighbours ? 2 * pair + half : pair + half * pairs;
  };
  SmallVector<Slots> inputs(targets.size(), Slots(lanes));
  for (size_t pair = 0; pair < pairs; ++pair)
    for (size_t half : {0, 1})
      for (auto [picked, slot] :
           llvm::zip_equal(butterfly.masks[half], targets[member(pair, half)]))
        inputs[2 * pair + picked / lanes][picked % lanes] = slot;
  size_t all = sourcesOf(targets.front()).size();
  if (llvm::any_of(inputs, [&](const Slots &input) {
        return 2 * sourcesOf(input).size() > all;
      }))
    return {};

  SmallVector<Value> built = route(inputs), results(targets.size());
  for (size_t pair = 0; pair < pairs; ++pair)
    for (size_t half : {0, 1})
      results[member(pair, half)] = ShuffleOp::create(
          builder, built[2 * pair], built[2 * pair + 1], butterfly.masks[half]);
  return results;
}

/// Routes targets that all draw on the same sources.
SmallVector<Value> Router::routeGroup(ArrayRef<Slots> targets) {
  if (targets.size() % 2 == 0 && sourcesOf(targets.front()).size() > 2)
    for (const Butterfly &butterfly : butterflies)
      if (auto results = routeThrough(butterfly, targets); !results.empty())
        return results;
  return llvm::map_to_vector(
      targets, [&](const Slots &target) { return mergeOneByOne(target); });
}

SmallVector<Value> Router::route(ArrayRef<Slots> targets) {
  std::map<std::set<unsigned>, SmallVector<size_t>> groups;
  for (auto [position, target] : llvm::enumerate(targets))
    groups[sourcesOf(target)].push_back(position);

  SmallVector<Value> results(targets.size());
  for (SmallVector<size_t> &group : llvm::make_second_range(groups)) {
    llvm::stable_sort(group, [&](size_t a, size_t b) {
      return targets[a].front().lane < targets[b].front().lane;
    });
    SmallVector<Value> built = routeGroup(llvm::map_to_vector<0>(
        group, [&](size_t position) { return targets[position]; }));
    for (auto [position, value] : llvm::zip_equal(group, built))
      results[position] = value;
  }
  return results;
}

SmallVector<Value> spiral::buildShuffles(ImplicitLocOpBuilder &builder,
                                         ArrayRef<Value> sources,
                                         ArrayRef<Slots> targets) {
  return Router(builder, sources).route(targets);
}
