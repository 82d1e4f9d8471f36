//===- Launch.cpp - The plan of a formula on a GPU ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch.h"

#include "../Formats.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

sigma::gpu::Pass sigma::gpu::Pass::copy(Port port, Place from, Place to,
                                        ArrayRef<Variable> loops) {
  return {.type = OperatorType::get(port, port),
          .inputs = {std::move(from)},
          .output = std::move(to),
          .loops = llvm::to_vector(loops)};
}

void sigma::gpu::Pass::rewrite(function_ref<Index(const Index &)> change) {
  output.address = change(output.address);
  for (Place &input : inputs)
    input.address = change(input.address);
  for (Index &guard : llvm::concat<Index>(loadGuards, storeGuards))
    guard = change(guard);
  for (Index &value : llvm::make_second_range(sums))
    value = change(value);
}

SmallVector<Access> Launch::getAccesses() {
  SmallVector<Access> accesses;
  for (auto [number, stage] : llvm::enumerate(stages))
    for (Pass &pass : stage.passes) {
      for (Place &input : pass.inputs)
        accesses.push_back({&pass, &input, number, /*isStore=*/false});
      accesses.push_back({&pass, &pass.output, number, /*isStore=*/true});
    }
  return accesses;
}

SmallVector<Access> Launch::getAccesses(unsigned vector, bool isShared) {
  return llvm::filter_to_vector(getAccesses(), [&](const Access &access) {
    return access.place->vector == vector && access.place->isShared == isShared;
  });
}

void Launch::rewrite(function_ref<Index(const Index &)> change) {
  for (Stage &stage : stages)
    for (Pass &pass : stage.passes)
      pass.rewrite(change);
}

Place Launch::addShared(int64_t reals, const Index &address) {
  sharedVectors.push_back(reals);
  return {static_cast<unsigned>(sharedVectors.size() - 1), true, address};
}

std::optional<Footprint> Footprint::of(ArrayRef<Access> accesses,
                                       const Launch &launch) {
  auto usesBlock = [&](const Index &f) {
    return llvm::any_of(launch.loops, [&](Variable v) { return f.uses(v.id); });
  };
  Footprint footprint{
      accesses.front().place->address.select([&](const Digit &digit) {
        return llvm::all_of(Index(digit).variables(), [&](Variable v) {
          return llvm::is_contained(launch.loops, v);
        });
      })};
  for (const Access &access : accesses) {
    Index offset = access.place->address - footprint.origin;
    if (usesBlock(offset) || llvm::any_of(access.getGuards(), usesBlock))
      return std::nullopt;
    SmallVector<Variable> domain = access.pass->loops;
    domain.append({positionIn(access.getPort().size.value()),
                   {partId, access.getPort().parts()}});
    forEachPoint(domain, [&](ArrayRef<int64_t> point) {
      if (llvm::all_of(access.getGuards(), [&](const Index &guard) {
            return guard.evaluate(point) >= 0;
          }))
        footprint.offsets.push_back(offset.evaluate(point));
    });
  }
  llvm::sort(footprint.offsets);
  footprint.offsets.erase(llvm::unique(footprint.offsets),
                          footprint.offsets.end());
  return footprint;
}

int64_t sigma::gpu::getStride(const Index &address, Variable variable) {
  auto at = [&](int64_t value) {
    return address
        .substitute(
            [&](Variable v) { return Index(v == variable ? value : 0); })
        .offset();
  };
  return std::abs(at(1) - at(0));
}

SmallVector<Variable> sigma::gpu::findScrambling(const Index &address) {
  SmallVector<Variable> variables;
  for (const auto &[digit, stride] : address.terms())
    if (!digit.isPlain())
      llvm::append_range(variables, digit.table.empty()
                                        ? findScrambling(*digit.nested)
                                        : digit.nested->variables());
  llvm::erase_if(variables, [](Variable v) { return v.id < firstLoopId; });
  return variables;
}

int64_t sigma::gpu::pack(MutableArrayRef<Allocation> allocations,
                         int64_t alignment) {
  auto largestFirst = llvm::to_vector(llvm::make_pointer_range(allocations));
  std::ranges::stable_sort(largestFirst, std::greater(), &Allocation::reals);
  int64_t length = 0;
  // By ascending offset.
  SmallVector<Allocation *> placed;
  for (Allocation *own : largestFirst) {
    own->offset = 0;
    for (const Allocation *other : placed)
      if (other->begin < own->end && own->begin < other->end &&
          other->offset < own->offset + own->reals)
        own->offset = std::max<int64_t>(
            own->offset,
            llvm::alignTo(other->offset + other->reals, alignment));
    placed.insert(
        std::ranges::upper_bound(placed, own->offset, {}, &Allocation::offset),
        own);
    length = std::max(length, own->offset + own->reals);
  }
  return length;
}
