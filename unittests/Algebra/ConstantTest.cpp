//===- ConstantTest.cpp - Tests of exact constants ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Constant.h"
#include "Algebra/Table.h"

#include "llvm/Support/ScopedPrinter.h"

#include <gtest/gtest.h>

using namespace spiral;
using llvm::to_string;

TEST(Rational, HoldsFloatsExactly) {
  for (long double x : {0.0L, -0.1L, 1e300L, 0x1.fffffffffffffp-1000L, 3.0L})
    EXPECT_LE(std::abs(Rational::fromFloat(x).value() - x),
              std::abs(x) * 2e-19L);
  EXPECT_EQ(to_string(Rational::fromFloat(-0.375)), "-3/8");
  EXPECT_EQ(to_string(Rational(2).pow(-70)), "1/1180591620717411303424");
}

TEST(Real, EqualNumbersHaveOneForm) {
  EXPECT_EQ(Real::cosPi(1, 4) * Real::cosPi(1, 4), Real(1) / 2);
  EXPECT_EQ(Real::cosPi(7, 8), -Real::cosPi(1, 8));
  EXPECT_EQ(Real::cosPi(-34, 16), Real::cosPi(1, 8));
  EXPECT_EQ(Real::sqrt(8), Real::sqrt(2) * 2);
  EXPECT_EQ(Real::sqrt(6) / Real::sqrt(3), Real::sqrt(2));
  EXPECT_EQ(Real::cosPi(3, 8) / Real::cosPi(3, 8), Real(1));
}

TEST(Real, AddsOnlyLikeTerms) {
  EXPECT_EQ(Real::sqrt(2).plus(Real::sqrt(8)), Real::sqrt(18));
  EXPECT_EQ(Real::sqrt(2).plus(-Real::sqrt(2)), Real(0));
  EXPECT_EQ(Real::sqrt(2).plus(1), std::nullopt);
}

TEST(Real, Prints) {
  EXPECT_EQ(to_string(Real::cosPi(3, 8) / -Real::cosPi(1, 8)),
            "-cospi(3/8) / cospi(1/8)");
  EXPECT_EQ(to_string(Constant::root(8, -1)),
            "(1/2 * sqrt(2), -1/2 * sqrt(2))");
}

TEST(Constant, RootsHaveTheirValues) {
  for (int64_t n = 1; n <= 48; ++n)
    for (int64_t k = -n; k <= n; ++k)
      EXPECT_LT(std::abs(Constant::root(n, k).value() - rootOfUnity(n, k)),
                3e-19L);
}

TEST(Table, KnowsWhenItIsConstant) {
  Variable j{0, 4};
  EXPECT_EQ(Table::powers(8, -1, {0, j}).asConstant(), Constant(1));
  EXPECT_EQ(Table::powers(8, -1, {2, 1}).asConstant(), Constant(0, -1));
  EXPECT_EQ(Table::powers(8, -1, {1, j}).asConstant(), std::nullopt);
}
