//===- KernelTest.cpp - Machine code against the definition ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelTest.h"

#include "Dialect/OL/Transforms/Choices.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;
using llvm::formatv;

TEST_F(KernelTest, EverySmallSize) {
  for (int64_t n = 1; n <= 100; ++n)
    EXPECT_LE(measure(formatv("DFT({0}, {1})", n, n % 3 ? -1 : 1).str(),
                      n % 5 == 0, {}),
              errorBound(n))
        << n;
}

TEST_F(KernelTest, EveryWidth) {
  for (int64_t lanes : {1, 2, 4, 8, 16, 64})
    for (int64_t n : {32, 256, 720, 2048})
      for (bool isSingle : {false, true})
        EXPECT_LE(
            measure(formatv("DFT({0})", n).str(), isSingle, {.lanes = lanes}),
            errorBound(n))
            << n << " with " << lanes << " lanes";
}

TEST_F(KernelTest, RanksAndBatches) {
  for (StringRef specification :
       {"MDDFT([7, 7, 7])", "MDDFT([15, 9, 11], 1)", "MDDFT([32, 64])",
        "MDDFT([2, 3, 4, 5, 1])", "Tensor(I(19), DFT(7))",
        "Tensor(DFT(60), I(13))", "Tensor(I(3), MDDFT([6, 10]), I(5))"})
    for (bool isSingle : {false, true})
      EXPECT_LE(measure(specification, isSingle, {}), 4) << specification.str();
}

TEST_F(KernelTest, RandomRuleTrees) {
  for (unsigned seed : getSeeds(60)) {
    std::mt19937 random(seed);
    auto n = static_cast<int64_t>((1 + random() % 60) << (random() % 4));
    const char *transforms[] = {"DFT({0})", "DFT({0}, 1)", "PRDFT({0})",
                                "IPRDFT({0})"};
    std::string specification = formatv(transforms[random() % 4], n);
    OwningOpRef<ModuleOp> module = import(specification);
    CompileOptions options{
        .lanes = int64_t{1} << (random() % 5),
        .ruleTrees =
            makeRandomTree(getFormula(*module).getDefiningOp(), random).str(),
        .settings = getSettings(seed),
        .inPlace = random() % 3 == 0};
    EXPECT_LE(measure(specification, random() % 2, options), errorBound(n))
        << "seed " << seed << ": " << specification << " by "
        << options.ruleTrees << " on " << *options.lanes << " lanes"
        << (options.inPlace ? " in place" : "");
  }
}

TEST_F(KernelTest, RandomPointsOfTheSearchSpace) {
  for (unsigned seed : getSeeds(40)) {
    std::mt19937 random(seed);
    const char *transforms[] = {"DFT({0})", "PRDFT({0})", "IPRDFT({0})",
                                "Tensor(I(5), DFT({0}))", "MDDFT([6, {0}], 1)"};
    auto n = static_cast<int64_t>((1 + random() % 50) << (random() % 5));
    std::string specification = formatv(transforms[random() % 5], n);
    CompileOptions options{.inPlace = random() % 3 == 0};
    OwningOpRef<ModuleOp> module = import(specification);
    FunctionSpace space(*prepareKernel(*module, options), {8, 16, 4, 2},
                        ChosenBy::Time);
    options.choices =
        search::Chooser::walk(std::ref(space), [&](const search::Decision
                                                       &decision) {
          return static_cast<int64_t>(random() %
                                      std::min<int64_t>(decision.count, 8));
        }).candidate;
    EXPECT_LE(measure(specification, random() % 2, options), errorBound(6 * n))
        << "seed " << seed << ": " << specification
        << (options.inPlace ? " in place, " : ", ")
        << search::describe(*options.choices);
  }
}

