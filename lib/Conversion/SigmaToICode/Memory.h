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

namespace spiral {

/// Loads and stores vectors whose lanes have arbitrary addresses. It moves the
/// widest runs of consecutive reals that there are, and shuffles the rest of
/// the way. So interleaving and transposing need no code of their own, and
/// every access pattern is right, however few of its addresses are consecutive.
class Memory {
public:
  /// `lane` is the variable that numbers the lanes; its extent is 1 for scalar
  /// code. `loops` gives the run-time value of each other loop variable.
  Memory(ImplicitLocOpBuilder &builder, const ol::IndexScope &scope,
         const DenseMap<Value, Value> &loops, Variable lane)
      : builder(builder), scope(scope), loops(loops), lane(lane) {}

  /// Loads one vector for each of `addresses`, which are functions of the lane.
  SmallVector<Value> load(Value array, ArrayRef<Index> addresses);
  void store(Value array, ArrayRef<Index> addresses, ArrayRef<Value> values);

  Variable getLane() const { return lane; }
  /// The lanes of a vector, of which the last may be unused.
  int64_t getWidth() const {
    return static_cast<int64_t>(llvm::PowerOf2Ceil(lane.extent));
  }

private:
  /// Beyond this many entries, dividing is cheaper than a table of indices.
  static constexpr int64_t maxTabulated = 1 << 14;

  /// Runs of `width` consecutive reals that tile some vectors' addresses, in
  /// groups that fill one vector.
  struct Tiling {
    int64_t width;
    SmallVector<SmallVector<Address>, 0> groups;
  };

  SmallVector<Access, 1> getAccesses(ArrayRef<Index> addresses);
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
  Value buildIndex(const Index &index);
  Value buildDigit(const Digit &digit);
  Value buildLookup(const Index &function, ArrayRef<Variable> domain,
                    Value rank);

  ImplicitLocOpBuilder &builder;
  const ol::IndexScope &scope;
  const DenseMap<Value, Value> &loops;
  Variable lane;
  /// The parts of addresses that vary at run time, and their values.
  SmallVector<std::pair<Index, Value>, 0> bases;
  /// How many more indices may be tabulated: one table for each of 16 lanes.
  int64_t tableBudget = 16 * maxTabulated;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_MEMORY_H
