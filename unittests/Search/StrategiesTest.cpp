//===- StrategiesTest.cpp - Spaces and strategies -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Strategies.h"

#include <gmock/gmock.h>
#include <set>

using namespace spiral::search;
using std::to_string;
using testing::ElementsAre;

namespace {
/// Runs a strategy, and lists the distinct candidates that it scores.
struct Walk {
  Walk(const Strategy &strategy, Space space,
       const std::function<double(const std::string &)> &cost,
       size_t limit = 100000, uint64_t seed = 0) {
    auto score = [&](const Candidate &candidate) {
      const std::string &text = candidate.at("text");
      ++calls;
      if (seen.insert(text).second)
        order.push_back(text);
      best = std::min(best, cost(text));
      return cost(text);
    };
    Landscape landscape{std::move(space), score,
                        [&] { return order.size() >= limit; },
                        std::mt19937_64(seed)};
    strategy.run(landscape);
  }

  std::set<std::string> seen;
  std::vector<std::string> order;
  size_t calls = 0;
  double best = INFINITY;
};
} // namespace

static double flat(const std::string &) { return 1; }

/// A bracketing of `n` factors, each size always in the same way.
static std::string bracket(Chooser &chooser, int64_t n) {
  std::string text = "x";
  if (n > 1)
    chooser.decide({to_string(n), n - 1}, [&](int64_t answer) {
      text = "(" + bracket(chooser, answer + 1);
      text += bracket(chooser, n - answer - 1) + ")";
    });
  return text;
}

/// The sum of the depths of the factors, which balanced trees minimise.
static double sumDepths(const std::string &text) {
  double depth = 0, sum = 0;
  for (char c : text)
    c == 'x' ? sum += depth : depth += c == '(' ? 1 : -1;
  return sum;
}

static Space brackets(int64_t n) {
  return [=](Chooser &chooser) {
    return Candidate{{"text", bracket(chooser, n)}};
  };
}

/// 1 + 2 + 3 + 4 points, as the second range depends on the first answer.
static Candidate triangle(Chooser &chooser) {
  int64_t row = chooser.pick<int64_t>("row", {2, 1, 3, 4});
  return {{"text",
           to_string(row) + to_string(chooser.integer("column", 1, row, 2))}};
}

static const Strategy &exhaustive() { return *Strategy::lookup("Exhaustive"); }

TEST(SpaceTest, IntegersSpreadFromTheUntunedOne) {
  auto list = [](int64_t untuned) {
    auto space = [=](Chooser &c) {
      return Candidate{{"text", to_string(c.integer("n", 1, 6, untuned))}};
    };
    return Walk(exhaustive(), space, flat).order;
  };
  EXPECT_THAT(list(2), ElementsAre("2", "3", "1", "4", "5", "6"));
  EXPECT_THAT(list(5), ElementsAre("5", "6", "4", "3", "2", "1"));
}

TEST(SpaceTest, PermutationsAreAllReached) {
  auto space = [](Chooser &chooser) {
    std::string text;
    for (int64_t n : chooser.permutation("order", 4))
      text += to_string(n);
    EXPECT_TRUE(std::ranges::is_permutation(text, std::string("0123")));
    return Candidate{{"text", text}};
  };
  Walk walk(exhaustive(), space, flat);
  EXPECT_EQ(walk.order.front(), "0123");
  EXPECT_EQ(walk.order.size(), 24U);
}

TEST(SpaceTest, ANameHasOneAnswerAndOneSubtree) {
  Point point = Chooser::walk(
      brackets(6), [](const Decision &decision) { return decision.count / 2; });
  EXPECT_EQ(point.candidate["text"], "(((xx)x)((xx)x))");
  ASSERT_EQ(point.decisions.size(), 2U);
  EXPECT_EQ(point.getSubtree(point.find("6")).size(), 2U);
}

TEST(StrategiesTest, ExhaustiveScoresEachPointOnceByRegret) {
  Walk all(exhaustive(), triangle, flat);
  EXPECT_EQ(all.order.size(), 10U);
  EXPECT_EQ(all.calls, 10U);

  auto space = [](Chooser &chooser) {
    std::string text = to_string(chooser.decide({"a", 3, {0, 0.2, 2}}));
    return Candidate{
        {"text", text + to_string(chooser.decide({"b", 2, {0, 0.5}}))}};
  };
  EXPECT_THAT(Walk(exhaustive(), space, flat).order,
              ElementsAre("00", "10", "01", "11", "20", "21"));
}

TEST(StrategiesTest, EachEndsInASmallSpaceAndFindsItsBest) {
  auto cost = [](const std::string &text) {
    return text == "44" ? 0 : text == "21" ? INFINITY : 50 - std::stod(text);
  };
  for (const Strategy &strategy : Strategy::all()) {
    EXPECT_EQ(Walk(strategy, triangle, cost).best, 0) << strategy.name.str();
    EXPECT_EQ(Walk(strategy, brackets(2), flat).order.size(), 1U);
  }
}

TEST(StrategiesTest, EachImprovesInALargeSpaceAndKeepsToItsLimit) {
  double untuned = Walk(exhaustive(), brackets(32), sumDepths, 1).best;
  for (const Strategy &strategy : Strategy::all()) {
    Walk walk(strategy, brackets(32), sumDepths, 300);
    EXPECT_LT(walk.best, untuned) << strategy.name.str();
    EXPECT_LE(walk.order.size(), 300U);
    EXPECT_EQ(walk.order, Walk(strategy, brackets(32), sumDepths, 300).order);
  }
}

TEST(StrategiesTest, SeedsDiffer) {
  for (const char *name : {"random", "genetic"}) {
    auto run = [&](uint64_t seed) {
      return Walk(*Strategy::lookup(name), brackets(32), sumDepths, 30, seed)
          .order;
    };
    EXPECT_NE(run(1), run(2)) << name;
  }
}

TEST(StrategiesTest, DynamicProgrammingFindsTheOptimumInFewSteps) {
  Walk all(exhaustive(), brackets(16), sumDepths),
      dp(*Strategy::lookup("dp"), brackets(16), sumDepths);
  EXPECT_EQ(all.best, 16 * 4);
  EXPECT_EQ(dp.best, all.best);
  EXPECT_LT(dp.order.size() * 10, all.order.size());
}
