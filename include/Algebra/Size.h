//===- Size.h - The length of a vector ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_SIZE_H
#define SPIRAL_ALGEBRA_SIZE_H

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/MathExtras.h"

#include <cassert>
#include <compare>
#include <cstdint>
#include <limits>

namespace spiral {

/// The number of elements in a vector. Sums and products saturate, so a size
/// that has overflowed still compares above `Size::limit`.
class Size {
public:
  /// The most elements that one port of an operator may have.
  static constexpr int64_t limit = int64_t{1} << 39;

  constexpr Size(int64_t count = 1) : count(count) {}

  constexpr int64_t value() const { return count; }
  bool isValid() const { return count >= 1 && count <= limit; }
  bool divides(Size other) const { return other.count % count == 0; }

  friend Size operator*(Size a, Size b) {
    int64_t result;
    return llvm::MulOverflow(a.count, b.count, result) ? saturated : result;
  }
  friend Size operator+(Size a, Size b) {
    int64_t result;
    return llvm::AddOverflow(a.count, b.count, result) ? saturated : result;
  }
  friend Size operator/(Size a, Size b) {
    assert(b.divides(a) && "sizes divide exactly");
    return a.count / b.count;
  }
  friend auto operator<=>(Size, Size) = default;
  friend llvm::hash_code hash_value(Size size) {
    return llvm::hash_value(size.count);
  }

private:
  static constexpr int64_t saturated = std::numeric_limits<int64_t>::max();
  int64_t count;
};

} // namespace spiral

#endif // SPIRAL_ALGEBRA_SIZE_H
