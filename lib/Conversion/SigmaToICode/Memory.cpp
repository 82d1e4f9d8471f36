//===- Memory.cpp - Loading and storing vectors ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"

#include "Shuffles.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>
#include <numeric>

using namespace spiral;
using namespace spiral::icode;

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

/// Beyond this many entries, dividing is cheaper than a table of indices.
constexpr int64_t maxTabulated = 1 << 14;

Value Memory::buildLookup(const Index &function, ArrayRef<Variable> domain,
                          Value rank) {
  Index stored = function.substitute([&](Variable variable) -> Index {
    unsigned axis = llvm::find(domain, variable) - domain.begin();
    return Variable{ol::firstLoopId + axis, variable.extent};
  });
  auto extents =
      llvm::map_to_vector(domain, [](Variable axis) { return axis.extent; });
  return LookupOp::create(builder,
                          ol::IndicesAttr::get(builder.getContext(), {stored}),
                          extents, rank);
}

Value Memory::buildDigit(const Digit &digit) {
  Value value = digit.isPlain() ? loops.at(scope.loopOf(digit.variable))
                                : buildIndex(*digit.nested);
  if (!digit.table.empty()) {
    Variable position = ol::positionIn(digit.table.size());
    value = buildLookup(Index::lookup(digit.table, position), position, value);
  }
  auto constant = [&](int64_t n) {
    return arith::ConstantIndexOp::create(builder, n);
  };
  if (digit.divisor != 1)
    value = arith::DivUIOp::create(builder, value, constant(digit.divisor));
  if (digit.wraps())
    value = arith::RemUIOp::create(builder, value, constant(digit.extent));
  return value;
}

Value Memory::buildIndex(const Index &index) {
  SmallVector<Value> summands;
  Index remaining = index;
  Index tangled = index.select([](const Digit &digit) {
    return !digit.isPlain() || digit.divisor != 1 || digit.wraps();
  });
  SmallVector<Variable> domain = tangled.variables();
  if (!domain.empty() && countPoints(domain) <= maxTabulated) {
    tangled = tangled - tangled.lowerBound();
    summands.push_back(
        buildLookup(tangled, domain, buildIndex(linearize(domain))));
    remaining = index - tangled;
  }
  for (const auto &[digit, stride] : remaining.terms())
    summands.push_back(builder.createOrFold<arith::MulIOp>(
        buildDigit(digit), arith::ConstantIndexOp::create(builder, stride)));
  if (remaining.offset() != 0 || summands.empty())
    summands.push_back(
        arith::ConstantIndexOp::create(builder, remaining.offset()));
  return llvm::accumulate(llvm::drop_begin(summands), summands.front(),
                          [&](Value sum, Value summand) -> Value {
                            return arith::AddIOp::create(builder, sum, summand);
                          });
}

Memory::Lanes Memory::getLanes(const Index &address) {
  Lanes lanes;
  for (int64_t l = 0; l < lane.extent; ++l) {
    Index full = address.substitute(lane.id, l);
    Index base = full - full.offset();
    auto *known = llvm::find_if(
        bases, [&](const auto &entry) { return entry.first == base; });
    if (known == bases.end())
      known = &bases.emplace_back(base, base.isConstant() ? nullptr
                                                          : buildIndex(base));
    lanes.emplace_back(known - bases.begin(), full.offset());
  }
  return lanes;
}

//===----------------------------------------------------------------------===//
// Runs of consecutive addresses
//===----------------------------------------------------------------------===//

template <typename Address>
static Address offsetBy(Address address, int64_t distance) {
  return {address.first, address.second + distance};
}

template <typename Lanes>
static bool isConsecutive(const Lanes &lanes) {
  return llvm::all_of(llvm::seq(std::ssize(lanes)), [&](int64_t l) {
    return lanes[l] == offsetBy(lanes.front(), l);
  });
}

Memory::Tiling Memory::tile(ArrayRef<Lanes> vectors) const {
  std::map<Address, unsigned> users;
  for (auto [number, lanes] : llvm::enumerate(vectors))
    for (Address address : lanes)
      users.emplace(address, number);

  int64_t width = lane.extent, length = 0;
  for (Address address : llvm::make_first_range(users)) {
    ++length;
    if (!users.contains(offsetBy(address, 1)))
      width = std::gcd(width, std::exchange(length, 0));
  }

  // Vectors that share a run are shuffled together, and apart from the others.
  llvm::IntEqClasses classes(vectors.size());
  SmallVector<Address> runs;
  for (auto [position, entry] : llvm::enumerate(users)) {
    if (position % width == 0)
      runs.push_back(entry.first);
    classes.join(entry.second, users.at(runs.back()));
  }
  llvm::stable_sort(runs, [&](Address a, Address b) {
    return classes.findLeader(users.at(a)) < classes.findLeader(users.at(b));
  });

  Tiling tiling{width};
  for (auto [position, run] : llvm::enumerate(runs)) {
    if (position % (lane.extent / width) == 0)
      tiling.groups.emplace_back();
    tiling.groups.back().push_back(run);
  }
  return tiling;
}

