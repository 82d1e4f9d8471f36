//===- PolynomialTest.cpp - Tests of symbolic sizes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Polynomial.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/ScopedPrinter.h"

#include <gtest/gtest.h>
#include <random>

using namespace spiral;

static Polynomial symbol(const char *name) { return Polynomial::symbol(name); }

TEST(PolynomialTest, DigitsDissolveOnlyWithinTheirExtents) {
  Polynomial i = symbol("i"), j = symbol("j"), k = symbol("k"), l = symbol("l"),
             m = symbol("m");
  Polynomial stride = k * (i % m) + i / m;
  EXPECT_EQ(stride.substitute("i", m * j + l, {{"l", m}}), k * l + j);
  EXPECT_FALSE(
      stride.substitute("i", m * j + l, {{"l", m + 1}}).splitLinear("l"));
  EXPECT_FALSE(stride.substitute("i", m * j - l, {{"l", m}}).splitLinear("l"));
}

TEST(PolynomialTest, PrintsAsItIsWritten) {
  Polynomial m = symbol("m");
  EXPECT_EQ(llvm::to_string(1 - 2 * m * m), "1 - 2 * m * m");
  EXPECT_EQ(llvm::to_string((m + 1) / 2), "((m + 1) floordiv 2)");
  EXPECT_EQ(llvm::to_string(m - m), "0");
}

TEST(PolynomialTest, AgreesWithIntegers) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    auto below = [&](int64_t n) { return static_cast<int64_t>(random() % n); };
    int64_t k = 1 + below(5), m = 1 + below(5), j = below(m);
    using Pair = std::pair<Polynomial, int64_t>;
    const Pair divisors[] = {
        {symbol("m"), m}, {2 * symbol("k"), 2 * k}, {3, 3}};
    std::vector<Pair> pool = {
        {symbol("j"), j}, {symbol("k"), k}, {symbol("m"), m}, {-2, -2}};
    for (int step = 0; step < 6; ++step) {
      auto [a, x] = pool[below(std::ssize(pool))];
      auto [b, y] = pool[below(std::ssize(pool))];
      auto [d, z] = divisors[below(3)];
      const Pair results[] = {{a + b, x + y},
                              {a - b, x - y},
                              {a * b, x * y},
                              {Polynomial::quotient(a, d, {{"j", symbol("m")}}),
                               llvm::divideFloorSigned(x, z)}};
      pool.push_back(results[below(4)]);
    }
    for (const auto &[polynomial, value] : pool)
      EXPECT_EQ(
          polynomial.substitute("j", j).substitute("m", m).substitute("k", k),
          value)
          << llvm::to_string(polynomial);
  }
}
