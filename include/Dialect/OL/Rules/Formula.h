//===- Formula.h - The notation of rules ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_RULES_FORMULA_H
#define SPIRAL_DIALECT_OL_RULES_FORMULA_H

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/OLOps.h"

#include <functional>

namespace spiral::ol {

/// A recipe for the ops of a formula, so that rules read like their equations:
///   tensor(F2(), I(2)) * T(4, 2) * tensor(I(2), F2()) * L(4, 2)
/// `*` composes, the right factor acting first. A `Value` is a formula too.
class Formula {
public:
  /// Where the ops go, and the element type of their ports.
  struct Site {
    OpBuilder &builder;
    Location loc;
    Type element;
  };
  using Recipe = std::function<Value(const Site &)>;

  Formula(Value value);
  Formula(TypedValue<OperatorType> value) : Formula(Value(value)) {}
  explicit Formula(Recipe recipe) : recipes{std::move(recipe)} {}

  Value build(const Site &site) const;
  /// Builds the formula with the location and element type of `op`.
  Value buildLike(OpBuilder &builder, Operation *op) const;

  friend Formula operator*(Formula a, const Formula &b);

private:
  /// The factors of a product.
  SmallVector<Recipe, 1> recipes;
};

Formula operator*(Formula a, const Formula &b);

// NOLINTBEGIN(readability-identifier-naming): these are the usual symbols.
Formula DFT(Size n, int64_t root = -1);
Formula MDDFT(ArrayRef<int64_t> sizes, int64_t root = -1);
Formula I(Size n);
Formula J(Size n);
Formula F2();
Formula L(Size n, Size stride);
Formula T(Size n, Size block, int64_t root = -1);
// NOLINTEND(readability-identifier-naming)

Formula permutation(ArrayRef<int64_t> sources);
Formula goodMap(Size k, Size m, bool inverse = false);
Formula diagonal(const Constants &entries);
/// The diagonal whose entries are a function of the position `i` and of loop
/// variables, which it finds in `scope`.
Formula diagonal(Size n, std::function<Table(Index i, IndexScope &)> entries);
Formula matrix(Size rows, Size columns,
               function_ref<Constant(int64_t row, int64_t column)> entry);
Formula pointwise(Size n);

/// A ⊗ B, leaving out a factor I(1).
Formula tensor(Formula a, Formula b);
Formula directSum(ArrayRef<Formula> blocks);
/// block(0) ⊕ ... ⊕ block(count - 1)
Formula indexedSum(Size count, std::function<Formula(Value j)> block);
Formula scale(const Constant &factor, Formula a);
Formula transpose(Formula a);

Formula tagged(ArrayAttr tags, Formula a);
Formula unrolled(Formula a);
/// A ⊗ I(count), on SIMD vectors.
Formula vectorTensor(Formula a, Size count, int64_t lanes);
Formula simd(Formula a, int64_t lanes);

/// A copy of `op` in which each subformula A is replaced by `change(A)`.
Formula mapSubformulas(Operation *op, std::function<Formula(Value)> change);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_RULES_FORMULA_H
