//===- Tables.cpp - Diagonals as tables in access order -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelEmitter.h"

using namespace spiral;
using namespace spiral::ol;

namespace {
/// The axes of a stored table. Each digit of a loop variable that the entries
/// depend on is one, outer loops first; then comes the position in the kernel,
/// and the lane is last. So the code reads the table from start to end. On a
/// GPU the position comes first, so that a warp reads consecutive entries.
class Axes {
public:
  /// The first `skipped` of the kernel's `size` positions are not stored.
  Axes(const Table &table, const Memory &memory, int64_t size, int64_t skipped);

  /// `index` as a function of the axes.
  Index toAxes(const Index &index) const;
  /// Where the real part of an entry is, given that it has `parts`.
  Index getAddress(int64_t parts) const;

  SmallVector<int64_t> extents;
  int64_t lanes = 1;

private:
  static bool isOf(const Digit &digit, unsigned id) {
    return digit.isPlain() && digit.variable.id == id;
  }

  Variable lane;
  bool isPositionFirst;
  int64_t skipped;
  SmallVector<Digit> digits;
  std::optional<Variable> position;
};
} // namespace

Axes::Axes(const Table &table, const Memory &memory, int64_t size,
           int64_t skipped)
    : lane(memory.getLane()), isPositionFirst(memory.servesThreads()),
      skipped(skipped) {
  for (const Index &index : table.indices) {
    for (const auto &[digit, stride] : index.terms()) {
      if (isOf(digit, positionId))
        position = positionIn(size);
      else if (isOf(digit, lane.id))
        lanes = std::max(lanes,
                         digit.divisor == 1 && lane.extent % digit.extent == 0
                             ? digit.extent
                             : lane.extent);
      else if (!llvm::is_contained(digits, digit))
        digits.push_back(digit);
    }
  }
  llvm::stable_sort(digits, [](const Digit &a, const Digit &b) {
    return std::pair(a.variable.id, b.divisor) <
           std::pair(b.variable.id, a.divisor);
  });
  for (const Digit &digit : digits)
    extents.push_back(digit.extent);
  isPositionFirst &= position.has_value();
  if (position)
    extents.insert(isPositionFirst ? extents.begin() : extents.end(),
                   size - skipped);
}

Index Axes::toAxes(const Index &index) const {
  auto axis = [&](size_t number) -> Index {
    return Variable{firstLoopId + static_cast<unsigned>(number),
                    extents[number]};
  };
  Index result = index.offset();
  for (const auto &[digit, stride] : index.terms()) {
    Index value;
    if (isOf(digit, positionId))
      value = Index(digit).substitute(
          positionId, axis(isPositionFirst ? 0 : digits.size()) + skipped);
    else if (isOf(digit, lane.id))
      value = Index(digit).substitute(lane.id, positionIn(lanes));
    else
      value =
          axis(llvm::find(digits, digit) - digits.begin() + isPositionFirst);
    result = result + value * stride;
  }
  return result;
}

Index Axes::getAddress(int64_t parts) const {
  Index row = isPositionFirst ? Index(*position) - skipped : 0;
  for (const Digit &digit : digits)
    row = row * digit.extent + digit;
  if (position && !isPositionFirst)
    row = row * extents.back() + *position - skipped;
  return row * (parts * lanes) + Index(lane) % lanes;
}

Elements spiral::loadTable(ImplicitLocOpBuilder &builder, Memory &memory,
                           const Table &table, OperatorType type) {
  int64_t size = type.getRows().value(), prime = type.getModulus();
  auto constants = llvm::map_to_vector<0>(llvm::seq(size), [&](int64_t i) {
    return table
        .mapIndices([&](const Index &f) { return f.substitute(positionId, i); })
        .asConstant();
  });
  int64_t skipped = llvm::find(constants, std::nullopt) - constants.begin();

  Value array;
  Index address;
  int64_t parts = 0, lanes = 0;
  // A transform and its inverse share their tables.
  bool isConjugate = table.isPowers() && table.root > 0 && !prime;
  if (skipped < size) {
    Axes axes(table, memory, size, skipped);
    parts = table.isReal() && !prime ? 1 : 2;
    lanes = axes.lanes;
    address = axes.getAddress(parts);
    Table stored =
        table.mapIndices([&](const Index &f) { return axes.toAxes(f); });
    if (isConjugate)
      stored.root = -table.root;
    MLIRContext *context = builder.getContext();
    array = icode::TableOp::create(
        builder,
        MemRefType::get(llvm::product_of(axes.extents, parts * lanes),
                        type.getRealType()),
        table.isList() ? ConstantsAttr::get(context, table.values) : nullptr,
        table.order, stored.root, IndicesAttr::get(context, stored.indices),
        axes.extents, lanes, prime);
  }

  Elements entries(size);
  for (auto [i, entry, constant] : llvm::enumerate(entries, constants)) {
    if (constant) {
      entry = {constant->re, constant->im};
      continue;
    }
    Index re = address.substitute(positionId, static_cast<int64_t>(i));
    SmallVector<Index, 2> addresses = {re, re + lanes};
    SmallVector<Value> loaded =
        memory.load(array, ArrayRef(addresses).take_front(parts));
    entry.re = loaded.front();
    if (parts == 2)
      entry.im = {loaded.back(), isConjugate ? -1 : 1};
  }
  return entries;
}

Elements spiral::loadStoredTable(ImplicitLocOpBuilder &builder, Memory &memory,
                                 const Table &table, int64_t size) {
  Value array = arrayOf(table);
  Port port{getElementTypeOrSelf(array), size};
  Index address =
      table.indices.front() * port.parts() + Variable{partId, port.parts()};
  Elements entries(size);
  for (auto [n, value] : llvm::enumerate(memory.load(
           builder.createOrFold<icode::RealsOp>(array), port, address)))
    entries[n / port.parts()].part(static_cast<int64_t>(n) % port.parts()) =
        value;
  return entries;
}

Elements spiral::loadParts(Memory &memory, const Table &table, int64_t size) {
  Elements entries(size, {Real(1)});
  for (auto [i, entry] : llvm::enumerate(entries)) {
    auto parts = llvm::map_to_vector(table.indices, [&, i = i](const Index &f) {
      return f.substitute(positionId, static_cast<int64_t>(i));
    });
    if (parts.front().upperBound() >= 0)
      for (int64_t part : {0, 1})
        entry.part(part) = memory.load(arrayOf(table), parts[part]).front();
  }
  return entries;
}

Constants spiral::computeTable(TableOp table) {
  Evaluation evaluation;
  std::vector<Constant> entries;
  for (WideComplex entry : evaluation.getEntries(table).data()) {
    if (typeOf(table.getFormula()).getModulus()) {
      entries.emplace_back(static_cast<int64_t>(entry.real()));
      continue;
    }
    // At least 56 bits of the larger part. Fractions of 64-bit integers
    // simplify best, and noise in place of a zero vanishes.
    int top = std::ilogb(
        std::max({std::abs(entry.real()), std::abs(entry.imag()), 0x1p-1100L}));
    int last = std::clamp(-62, top - 61, top - 55);
    auto round = [&](long double x) -> Real {
      return std::isfinite(x) ? Rational(std::llround(std::ldexp(x, -last))) *
                                    Rational(2).pow(last)
                              : 0;
    };
    entries.emplace_back(round(entry.real()), round(entry.imag()));
  }
  return entries;
}
