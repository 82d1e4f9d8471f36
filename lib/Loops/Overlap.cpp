//===- Overlap.cpp - Testing at run time that arrays are apart ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

static std::string spellBase(const c::File &file, const c::Place &place) {
  return place.variable ? place.variable->name
                        : file.spellOperand(*place.pointer);
}

namespace {
/// The least or greatest of some offsets, as C.
class Extremum {
public:
  explicit Extremum(bool isUpper) : isUpper(isUpper) {}

  /// Offsets that differ by a constant need no comparison at run time.
  void add(Model &model, std::vector<Linear> bounds, Symbol symbol,
           const std::string &stride) {
    int64_t slack =
        bounds.size() == 1 ? std::exchange(bounds[0].constant, 0) : 0;
    std::string key = *model.spellBound(bounds, symbol, isUpper) + " " + stride;
    bounds[0].constant += slack;
    std::string text = *model.spellBound(bounds, symbol, isUpper);
    text = isUpper ? plus(text, 1) : text;
    if (!stride.empty() && text != "0")
      text = "(long)" + parenthesize(text) + " * " + stride;
    auto [known, isNew] = offsets.try_emplace(key, slack, text);
    if (slack > known->second.first)
      known->second = {slack, text};
  }

  std::string addTo(const std::string &base) const {
    std::string text;
    for (const auto &[slack, offset] : llvm::make_second_range(offsets))
      text = text.empty() ? offset : choose(text, isUpper ? ">" : "<", offset);
    return text == "0" ? base : base + " + " + parenthesize(text);
  }

  bool isUpper;
  std::map<std::string, std::pair<int64_t, std::string>> offsets;
};
} // namespace

/// What the baseline touches through `base`, in whole rows.
std::optional<Rewrite::Extent> Rewrite::measure(const std::string &base,
                                                unsigned hops) {
  // Each further offset doubles the text.
  constexpr size_t mostOffsets = 6;
  Rewrite original(baseline, baseline);
  original.comparesAddresses = false;
  Model model(original, baseline.statements);
  Dependences dependences(model);
  Symbol row = model.addSymbol("");
  Extremum begin(/*isUpper=*/false), end(/*isUpper=*/true);
  for (const c::Access &access : model.effects.accesses) {
    const c::Place &place = access.place;
    if (place.variable && place.variable->type->kind != c::Type::Kind::Array)
      continue;
    if (spellBase(*baseline.file, place) != base) {
      if (spellBase(*baseline.file, getOrigin(place)) == base &&
          place.pointer && !model.isInvariant(*place.pointer))
        return std::nullopt;
      continue;
    }
    if (place.path.empty() ||
        (place.pointer && !model.isInvariant(*place.pointer)))
      return std::nullopt;
    auto index = model.expand(place.path[0], Side::Source);
    auto shape = index ? getShape(*index, *index) : std::nullopt;
    if (!shape || !dependences.confine(access, *index, *shape, Side::Source))
      return std::nullopt;
    Set rows = model.getDomain(*access.node, Side::Source) &
               model.get(row).is(index->at(shape->back()));
    if (rows.isEmpty())
      continue;
    auto hull = rows.eliminate([&](Symbol symbol) {
                      return symbol != row && !model.isKnownAtEntry(symbol);
                    })
                    .getHull();
    for (Extremum *side : {&begin, &end}) {
      std::vector<Linear> bounds;
      for (const Linear &constraint : hull.value_or(std::vector<Linear>()))
        if (side->isUpper ? constraint[row] < 0 : constraint[row] > 0)
          bounds.push_back(constraint);
      if (bounds.empty() || side->offsets.size() == mostOffsets)
        return std::nullopt;
      side->add(model, std::move(bounds), row, model.spell(shape->back()));
    }
  }
  if (end.offsets.empty() ||
      !llvm::all_of(original.guard.conditions,
                    [&](const std::string &text) { return assume(text); }))
    return std::nullopt;
  return Extent{begin.addTo(base), end.addTo(base), hops};
}

std::optional<Rewrite::Extent> Rewrite::getExtent(const c::Place &place) {
  const c::Variable *variable = place.variable;
  if (variable ? code.contains(variable->declarator)
               : !code.canEvaluateEarly(*place.pointer) ||
                     place.pointer->find([&](const Node &node) {
                       return node.variable &&
                              code.contains(node.variable->declarator);
                     })) {
    c::Place origin = getOrigin(place);
    return origin.getBaseKey() == place.getBaseKey() ? std::nullopt
                                                     : getExtent(origin);
  }

  // Any call may give a vector other elements.
  if (place.hops > 0 && !c::Effects(code.statements).unknowns.empty())
    return std::nullopt;
  std::string base = spellBase(file, place);
  if (variable && variable->type->kind == c::Type::Kind::Vector &&
      place.hops == 1)
    return Extent{base + ".data()", formatv("{0}.data() + {0}.size()", base),
                  0};
  if (variable &&
      (variable->type->kind != c::Type::Kind::Array || variable->type->count))
    return Extent{"&" + base, "&" + base + " + 1", place.hops};
  auto [known, isNew] = extents.try_emplace(base);
  if (isNew)
    known->second = measure(base, 0);
  if (known->second)
    known->second->hops = place.hops;
  return known->second;
}

bool Rewrite::assumeDisjoint(const c::Access &a, const c::Access &b) {
  if (!comparesAddresses)
    return false;
  std::optional<Extent> first = getExtent(a.place), second = getExtent(b.place);
  // Vectors own their elements, so those of distinct ones are distinct.
  if (!first || !second || first->hops != second->hops ||
      first->begin == second->begin)
    return false;
  if (second->begin < first->begin)
    std::swap(first, second);
  auto isBelow = [](const Extent &low, const Extent &high) {
    return "(const void *)" + parenthesize(low.end) + " <= (const void *)" +
           parenthesize(high.begin);
  };
  return assume("(" + isBelow(*first, *second) + " || " +
                isBelow(*second, *first) + ")");
}
