//===- MachineTest.cpp - Kernels for threads, caches and ranks ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelTest.h"

#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Execution/Interpreter.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;
using llvm::formatv;

namespace {
class MachineTest : public KernelTest {
protected:
  /// With so many threads, however small the formula is.
  OwningOpRef<ModuleOp> share(StringRef specification, int64_t threads,
                              bool isSingle = false) {
    OwningOpRef<ModuleOp> module = import(specification, isSingle);
    tagWithThreads(*getRoots(*module).back(), threads);
    return module;
  }

  /// Why the expansion is not fully optimised, or nothing.
  std::string check(StringRef specification, int64_t threads, int64_t lanes) {
    OwningOpRef<ModuleOp> module = share(specification, threads);
    tagWithLanes(*getRoots(*module).back(), lanes);
    std::string faults;
    ScopedDiagnosticHandler catcher(&context,
                                    [&](Diagnostic &d) { faults += d.str(); });
    if (succeeded(expand(*module, ChosenBy::Time, RuleSet::builtin())))
      (void)checkFullyOptimized(getFormula(*module));
    return faults;
  }

  /// A transform of about n points, of any kind.
  static std::string pickTransform(std::mt19937 &random, int64_t n) {
    const char *transforms[] = {"DFT({0})",           "DFT({0}, 1)",
                                "DFT({0})",           "PRDFT({0})",
                                "IPRDFT({0})",        "Tensor(I(5), DFT({0}))",
                                "MDDFT([{0}, 6], 1)", "Tensor(DFT(24), I({0}))",
                                "MDPRDFT([20, {0}])"};
    size_t kind = random() % std::size(transforms);
    return formatv(transforms[kind], kind < 5 ? n : n / 8 + 1);
  }
};
} // namespace

TEST_F(MachineTest, FormulasAreFullyOptimisedFor2To64Threads) {
  constexpr int64_t line = 4;
  for (int64_t p = 2; p <= 64; ++p) {
    int64_t side = p * line;
    for (const std::string &specification :
         {formatv("DFT({0})", 16 * side * side).str(),
          formatv("MDDFT([{0}, {1}])", 8 * p, 8 * side).str(),
          formatv("Tensor(I({0}), DFT(12))", 4 * p).str(),
          formatv("Complex(L({0}, {1}))", 3 * side * line, side).str()})
      EXPECT_EQ(check(specification, p, p % 3 ? 4 : 1), "")
          << specification << " on " << p << " threads";
  }
}

TEST_F(MachineTest, TheCheckerNamesEachFault) {
  EXPECT_EQ(check("Tensor(I(5), DFT(16))", 2, 4),
            "unbalanced: 2 threads share 5 blocks");
  EXPECT_EQ(
      check("Tensor(DFT(4), I(6))", 2, 1),
      "false sharing: each thread has runs of 3 elements, and a line holds 4");
  EXPECT_EQ(check("Complex(L(36, 6))", 2, 1),
            "false sharing: this permutation moves runs of 1 elements, and a "
            "line holds 4");
  EXPECT_EQ(check("DFT(13)", 2, 1),
            "serial: one thread computes this ol.unrolled of 13 elements");
}

TEST_F(MachineTest, AnySizeOnAnyThreadsAndCache) {
  for (unsigned seed : getSeeds(60)) {
    std::mt19937 random(seed);
    auto n = static_cast<int64_t>((1 + random() % 70) << (random() % 7));
    std::string specification = pickTransform(random, n);
    auto threads = static_cast<int64_t>(seed % 10 ? 1 + random() % 5 : 64);
    CompileOptions options{.lanes = int64_t{1} << (random() % 5),
                           .cacheBytes = int64_t{16} << (random() % 8),
                           .settings = getSettings(seed % 2 ? 2 : seed),
                           .inPlace = random() % 4 == 0};
    EXPECT_LE(measure(share(specification, threads, random() % 2), options),
              errorBound(24 * n))
        << "seed " << seed << ": " << specification << " on " << threads
        << " threads";
  }
}

