//===- RandomFormulas.cpp - Seeded random formulas and rule trees ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RandomFormulas.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Target/LA/Import.h"
#include "Target/SPL/Import.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

#include <numeric>

using namespace spiral;
using namespace spiral::test;
using llvm::formatv;

std::string RandomSpecifications::number(bool mayUseVariables) {
  if (mayUseVariables && !variables.empty() && pick(2))
    return formatv("1 + {0}/64", variables[pick(std::ssize(variables))]);
  const char *numbers[] = {"1",    "-1", "1/2",    "-0.7",     "sqrt(2)",
                           "1.25", "i",  "1-0.5i", "omega(8)", "omega(5, 2)"};
  // Mostly real, so that some formulas are real throughout.
  return numbers[pick(pick(8) ? 6 : 10)];
}

std::string RandomSpecifications::list(int64_t count,
                                       function_ref<std::string()> entry) {
  std::string text = "[" + entry();
  while (--count)
    text += ", " + entry();
  return text + "]";
}

std::string RandomSpecifications::dense(int64_t rows, int64_t columns) {
  auto entry = [&] { return pick(4) ? number(false) : "0"; };
  return "Mat(" + list(rows, [&] { return list(columns, entry); }) + ")";
}

std::string RandomSpecifications::taps(int64_t count, bool mayBeComplex) {
  return list(count, [&]() -> std::string {
    int64_t numerator = pick(199) - 99;
    return formatv("{0}{1}/64", numerator, mayBeComplex && pick(2) ? "i" : "");
  });
}

std::string RandomSpecifications::convolution(int64_t n) {
  bool isComplex = pick(4) == 0;
  int64_t length = 1 + pick(std::min<int64_t>(n, 24)),
          k = pickFrom(divisors(n));
  int64_t levels = llvm::countr_zero<uint64_t>(n);
  switch (pick(levels > 0 ? 6 : 5)) {
  case 0:
    return formatv("Circulant({0})", taps(n, isComplex));
  case 1:
    return formatv("Toeplitz({0})", taps(2 * n - 1, isComplex));
  case 2:
    return formatv("Filt({0}, {1}) * Pad({0}, {2})", n, taps(length, isComplex),
                   n + length - 1);
  case 3:
    return formatv("DFT({0}, 1) * Diag({1}) * DFT({0})", n, taps(n, true));
  case 4:
    return formatv("Tensor(DFT({0}), I({1})) * T({2}, {1}) * Scale(1/{0}, "
                   "Tensor(DFT({0}, 1), I({1})))",
                   k, n / k, n);
  default:
    const char *wavelets[] = {"Haar", "CDF97", "Daubechies(2)", "Daubechies(5)",
                              "[-1, 2, 6, 2, -1], [0, 0, -1, 2, -1]"};
    levels = 1 + pick(levels);
    const char *wavelet = wavelets[pick(std::size(wavelets))];
    return formatv("{0}({1}, {2}, {3})", pick(2) ? "DWT" : "IDWT", n, levels,
                   wavelet);
  }
}

std::string RandomSpecifications::leaf(int64_t n) {
  if (pick(8) == 0)
    return convolution(n);
  int64_t divisor = pickFrom(divisors(n));
  switch (pick(n <= 64 ? 10 : 7)) {
  case 0:
    return formatv("I({0})", n);
  case 1:
    return formatv("J({0})", n);
  case 2:
  case 3:
    return formatv("L({0}, {1})", n, divisor);
  case 4:
    return formatv("T({0}, {1}, {2})", n, divisor, pick(7) - 3);
  case 5:
  case 6:
    if (n == 2 && pick(2))
      return "F(2)";
    if (n > 1 && transpositions == 0 && pick(6) == 0)
      return formatv("MDPRDFT([{0}, {1}]) * IMDPRDFT([{0}, {1}])", divisor,
                     2 * (n / divisor) - 1 - (n > divisor ? pick(2) : 0));
    if (pick(4) == 0)
      return formatv("MDDFT([{0}, {1}], {2})", divisor, n / divisor,
                     pickFrom({-1, 1}));
    return formatv("DFT({0}, {1})", n, pickFrom({-1, -1, 1, 1, 2, 3}));
  case 7:
    return "Diag(" + list(n, [&] { return number(true); }) + ")";
  case 8:
    return dense(n, n);
  default:
    auto sources = llvm::to_vector(llvm::seq(n));
    llvm::shuffle(sources.begin(), sources.end(), random);
    return formatv("Perm([{0}])", llvm::iterator_range(sources));
  }
}

