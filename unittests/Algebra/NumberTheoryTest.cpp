//===- NumberTheoryTest.cpp - Tests of divisors and roots -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/NumberTheory.h"
#include "Algebra/Size.h"

#include <gmock/gmock.h>
#include <numbers>

using namespace spiral;
using testing::ElementsAre;

TEST(NumberTheory, Factors) {
  EXPECT_THAT(primeFactors(1), ElementsAre());
  EXPECT_THAT(primeFactors(360), ElementsAre(2, 2, 2, 3, 3, 5));
  EXPECT_TRUE(isPrime(65537));
  EXPECT_FALSE(isPrime(1));
  // Beyond trial division, with a square and a strong pseudoprime.
  EXPECT_THAT(primeFactors(int64_t{2147483647} * 2147483629),
              ElementsAre(2147483629, 2147483647));
  EXPECT_THAT(primeFactors(int64_t{1000003} * 1000003 * 6),
              ElementsAre(2, 3, 1000003, 1000003));
  EXPECT_FALSE(isPrime(3825123056546413051));
  EXPECT_TRUE(isPrime((int64_t{1} << 61) - 1));
}

TEST(NumberTheory, DivisorsMatchTrialDivision) {
  for (int64_t n = 1; n <= 400; ++n) {
    llvm::SmallVector<int64_t> expected;
    for (int64_t d = 1; d <= n; ++d)
      if (n % d == 0)
        expected.push_back(d);
    EXPECT_EQ(divisors(n), expected) << n;
  }
}

TEST(NumberTheory, ProductsDoNotOverflow) {
  constexpr int64_t n = (int64_t{1} << 40) - 87;
  EXPECT_EQ(mulMod(n - 1, n - 1, n), 1);
  EXPECT_EQ(mulMod(-1, n - 2, n), 2);
  EXPECT_EQ(mulMod(-12345, inverseMod(-12345, n), n), 1);
  EXPECT_FALSE((Size(INT64_MAX / 2) * 4).isValid());
  EXPECT_FALSE((Size(INT64_MAX) + 1).isValid());
}

TEST(NumberTheory, RootsAreAccurateAndSymmetric) {
  constexpr long double pi = std::numbers::pi_v<long double>;
  for (int64_t n : {1, 2, 3, 8, 12, 1000})
    for (int64_t k = -n; k <= n; ++k) {
      EXPECT_LT(std::abs(rootOfUnity(n, k) - std::polar(1.0L, 2 * pi * k / n)),
                1e-18L);
      EXPECT_EQ(rootOfUnity(n, k), std::conj(rootOfUnity(n, -k)));
    }
  EXPECT_EQ(rootOfUnity(int64_t{1} << 30, int64_t{1} << 28), WideComplex(0, 1));
}
