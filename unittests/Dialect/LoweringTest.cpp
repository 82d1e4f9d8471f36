//===- LoweringTest.cpp - Each stage keeps a formula's meaning ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Execution/Reference.h"
#include "RandomFormulas.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/Passes.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;

namespace {
using LoweringTest = FormulaTest;
} // namespace

static std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

// Between the stages the module is also cleaned up, printed and parsed again.
TEST_F(LoweringTest, StagesKeepTheMeaning) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomSpecifications random(seed);
    int64_t rows = random.pickFrom({6, 16, 24, 32, 60, 64, 96});
    std::string sample =
        seed % 4 == 1 ? random.withReals(rows, rows, 3)
                      : random.formula(rows, seed % 4 ? rows : rows / 2, 4);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + sample.substr(0, 400));
    OwningOpRef<ModuleOp> module = import(sample);
    ASSERT_TRUE(module);
    Signals x = makeRandomInputs(typeOf(getFormula(*module)), seed);
    Signal expected = Evaluation().apply(getFormula(*module), x)[0];

    std::unique_ptr<Pass> stages[] = {
        createExpandOL(),
        createVectorize({.width = random.pickFrom({1, 2, 4, 8})}),
        createOLToSigma({.unroll = random.pickFrom({1, 16})}),
        sigma::createMergeLoops(),
        sigma::createSplitTables({.vectorEntries = 8, .scalarEntries = 8})};
    for (std::unique_ptr<Pass> &stage : stages) {
      SCOPED_TRACE(stage->getArgument().str());
      PassManager pm(&context);
      pm.addPass(std::move(stage));
      pm.addPass(createCSEPass());
      pm.addPass(createCanonicalizerPass());
      ASSERT_TRUE(succeeded(pm.run(*module)));
      module = parseSourceString<ModuleOp>(print(*module), &context);
      ASSERT_TRUE(module);
      ASSERT_LT(relativeError(Evaluation().apply(getFormula(*module), x)[0],
                              expected),
                1e-16);
    }
  }
}

TEST_F(LoweringTest, OrderOfExpandingAndVectorizingDoesNotMatter) {
  for (StringRef sample :
       {"DFT(16)", "DFT(360)", "DFT(65536)", "Tensor(DFT(8), DFT(64))"}) {
    auto lower = [&](bool expandsFirst) {
      OwningOpRef<ModuleOp> module = import(sample);
      PassManager pm(&context);
      if (expandsFirst)
        pm.addPass(createExpandOL());
      pm.addPass(createVectorize({.width = 8}));
      buildToICodePipeline(pm, {});
      EXPECT_TRUE(succeeded(pm.run(*module)));
      return print(*module);
    };
    EXPECT_EQ(lower(true), lower(false)) << sample.str();
  }
}

TEST_F(LoweringTest, VectorizingTwiceChangesNothing) {
  auto lower = [&](int times) {
    OwningOpRef<ModuleOp> module = import("Tensor(I(64), DFT(3))");
    PassManager pm(&context);
    while (times--)
      pm.addPass(createVectorize({.width = 8}));
    buildToICodePipeline(pm, {});
    EXPECT_TRUE(succeeded(pm.run(*module)));
    return print(*module);
  };
  EXPECT_EQ(lower(1), lower(2));
}

TEST_F(LoweringTest, SizeOfIRGrowsWithTheLogarithm) {
  auto countOps = [&](StringRef sample) {
    OwningOpRef<ModuleOp> module = import(sample);
    PassManager pm(&context);
    pm.addPass(createVectorize({.width = 8}));
    buildToICodePipeline(pm, {});
    EXPECT_TRUE(succeeded(pm.run(*module)));
    int64_t count = 0;
    module->walk([&](Operation *) { ++count; });
    return count;
  };
  EXPECT_LT(countOps("DFT(2^30)"), 4 * countOps("DFT(2^15)"));
}
