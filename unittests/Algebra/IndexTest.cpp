//===- IndexTest.cpp - Tests of index functions ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Index.h"
#include "Algebra/NumberTheory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>
#include <random>

using namespace spiral;
using llvm::ArrayRef;

static std::string show(const Index &index) {
  std::string text;
  llvm::raw_string_ostream os(text);
  index.print(os, [&](Variable variable) { os << "ijkl"[variable.id]; });
  return text;
}

/// Where L(n, k) reads element `i`.
static Index stride(int64_t n, int64_t k, const Index &i) {
  return i % (n / k) * k + i / (n / k);
}

TEST(Index, StrideMergesIntoBlocks) {
  // ℓ∘((j) ⊗ ι) = ι ⊗ (j), which makes (I ⊗ A)·L a single loop.
  Index i = Variable{0, 3}, j = Variable{1, 2};
  EXPECT_EQ(show(stride(6, 2, j * 3 + i)), "2 * i + j");
}

TEST(Index, BlocksAndColumnsComposeWithAnyFunction) {
  // ((j) ⊗ ι)∘f = (j) ⊗ f    (ι ⊗ (j))∘f = f ⊗ (j)
  Index i = Variable{0, 4}, j = Variable{1, 5};
  Index f = Index(Variable{0, 2}) * 2 + Variable{2, 2};
  EXPECT_EQ(show((j * 4 + i).substitute(0, f)), "4 * j + 2 * i + k");
  EXPECT_EQ(show((i * 5 + j).substitute(0, f)), "10 * i + 5 * k + j");
}

TEST(Index, StridesMultiplyAndCancel) {
  Index i = Variable{0, 24};
  EXPECT_EQ(stride(24, 2, stride(24, 3, i)), stride(24, 6, i));
  EXPECT_EQ(stride(24, 4, stride(24, 6, i)), i);
  EXPECT_EQ(Index(23) - (Index(23) - i), i);
}

TEST(Index, KeepsWhatDoesNotFuse) {
  Index i = Variable{0, 2}, j = Variable{1, 3}, lane = Variable{2, 8};
  Index x = j * 2 + i;
  EXPECT_EQ(show(stride(6, 2, x)),
            "2 * ((2 * j + i) mod 3) + (2 * j + i) floordiv 3");
  EXPECT_EQ(x / 3 * 3 + x % 3, x);
  // The lanes stay outside, so that they remain consecutive.
  EXPECT_EQ(show((x * 8 + lane) % 24), "8 * ((2 * j + i) mod 3) + k");
}

TEST(Index, InvertsOnlyBijections) {
  Variable i{0, 4}, j{1, 2}, x{2, 8};
  EXPECT_TRUE((Index(7) - Index(i) * 2 - j).invert({i, j}, x));
  EXPECT_FALSE((Index(i) * 4 + j).invert({i, j}, x));
  EXPECT_FALSE((Index(i) * 2 + j + 1).invert({i, j}, x));
  EXPECT_FALSE(Index(i).invert({i, j}, x));
  EXPECT_FALSE(
      (Index(i) % 2 + Index(i) % 2 * 2 + Index(j) * 4).invert({i, j}, x));
}

namespace {
/// An index function beside the same function in plain integer arithmetic.
struct Sample {
  Index index;
  std::function<int64_t(ArrayRef<int64_t>)> value;
};
} // namespace

static Sample makeSample(std::mt19937 &random, ArrayRef<Variable> domain,
                         int depth) {
  auto pick = [&](int64_t n) { return static_cast<int64_t>(random() % n); };
  if (depth == 0) {
    Variable v = domain[pick(std::ssize(domain))];
    return {v, [=](ArrayRef<int64_t> point) { return point[v.id]; }};
  }
  auto [a, f] = makeSample(random, domain, depth - 1);
  int64_t c = std::array{2, 2, 3, 4, 4, 6, 8, 12}[pick(8)];
  switch (pick(5)) {
  case 0:
    return {a / c, [=](auto p) { return llvm::divideFloorSigned(f(p), c); }};
  case 1:
    return {a % c, [=](auto p) { return llvm::mod(f(p), c); }};
  case 2:
    return {Index(c) - a, [=](auto p) { return c - f(p); }};
  default:
    auto [b, g] = makeSample(random, domain, static_cast<int>(pick(depth)));
    return {a * c + b, [=](auto p) { return f(p) * c + g(p); }};
  }
}

TEST(Index, AgreesWithIntegerArithmetic) {
  const Variable domain[] = {{0, 8}, {1, 6}, {2, 5}};
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    Sample outer = makeSample(random, domain, 5),
           inner = makeSample(random, domain, 3);
    Index composed = outer.index.substitute(0, inner.index % 8);
    bool agrees = true;
    forEachPoint(domain, [&](ArrayRef<int64_t> point) {
      int64_t expected = outer.value(point);
      agrees &= outer.index.evaluate(point) == expected &&
                outer.index.lowerBound() <= expected &&
                expected <= outer.index.upperBound() &&
                composed.evaluate(point) ==
                    outer.value(
                        {llvm::mod(inner.value(point), 8), point[1], point[2]});
    });
    ASSERT_TRUE(agrees) << "seed " << seed << ": " << show(outer.index);
  }
}

TEST(Index, InverseUndoesStrides) {
  for (int64_t k : divisors(72)) {
    Variable i{0, 72};
    Index forward = stride(72, k, i);
    std::vector<Index> inverse =
        forward.invert(i, i).value_or(std::vector<Index>{0});
    EXPECT_EQ(inverse.front().substitute(0, forward), Index(i)) << k;
  }
}