// The interpreter finds races that a run would seldom show.
TEST_F(MachineTest, RandomFormulasHaveNoRaces) {
  for (unsigned seed : getSeeds(120)) {
    RandomSpecifications random(seed);
    std::mt19937 numbers(seed);
    int64_t rows = random.pickFrom({16, 36, 64, 96, 128, 240, 256, 512});
    std::string specification =
        seed % 4 == 0
            ? pickTransform(numbers,
                            random.pickFrom({97, 360, 625, 1024, 1080}))
        : seed % 4 == 1 ? random.withReals(rows, rows, 3)
                        : random.formula(rows, seed % 3 ? rows : rows / 2, 3);
    int64_t threads = random.pickFrom({2, 3, 4, 7});
    SCOPED_TRACE(
        formatv("seed {0}: {1}", seed, specification.substr(0, 1000)).str());
    OwningOpRef<ModuleOp> module = share(specification, threads);
    OwningOpRef<ModuleOp> original = import(specification);
    auto compilation =
        Compilation::create(std::move(module),
                            {.lanes = random.pickFrom({1, 2, 4, 8}),
                             .cacheBytes = random.pickFrom({16, 64, 1 << 20}),
                             .settings = getSettings(seed),
                             .inPlace = random.pick(3) == 0},
                            backend);
    ASSERT_TRUE(succeeded(compilation));
    Signals x = makeRandomInputs(typeOf(getFormula(*original)), seed);
    Field reals;
    FailureOr<Signal> y = interpret(compilation->getLowered(), x, reals);
    ASSERT_TRUE(succeeded(y));
    EXPECT_LT(
        relativeError(*y, Evaluation().apply(getFormula(*original), x)[0]),
        1e-14);
  }
}

TEST_F(MachineTest, RandomProblemsOnRanks) {
  for (unsigned seed : getSeeds(60)) {
    RandomSpecifications random(seed);
    int64_t p = random.pickFrom({1, 2, 3, 4, 6}),
            q = seed % 6 == 0 ? random.pickFrom({2, 3}) : 1;
    auto times = [&](int64_t factor, int64_t most) {
      return factor * (1 + random.pick(most));
    };
    int64_t a = times(p, 5), b = times(p * q, 4), c = times(q, 7);
    std::string problems[] = {formatv("MDDFT([{0}, {1}, {2}])", a, b, c),
                              formatv("DFT({0})", a * b << random.pick(6)),
                              formatv("Scale(i/3, DFT({0}, 1))", a * b),
                              formatv("MDPRDFT([{0}, {1}, {2}])", a, b, c),
                              formatv("IMDPRDFT([{0}, {1}, {2}])", a, b, c),
                              formatv("Tensor(DFT({0}), I({1})) * T({2}, {0}) "
                                      "* Tensor(J({3}), I({4})) * L({2}, {0})",
                                      a, b * c, a * b * c, b, a * c)};
    size_t kind = seed % std::size(problems);
    Transposed transposed = random.pick(2) || kind == 5 ? Transposed::None
                            : kind == 4 || (kind != 3 && random.pick(2))
                                ? Transposed::In
                                : Transposed::Out;
    CompileOptions options{.lanes = random.pickFrom({1, 4, 8}),
                           .cacheBytes = random.pickFrom({16, 1 << 20}),
                           .ranks = p * q,
                           .rankColumns = q,
                           .transposed = transposed,
                           .settings = getSettings(seed),
                           .inPlace = random.pick(3) == 0};
    EXPECT_LE(measure(share(problems[kind], random.pickFrom({1, 1, 2}),
                            random.pick(2)),
                      options),
              6)
        << "seed " << seed << ": " << problems[kind] << " on " << p << " x "
        << q << " ranks";
  }
}
