//===- Index.h - The normal form of index functions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_INDEX_H
#define SPIRAL_ALGEBRA_INDEX_H

#include "Algebra/IndexTable.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace spiral {

class Index;

/// An integer variable that ranges over [0, extent).
struct Variable {
  unsigned id = 0;
  int64_t extent = 1;
  friend auto operator<=>(Variable, Variable) = default;
};

/// The value (source floordiv divisor) mod extent. The source is a variable,
/// or else `nested`, which is first looked up in `table` or multiplied by
/// `cofactor` if there is one.
struct Digit {
  /// Whether the source is a variable.
  bool isPlain() const { return !nested; }
  /// Whether the source is `nested` as it stands.
  bool isOfSum() const { return nested && !cofactor && table.empty(); }
  /// Whether the `mod` is needed, given the range of the source.
  bool wraps() const;
  bool hasSameSource(const Digit &other) const;
  bool operator==(const Digit &other) const;

  Variable variable;
  std::shared_ptr<const Index> nested, cofactor;
  IndexTable table;
  int64_t divisor = 1;
  int64_t extent = 1;

  /// The extent of a quotient whose range is not known.
  static constexpr int64_t unbounded = 0;
};

/// An integer function of variables, kept as an offset plus a weighted sum of
/// mixed-radix digits. L(6, 2) reads element i < 6 from
///   2 * (i mod 3) + i floordiv 3
/// Composition is substitution. A digit of a sum dissolves wherever no carry
/// can cross its boundaries, so with i = 3j + k, k < 3, the above is 2k + j.
/// Where one can, as with i = 2j + k, the digit keeps the sum as its source.
class Index {
public:
  struct Term {
    Digit digit;
    int64_t stride;
    bool operator==(const Term &) const = default;
  };

  Index(int64_t offset = 0) : constantTerm(offset) {}
  Index(Variable variable);
  Index(const Digit &digit);
  /// table[position].
  static Index lookup(const IndexTable &table, const Index &position);
  /// a·b, for factors in [0, `maxFactor`]. It is linear again once either is
  /// constant.
  static Index product(const Index &a, const Index &b);
  static constexpr int64_t maxFactor = (int64_t{1} << 31) - 1;

  /// (x floordiv divisor) mod extent, left as it is until the next
  /// substitution. This is for text, which does not give the extents of
  /// variables.
  static Index deferDigit(const Index &x, int64_t divisor, int64_t extent);

  int64_t offset() const { return constantTerm; }
  llvm::ArrayRef<Term> terms() const { return digits; }
  bool isConstant() const { return digits.empty(); }
  /// Bounds on the value. They are attained if no two digits share a variable.
  int64_t lowerBound() const;
  int64_t upperBound() const;
  /// The number of digits, nested ones included.
  int64_t complexity() const { return digitCount; }
  /// The variables that occur, by ascending id.
  llvm::SmallVector<Variable> variables() const;
  bool uses(unsigned id) const;
  /// The sum of the chosen terms, without the offset.
  Index select(llvm::function_ref<bool(const Digit &)> keep) const;

  Index operator+(const Index &other) const;
  Index operator-(const Index &other) const { return *this + other * -1; }
  Index operator*(int64_t factor) const;
  /// Division rounds down, and remainders are not negative.
  Index operator/(int64_t divisor) const { return divide(divisor).first; }
  Index operator%(int64_t modulus) const { return divide(modulus).second; }

  Index substitute(llvm::function_ref<Index(Variable)> replacement) const;
  Index substitute(unsigned id, const Index &replacement) const;
  /// `substitute` for replacements that leave their variables' ranges only
  /// where the result is not used. Leading digits then need no `mod`.
  Index extrapolate(llvm::function_ref<Index(Variable)> replacement) const;
  /// The value when each variable equals `values[id]`.
  int64_t evaluate(llvm::ArrayRef<int64_t> values) const;

  /// If this function maps `domain` one to one onto [0, product of extents)
  /// by reordering or reversing digits, returns for each variable its value at
  /// the point where the function equals `image`.
  std::optional<std::vector<Index>> invert(llvm::ArrayRef<Variable> domain,
                                           const Index &image) const;

  void print(llvm::raw_ostream &os,
             llvm::function_ref<void(Variable)> printVariable) const;

  bool operator==(const Index &) const = default;
  friend llvm::hash_code hash_value(const Index &index);

private:
  void add(Term term);
  Index compose(llvm::function_ref<Index(Variable)> replacement,
                bool extrapolates) const;
  std::pair<Index, Index> divide(int64_t divisor) const;
  std::optional<std::pair<Index, Index>> divideExactly(int64_t divisor) const;

  int64_t constantTerm = 0;
  int64_t digitCount = 0;
  llvm::SmallVector<Term, 0> digits;
};

llvm::hash_code hash_value(const Index &index);
inline llvm::hash_code hash_value(const llvm::SmallVector<Index, 2> &indices) {
  return llvm::hash_combine_range(indices);
}

/// Calls `visit` at every point of `domain`, the last variable running
/// fastest, with the values indexed by variable id.
void forEachPoint(llvm::ArrayRef<Variable> domain,
                  llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit);

/// The number of points in `domain`, saturating.
int64_t countPoints(llvm::ArrayRef<Variable> domain);

/// The rank of a point in the order of `forEachPoint`.
Index linearize(llvm::ArrayRef<Variable> domain);

} // namespace spiral

#endif // SPIRAL_ALGEBRA_INDEX_H
