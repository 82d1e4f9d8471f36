//===- Formula.h - The notation of rules ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_RULES_FORMULA_H
#define SPIRAL_DIALECT_OL_RULES_FORMULA_H

#include "Dialect/OL/IR/Definitions.h"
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

  /// The formula with this element type, or with real or complex elements,
  /// whatever its site says. Only ops of two element types need none.
  Formula on(Type element) const;
  Formula onReals() const;
  Formula onComplex() const;

  friend Formula operator*(Formula a, const Formula &b);

private:
  Formula changeElement(const std::function<Type(Type)> &change) const;

  /// The factors of a product.
  SmallVector<Recipe, 1> recipes;
};

Formula operator*(Formula a, const Formula &b);

// NOLINTBEGIN(readability-identifier-naming): these are the usual symbols.
Formula DFT(Size n, int64_t root = -1);
Formula MDDFT(ArrayRef<int64_t> sizes, int64_t root = -1);
Formula PRDFT(ArrayRef<int64_t> sizes);
Formula IPRDFT(ArrayRef<int64_t> sizes);
Formula I(Size n);
Formula J(Size n);
Formula F2();
Formula L(Size n, Size stride);
Formula T(Size n, Size block, int64_t root = -1);
// NOLINTEND(readability-identifier-naming)

Formula trig(TrigKind kind, Size n);
Formula conv(Size n);
Formula spectral(ArrayRef<int64_t> sizes, int64_t root, bool both);
Formula filter(Size rows, Size columns, const Constants &taps, int64_t lead,
               bool cyclic = false);
/// The filter that reads nothing beyond its input.
inline Formula filter(Size rows, const Constants &taps) {
  return filter(rows, rows + (taps.size() - 1), taps, 0);
}
Formula wavelet(Size n, int64_t levels, const FilterBank &bank,
                bool transposed);
Formula defined(StringRef name, ArrayRef<int64_t> parameters, Shape shape);
Formula permutation(ArrayRef<int64_t> sources);
Formula goodMap(Size k, Size m, bool inverse = false);
Formula raderMap(int64_t p, int64_t generator, bool inverse = false);
Formula zigzag(Size n, bool inverse = false);
/// The `ol.exchange` of n elements in all.
Formula exchange(Size n, int64_t ranks, int64_t group, int64_t stride,
                 int64_t send, int64_t receive);
Formula deal(Size n, int64_t rows, int64_t columns, int64_t run,
             bool inverse = false);
/// Pads `from` elements with zeros, or truncates them.
Formula resize(Size from, Size to);
/// `count` pieces of n elements.
Formula window(Size n, Size count, Size width, int64_t step, int64_t start = 0,
               bool cyclic = false);
/// The one piece of `width` elements from `start`.
inline Formula slice(Size n, int64_t start, Size width, bool cyclic = false) {
  return window(n, 1, width, 0, start, cyclic);
}
/// n complex numbers as 2n reals, and the reverse.
Formula toReals(Size n);
Formula toComplex(Size n);
Formula diagonal(const Constants &entries);
/// `use(t)`, where t is the `ol.table` of `entries` applied to ones.
Formula withTable(Formula entries, std::function<Formula(Value t)> use);
/// The diagonal with the entries of an `ol.table`.
Formula diagonalOf(Value table);
/// The diagonal whose entries are a function of the position `i` and of loop
/// variables, which it finds in `scope`.
Formula diagonal(Size n, std::function<Table(Index i, IndexScope &)> entries);
Formula matrix(Size rows, Size columns,
               function_ref<Constant(int64_t row, int64_t column)> entry);
/// The matrix with these `entries`, row by row.
Formula matrixOf(int64_t columns, ArrayRef<int64_t> entries);
/// The row that adds up n elements.
Formula summation(Size n);
Formula pointwise(Size n);

/// Map and Fold on `inputs` real vectors of n elements. A fold has as many
/// interleaved `ways`, and n steps in each.
Formula map(Size n, int64_t inputs, ScalarFunction f);
Formula fold(Size n, int64_t inputs, double start, ScalarFunction f,
             int64_t ways = 1);
Formula scan(Size n, int64_t inputs, double start, ScalarFunction f);
/// n copies of one element.
inline Formula broadcast(Size n) { return window(1, n, 1, 0); }
/// The `sources` among inputs of these sizes.
Formula route(ArrayRef<Size> sizes, ArrayRef<int64_t> sources);
/// x to (x, entries), for x of n elements.
Formula bind(Size n, const Constants &entries);
Formula mmm(const MatrixProduct &product);
/// `product` in blocks of dimension `d`, each computed by `part`.
Formula tiled(const MatrixProduct &product, Dimension d, int64_t block,
              const std::function<Formula(const MatrixProduct &)> &part);
/// An op that maps real vectors of these sizes to one.
template <typename Op, typename... Arguments>
Formula onVectors(ArrayRef<Size> inputs, Size output, Arguments... arguments) {
  return Formula(
      [=, sizes = llvm::to_vector(inputs)](const Formula::Site &site) -> Value {
        return Op::create(site.builder, site.loc,
                          getOperatorType(site.element, sizes, output),
                          arguments...);
      });
}

/// A ⊗ B, leaving out a factor I(1).
Formula tensor(Formula a, Formula b);
Formula directSum(ArrayRef<Formula> blocks);
/// The matrix with these `blocks` one below the other.
Formula stack(ArrayRef<Formula> blocks);
Formula cartesian(Formula a, Formula b);
/// A × A
Formula onBoth(Formula a);
Formula feed(Formula entries);
/// block(0) ⊕ ... ⊕ block(count - 1)
Formula indexedSum(Size count, std::function<Formula(Value j)> block);
/// The same, with one block on each rank.
Formula sumOverRanks(Size ranks, std::function<Formula(Value rank)> block);
/// I(ranks) ⊗ A, likewise.
Formula onRanks(Size ranks, Formula a);
Formula scale(const Constant &factor, Formula a);
Formula transpose(Formula a);

/// Aᵀ, written out down to the leaves. Where A works on complex numbers between
/// two views, the transpose of those parts is the conjugate one.
Formula adjoint(Formula a);
Formula tagged(ArrayAttr tags, Formula a);
Formula unrolled(Formula a);
Formula isolated(Formula a);
Formula buffered(Formula a, int64_t width);
Formula parallel(Formula a, SmpAttr tag);
/// A ⊗ I(count), on SIMD vectors.
Formula vectorTensor(Formula a, Size count, int64_t lanes);
Formula simd(Formula a, int64_t lanes);
Formula streamed(Formula a, StreamAttr tag);

/// A copy of `op` in which each subformula A is replaced by `change(A)`.
Formula mapSubformulas(Operation *op, std::function<Formula(Value)> change);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_RULES_FORMULA_H
