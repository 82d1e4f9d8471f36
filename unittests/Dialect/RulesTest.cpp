//===- RulesTest.cpp - Every rule against the definition ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Fusion.h"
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
  for (int64_t n : {1, 5, 16, 67})
    for (const char *call :
         {"Dot({0})", "NormInf({0})", "Chebyshev({0})", "Poly({0})",
          "ZTest({0} + 1, 0.1, 0.3)", "Fold({0}, 2, a, x, y, a + x * y)",
          "Fold({0}, 0, a, x, max(a, abs(x)))", "Scan({0}, 1, a, x, a * x)",
          "Map({0}, x, x * x) * Map({0}, x, y, x - y)",
          "J({0}) * Map({0}, x, y, x / (y + 1))", "MMM(1, {0}, 1)"})
      samples.push_back(formatv(call, n));
  samples.insert(samples.end(),
                 {"Inside([[1, 2], [3, -1], [0, 1]], [1, 2, 1])",
                  "MMM(5, 3, 7)", "MMM(3, 9, 4, MinPlus)", "MMM(18, 20, 17)",
                  "input A(3, 2); output S(3, 3) symmetric; S = A * A'"});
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
  RandomSpecifications filters(0);
  for (int64_t n : {1, 2, 6, 17, 32, 60}) {
    for (const char *call :
         {"Conv({0})", "Complex(Conv({0}))", "Tensor(I(5), Conv({0}))",
          "Transpose(Stack(I({0}), J({0})))"})
      samples.push_back(formatv(call, n));
    for (int64_t length : {1, 4, 7})
      samples.push_back(
          formatv("Filt({0}, {1})", n, filters.taps(length, n == 6)));
    for (int k = 0; k < 12; ++k)
      samples.push_back(filters.convolution(n));
  }
  for (StringRef wavelet : {"CDF97", "Daubechies(2)", "Daubechies(3)"})
    samples.push_back(formatv(
        "IDWT(48, 1, {0}) * DWT(48, 1, {0}) * DWT(48, 2, {0})", wavelet));
  for (StringRef rest : {"Diag(24) * MDDFT([4, 6])", "Diag(24) * DFT(24)"})
    samples.push_back(
        formatv("{0}, 1) * {1}", rest.drop_front(11).drop_back(), rest));
  for (int64_t n : {2, 5, 7, 12, 36})
    for (StringRef name : {"NTT", "INTT", "NegacyclicNTT"})
      samples.push_back(formatv("{0}({1})", name, n));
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
          MpiAttr::get(context, 1, 1, Transposed::None),
          GpuAttr::get(context, 512, 4),
          BlockAttr::get(context),
          StreamAttr::get(context, 2, 4, /*iterative=*/false)};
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
    context.loadDialect<OLDialect>();
    OwningOpRef<ModuleOp> module =
        StringRef(sample).starts_with("input") ? importAlgebra(sample)
        : StringRef(sample).contains("NTT")
            ? import(sample, ModType::get(&context, 2521))
            : import(sample);
    ASSERT_TRUE(module) << sample;
    fuseTransforms(getFormula(*module));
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
    if (isa<ConvOp>(ops.back()) && typeOf(ops.back()->getResult(0)).isComplex())
      ops.push_back(spectral(rowsOf(ops.back()->getResult(0)), 1, /*both=*/true)
                        .buildLike(after, ops.back())
                        .getDefiningOp());
    if (sample == "DFT(32, 1)") {
      Formula strips = tensor(buffered(getFormula(*module), 2), I(16));
      ops.push_back(parallel(strips, SmpAttr::get(&context, 2, 2))
                        .buildLike(after, ops.back())
                        .getDefiningOp());
    }
    if (sample == "DFT(4, 1)") {
      auto stream = StreamAttr::get(&context, 4, 4, /*iterative=*/false);
      Formula dft = getFormula(*module);
      for (const Formula &left :
           {streamed(L(4, 2), stream),
            tagged(after.getArrayAttr({stream, VecAttr::get(&context, 2)}),
                   dft)})
        ops.push_back(left.buildLike(after, ops.front()).getDefiningOp());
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
      {"Filt(2, [1, 2])", "Mat([[1, 2, 0], [0, 1, 2]])"},
      {"Toeplitz([1, 2, 3])", "Mat([[2, 1], [3, 2]])"},
      {"Circulant([1, 2, 3])", "Mat([[1, 3, 2], [2, 1, 3], [3, 2, 1]])"},
      {"Stack(J(2), Mat([[3, 4]]))", "Mat([[0, 1], [1, 0], [3, 4]])"},
      {"DWT(2, 1, Haar)", "Scale(1/sqrt(2), F(2))"},
      {"IDWT(16, 3, CDF97) * DWT(16, 3, CDF97)", "I(16)"},
      {"IDWT(8, 2, [1, 2, 0, 0], [0, 0, 3, 5]) * DWT(8, 2, [1, 2, 0, 0], [0, "
       "0, 3, 5])",
       "I(8)"},
      {"Entries(2, 3, k, l, If(k < l, k + l % 2, -1))",
       "Mat([[-1, 1, 0], [-1, -1, 1]])"},
      {"Diag([k^2 for k in Divisors(6) if k != 2])", "Diag([1, 9, 36])"},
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

TEST_F(DefinitionTest, FusionKeepsTheMeaning) {
  for (StringRef specification :
       {"J(12) * DFT(12, 1) * T(12, 3) * Scale(2, I(12)) * DFT(12) * L(12, 4)",
        "Scale(i, MDDFT([3, 4])) * Diag(12) * Scale(3, MDDFT([3, 4], 1)) * "
        "J(12)",
        "IMDPRDFT([4, 5]) * Diag(12) * MDPRDFT([4, 5])",
        "Tensor(I(2), IMDPRDFT([3, 2])) * T(12, 2) * Tensor(I(2), MDPRDFT([3, "
        "2]))",
        "IterDirectSum(j, 3, DFT(3, 1) * Diag([j, 5, 6]) * DFT(3) * DFT(3))",
        "IterDirectSum(j, 2, Scale(j + 1, DFT(3, 1) * Scale(2, T(3, 1)) * "
        "DFT(3)))",
        "Tensor(I(2), DFT(3, 1), I(2)) * Diag(12) * Tensor(I(2), DFT(3), "
        "I(2))"}) {
    OwningOpRef<ModuleOp> module = import(specification);
    Value formula = getFormula(*module);
    Signals x = makeRandomInputs(typeOf(formula), /*seed=*/2);
    Signal expected = Evaluation().apply(formula, x)[0];
    fuseTransforms(formula);
    EXPECT_TRUE(succeeded(verify(*module)));
    EXPECT_TRUE(containsOp(formula, llvm::IsaPred<SpectralOp>))
        << specification.str();
    EXPECT_LT(relativeError(Evaluation().apply(formula, x)[0], expected), 1e-18)
        << specification.str();
  }
}
