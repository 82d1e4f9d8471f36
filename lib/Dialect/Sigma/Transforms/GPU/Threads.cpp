//===- Threads.cpp - Dealing iterations to blocks and threads -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Formats.h"
#include "Launch.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

/// The registers of a multiprocessor, and the most that one thread gets.
constexpr int64_t registerFile = 64 << 10, mostRegisters = 255;

//===----------------------------------------------------------------------===//
// Digits
//===----------------------------------------------------------------------===//

/// Replaces each of `loops` in `owner` by one for each digit that `addresses`
/// take from it.
template <typename Owner>
static void splitLoops(Owner &owner, ArrayRef<Index> addresses,
                       Launch &launch) {
  for (Variable loop : std::exchange(owner.loops, {})) {
    SmallVector<Variable> digits;
    for (int64_t radix : llvm::reverse(sigma::findRadices(loop, addresses)))
      digits.push_back(launch.addVariable(radix));
    owner.rewrite([&](const Index &f) {
      return f.substitute(loop.id, linearize(digits));
    });
    llvm::append_range(owner.loops, digits);
  }
}

/// Replaces the loops of `owner` by one, in which the last runs fastest.
template <typename Owner>
static void joinLoops(Owner &owner, Launch &launch) {
  Variable joined = launch.addVariable(countPoints(owner.loops));
  auto inJoined = [&](Variable v) -> Index {
    const Variable *own = llvm::find(owner.loops, v);
    if (own == owner.loops.end())
      return v;
    return Index(joined) / countPoints(ArrayRef(own + 1, owner.loops.end())) %
           v.extent;
  };
  owner.rewrite([&](const Index &f) { return f.substitute(inJoined); });
  owner.loops = {joined};
}

/// A variable that an address does not depend on, or only through a table, has
/// no claim to run fast.
static int64_t getRank(const Index &address, Variable variable) {
  int64_t stride = getStride(address, variable);
  return stride && !llvm::is_contained(findScrambling(address), variable)
             ? stride
             : INT64_MAX;
}

void sigma::gpu::orderThreads(Pass &pass, Launch &launch) {
  // Device memory has the first say, as layouts in shared memory can adapt.
  auto getLeader = [&] {
    const Place &input = pass.inputs.front();
    bool storesLead =
        !pass.output.isShared ||
        (input.isShared && !findScrambling(pass.output.address).empty());
    return storesLead ? pass.output.address : input.address;
  };
  splitLoops(pass, {pass.inputs.front().address, pass.output.address}, launch);
  std::ranges::stable_sort(
      pass.loops, std::greater(),
      [leader = getLeader()](Variable v) { return getRank(leader, v); });
  joinLoops(pass, launch);
}

//===----------------------------------------------------------------------===//
// Several iterations in one block
//===----------------------------------------------------------------------===//

/// The bytes that the fullest stage stores.
static int64_t countStageBytes(const Launch &launch) {
  int64_t most = 0;
  for (const Stage &stage : launch.stages) {
    int64_t reals = 0;
    for (const sigma::gpu::Pass &pass : stage.passes)
      reals += pass.count() * std::max(pass.type.getOutput().reals(),
                                       pass.type.getInput().reals());
    most = std::max(most, reals);
  }
  return most * launch.getRealBytes();
}

/// Sorts the loops over blocks so that the last has the least stride in device
/// memory, and returns that in bytes.
static int64_t sortByStride(Launch &launch) {
  auto getAddresses = [&] {
    SmallVector<Index> addresses;
    for (const Access &access : launch.getAccesses())
      if (!access.place->isShared)
        addresses.push_back(access.place->address);
    return addresses;
  };
  splitLoops(launch, getAddresses(), launch);
  auto least = [addresses = getAddresses()](Variable v) {
    int64_t stride = Size::limit;
    for (const Index &address : addresses)
      stride = std::min(stride, getRank(address, v));
    return stride;
  };
  std::ranges::stable_sort(launch.loops, std::greater(), least);
  return (launch.loops.empty() ? Size::limit : least(launch.loops.back())) *
         launch.getRealBytes();
}

