//===- FilterTest.cpp - Kernels of convolutions, filters and wavelets -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelTest.h"

#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Tagging.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::test;
using llvm::formatv;

using FilterTest = KernelTest;

static std::string pickTransform(RandomSpecifications &random, int64_t n) {
  switch (random.pick(6)) {
  case 0:
    return formatv(random.pick(2) ? "Conv({0})" : "Complex(Conv({0}))", n);
  case 1:
    return formatv("Filt({0}, {1})", n, random.taps(1 + random.pick(40)));
  case 2:
    return formatv("DFT({0}, 1) * Diag({0}) * DFT({0})", n);
  default:
    return random.convolution(n);
  }
}

TEST_F(FilterTest, RandomRuleTrees) {
  for (unsigned seed : getSeeds(80)) {
    RandomSpecifications random(seed);
    std::mt19937 choices(seed);
    int64_t n = 1 + random.pick(12);
    std::string specification = pickTransform(random, n << random.pick(4));
    CompileOptions options{.lanes = random.pickFrom({1, 2, 4, 8}),
                           .settings = getSettings(seed),
                           .inPlace = seed % 3 == 0};
    OwningOpRef<ModuleOp> module = import(specification);
    ASSERT_TRUE(succeeded(prepareKernel(*module, options)));
    for (Operation *transform : getNonTerminals(getFormula(*module)))
      options.ruleTrees += (options.ruleTrees.empty() ? "" : ", ") +
                           makeRandomTree(transform, choices).str();
    // Each step of Karatsuba's rule adds to the error.
    EXPECT_LE(measure(specification, seed % 2, options), 30)
        << "seed " << seed << ": " << specification << " by "
        << options.ruleTrees;
  }
}

TEST_F(FilterTest, InBatchesAndOnThreads) {
  for (unsigned seed : getSeeds(60)) {
    RandomSpecifications random(seed);
    int64_t n = 1 + random.pick(40);
    std::string one = pickTransform(random, n << random.pick(4));
    const char *batches[] = {"{0}", "Tensor(I({1}), {0})",
                             "Tensor({0}, I({1}))"};
    std::string specification = formatv(/*Validate=*/false, batches[seed % 3],
                                        one, 1 + random.pick(20));
    OwningOpRef<ModuleOp> module = import(specification, seed % 2);
    double bound = errorBound(getFormula(*module));
    CompileOptions options{.lanes = random.pickFrom({1, 2, 4, 4, 8, 16}),
                           .settings = getSettings(seed),
                           .inPlace = seed % 4 == 0};
    ASSERT_TRUE(succeeded(prepareKernel(*module, options)));
    if (seed % 5 == 0)
      tagWithThreads(*getRoots(*module).back(), 2);
    EXPECT_LE(measure(std::move(module), options), bound)
        << "seed " << seed << " on " << *options.lanes
        << " lanes: " << specification.substr(0, 300);
  }
}
