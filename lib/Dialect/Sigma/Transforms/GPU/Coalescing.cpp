//===- Coalescing.cpp - Copies that coalesce accesses to device memory ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

/// The pieces of 64 bytes that a warp touches for one element of a kernel, as a
/// multiple of what would hold those elements.
static double getScatter(const Access &access, Launch &launch) {
  sigma::gpu::Pass pass = *access.pass;
  orderThreads(pass, launch);
  const Index &address =
      access.isStore
          ? pass.output.address
          : pass.inputs[access.place - access.pass->inputs.data()].address;
  // Neighbouring elements of one kernel move together.
  int64_t bytes = access.getPort().elementBytes(),
          size = access.getPort().size.value();
  if (getStride(address, positionIn(size)) == access.getPort().parts())
    bytes = std::gcd(bytes * size, widestAccess);

  SmallVector<int64_t> point(launch.nextId);
  int64_t sampled = std::min(pass.count(), 8 * warpSize);
  std::set<std::pair<int64_t, int64_t>> pieces;
  for (int64_t &t = point[pass.loops.front().id]; t < sampled; ++t)
    pieces.emplace(t / warpSize, address.evaluate(point) *
                                     launch.getRealBytes() / cacheLineBytes);
  return static_cast<double>(pieces.size()) /
         static_cast<double>(
             llvm::divideCeilSigned(sampled * bytes, cacheLineBytes));
}

static bool isScattered(ArrayRef<Access> accesses, Launch &launch) {
  // Runs that merely begin within a piece stay below this.
  constexpr double tolerated = 1.6;
  double weighted = 0, total = 0;
  for (const Access &access : accesses) {
    auto reals =
        static_cast<double>(access.pass->count() * access.getPort().reals());
    weighted += reals * getScatter(access, launch);
    total += reals;
  }
  return weighted > tolerated * total;
}

/// If `accesses` cover one range, has them use shared memory instead, and
/// returns the pass that copies the range.
static std::optional<sigma::gpu::Pass>
redirect(ArrayRef<Access> accesses, Launch &launch,
         std::optional<Variable> ragged) {
  std::optional<Footprint> footprint = Footprint::of(accesses, launch);
  if (!footprint || footprint->offsets.empty())
    return std::nullopt;
  int64_t reals = std::ssize(footprint->offsets);
  if (footprint->offsets.back() - footprint->offsets.front() + 1 != reals)
    return std::nullopt;
  Index origin = footprint->origin + footprint->offsets.front();

  // Each iteration that a block may lack needs a row to itself.
  Variable rows = ragged.value_or(launch.addVariable(1));
  int64_t length = reals / rows.extent;
  if (reals % rows.extent != 0 ||
      llvm::any_of(accesses, [&](const Access &access) {
        return (access.place->address - Index(rows) * length).uses(rows.id) ||
               llvm::any_of(access.getGuards(), [&](const Index &guard) {
                 return guard.uses(rows.id);
               });
      }))
    return std::nullopt;

  int64_t width = std::gcd(std::gcd(length, origin.offset()),
                           widestAccess / launch.getRealBytes());
  for (const Index::Term &term : origin.terms())
    width = std::gcd(width, term.stride);
  // No piece straddles two transforms, so that there can be padding between
  // them.
  if (const Access &first = accesses.front(); !first.pass->loops.empty())
    width = std::gcd(
        width, getStride(first.place->address, first.pass->loops.front()));
  Variable piece = launch.addVariable(length / width);
  Index offset = linearize({rows, piece, positionIn(width)});
  Place device{accesses.front().place->vector, false, origin + offset},
      shared = launch.addShared(reals, offset);
  for (const Access &access : accesses)
    *access.place = {shared.vector, true, access.place->address - origin};
  if (accesses.front().isStore)
    std::swap(device, shared);
  return sigma::gpu::Pass::copy(
      {accesses.front().pass->type.getRealType(), width}, device, shared,
      {rows, piece});
}

void sigma::gpu::stageAccesses(Launch &launch, std::optional<Variable> ragged,
                               bool everywhere) {
  std::map<unsigned, SmallVector<Access>> byVector;
  for (const Access &access : launch.getAccesses())
    if (!access.place->isShared)
      byVector[access.place->vector].push_back(access);

  // The stores first, since they order the threads of a pass that also loads.
  Stage before, after;
  for (bool stores : {true, false})
    for (ArrayRef<Access> accesses : llvm::make_second_range(byVector))
      if (accesses.front().isStore == stores &&
          (everywhere || isScattered(accesses, launch)))
        if (std::optional<Pass> copy = redirect(accesses, launch, ragged))
          (stores ? after : before).passes.push_back(std::move(*copy));
  if (!before.passes.empty())
    launch.stages.insert(launch.stages.begin(), std::move(before));
  if (!after.passes.empty())
    launch.stages.push_back(std::move(after));
}
