//===- Formats.cpp - Storage formats of complex vectors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

static Variable partOf(Port port) { return {partId, port.parts()}; }

Index sigma::interleaved(const Index &element, Port port) {
  return element * port.parts() + partOf(port);
}

Index sigma::blocked(const Index &element, Port port, Variable lane,
                     const Index &iteration) {
  int64_t block = lane.extent;
  return (element / block * port.parts() + partOf(port)) * block +
         iteration.invert(lane, element % block)->front();
}

std::optional<Index> sigma::asWholeVectors(const Index &address, Variable lane,
                                           Port port) {
  Variable part = partOf(port);
  Index within = address.select([&](const Digit &digit) {
    return Index(digit).uses(lane.id) || Index(digit).uses(part.id);
  });
  int64_t least = within.lowerBound();
  if (!(within - least).invert({part, lane}, 0))
    return std::nullopt;
  return address - within + least + linearize({part, lane});
}

Index sigma::transposeTiles(const Index &address, Variable lane, Port port,
                            const Index &iteration) {
  Index i = positionIn(port.size.value()), low = i % lane.extent;
  return address.substitute([&](Variable v) -> Index {
    if (v.id == positionId)
      return i - low + lane;
    return v.id == lane.id ? iteration.invert(lane, low)->front() : v;
  });
}

bool sigma::keepsPartsTogether(const Index &address) {
  return address.substitute(partId, 1) - address.substitute(partId, 0) ==
         Index(1);
}

bool sigma::separatesLanes(const Index &address, Variable lane) {
  auto at = [&](int64_t l) {
    return address
        .substitute([&](Variable v) { return Index(v.id == lane.id ? l : 0); })
        .offset();
  };
  // In a block, only the order of the lanes differs.
  return llvm::none_of(llvm::seq<int64_t>(1, std::min(lane.extent, maxLanes)),
                       [&](int64_t l) { return std::abs(at(l) - at(0)) == 1; });
}

bool sigma::scattersLanes(const Index &format, ArrayRef<Value> before,
                          IndexScope &scope) {
  return llvm::any_of(
      getWrites(takeStage(before), scope), [&](const Touch &write) {
        Index address = write.move.pullBack(format);
        auto hasNeighbours = [&](unsigned id) {
          return llvm::any_of(address.terms(), [&](const Index::Term &term) {
            return Index(term.digit).uses(id) && std::abs(term.stride) <= 2;
          });
        };
        return write.lane && !hasNeighbours(write.lane->id) &&
               !hasNeighbours(positionId);
      });
}

/// Whether the distances between the lanes of `write` are irregular.
static bool isTangled(const Touch &write, const Index &format) {
  return !write.move.pullBack(format)
              .select([&](const Digit &digit) {
                return !digit.isPlain() && Index(digit).uses(write.lane->id);
              })
              .isConstant();
}

bool sigma::breaksStores(Index format, Index plain, ArrayRef<Value> before,
                         IndexScope &scope) {
  // A stationary stage hands the format on, and its copies vanish.
  while (!before.empty()) {
    ArrayRef<Value> stage = takeStage(before);
    std::optional<Index> offset = getStationaryOffset(stage, scope);
    for (const Touch &write : getWrites(stage, scope))
      if (write.lane && !(offset && write.copies) && isTangled(write, format) &&
          (!isTangled(write, plain) || hasLookup(write.move.index)))
        return true;
    if (!offset)
      break;
    Index shifted = *offset + positionIn(columnsOf(stage.back()));
    format = format.substitute(positionId, shifted);
    plain = plain.substitute(positionId, shifted);
  }
  return false;
}

SmallVector<int64_t> sigma::findRadices(Variable variable,
                                        ArrayRef<Index> indices) {
  std::set<int64_t> boundaries = {variable.extent};
  for (const Index &index : indices)
    for (const auto &[digit, stride] : index.terms())
      if (digit.isPlain() && digit.variable == variable)
        boundaries.insert({digit.divisor, digit.divisor * digit.extent});
  SmallVector<int64_t> radices;
  int64_t weight = 1;
  for (int64_t boundary : boundaries)
    if (boundary > weight && boundary % weight == 0 &&
        variable.extent % boundary == 0)
      radices.push_back(boundary / std::exchange(weight, boundary));
  return radices;
}

bool sigma::hasLookup(const Index &index) {
  return llvm::any_of(index.terms(), [](const Index::Term &term) {
    const Digit &digit = term.digit;
    return !digit.isPlain() && (!digit.isOfSum() || hasLookup(*digit.nested));
  });
}
