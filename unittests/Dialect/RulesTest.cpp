//===- RulesTest.cpp - Every rule against the definition ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Traversal.h"
#include "Execution/Reference.h"
#include "RandomFormulas.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

#include <numbers>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;
using llvm::formatv;

/// Left sides to try each rule on. A rule that fits none of them fails its
/// test.
static std::vector<std::string> getSamples() {
  std::vector<std::string> samples = {"MDDFT([6])",
                                      "MDDFT([2, 3, 4], 1)",
                                      "MDDFT([4, 1, 6], 2)",
                                      "MDPRDFT([3, 4, 5])",
                                      "IMDPRDFT([4, 3, 6])",
                                      "Tensor(I(5), PRDFT(6))",
                                      "Pointwise(16)",
                                      "Tensor(I(6), Pointwise(4))",
                                      "Tensor(Pointwise(2), I(4))",
                                      "L(12, 3) * L(12, 4)",
                                      "MDDFT([4, 6, 2, 3])",
                                      "L(128 * 192, 192)"};
  for (int64_t n = 1; n <= 36; ++n) {
    for (int64_t root : {-1, 1, 0, 2, 3})
      samples.push_back(formatv("DFT({0}, {1})", n, root));
    for (StringRef name : {"I", "PRDFT", "IPRDFT"})
      samples.push_back(formatv("{0}({1})", name, n));
  }
  for (unsigned kind = 1; kind <= getMaxEnumValForTrigKind(); ++kind) {
    std::string name = stringifyTrigKind(static_cast<TrigKind>(kind)).str();
    for (int64_t n : {1, 2, 3, 4, 6, 7, 8, 12, 16})
      if (name != "irdft" && (name != "wht" || llvm::isPowerOf2_64(n)) &&
          (name != "dct1" || n > 1))
        samples.push_back(formatv(n == 6   ? "Transpose({0}({1}))"
                                  : n == 2 ? "Complex({0}({1}))"
                                           : "{0}({1})",
                                  name, n));
  }
  for (int64_t n : {24, 36, 64, 96})
    for (int64_t k : divisors(n))
      samples.push_back(formatv("L({0}, {1})", n, k));
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomSpecifications random(seed);
    int64_t rows = random.pickFrom({4, 6, 8, 12, 16, 24});
    samples.push_back(random.formula(rows, seed % 3 ? rows : rows / 2 * 3, 3));
  }
  return samples;
}

static SmallVector<Attribute> getTags(MLIRContext *context) {
  return {VecAttr::get(context, 2),
          VecAttr::get(context, 4),
          VecAttr::get(context, 8),
          CacheAttr::get(context, 2),
          SmpAttr::get(context, 2, 2),
          MpiAttr::get(context, 2, 1, Transposed::In),
          MpiAttr::get(context, 3, 1, Transposed::None),
          MpiAttr::get(context, 1, 1, Transposed::None)};
}

namespace {
class RuleTest : public FormulaTest,
                 public testing::WithParamInterface<const Rule *> {
protected:
  /// Checks each choice of the rule for `op`, and returns how many there are.
  static size_t check(Operation *op, StringRef sample) {
    Choices choices = GetParam()->getChoices(op);
    for (const Choice &choice : choices) {
      OpBuilder builder(op);
      Value left = op->getResult(0),
            right = GetParam()->apply(builder, op, choice);
      Signals x = makeRandomInputs(typeOf(left), /*seed=*/1, /*batch=*/2);
      SCOPED_TRACE(formatv("choice <{0}> for {1} in {2}",
                           llvm::iterator_range(choice),
                           op->getName().getStringRef(), sample)
                       .str());
      EXPECT_TRUE(succeeded(verify(right.getDefiningOp())));
      EXPECT_EQ(right.getType(), left.getType());
      if (right.getType() == left.getType())
        EXPECT_LT(relativeError(Evaluation().apply(right, x)[0],
                                Evaluation().apply(left, x)[0]),
                  1e-17);
    }
    return choices.size();
  }
};

using DefinitionTest = FormulaTest;
} // namespace

