//===- Merging.h - Loop merging for symbolic sizes --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_MERGING_H
#define SPIRAL_LIB_LIBRARY_MERGING_H

#include "Dialect/OL/IR/FamilyOps.h"

namespace spiral::library {

/// offset + i·(stride + j·shear) + j·step, for element i in iteration j.
struct Access {
  /// Nothing if `index` has another form.
  static std::optional<Access> of(const Polynomial &index, StringRef loop);
  bool operator==(const Access &) const = default;

  Polynomial offset, stride, step, shear;
};

/// A transform, a kernel or a diagonal. Element i meets entry `at` of the last.
struct Factor {
  bool isDiagonal() const;

  Operation *op;
  Polynomial at = ol::family::position();
};

/// Σ scatter · factors · gather, with the first factor acting first.
struct Term {
  const Factor *findDiagonal() const;
  ol::family::TransformOp findTransform() const;
  /// Whether it has neither a transform nor a kernel.
  bool isElementwise() const;
  /// The variable of its loop, if it has one, and the count.
  StringRef getVariable() const;
  Polynomial getCount() const;

  Polynomial::Extents loops;
  /// The type of the factors' product.
  ol::FamilyType type;
  Polynomial out = ol::family::position(), in = ol::family::position();
  std::vector<Factor> factors;
};

/// One pass over memory.
struct Stage {
  ol::FamilyType type;
  std::vector<Term> terms;
};

/// The stages of `formula`, the first to act first. Permutations and diagonals
/// merge into their neighbours wherever the indices stay an `Access`. Each term
/// that is left has at most one loop and one diagonal, and a transform or else
/// a constant size. Only a single element may lie at a power of a generator.
FailureOr<std::vector<Stage>> mergeLoops(Value formula);

/// The e of g^e if `index` is such a power, and else `index`.
Polynomial getExponent(const Polynomial &index);
/// The prime of such a power, or else 0.
Polynomial getPrime(const Polynomial &index);

/// The two coordinates of the entries of a term's diagonal. That of a table or
/// a spectrum is the first.
std::pair<Polynomial, Polynomial> getCoordinates(const Term &term);

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_MERGING_H