/// How many iterations a block should take, if they lie `stride` bytes apart.
static int64_t choosePacking(const Launch &launch, int64_t stride,
                             const Limits &limits) {
  // 128 threads of 32 registers. Small blocks overlap best, each loading while
  // others compute.
  constexpr int64_t usualBytes = 16 << 10;
  int64_t bytes = countStageBytes(launch);
  // The nearest power of two, which fills warps and rows of banks.
  int64_t count = llvm::bit_floor<uint64_t>(
      limits.settings.getBlockBytes().value_or(usualBytes) * 7 / 5 / bytes);
  // Columns: half a cache line at the least, and a whole one if that is cheap.
  if (stride < 2 * cacheLineBytes)
    count = llvm::bit_floor<uint64_t>(std::max(
        {count, cacheLineBytes / stride,
         std::min(2 * cacheLineBytes / stride, 4 * usualBytes / bytes)}));
  // Between stages the data are in registers, of which they may fill 60%.
  return std::max<int64_t>(std::min(count, 4 * registerFile * 6 / 10 / bytes),
                           1);
}

namespace {
/// A loop within blocks whose last block has too few iterations.
struct Ragged {
  Variable loop;
  /// Negative for those that it lacks.
  Index guard;
};
} // namespace

/// Moves up to `count` iterations of the last loops into each block.
static std::optional<Ragged> packIterations(Launch &launch, int64_t count) {
  SmallVector<Variable> packed;
  while (!launch.loops.empty() && launch.loops.back().extent <= count) {
    count /= launch.loops.back().extent;
    packed.insert(packed.begin(), launch.loops.pop_back_val());
  }
  std::optional<Ragged> ragged;
  if (!launch.loops.empty() && count > 1) {
    Variable whole = launch.loops.pop_back_val();
    // Of few blocks, a last one that is nearly empty would be a large part.
    if (int64_t blocks = llvm::divideCeilSigned(whole.extent, count);
        blocks <= 8)
      count = llvm::divideCeilSigned(whole.extent, blocks);
    Variable inner = launch.addVariable(count),
             outer = launch.addVariable(
                 llvm::divideCeilSigned(whole.extent, count));
    Index value = linearize({outer, inner});
    // The tables of a kernel have no entries beyond the end.
    for (Stage &stage : launch.stages)
      for (sigma::gpu::Pass &pass : stage.passes)
        for (Index &sum : llvm::make_second_range(pass.sums))
          sum = sum.substitute(whole.id, value);
    launch.rewrite([&](const Index &f) {
      return f.extrapolate(
          [&](Variable v) { return v == whole ? value : Index(v); });
    });
    launch.loops.push_back(outer);
    packed.insert(packed.begin(), inner);
    if (whole.extent % count != 0)
      ragged = {inner, Index(whole.extent - 1) - value};
  }

  for (const Access &access : launch.getAccesses()) {
    auto &[vector, isShared, address] = *access.place;
    if (isShared)
      address = address + linearize(packed) * launch.sharedVectors[vector];
    if (access.isStore)
      access.pass->loops.insert(access.pass->loops.begin(), packed.begin(),
                                packed.end());
  }
  for (int64_t &reals : launch.sharedVectors)
    reals *= countPoints(packed);
  return ragged;
}

//===----------------------------------------------------------------------===//
// Threads
//===----------------------------------------------------------------------===//

namespace {
/// Factors of the time that a block takes.
struct Usage {
  double total() const { return slots * granularity * spilling; }

  /// The work of all threads, those that idle included.
  double slots;
  /// For a share of each thread that is far from one kernel or 32 registers.
  double granularity;
  double spilling;
};
} // namespace

