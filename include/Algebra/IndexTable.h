//===- IndexTable.h - Tabulated index functions ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_INDEXTABLE_H
#define SPIRAL_ALGEBRA_INDEXTABLE_H

#include "Algebra/SharedList.h"

#include <cstdint>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace spiral {

/// The values of a function on [0, size), none of them negative.
class IndexTable : public SharedList<int64_t> {
public:
  IndexTable() = default;
  IndexTable(std::vector<int64_t> entries);

  /// Rader's permutation x -> g^x mod p, or its inverse, for a generator g. The
  /// exponents are 1 to p - 1, and 0 stays 0. These print by name.
  static IndexTable powers(int64_t g, int64_t p, bool inverse);
  static constexpr int64_t maxPrime = int64_t{1} << 22;

  /// One more than the greatest entry.
  int64_t bound() const { return entryBound; }

  friend llvm::raw_ostream &operator<<(llvm::raw_ostream &os,
                                       const IndexTable &table);

private:
  int64_t entryBound = 0, generator = 0;
  bool isInverse = false;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &os, const IndexTable &table);

} // namespace spiral

#endif // SPIRAL_ALGEBRA_INDEXTABLE_H
