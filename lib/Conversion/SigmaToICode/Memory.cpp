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

Index Memory::inLane(const Index &function, int64_t l) const {
  Index own = function.substitute(lane.id, l / lanesEach);
  return lanesEach == 1 ? own : own.substitute(ol::partId, l % 2);
}

Lanes Memory::getLanes(const Index &address) {
  Lanes lanes;
  for (int64_t l = 0; l < countLanes(); ++l) {
    auto [base, offset] = indices.split(inLane(address, l));
    lanes.push_back({0, base, offset});
  }
  return lanes;
}

/// The accesses to the parts of one element, each with its own guards.
SmallVector<Access, 1>
Memory::getGuardedAccesses(ArrayRef<Index> addresses,
                           ArrayRef<SmallVector<Index, 0>> guards) {
  auto vectors = llvm::map_to_vector<0>(
      addresses, [&](const Index &address) { return getLanes(address); });
  // An unused address may be another lane's too. Rows tell them apart.
  std::set<Address> distinct;
  for (const Lanes &lanes : vectors)
    distinct.insert(lanes.begin(), lanes.end());
  if (std::ssize(distinct) != std::ssize(vectors) * countLanes())
    for (auto [part, lanes] : llvm::enumerate(vectors))
      for (auto [l, address] : llvm::enumerate(lanes))
        address.row = static_cast<int64_t>(l) / lanesEach;

  SmallVector<Access, 1> accesses = padAccesses(vectors, getWidth());
  for (Access &access : accesses)
    for (auto [member, lanes] : llvm::zip(access.members, access.vectors))
      for (int64_t l = 0; l < countLanes(); ++l)
        for (const Index &guard : guards[member])
          if (Index own = inLane(guard, l); own.lowerBound() < 0) {
            auto [base, offset] = indices.split(own);
            access.guards[lanes[l]].emplace_back(base, -offset);
          }
  return accesses;
}

/// The members of the accesses number the parts of all the elements.
SmallVector<Access, 1> Memory::getAccesses(ol::Port port, const Index &address,
                                           ArrayRef<Index> guards) {
  int64_t size = port.size.value(), parts = port.parts() / lanesEach;
  Index function = indices.tabulate(
      address, {ol::positionIn(size), {ol::partId, port.parts()}, lane});

  SmallVector<Access, 1> accesses;
  auto append = [&](SmallVector<Access, 1> some, ArrayRef<size_t> numbers) {
    for (Access &access : some) {
      for (size_t &member : access.members)
        member = numbers[member];
      accesses.push_back(std::move(access));
    }
  };
  SmallVector<Lanes, 0> unguarded;
  SmallVector<size_t> unguardedNumbers;
  for (int64_t i = 0; i < size; ++i) {
    SmallVector<Index> addresses;
    SmallVector<SmallVector<Index, 0>> open;
    SmallVector<size_t> numbers;
    for (int64_t part = 0; part < parts; ++part) {
      auto here = [&](const Index &f) {
        Index element = f.substitute(ol::positionId, i);
        return lanesEach == 1 ? element.substitute(ol::partId, part) : element;
      };
      auto own = llvm::map_to_vector<0>(guards, here);
      llvm::erase_if(own, [](const Index &g) { return g.lowerBound() >= 0; });
      if (own.empty()) {
        unguarded.push_back(getLanes(here(function)));
        unguardedNumbers.push_back(i * parts + part);
      } else if (llvm::all_of(
                     own, [](const Index &g) { return g.upperBound() >= 0; })) {
        addresses.push_back(here(function));
        open.push_back(std::move(own));
        numbers.push_back(i * parts + part);
      }
    }
    // Parts with different guards may have one address.
    size_t group = llvm::all_equal(open) ? 2 : 1;
    for (size_t n = 0; n < numbers.size(); n += group)
      append(getGuardedAccesses(
                 ArrayRef(addresses).drop_front(n).take_front(group),
                 ArrayRef(open).drop_front(n)),
             ArrayRef(numbers).drop_front(n));
  }
  if (!unguarded.empty())
    append(padAccesses(unguarded, getWidth()), unguardedNumbers);
  return accesses;
}