std::string RandomSpecifications::formula(int64_t rows, int64_t columns,
                                          int depth) {
  int64_t common = pickFrom(divisors(std::gcd(rows, columns)));
  auto part = [&](int64_t r, int64_t c) { return formula(r, c, depth - 1); };
  auto both = [](const char *format, const std::string &a,
                 const std::string &b) { return formatv(format, a, b).str(); };
  switch (depth > 0 ? pick(10) : -1) {
  case 0:
  case 1:
  case 2: {
    int64_t middle = pick(6) ? pickFrom({rows, columns}) : rows + common;
    std::string left = part(rows, middle);
    return both("({0}) * {1}", left, part(middle, columns));
  }
  case 3:
  case 4:
  case 5: {
    std::string a =
        pick(2) ? formatv("I({0})", common).str() : part(common, common);
    return both(pick(2) ? "Tensor({0}, {1})" : "Tensor({1}, {0})", a,
                part(rows / common, columns / common));
  }
  case 6: {
    if (std::min(rows, columns) == 1)
      return part(rows, columns);
    int64_t first = 1 + pick(std::min(rows, columns) - 1);
    if (pick(4) == 0) {
      std::string upper = part(first, columns);
      return both("Stack({0}, {1})", upper, part(rows - first, columns));
    }
    std::string a = part(first, first);
    return both("DirectSum({0}, {1})", a, part(rows - first, columns - first));
  }
  case 7: {
    variables.push_back(formatv("j{0}", variables.size()));
    std::string block = part(rows / common, columns / common);
    return formatv("IterDirectSum({0}, {1}, {2})", variables.pop_back_val(),
                   common, block);
  }
  case 8: {
    std::string factor = number(true);
    return both("Scale({0}, {1})", factor, part(rows, columns));
  }
  case 9: {
    llvm::SaveAndRestore inside(transpositions, transpositions + 1);
    return "Transpose(" + part(columns, rows) + ")";
  }
  default:
    if (rows == columns)
      return leaf(rows);
    if (pick(2))
      return formatv("{0}({1}, {2})", rows > columns ? "Pad" : "Truncate",
                     columns, rows);
    common = std::gcd(rows, columns);
    if (int64_t square = std::min(rows, columns) - 1;
        rows * columns > 64 * common * common)
      return formatv("DirectSum(I({0}), {1})", square,
                     dense(rows - square, columns - square));
    return formatv("Tensor({0}, I({1}))",
                   dense(rows / common, columns / common), common);
  }
}

std::string RandomSpecifications::withReals(int64_t rows, int64_t columns,
                                            int depth) {
  std::string a = formula(rows, columns, depth);
  switch (pick(5)) {
  case 0:
    return formatv("{0}({1})", pick(2) ? "RC" : "Split", a);
  case 1:
    return formatv("({0}) * PRDFT({1})", a, 2 * columns - 1 - pick(2));
  case 2:
    return formatv("IPRDFT({1}) * {0}", a, 2 * rows - 1 - pick(2));
  case 3:
    return formatv("({0}) * Tensor(PRDFT({1}), I({2}))", a, 2 + pick(2),
                   columns / 2);
  default:
    return formatv("Split(Tensor(I({2}), IPRDFT({1})) * {0})", a, 2 + pick(2),
                   rows / 2);
  }
}

ol::RuleTreeAttr test::makeRandomTree(Operation *nonTerminal,
                                      std::mt19937 &random) {
  SmallVector<const ol::Rule *> applicable;
  for (const ol::Rule &rule : ol::RuleSet::builtin().breakdowns)
    if (!rule.getChoices(nonTerminal).empty())
      applicable.push_back(&rule);
  const ol::Rule *rule = applicable[random() % applicable.size()];
  ol::Choices choices = rule->getChoices(nonTerminal);
  const ol::Choice &choice = choices[random() % choices.size()];

  OpBuilder builder(nonTerminal);
  auto children = llvm::map_to_vector(
      ol::getNonTerminals(rule->apply(builder, nonTerminal, choice)),
      [&](Operation *child) { return makeRandomTree(child, random); });
  return ol::RuleTreeAttr::get(builder.getContext(), rule->getName(), choice,
                               children);
}

FormulaTest::FormulaTest() {
  DialectRegistry registry;
  registerEverything(registry);
  context.appendDialectRegistry(registry);
}

OwningOpRef<ModuleOp> FormulaTest::import(StringRef specification, Type real) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(specification),
                            SMLoc());
  return importSpecification(source, real);
}

OwningOpRef<ModuleOp> FormulaTest::import(StringRef specification,
                                          bool isSingle) {
  Builder builder(&context);
  return import(specification,
                isSingle ? builder.getF32Type() : builder.getF64Type());
}

OwningOpRef<ModuleOp> FormulaTest::importAlgebra(StringRef program) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(program),
                            SMLoc());
  return importProgram(source, "f64", &context);
}

Value FormulaTest::getFormula(ModuleOp module) {
  return ol::getRoots(module).back()->get();
}
