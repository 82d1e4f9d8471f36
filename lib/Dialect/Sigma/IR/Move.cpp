//===- Move.cpp - What gathers and scatters do ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Sigma/IR/Move.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

Index Move::getRealIndex() const {
  return countsReals ? index : index * longParts + Variable{partId, longParts};
}

bool Move::holds(ArrayRef<int64_t> point) const {
  return llvm::all_of(
      guards, [&](const Index &guard) { return guard.evaluate(point) >= 0; });
}

Index Move::pullBack(const Index &f) const {
  auto replacement = [&](Variable variable) -> Index {
    if (variable.id == positionId)
      return countsReals ? index / longParts : index;
    return variable.id == partId && countsReals ? index % longParts : variable;
  };
  return guards.empty() ? f.substitute(replacement)
                        : f.extrapolate(replacement);
}

Move Move::within(const Move &outer) const {
  bool inReals = countsReals || outer.countsReals;
  Move both{pullBack(inReals ? outer.getRealIndex() : outer.index), guards,
            inReals, outer.longParts, shortParts};
  for (const Index &guard : outer.guards)
    both.guards.push_back(pullBack(guard));
  return both.map([](const Index &f) { return f; });
}

Move Move::map(function_ref<Index(const Index &)> change) const {
  Move result{change(index), {}, countsReals, longParts, shortParts};
  for (const Index &guard : guards)
    if (Index changed = change(guard); changed.lowerBound() < 0)
      result.guards.push_back(changed);

  auto usesPart = [](const Index &f) { return f.uses(partId); };
  if (countsReals && longParts == shortParts &&
      llvm::none_of(result.guards, usesPart)) {
    Index element = result.index / longParts;
    if (!usesPart(element) &&
        result.index % longParts == Index(Variable{partId, longParts})) {
      result.index = element;
      result.countsReals = false;
    }
  }
  return result;
}