//===----------------------------------------------------------------------===//
// Loads
//===----------------------------------------------------------------------===//

Value Memory::loadRun(Value array, Address start, int64_t width) {
  return LoadOp::create(builder, withLanes(getElementTypeOrSelf(array), width),
                        array, bases[start.first].second, start.second);
}

/// Concatenates runs to a vector of `lanes`, repeating some if they are too
/// few.
Value Memory::loadGroup(Value array, ArrayRef<Address> runs, int64_t width,
                        int64_t lanes) {
  if (lanes == width)
    return loadRun(array, runs.front(), width);
  size_t half = lanes / width / 2;
  Value low = loadGroup(array, runs.take_front(half), width, lanes / 2);
  Value high = runs.size() > half
                   ? loadGroup(array, runs.drop_front(half), width, lanes / 2)
                   : low;
  return ShuffleOp::create(builder, low, high,
                           llvm::to_vector(llvm::seq(lanes)));
}

Value Memory::loadOneByOne(Value array, const Lanes &vector) {
  auto scalars = llvm::map_to_vector(
      ArrayRef(vector).take_front(llvm::all_equal(vector) ? 1 : lane.extent),
      [&](Address address) { return loadRun(array, address, 1); });
  return PackOp::create(
      builder, withLanes(getElementTypeOrSelf(array), lane.extent), scalars);
}

SmallVector<Value> Memory::load(Value array, ArrayRef<Index> addresses) {
  auto vectors = llvm::map_to_vector<0>(
      addresses, [&](const Index &address) { return getLanes(address); });
  if (llvm::all_of(vectors, isConsecutive<Lanes>))
    return llvm::map_to_vector(vectors, [&](const Lanes &lanes) {
      return loadRun(array, lanes.front(), lane.extent);
    });

  auto [width, groups] = tile(vectors);
  if (width == 1 || llvm::all_equal(vectors.front()))
    return llvm::map_to_vector(vectors, [&](const Lanes &lanes) {
      return loadOneByOne(array, lanes);
    });

  SmallVector<Value> sources;
  std::map<Address, Slot> slots;
  for (ArrayRef<Address> runs : groups) {
    for (int64_t l = 0; l < std::ssize(runs) * width; ++l)
      slots[offsetBy(runs[l / width], l % width)] = {
          static_cast<unsigned>(sources.size()), l};
    sources.push_back(loadGroup(array, runs, width, lane.extent));
  }
  auto targets = llvm::map_to_vector<0>(vectors, [&](const Lanes &lanes) {
    return llvm::map_to_vector(lanes, [&](Address a) { return slots.at(a); });
  });
  return buildShuffles(builder, sources, targets);
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void Memory::storeRun(Value array, Address start, Value value) {
  StoreOp::create(builder, value, array, bases[start.first].second,
                  start.second);
}

void Memory::store(Value array, ArrayRef<Index> addresses,
                   ArrayRef<Value> values) {
  auto vectors = llvm::map_to_vector<0>(
      addresses, [&](const Index &address) { return getLanes(address); });
  if (llvm::all_of(vectors, isConsecutive<Lanes>)) {
    for (auto [lanes, value] : llvm::zip_equal(vectors, values))
      storeRun(array, lanes.front(), value);
    return;
  }

  std::map<Address, Slot> slots;
  for (auto [number, lanes] : llvm::enumerate(vectors))
    for (int64_t l = 0; l < lane.extent; ++l)
      slots[lanes[l]] = {static_cast<unsigned>(number), l};
  auto [width, groups] = tile(vectors);
  if (width == 1) {
    for (auto [address, slot] : slots)
      storeRun(array, address,
               ExtractOp::create(builder, values[slot.vector], slot.lane));
    return;
  }

  SmallVector<Slots, 0> targets;
  for (ArrayRef<Address> runs : groups) {
    Slots &target = targets.emplace_back();
    for (int64_t l = 0; l < lane.extent; ++l)
      target.push_back(
          slots.at(offsetBy(runs[l / width % std::ssize(runs)], l % width)));
  }
  for (auto [runs, value] :
       llvm::zip_equal(groups, buildShuffles(builder, values, targets))) {
    for (int64_t k = 0; k < std::ssize(runs); ++k) {
      auto piece = llvm::to_vector(llvm::seq(k * width, (k + 1) * width));
      storeRun(array, runs[k],
               builder.createOrFold<ShuffleOp>(value, value, piece));
    }
  }
}