TEST_F(KernelTest, TheFirstPointOfTheSpaceIsTheUntunedKernel) {
  for (StringRef specification :
       {"DFT(64)", "DFT(1000)", "DFT(257)", "PRDFT(512)", "MDDFT([7, 9])",
        "Tensor(I(5), DFT(6))", "Transpose(DFT(32) * L(32, 4))"}) {
    auto compile = [&](const CompileOptions &options) {
      return *Compilation::create(import(specification), options, backend)
                  ->get(Artifact::Assembly);
    };
    OwningOpRef<ModuleOp> module = import(specification);
    FunctionSpace space(*prepareKernel(*module, {}), {4, 2}, ChosenBy::Time);
    auto first = search::Chooser::walk(
        std::ref(space), [](const search::Decision &) { return 0; });
    EXPECT_TRUE(compile({.choices = first.candidate}) == compile({.lanes = 4}))
        << specification.str();
  }
}

TEST_F(KernelTest, RandomFormulas) {
  for (unsigned seed : getSeeds(150)) {
    RandomSpecifications random(seed);
    int64_t rows = random.pickFrom({4, 12, 16, 30, 32, 64, 96, 128, 240, 256});
    std::string specification =
        random.formula(rows, seed % 4 ? rows : rows / 2, 4);
    if (seed % 10 == 0)
      specification = formatv("({0}) * Pointwise({1})", specification,
                              seed % 4 ? rows : rows / 2);
    CompileOptions options{.lanes = random.pickFrom({1, 2, 4, 8, 16}),
                           .settings = getSettings(seed)};
    // Random products may cancel, so the bound is loose; a fault is far beyond.
    EXPECT_LE(measure(specification, seed % 3 == 0, options), 100)
        << "seed " << seed << ": " << specification.substr(0, 1000);
  }
}

TEST_F(KernelTest, RandomFormulasOnRealsAndInPlace) {
  for (unsigned seed : getSeeds(100)) {
    RandomSpecifications random(seed);
    int64_t rows = random.pickFrom({4, 12, 16, 32, 36, 64, 96, 128, 240});
    int64_t columns = seed % 4 ? rows : rows / 2;
    std::string specification = seed % 5 ? random.withReals(rows, columns, 3)
                                         : random.formula(rows, columns, 3);
    CompileOptions options{.lanes = random.pickFrom({1, 2, 4, 8, 16}),
                           .settings = getSettings(seed),
                           .inPlace = seed % 2 == 0 || seed % 5 == 0};
    EXPECT_LE(measure(specification, seed % 3 == 0, options), 100)
        << "seed " << seed << " on " << *options.lanes
        << " lanes: " << specification.substr(0, 1000);
  }
}

TEST_F(KernelTest, PointwiseProductInEveryPosition) {
  for (StringRef specification :
       {"Pointwise(7)", "Complex(Pointwise(64))", "Tensor(I(3), Pointwise(8))",
        "Tensor(Pointwise(3), I(8))", "Scale(1/64, DFT(64, 1) * Pointwise(64))",
        "IterDirectSum(j, 4, Scale(j + i, Pointwise(8)))"})
    EXPECT_LE(measure(specification, false, {}), 4) << specification.str();
}

TEST_F(KernelTest, BlocksThatChangeTheirLength) {
  for (StringRef specification :
       {"IterDirectSum(j, 4, Pad(2, 5) * Diag([j, j + 7]))",
        "IterDirectSum(j, 3, Truncate(4, 2) * Scale(j + 2, I(4)))",
        "IterDirectSum(j, 3, RC(Scale(j + i, I(4))))"})
    EXPECT_LE(measure(specification, false, {}), 4) << specification.str();
}

TEST_F(KernelTest, ConstantsOfAnyMagnitude) {
  for (StringRef specification :
       {"Scale(1e30, F(2) * Diag([1e-30, 2e-30]))",
        "Mat([[1e-30, 1e20], [1e20, 3]])",
        "Scale(1e-25, Scale(1e-25, Scale(1e30, DFT(8))))", "Scale(0, DFT(4))"})
    EXPECT_LE(measure(specification, true, {}), 4) << specification.str();
}

TEST_F(KernelTest, LongRunsOfPermutationsThatDoNotFuse) {
  std::string specification = "DFT(60)";
  for (int64_t stride :
       {2, 5, 4, 3, 10, 6, 4, 5, 2, 15, 4, 6, 5, 4, 3, 10, 4, 5})
    specification +=
        formatv(" * Tensor(I(2), L(30, 3)) * L(60, {0})", stride).str();
  EXPECT_LE(measure(specification, false, {}), 4);
}
