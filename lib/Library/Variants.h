//===- Variants.h - Which base cases a library has --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_VARIANTS_H
#define SPIRAL_LIB_LIBRARY_VARIANTS_H

#include "Closure.h"
#include "Library/Library.h"

namespace spiral::library {

/// The strides of one side, in reals. What is missing is a parameter.
struct Side {
  bool operator==(const Side &) const = default;

  std::optional<int64_t> stride, lane;
  int64_t shear = 0;
  /// So many complex numbers lie as their real and then their imaginary parts.
  int64_t block = 1;
};

/// A step of constant size, and how the lanes of its vectors lie in memory.
struct Variant {
  bool operator==(const Variant &) const = default;
  /// That of the inner loop, unless it is a parameter.
  std::optional<int64_t> getShear(const Side &side) const {
    return shears && !side.lane ? std::nullopt : std::optional(side.shear);
  }

  size_t step;
  int64_t size;
  std::string name;
  Side in, out;
  /// Whether it has whole vectors, and not a single element in each. Whether
  /// those keep real and imaginary parts apart even if the kernel need not.
  bool hasLanes = true, splitsParts = false;
  /// Whether each lane has its own entries of the table.
  bool hasVectorTable = false;
  /// Whether the strides between inputs and between outputs are equal.
  bool hasOneStride = false;
  /// Whether its loops may change those strides.
  bool shears = false;
  /// Whether it asks for the inputs of the next row.
  bool prefetches = false;
  /// Whether it is an ordinary kernel for one contiguous vector.
  bool isKernel = false;
};

/// The variants for vectors of `bits`, sorted by step and size. Those of 128
/// bits include one for any strides, so that each step of a radix has a base
/// case.
std::vector<Variant> listVariants(const Closure &closure,
                                  const LibraryOptions &options, int64_t bits);

/// The complex numbers in a block, for vectors of `bits`.
inline int64_t getBlock(Type real, int64_t bits) {
  return bits == 128 ? 1 : bits / real.getIntOrFloatBitWidth();
}

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_VARIANTS_H