TEST_P(RuleTest, KeepsTheMeaning) {
  size_t checked = 0;
  for (const std::string &sample : getSamples()) {
    OwningOpRef<ModuleOp> module = import(sample);
    ASSERT_TRUE(module) << sample;
    SmallVector<Operation *> ops;
    walkFormula(getFormula(*module), [&](Operation *op) { ops.push_back(op); });
    // Some constructs occur only on the right side of a rule.
    OpBuilder after(ops.back()->getNextNode());
    if (isa<PRDFTOp>(ops.back()))
      if (const Rule *half = RuleSet::builtin().lookup("real_half");
          !half->getChoices(ops.back()).empty())
        walkFormula(half->apply(after, ops.back(), {}), [&](Operation *op) {
          if (isa<IndexedSumOp>(op))
            ops.push_back(op);
        });
    if (sample == "DFT(32, 1)") {
      Formula strips = tensor(buffered(getFormula(*module), 2), I(16));
      ops.push_back(parallel(strips, SmpAttr::get(&context, 2, 2))
                        .buildLike(after, ops.back())
                        .getDefiningOp());
    }
    for (Operation *op : ops) {
      checked += check(op, sample);
      OpBuilder builder(op->getBlock(), std::next(op->getIterator()));
      Formula formula = op->getResult(0);
      for (Attribute tag : getTags(&context)) {
        ArrayAttr tags = builder.getArrayAttr(tag);
        for (const Formula &left :
             {tagged(tags, formula), tagged(tags, tagged(tags, formula))})
          checked += check(left.buildLike(builder, op).getDefiningOp(), sample);
      }
    }
  }
  EXPECT_GT(checked, 0U) << "add a sample that this rule applies to";
}

INSTANTIATE_TEST_SUITE_P(
    Registered, RuleTest,
    testing::ValuesIn(
        llvm::to_vector(llvm::make_pointer_range(RuleSet::builtin().all()))),
    [](const auto &info) { return info.param->getName().str(); });

// The evaluator judges everything else, so it is judged by plain matrices.
TEST_F(DefinitionTest, DFTHasItsEntries) {
  OwningOpRef<ModuleOp> module = import("DFT(12)");
  Signal matrix = matrixOf(getFormula(*module));
  for (int r = 0; r < 12; ++r)
    for (int c = 0; c < 12; ++c)
      EXPECT_LT(std::abs(matrix.row(r)[c] -
                         std::polar(1.0L, -std::numbers::pi_v<long double> * r *
                                              c / 6)),
                1e-17L);
}

TEST_F(DefinitionTest, ConstructsHaveTheirMatrices) {
  const std::pair<StringRef, StringRef> equations[] = {
      {"L(6, 2)", "Perm([0, 2, 4, 1, 3, 5])"},
      {"Perm([1, 2, 0])", "Mat([[0, 1, 0], [0, 0, 1], [1, 0, 0]])"},
      {"J(2) * F(2)", "Mat([[1, -1], [1, 1]])"},
      {"MDDFT([2, 3, 4], 1)", "Tensor(DFT(2, 1), DFT(3, 1), DFT(4, 1))"},
      {"T(4, 2)", "Diag([1, 1, 1, -i])"},
      {"T(6, 3, 1)", "Diag([1, 1, 1, 1, omega(6), omega(3)])"},
      {"Tensor(Mat([[1, 2]]), Mat([[3], [5]]))", "Mat([[3, 6], [5, 10]])"},
      {"DirectSum(Mat([[2, 3]]), I(1))", "Mat([[2, 3, 0], [0, 0, 1]])"},
      {"IterDirectSum(j, 2, Scale(j + 2, I(2)))", "Diag([2, 2, 3, 3])"},
      {"Transpose(Mat([[1, i]]))", "Mat([[1], [i]])"},
      {"Pad(2, 3)", "Mat([[1, 0], [0, 1], [0, 0]])"},
      {"Truncate(3, 1)", "Mat([[1, 0, 0]])"},
      {"RC(Diag([2 + 3i]))", "Mat([[2, -3], [3, 2]])"},
      {"Split(Diag([1, i]))", "Diag([1, -1, 1, 1]) * Perm([0, 3, 2, 1])"},
      {"PRDFT(4)", "Mat([[1, 1, 1, 1], [1, -i, -1, i], [1, -1, 1, -1]])"},
      {"IMDPRDFT([3, 5]) * MDPRDFT([3, 5])", "Scale(15, I(15))"},
      {"IPRDFT(6) * PRDFT(6)", "Scale(6, I(6))"},
  };
  for (auto [left, right] : equations) {
    OwningOpRef<ModuleOp> a = import(left), b = import(right);
    EXPECT_LT(relativeError(matrixOf(getFormula(*a)), matrixOf(getFormula(*b))),
              1e-18)
        << left.str();
  }
}