static Usage getUsage(const Launch &launch, int64_t threads) {
  int64_t wordsEach = launch.getRealBytes() / 4, kernel = 0, share = 0,
          held = 0, slots = 0;
  for (const Stage &stage : launch.stages) {
    int64_t results = 0;
    for (const sigma::gpu::Pass &pass : stage.passes) {
      int64_t rounds = llvm::divideCeilSigned(pass.count(), threads);
      int64_t words = wordsEach * std::max(pass.type.getOutput().reals(),
                                           pass.type.getInput().reals() *
                                               std::ssize(pass.inputs));
      kernel = std::max(kernel, words);
      results += rounds * wordsEach * pass.type.getOutput().reals();
      slots += rounds * words;
    }
    share = std::max(share, results);
    held = std::max(held, stage.isBuffered ? results : 0);
  }
  // Each quarter of a multiprocessor has its own warps and registers.
  int64_t available = std::min<int64_t>(
      llvm::alignDown(registerFile / llvm::alignTo(threads, 4 * warpSize), 8),
      mostRegisters);
  int64_t spilled =
      std::max<int64_t>(std::max(held + (held - kernel) / 2, kernel) +
                            kernel / 2 + 16 - available,
                        0);
  double distance =
      std::log2(static_cast<double>(std::max(share, kernel)) /
                static_cast<double>(std::max<int64_t>(kernel, 32)));
  return {static_cast<double>(slots * threads), 1 + 0.3 * std::abs(distance),
          spilled ? 1.5 + 0.02 * static_cast<double>(spilled) : 1};
}

static int64_t chooseThreads(const Launch &launch, const Limits &limits) {
  int64_t most =
      std::min(limits.threads,
               limits.settings.getBlockThreads().value_or(limits.threads));
  int64_t best = std::min(warpSize, most);
  for (int64_t threads = 2 * warpSize; threads <= most; threads += warpSize)
    if (getUsage(launch, threads).total() < getUsage(launch, best).total())
      best = threads;
  return best;
}

/// Finishes `launch`, and returns about how many cycles its block then waits
/// for shared memory, at barriers and for spilled registers.
static double finish(Launch &launch, const std::optional<Ragged> &ragged,
                     bool isLean, const Limits &limits) {
  for (Stage &stage : launch.stages)
    for (sigma::gpu::Pass &pass : stage.passes) {
      if (ragged) {
        pass.loadGuards.push_back(ragged->guard);
        pass.storeGuards.push_back(ragged->guard);
      }
      orderThreads(pass, launch);
    }
  joinLoops(launch, launch);
  double cycles = isLean ? 0 : avoidConflicts(launch);
  assignSharedMemory(launch);
  launch.threads = chooseThreads(launch, limits);
  // A barrier is taken to cost a sixteenth of an exchange.
  int64_t barriers =
      llvm::count_if(launch.stages, std::mem_fn(&Stage::isBuffered));
  return (cycles +
          static_cast<double>(barriers * countStageBytes(launch)) / 1024) *
         getUsage(launch, launch.threads).spilling;
}

/// Maps `launch` with `count` iterations in a block. If it is `lean`, it spends
/// no shared memory on speed.
static std::optional<Launch> mapWith(Launch launch, int64_t count, bool isLean,
                                     const Limits &limits) {
  std::optional<Ragged> ragged = packIterations(launch, count);
  if (std::optional<bool> staged = limits.settings.getStaged();
      !isLean && staged != false)
    stageAccesses(launch, ragged ? std::optional(ragged->loop) : std::nullopt,
                  staged == true);
  parkShortTerms(launch);
  auto getCost = [&](Launch &own) {
    double cost = finish(own, ragged, isLean, limits);
    return own.sharedReals * own.getRealBytes() <= limits.sharedBytes
               ? cost
               : HUGE_VAL;
  };
  // One layout has to suit more passes than two.
  Launch merged = launch;
  double inPlace = mergeSharedVectors(merged) ? getCost(merged) : HUGE_VAL,
         apart = getCost(launch);
  if (std::min(inPlace, apart) == HUGE_VAL)
    return std::nullopt;
  return inPlace <= apart ? merged : launch;
}

std::optional<Launch> sigma::gpu::mapToThreads(const Launch &loops,
                                               const Limits &limits) {
  Launch launch = loops;
  int64_t room = limits.sharedBytes / launch.getRealBytes(),
          live = countLiveReals(launch);
  // Short terms of a direct sum may yet be parked, which halves that.
  if (live > 2 * room)
    return std::nullopt;
  int64_t stride = sortByStride(launch);
  int64_t count = std::min(choosePacking(launch, stride, limits),
                           countPoints(launch.loops));
  for (; count > 0; count /= 2)
    if (std::optional<Launch> mapped =
            mapWith(launch, count, /*isLean=*/false, limits))
      return mapped;
  return mapWith(launch, 1, /*isLean=*/true, limits);
}
