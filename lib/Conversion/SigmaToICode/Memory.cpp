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
  if (int64_t entries = countPoints(domain);
      !domain.empty() && entries <= std::min(maxTabulated, tableBudget)) {
    tableBudget -= entries;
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

Lanes Memory::getLanes(const Index &address) {
  Lanes lanes;
  for (int64_t l = 0; l < lane.extent; ++l) {
    Index full = address.substitute(lane.id, l);
    Index base = full - full.offset();
    auto *known = llvm::find_if(
        bases, [&](const auto &entry) { return entry.first == base; });
    if (known == bases.end())
      known = &bases.emplace_back(base, base.isConstant() ? nullptr
                                                          : buildIndex(base));
    lanes.push_back(
        {0, static_cast<unsigned>(known - bases.begin()), full.offset()});
  }
  return lanes;
}

SmallVector<Access, 1> Memory::getAccesses(ArrayRef<Index> addresses) {
  return padAccesses(
      llvm::map_to_vector<0>(
          addresses, [&](const Index &address) { return getLanes(address); }),
      getWidth());
}

//===----------------------------------------------------------------------===//
// Runs of consecutive addresses
//===----------------------------------------------------------------------===//

static bool isConsecutive(const Lanes &lanes) {
  return llvm::all_of(llvm::seq(std::ssize(lanes)),
                      [&](int64_t l) { return lanes[l] == lanes.front() + l; });
}

Memory::Tiling Memory::tile(ArrayRef<Lanes> vectors, int64_t widest) const {
  std::map<Address, unsigned> users;
  for (auto [number, lanes] : llvm::enumerate(vectors))
    for (Address address : lanes)
      users.emplace(address, number);

  int64_t width = widest, length = 0;
  for (Address address : llvm::make_first_range(users)) {
    ++length;
    if (!users.contains(address + 1))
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
    if (position % (getWidth() / width) == 0)
      tiling.groups.emplace_back();
    tiling.groups.back().push_back(run);
  }
  return tiling;
}

//===----------------------------------------------------------------------===//
// Loads
//===----------------------------------------------------------------------===//

/// The range of lanes of a run that are not padding.
std::pair<int64_t, int64_t>
Memory::getRequested(const Access &access, Address start, int64_t width) const {
  auto first = access.requested.lower_bound(start);
  int64_t count =
      std::distance(first, access.requested.lower_bound(start + width));
  int64_t begin = count ? first->offset - start.offset : 0;
  return {begin, begin + count};
}

Value Memory::loadRun(Value array, const Access &access, Address start,
                      int64_t width) {
  Type type = withLanes(getElementTypeOrSelf(array), width);
  auto [begin, end] = getRequested(access, start, width);
  if (begin == end)
    return ConstantOp::create(builder, type,
                              RealAttr::get(builder.getContext(), 0));
  return LoadOp::create(builder, type, array, bases[start.base].second,
                        start.offset, getMaskAttr(type, begin, end));
}

/// Concatenates runs to a vector of `lanes`, repeating some if they are too
/// few.
Value Memory::loadGroup(Value array, const Access &access,
                        ArrayRef<Address> runs, int64_t width, int64_t lanes) {
  if (lanes == width)
    return loadRun(array, access, runs.front(), width);
  size_t half = lanes / width / 2;
  Value low = loadGroup(array, access, runs.take_front(half), width, lanes / 2);
  Value high =
      runs.size() > half
          ? loadGroup(array, access, runs.drop_front(half), width, lanes / 2)
          : low;
  return ShuffleOp::create(builder, low, high,
                           llvm::to_vector(llvm::seq(lanes)));
}

Value Memory::loadOneByOne(Value array, const Access &access,
                           const Lanes &vector) {
  auto scalars = llvm::map_to_vector(
      ArrayRef(vector).take_front(llvm::all_equal(vector) ? 1 : getWidth()),
      [&](Address address) { return loadRun(array, access, address, 1); });
  return PackOp::create(
      builder, withLanes(getElementTypeOrSelf(array), getWidth()), scalars);
}

SmallVector<Value> Memory::load(Value array, const Access &access) {
  ArrayRef<Lanes> vectors = access.vectors;
  if (llvm::all_of(vectors, isConsecutive))
    return llvm::map_to_vector(vectors, [&](const Lanes &lanes) {
      return loadRun(array, access, lanes.front(), getWidth());
    });

  // Transposing whole vectors brings in values long before they are needed. A
  // kernel that fills the registers spills less if it loads halves.
  int64_t bits =
      getWidth() * getElementTypeOrSelf(array).getIntOrFloatBitWidth();
  bool loadsHalves = getWidth() >= 4 &&
                     vectors.size() >= (bits >= 512 ? 32 : 16) &&
                     vectors[2].front() == vectors[0].front() + 2;
  auto [width, groups] = tile(vectors, getWidth() / (loadsHalves ? 2 : 1));
  if (width == 1 || llvm::all_equal(vectors.front()))
    return llvm::map_to_vector(vectors, [&](const Lanes &lanes) {
      return loadOneByOne(array, access, lanes);
    });

  SmallVector<Value> sources;
  std::map<Address, Slot> slots;
  for (ArrayRef<Address> runs : groups) {
    for (int64_t l = 0; l < std::ssize(runs) * width; ++l)
      slots[runs[l / width] + l % width] = {
          static_cast<unsigned>(sources.size()), l};
    sources.push_back(loadGroup(array, access, runs, width, getWidth()));
  }
  auto targets = llvm::map_to_vector<0>(vectors, [&](const Lanes &lanes) {
    return Slots(
        llvm::map_range(lanes, [&](Address a) { return slots.at(a); }));
  });
  return buildShuffles(builder, sources, targets);
}

SmallVector<Value> Memory::load(Value array, ArrayRef<Index> addresses) {
  SmallVector<Value> values(addresses.size());
  for (const Access &access : getAccesses(addresses))
    for (auto [member, value] : llvm::zip(access.members, load(array, access)))
      values[member] = value;
  return values;
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void Memory::storeRun(Value array, const Access &access, Address start,
                      Value value) {
  auto [begin, end] = getRequested(access, start, lanesOf(value.getType()));
  if (begin != end)
    StoreOp::create(builder, value, array, bases[start.base].second,
                    start.offset, getMaskAttr(value.getType(), begin, end));
}

void Memory::store(Value array, const Access &access, ArrayRef<Value> values) {
  ArrayRef<Lanes> vectors = access.vectors;
  if (llvm::all_of(vectors, isConsecutive)) {
    for (auto [lanes, value] : llvm::zip_equal(vectors, values))
      storeRun(array, access, lanes.front(), value);
    return;
  }

  std::map<Address, Slot> slots;
  for (auto [number, lanes] : llvm::enumerate(vectors))
    for (int64_t l = 0; l < getWidth(); ++l)
      slots.try_emplace(lanes[l], Slot{static_cast<unsigned>(number), l});
  auto [width, groups] = tile(vectors, getWidth());
  if (width == 1) {
    for (auto [address, slot] : slots)
      storeRun(array, access, address,
               ExtractOp::create(builder, values[slot.vector], slot.lane));
    return;
  }

  SmallVector<Slots, 0> targets;
  for (ArrayRef<Address> runs : groups) {
    Slots &target = targets.emplace_back();
    for (int64_t l = 0; l < getWidth(); ++l)
      target.push_back(
          slots.at(runs[l / width % std::ssize(runs)] + l % width));
  }
  for (auto [runs, value] :
       llvm::zip_equal(groups, buildShuffles(builder, values, targets))) {
    for (int64_t k = 0; k < std::ssize(runs); ++k) {
      auto piece = llvm::to_vector(llvm::seq(k * width, (k + 1) * width));
      storeRun(array, access, runs[k],
               builder.createOrFold<ShuffleOp>(value, value, piece));
    }
  }
}

void Memory::store(Value array, ArrayRef<Index> addresses,
                   ArrayRef<Value> values) {
  for (const Access &access : getAccesses(addresses)) {
    auto own = llvm::map_to_vector(
        access.members, [&](size_t member) { return values[member]; });
    own.resize(access.vectors.size(), Value(own.back()));
    store(array, access, own);
  }
}