/// The guards and thresholds of the load or store of a run.
std::pair<SmallVector<Value>, DenseI64ArrayAttr>
Memory::getGuards(const Access &access, Address start, int64_t width) {
  constexpr int64_t always = std::numeric_limits<int64_t>::min();
  std::map<unsigned, SmallVector<int64_t>> byBase;
  for (int64_t l = 0; l < width; ++l) {
    auto guards = access.guards.find(start + l);
    if (guards == access.guards.end())
      continue;
    for (auto [base, least] : guards->second) {
      int64_t &threshold =
          byBase.try_emplace(base, width, always).first->second[l];
      threshold = std::max(threshold, least);
    }
  }
  SmallVector<Value> values;
  SmallVector<int64_t> thresholds;
  for (const auto &[base, own] : byBase) {
    Value value = indices.getBase(base);
    values.push_back(value ? value
                           : arith::ConstantIndexOp::create(builder, 0));
    llvm::append_range(thresholds, own);
  }
  return {values,
          values.empty() ? nullptr : builder.getDenseI64ArrayAttr(thresholds)};
}

//===----------------------------------------------------------------------===//
// Runs of consecutive addresses
//===----------------------------------------------------------------------===//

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
  auto [guards, thresholds] = getGuards(access, start, width);
  return LoadOp::create(builder, type, array, indices.getBase(start.base),
                        start.offset, getMaskAttr(type, begin, end), guards,
                        thresholds);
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

SmallVector<Value> Memory::load(Value array, ArrayRef<Access> accesses,
                                size_t count) {
  SmallVector<Value> values(count);
  for (const Access &access : accesses)
    for (auto [member, value] : llvm::zip(access.members, load(array, access)))
      values[member] = value;
  return values;
}

SmallVector<Value> Memory::load(Value array, ArrayRef<Index> addresses) {
  auto vectors = llvm::map_to_vector<0>(
      addresses, [&](const Index &address) { return getLanes(address); });
  return load(array, padAccesses(vectors, getWidth()), addresses.size());
}

SmallVector<Value> Memory::load(Value array, ol::Port port,
                                const Index &address, ArrayRef<Index> guards) {
  return load(array, getAccesses(port, address, guards),
              port.reals() / lanesEach);
}

//===----------------------------------------------------------------------===//
// Stores
//===----------------------------------------------------------------------===//

void Memory::storeRun(Value array, const Access &access, Address start,
                      Value value) {
  int64_t lanes = lanesOf(value.getType());
  auto [begin, end] = getRequested(access, start, lanes);
  if (begin == end)
    return;
  auto [guards, thresholds] = getGuards(access, start, lanes);
  bool isStreamed = streams && lanes > 1 && end - begin == lanes &&
                    guards.empty() && start.offset % lanes == 0 &&
                    indices.isMultiple(start.base, lanes);
  StoreOp::create(builder, value, array, indices.getBase(start.base),
                  start.offset, getMaskAttr(value.getType(), begin, end),
                  guards, thresholds, isStreamed);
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

  // Runs that are pieces of the vectors as they are need no routing. LLVM 22
  // may also get pieces wrong that come from both a vector and a permutation of
  // it.
  auto isPiece = [&, length = width](Address run) {
    Slot first = slots.at(run);
    return first.lane % length == 0 &&
           llvm::all_of(llvm::seq(length), [&](int64_t l) {
             return slots.at(run + l).vector == first.vector &&
                    slots.at(run + l).lane == first.lane + l;
           });
  };
  if (llvm::all_of(groups, [&](ArrayRef<Address> runs) {
        return llvm::all_of(runs, isPiece);
      })) {
    for (ArrayRef<Address> runs : groups)
      for (Address run : runs) {
        auto [vector, first] = slots.at(run);
        storeRun(array, access, run,
                 builder.createOrFold<ShuffleOp>(
                     values[vector], values[vector],
                     llvm::to_vector(llvm::seq(first, first + width))));
      }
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

void Memory::store(Value array, ol::Port port, const Index &address,
                   ArrayRef<Index> guards, ArrayRef<Value> values) {
  for (const Access &access : getAccesses(port, address, guards)) {
    auto own = llvm::map_to_vector(
        access.members, [&](size_t member) { return values[member]; });
    own.resize(access.vectors.size(), Value(own.back()));
    store(array, access, own);
  }
}
