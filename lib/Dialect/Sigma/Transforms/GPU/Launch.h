//===- Launch.h - The plan of a formula on a GPU ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_GPU_LAUNCH_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_GPU_LAUNCH_H

#include "Dialect/Sigma/IR/SigmaOps.h"

#include <deque>

namespace spiral::sigma::gpu {

constexpr int64_t warpSize = 32;
/// The most bytes that a thread loads or stores at once.
constexpr int64_t widestAccess = 16;

/// Addresses in a vector, counted in reals. Vectors in shared memory are
/// numbered within their launch, and those in device memory within the plan.
struct Place {
  unsigned vector = 0;
  bool isShared = false;
  Index address;
};

/// One innermost term, scatter · kernel · gather, with the loops around it.
struct Pass {
  /// The copy of one element of `port` or of several, in each iteration.
  static Pass copy(ol::Port port, Place from, Place to,
                   ArrayRef<Variable> loops);

  /// Replaces each function of the loop variables by `change(function)`.
  void rewrite(function_ref<Index(const Index &)> change);
  int64_t count() const { return countPoints(loops); }

  ol::OperatorType type;
  /// The factors of the kernel, of which there may be none.
  SmallVector<Value> kernel;
  SmallVector<Place, 1> inputs;
  Place output;
  SmallVector<Index, 0> loadGuards, storeGuards;
  /// The loops within a block. In the end, that is one over the threads.
  SmallVector<Variable> loops;
  /// What the variable of each sum around the kernel has become.
  SmallVector<std::pair<Value, Index>, 0> sums;
};

/// Independent passes, and a barrier after them.
struct Stage {
  std::vector<Pass> passes;
  /// Whether it overwrites what it reads, and so has a barrier between all its
  /// loads and all its stores.
  bool isBuffered = false;
};

/// The loads of a pass from one vector, or its stores.
struct Access {
  ol::Port getPort() const {
    return isStore ? pass->type.getOutput() : pass->type.getInput();
  }
  ArrayRef<Index> getGuards() const {
    return isStore ? pass->storeGuards : pass->loadGuards;
  }

  /// Whether each thread touches the same reals here as by `other`, if both are
  /// of one array.
  bool coincides(const Access &other) const {
    return pass == other.pass && place->address == other.place->address &&
           getPort() == other.getPort() && getGuards() == other.getGuards();
  }

  Pass *pass;
  Place *place;
  size_t stage;
  bool isStore;
};

struct Launch {
  SmallVector<Access> getAccesses();
  SmallVector<Access> getAccesses(unsigned vector, bool isShared);
  void rewrite(function_ref<Index(const Index &)> change);
  Variable addVariable(int64_t extent) { return {nextId++, extent}; }
  /// Adds a vector in shared memory, and returns the addresses in it.
  Place addShared(int64_t reals, const Index &address);
  int64_t getRealBytes() const {
    return stages.front().passes.front().type.getRealBits() / 8;
  }

  std::vector<Stage> stages;
  /// The loops over blocks. In the end, that is one.
  SmallVector<Variable> loops;
  /// The length of each vector in shared memory, and of the array for all.
  SmallVector<int64_t> sharedVectors;
  int64_t sharedReals = 0;
  int64_t threads = 0;
  /// The vectors in device memory that the output may replace.
  SmallVector<unsigned> overwritable;
  unsigned nextId = 0;
};

/// Where the accesses of a block lie: at `origin`, which only the loops over
/// blocks decide, plus each of the `offsets`.
struct Footprint {
  /// Nothing if the blocks differ in more than their origins.
  static std::optional<Footprint> of(ArrayRef<Access> accesses,
                                     const Launch &launch);

  Index origin;
  /// Ascending and distinct.
  std::vector<int64_t> offsets;
};

/// How far `address` moves when `variable` goes from 0 to 1.
int64_t getStride(const Index &address, Variable variable);

/// The loop variables that `address` looks up in a table.
SmallVector<Variable> findScrambling(const Index &address);

/// Memory that is in use from step `begin` to before step `end`.
struct Allocation {
  int64_t reals = 0;
  size_t begin = SIZE_MAX, end = 0;
  int64_t offset = 0;
};

/// Sets offsets, which are multiples of `alignment`, at which no two
/// allocations meet. Returns the length of the whole.
int64_t pack(MutableArrayRef<Allocation> allocations, int64_t alignment);

struct Limits {
  int64_t sharedBytes, threads;
  ol::SettingsAttr settings;
};

/// Launches that run one after the other.
struct Plan {
  /// Adds the launches for a merged `formula`, which `Placement` accepts.
  void append(Value formula, ArrayRef<Place> inputs, const Place &output,
              const Limits &limits);

  std::vector<Launch> launches;
  /// The length of each vector in device memory.
  SmallVector<int64_t> vectors;
};

/// Gives each block some iterations of the loops of `launch`, and each thread
/// some of each pass. Nothing if the vectors of one iteration do not fit.
std::optional<Launch> mapToThreads(const Launch &launch, const Limits &limits);

/// Replaces the loops of `pass` by one, whose neighbouring iterations touch
/// neighbouring addresses.
void orderThreads(Pass &pass, Launch &launch);

/// Has a block copy from or to shared memory whatever its passes would touch in
/// short pieces. Only the first iterations of the loop `ragged` may exist.
void stageAccesses(Launch &launch, std::optional<Variable> ragged,
                   bool everywhere);

/// The reals in shared memory that are live at once.
int64_t countLiveReals(Launch &launch);

/// A short term of a direct sum, such as the first element in Rader's
/// algorithm, would keep its whole output alive while the long term runs. So
/// its results wait in a vector of their own.
void parkShortTerms(Launch &launch);

/// Has passes store where they load, which spares a barrier and the registers
/// for all their results. Returns whether any can.
bool mergeSharedVectors(Launch &launch);

/// Gives each shared vector the layout with the fewest bank conflicts, and
/// returns the cycles that the block then spends on shared memory.
double avoidConflicts(Launch &launch);

/// Moves the shared vectors into one array.
void assignSharedMemory(Launch &launch);

} // namespace spiral::sigma::gpu

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_GPU_LAUNCH_H
