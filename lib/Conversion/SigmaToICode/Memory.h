//===- Memory.h - Loading and storing vectors -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_MEMORY_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_MEMORY_H

#include "Access.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/IndexScope.h"
#include "Indices.h"

namespace spiral {

/// Loads and stores vectors whose lanes have arbitrary addresses. It moves the
/// widest runs of consecutive reals that there are, and shuffles the rest of
/// the way. So interleaving and transposing need no code of their own, and
/// every access pattern is right, however few of its addresses are consecutive.
class Memory {
public:
  /// `lane` is the variable that numbers the lanes; its extent is 1 for scalar
  /// code. `loops` gives the run-time value of each other loop variable. If
  /// `isPaired`, both parts of an element are in one vector.
  Memory(ImplicitLocOpBuilder &builder, const ol::IndexScope &scope,
         const DenseMap<Value, Value> &loops, Variable lane,
         bool isPaired = false)
      : builder(builder), indices(builder, scope, loops), lane(lane),
        lanesEach(isPaired ? 2 : 1) {}

  /// Loads one vector for each of `addresses`, which are functions of the lane.
  SmallVector<Value> load(Value array, ArrayRef<Index> addresses);
  /// Loads or stores one vector for each part of each element of `port`, at
  /// functions of `i` and `part` too. Lanes in which a guard is negative are
  /// zero, or not stored. A vector that has only such lanes is null.
  SmallVector<Value> load(Value array, ol::Port port, const Index &address,
                          ArrayRef<Index> guards = {});
  void store(Value array, ol::Port port, const Index &address,
             ArrayRef<Index> guards, ArrayRef<Value> values);

  /// Whether to stream the stores that can be.
  bool streams = false;

  /// Has tables suit a GPU, where neighbouring iterations run side by side.
  void serveThreads() { indices.servesThreads = true; }
  bool servesThreads() const { return indices.servesThreads; }

  Variable getLane() const { return lane; }
  /// The lanes of a vector, of which the last may be unused.
  int64_t getWidth() const {
    return static_cast<int64_t>(llvm::PowerOf2Ceil(countLanes()));
  }

private:
  /// Runs of `width` consecutive reals that tile some vectors' addresses, in
  /// groups that fill one vector.
  struct Tiling {
    int64_t width;
    SmallVector<SmallVector<Address>, 0> groups;
  };

  SmallVector<Access, 1> getAccesses(ol::Port port, const Index &address,
                                     ArrayRef<Index> guards);
  SmallVector<Access, 1>
  getGuardedAccesses(ArrayRef<Index> addresses,
                     ArrayRef<SmallVector<Index, 0>> guards);
  SmallVector<Value> load(Value array, ArrayRef<Access> accesses, size_t count);
  std::pair<SmallVector<Value>, DenseI64ArrayAttr>
  getGuards(const Access &access, Address start, int64_t width);
  int64_t countLanes() const { return lane.extent * lanesEach; }
  Index inLane(const Index &function, int64_t l) const;
  Lanes getLanes(const Index &address);
  Tiling tile(ArrayRef<Lanes> vectors, int64_t widest) const;
  std::pair<int64_t, int64_t> getRequested(const Access &access, Address start,
                                           int64_t width) const;
  Value loadRun(Value array, const Access &access, Address start,
                int64_t width);
  Value loadGroup(Value array, const Access &access, ArrayRef<Address> runs,
                  int64_t width, int64_t lanes);
  Value loadOneByOne(Value array, const Access &access, const Lanes &vector);
  SmallVector<Value> load(Value array, const Access &access);
  void storeRun(Value array, const Access &access, Address start, Value value);
  void store(Value array, const Access &access, ArrayRef<Value> values);

  ImplicitLocOpBuilder &builder;
  IndexBuilder indices;
  Variable lane;
  /// How many lanes one value of that variable takes.
  int64_t lanesEach;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_MEMORY_H
