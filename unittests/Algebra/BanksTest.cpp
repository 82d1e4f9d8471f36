//===- BanksTest.cpp - Tests of the plans for RAM banks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Banks.h"

#include <gmock/gmock.h>
#include <numeric>
#include <random>
#include <set>

using namespace spiral;

TEST(Banks, NoBeatUsesABankTwice) {
  for (int64_t width : {1, 2, 3, 4, 7, 12, 32})
    for (int64_t beats : {1, 2, 5, 64}) {
      std::vector<int64_t> sources(width * beats);
      std::iota(sources.begin(), sources.end(), 0);
      std::ranges::shuffle(sources, std::mt19937(sources.size()));
      BankPlan plan(sources, width);
      std::set<std::pair<int64_t, int64_t>> writes, reads;
      for (int64_t i = 0; i < width * beats; ++i) {
        int64_t bank = plan.banks[sources[i] % plan.banks.size()];
        EXPECT_TRUE(bank >= 0 && bank < width);
        EXPECT_TRUE(writes.emplace(sources[i] / width, bank).second);
        EXPECT_TRUE(reads.emplace(i / width, bank).second);
        EXPECT_LE(sources[i] / width, i / width + plan.advance);
      }
    }
}

TEST(Banks, HoldNoMoreThanABlock) {
  // L(4, 2) ⊕ I(4), twice.
  const int64_t sources[] = {0, 2,  1, 3,  4,  5,  6,  7,
                             8, 10, 9, 11, 12, 13, 14, 15};
  BankPlan plan(sources, 2);
  EXPECT_EQ(plan.blockBeats, 2);
  EXPECT_EQ(plan.periodBeats, 4);
  EXPECT_EQ(plan.advance, 1);
  EXPECT_EQ(BankPlan(sources, 4).blockBeats, 1);
  EXPECT_EQ(BankPlan(sources, 2, /*leastBlock=*/16).blockBeats, 8);
}
