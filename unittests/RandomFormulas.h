//===- RandomFormulas.h - Seeded random formulas and rule trees -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_UNITTESTS_RANDOMFORMULAS_H
#define SPIRAL_UNITTESTS_RANDOMFORMULAS_H

#include "Dialect/OL/Rules/Rule.h"
#include "Driver/Compilation.h"

#include <gtest/gtest.h>
#include <random>

namespace spiral::test {

/// Makes specifications with every construct of the language.
class RandomSpecifications {
public:
  explicit RandomSpecifications(unsigned seed) : random(seed) {}

  /// A formula that maps `columns` elements to `rows`.
  std::string formula(int64_t rows, int64_t columns, int depth);
  /// Such a formula, of even sizes, inside one with real inputs or outputs.
  std::string withReals(int64_t rows, int64_t columns, int depth);
  /// A filter, wavelet or fused product on n elements.
  std::string convolution(int64_t n);

  /// A list of so many numbers, which are real unless they `mayBeComplex`.
  std::string taps(int64_t count, bool mayBeComplex = false);

  int64_t pick(int64_t count) { return static_cast<int64_t>(random() % count); }
  int64_t pickFrom(ArrayRef<int64_t> values) {
    return values[pick(std::ssize(values))];
  }

private:
  std::string leaf(int64_t n);
  std::string dense(int64_t rows, int64_t columns);
  std::string number(bool mayUseVariables);
  std::string list(int64_t count, function_ref<std::string()> entry);

  std::mt19937 random;
  SmallVector<std::string> variables;
  /// How many enclose the current part, which then has no real transform.
  int transpositions = 0;
};

/// A rule tree for `nonTerminal`, with rules and choices picked uniformly.
ol::RuleTreeAttr makeRandomTree(Operation *nonTerminal, std::mt19937 &random);

/// A context with everything registered, and a way to fill it.
class FormulaTest : public testing::Test {
protected:
  FormulaTest();
  OwningOpRef<ModuleOp> import(StringRef specification, Type real);
  OwningOpRef<ModuleOp> import(StringRef specification, bool isSingle = false);
  OwningOpRef<ModuleOp> importAlgebra(StringRef program);
  /// The formula that the module's `ol.apply` applies.
  static Value getFormula(ModuleOp module);

  MLIRContext context{MLIRContext::Threading::DISABLED};
};

} // namespace spiral::test

#endif // SPIRAL_UNITTESTS_RANDOMFORMULAS_H
