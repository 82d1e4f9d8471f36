//===- Table.h - Constants as a function of indices -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_TABLE_H
#define SPIRAL_ALGEBRA_TABLE_H

#include "Algebra/Constant.h"
#include "Algebra/Index.h"

namespace spiral {

/// Exact constants as a symbolic function of variables, in one of these forms:
///   values[indices[0]]
///   array[indices[0]]
///   exp(2πi·root/order) ^ (indices[0] · indices[1] · ...)
/// The twiddle factors T(8, 4) have order 8, root -1 and the two indices
/// `i floordiv 4` and `i mod 4`.
struct Table {
  static Table list(Constants values, Index position) {
    return {.values = std::move(values), .indices = {std::move(position)}};
  }
  static Table powers(int64_t order, int64_t root,
                      llvm::ArrayRef<Index> exponent) {
    return {.order = order,
            .root = root,
            .indices = llvm::SmallVector<Index, 2>(exponent)};
  }

  static Table stored(const void *array, Index position) {
    return {.array = array, .indices = {std::move(position)}};
  }

  bool isList() const { return !values.empty(); }
  bool isPowers() const { return !isList() && !array; }
  bool isReal() const;
  /// The table with every index replaced by `change(index)`.
  Table mapIndices(llvm::function_ref<Index(const Index &)> change) const;
  /// The entry, if it is the same for all values of the variables.
  std::optional<Constant> asConstant() const;
  /// The entry when each variable equals `point[id]`. Not for an array.
  Constant at(llvm::ArrayRef<int64_t> point) const;
  WideComplex evaluate(llvm::ArrayRef<int64_t> point) const;
  /// For powers, which power of exp(2πi/order) that entry is.
  int64_t exponentAt(llvm::ArrayRef<int64_t> point) const;

  Constants values;
  /// Stands for entries that are computed elsewhere.
  const void *array = nullptr;
  int64_t order = 1;
  int64_t root = 0;
  llvm::SmallVector<Index, 2> indices;
};

} // namespace spiral

#endif // SPIRAL_ALGEBRA_TABLE_H
