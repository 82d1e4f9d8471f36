//===- Indices.h - Index functions at run time ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_INDICES_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_INDICES_H

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/IndexScope.h"

namespace spiral {

/// Computes functions of the loop variables, each once. What would need a
/// division comes from a table, unless that would be large.
class IndexBuilder {
public:
  /// `loops` gives the run-time value of each loop variable.
  IndexBuilder(ImplicitLocOpBuilder &builder, const ol::IndexScope &scope,
               const DenseMap<Value, Value> &loops)
      : builder(builder), scope(scope), loops(loops) {}

  /// Splits `index` into the number of a base and a constant.
  std::pair<unsigned, int64_t> split(const Index &index);
  /// The value of a base, or null if it is zero.
  Value getBase(unsigned number);

  /// Whether a base is always a multiple of `factor`.
  bool isMultiple(unsigned number, int64_t factor) const {
    return bases[number].first % factor == Index(0);
  }

  /// If `function` differs irregularly between the points of `inner`, returns
  /// an equal one that reads a single table in the order of access.
  Index tabulate(const Index &function, ArrayRef<Variable> inner);

  /// On a GPU a division is cheaper than a load, and the entries of one
  /// position are read by neighbouring threads at once.
  bool servesThreads = false;

private:
  /// Beyond this many entries, dividing is cheaper than a table of indices.
  static constexpr int64_t maxTabulated = 1 << 14;

  /// A function of `domain`, whose values a lookup finds by rank.
  struct Tabulated {
    IndexTable values;
    Index function;
    SmallVector<Variable> domain;
  };

  Value buildIndex(const Index &index);
  Value buildDigit(const Digit &digit);
  Value buildLookup(const Index &function, ArrayRef<Variable> domain,
                    Value rank);

  ImplicitLocOpBuilder &builder;
  const ol::IndexScope &scope;
  const DenseMap<Value, Value> &loops;
  SmallVector<std::pair<Index, Value>, 0> bases;
  SmallVector<Tabulated, 0> tabulated;
  /// How many more indices may be tabulated: one table for each of 16 lanes.
  int64_t tableBudget = 16 * maxTabulated;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_INDICES_H
