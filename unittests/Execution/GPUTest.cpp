//===- GPUTest.cpp - Schedules for a GPU, run by the interpreter ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelTest.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/Transforms/Choices.h"
#include "Execution/Interpreter.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;
using llvm::formatv;

namespace {
class GPUTest : public KernelTest {
protected:
  /// Runs blocks and threads one by one, which fails if their order matters,
  /// and returns the distance from the specification in epsilons of `double`.
  double interpretSchedule(StringRef specification, bool isSingle,
                           const CompileOptions &options) {
    OwningOpRef<ModuleOp> module = import(specification, isSingle);
    if (!module)
      return HUGE_VAL;
    Signals x = makeRandomInputs(typeOf(getFormula(*module)), /*seed=*/7);
    Signal expected = Evaluation().apply(getFormula(*module), x)[0];
    auto compilation = Compilation::create(std::move(module), options, device);
    if (failed(compilation) || failed(compilation->get(Artifact::DeviceCode)))
      return HUGE_VAL;
    launches =
        llvm::range_size(compilation->getLowered().getOps<icode::GridOp>());
    Field reals;
    FailureOr<Signal> actual = interpret(compilation->getLowered(), x, reals);
    return failed(actual) ? HUGE_VAL
                          : relativeError(*actual, expected) /
                                std::numeric_limits<double>::epsilon();
  }

  static CompileOptions getOptions(RandomSpecifications &random) {
    const char *settings[] = {
        "", "staged = true", "staged = false", "block_bytes = 256",
        "block_bytes = 1024, block_threads = 5, staged = true"};
    return {.cacheBytes = random.pickFrom({1, 300, 1024, 4096, 32768}),
            .settings = settings[random.pick(std::size(settings))],
            .inPlace = random.pick(3) == 0};
  }

  static std::string spell(const CompileOptions &options) {
    return formatv(" --cache={0} --settings='{1}'{2}", *options.cacheBytes,
                   options.settings, options.inPlace ? " --in-place" : "");
  }

  Backend device = llvm::cantFail(Backend::create("opencl", ""));
  size_t launches = 0;
};
} // namespace

TEST_F(GPUTest, RandomFormulas) {
  for (unsigned seed : getSeeds(120)) {
    RandomSpecifications random(seed);
    int64_t rows = random.pickFrom({4, 12, 32, 36, 64, 96, 128, 240}),
            columns = seed % 4 ? rows : rows / 2;
    std::string specification = seed % 7 == 0 ? random.convolution(rows)
                                : seed % 3 == 0
                                    ? random.withReals(rows, columns, 3)
                                    : random.formula(rows, columns, 3);
    if (seed % 10 == 1 && seed % 3 != 0 && seed % 7 != 0)
      specification = formatv("({0}) * Pointwise({1})", specification, columns);
    if (seed % 2 == 0)
      specification = formatv(random.pick(2) ? "Tensor(I({0}), {1})"
                                             : "Tensor({1}, I({0}))",
                              2 + random.pick(9), specification);
    CompileOptions options = getOptions(random);
    // Random products may cancel, so the bound is loose; a fault is far beyond.
    EXPECT_LE(interpretSchedule(specification, seed % 5 < 3, options), 100)
        << "seed " << seed << ": " << specification.substr(0, 1000)
        << spell(options);
  }
}

TEST_F(GPUTest, RandomPointsOfTheSearchSpace) {
  for (unsigned seed : getSeeds(40)) {
    RandomSpecifications random(seed);
    const char *transforms[] = {
        "DFT({0})",  "Tensor(I(3), PRDFT({0}))", "IPRDFT({0})",
        "Conv({0})", "Tensor(DCT3({0}), I(3))",  "MDDFT([3, {0}], 1)"};
    std::string specification = formatv(
        transforms[random.pick(6)], (1 + random.pick(50)) << random.pick(4));
    CompileOptions options{.cacheBytes = random.pickFrom({1024, 32768}),
                           .inPlace = random.pick(3) == 0};
    OwningOpRef<ModuleOp> module = import(specification);
    FunctionSpace space(*prepareKernel(*module, options), {}, ChosenBy::Time);
    space.offerSharedMemory(*options.cacheBytes);
    options.choices =
        search::Chooser::walk(std::ref(space), [&](const search::Decision
                                                       &decision) {
          return random.pick(std::min<int64_t>(decision.count, 8));
        }).candidate;
    EXPECT_LE(interpretSchedule(specification, /*isSingle=*/false, options), 1)
        << "seed " << seed << ": " << specification << spell(options) << ", "
        << search::describe(*options.choices);
  }
}

TEST_F(GPUTest, RandomRuleTrees) {
  for (unsigned seed : getSeeds(30)) {
    RandomSpecifications random(seed);
    const char *transforms[] = {"DFT({0})", "PRDFT({0})", "IPRDFT({0})"};
    std::string specification = formatv(
        transforms[random.pick(3)], (1 + random.pick(40)) << random.pick(3));
    CompileOptions options = getOptions(random);
    std::mt19937 generator(seed);
    options.ruleTrees =
        makeRandomTree(getFormula(*import(specification)).getDefiningOp(),
                       generator)
            .str();
    EXPECT_LE(interpretSchedule(specification, /*isSingle=*/false, options), 1)
        << "seed " << seed << ": " << specification << spell(options) << " by "
        << options.ruleTrees;
  }
}

TEST_F(GPUTest, ABlockThatOverflowsBecomesLaunches) {
  // Rader's rule would fit, but this convolution is nearly three times as long.
  CompileOptions options{.cacheBytes = 2400};
  EXPECT_LE(interpretSchedule("DFT(97)", /*isSingle=*/false, options), 1);
  EXPECT_EQ(launches, 1U);
  OwningOpRef<ModuleOp> inner = import("DFT(256)");
  std::string tree = Compilation::create(std::move(inner), {}, device)
                         ->getStatistics()
                         ->getString("rule_tree")
                         ->str();
  options.ruleTrees = formatv("bluestein<256>({0}, {0})", tree);
  EXPECT_LE(interpretSchedule("DFT(97)", /*isSingle=*/false, options), 1);
  EXPECT_EQ(launches, 4U);
}
