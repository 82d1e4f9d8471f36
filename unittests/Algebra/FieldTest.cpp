//===- FieldTest.cpp - Exact arithmetic on constants ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Field.h"

#include "gtest/gtest.h"

using namespace spiral;

TEST(FieldTest, RootsHaveTheirOrder) {
  Field field(240);
  WideComplex power = 1;
  for (int64_t k = 1; k <= 60; ++k) {
    power = field.multiply(power, field.root(60, 1));
    EXPECT_EQ(power, field.root(60, k));
    EXPECT_EQ(power == WideComplex(1), k == 60);
  }
  EXPECT_EQ(field.getNeededOrder(), 240);
}

TEST(FieldTest, KeepsIdentitiesBetweenCosinesAndSquareRoots) {
  Field field(240);
  // 4·cos(π/5) = 1 + √5, which `Real` itself cannot tell.
  EXPECT_EQ(field.valueOf(Real::cosPi(1, 5) * 4),
            field.add(1.0L, field.valueOf(Real::sqrt(5))));
  for (int64_t n : {2, 3, 5, 30}) {
    long double root = field.valueOf(Real::sqrt(n));
    EXPECT_EQ(field.multiply(root, root), n);
  }
  EXPECT_EQ(field.getNeededOrder(), 240);
}

TEST(FieldTest, SaysWhichRootsItLacks) {
  Field field(4);
  field.root(7, 1);
  EXPECT_EQ(field.getNeededOrder() % 28, 0);
}
