//===- Access.h - Padding accesses to whole vectors -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_ACCESS_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_ACCESS_H

#include "Support/LLVM.h"

#include "llvm/ADT/SmallVector.h"

#include <map>
#include <set>

namespace spiral {

/// A constant offset from a base that is known at run time. Addresses in
/// different rows are never neighbours, so each row can be padded by itself.
struct Address {
  int64_t row;
  unsigned base;
  int64_t offset;

  Address operator+(int64_t distance) const {
    return {row, base, offset + distance};
  }
  friend auto operator<=>(Address, Address) = default;
};

/// The address of each lane of a vector.
using Lanes = SmallVector<Address, 8>;

bool isConsecutive(const Lanes &lanes);

/// Whole vectors, whose consecutive addresses come in powers of two.
struct Access {
  SmallVector<Lanes, 0> vectors;
  /// Which of the requested vectors the first ones are. The rest are padding.
  SmallVector<size_t> members;
  /// The addresses that are not padding.
  std::set<Address> requested;
  /// For some of those, the bases and the least values that they must have for
  /// the address to be used.
  std::map<Address, SmallVector<std::pair<unsigned, int64_t>, 1>> guards;
};

/// Splits `vectors` into accesses with `width` lanes. Three complex numbers in
/// each of 7 lanes become an 8 × 8 transposition, say, of which masks and dead
/// code removal later drop the padding.
SmallVector<Access, 1> padAccesses(ArrayRef<Lanes> vectors, int64_t width);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_ACCESS_H
