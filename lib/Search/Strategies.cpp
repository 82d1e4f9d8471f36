//===- Strategies.cpp - Ways through a space ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Strategies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <set>

using namespace spiral;
using namespace spiral::search;

Point Landscape::at(const Answers &answers) const {
  return Chooser::walk(space, [&](const Decision &decision) {
    return answers.lookup(decision.name);
  });
}

llvm::ArrayRef<Strategy> Strategy::all() {
  static constexpr Strategy strategies[] = {
      {"dp", searchDynamically},  {"exhaustive", searchExhaustively},
      {"random", searchRandomly}, {"genetic", searchGenetically},
      {"hill", climbHills},
  };
  return strategies;
}

const Strategy *Strategy::lookup(llvm::StringRef name) {
  for (const Strategy &strategy : all())
    if (name.equals_insensitive(strategy.name))
      return &strategy;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Enumeration
//===----------------------------------------------------------------------===//

void search::searchExhaustively(Landscape &landscape) {
  // A list of answers, after which all are 0. Its successors raise the last or
  // a later one, so each point has one predecessor and no lower regret.
  using Prefix = std::vector<int64_t>;
  std::multimap<double, Prefix> frontier = {{0, {}}};
  while (!frontier.empty() && !landscape.isOver()) {
    auto [regret, prefix] = *frontier.begin();
    frontier.erase(frontier.begin());
    size_t asked = 0;
    Point point = Chooser::walk(landscape.space, [&](const Decision &) {
      return asked < prefix.size() ? prefix[asked++] : 0;
    });
    landscape.score(point.candidate);

    for (size_t n = std::max<size_t>(prefix.size(), 1) - 1;
         n < point.decisions.size(); ++n) {
      const Decision &decision = point.decisions[n];
      if (decision.answer + 1 == decision.count)
        continue;
      Prefix next = prefix;
      next.resize(n + 1);
      ++next.back();
      frontier.emplace(regret + decision.getRegret(decision.answer + 1) -
                           decision.getRegret(decision.answer),
                       std::move(next));
    }
  }
}

//===----------------------------------------------------------------------===//
// Chance
//===----------------------------------------------------------------------===//

namespace {

struct Scored {
  Point point;
  double score;
};

/// Draws points, ever more boldly while it meets known ones.
class Sampler {
public:
  explicit Sampler(Landscape &landscape) : landscape(landscape) {}

  bool goesOn() const { return repeats < patience && !landscape.isOver(); }

  Scored score(Point point) {
    repeats = seen.insert(point.candidate).second ? 0 : repeats + 1;
    double value = landscape.score(point.candidate);
    return {std::move(point), value};
  }

  /// A number in [0, count).
  size_t below(size_t count) { return landscape.random() % count; }

  /// The point with the answers `kept`, and with random ones elsewhere.
  Point complete(const Answers &kept) {
    return Chooser::walk(landscape.space, [&](const Decision &decision) {
      auto known = kept.find(decision.name);
      return known == kept.end() ? draw(decision) : known->second;
    });
  }

  /// `point`, with one subtree drawn anew.
  Point mutate(const Point &point) {
    if (point.decisions.empty())
      return point;
    Answers kept = getAnswers(point.decisions);
    for (const Decision &d : point.getSubtree(below(point.decisions.size())))
      kept.erase(d.name);
    return complete(kept);
  }

private:
  /// After so many known points in a row, the space counts as exhausted.
  static constexpr int64_t patience = 500;

  int64_t draw(const Decision &decision) {
    double temperature = 0.04 * (1 + repeats);
    if (decision.regrets.empty()) {
      // Skewed towards 0, and without a weight for each of many answers.
      double u = std::uniform_real_distribution<>()(landscape.random);
      return std::pow(u, 1 + 0.04 / temperature) * decision.count;
    }
    std::vector<double> weights;
    for (int64_t option : llvm::seq(decision.count))
      weights.push_back(std::exp(-decision.getRegret(option) / temperature));
    return std::discrete_distribution<int64_t>(weights.begin(),
                                               weights.end())(landscape.random);
  }

  Landscape &landscape;
  std::set<Candidate> seen;
  int64_t repeats = 0;
};

} // namespace

void search::searchRandomly(Landscape &landscape) {
  for (Sampler sampler(landscape); sampler.goesOn();)
    sampler.score(sampler.complete({}));
}

/// Moves `here` to the first better point that differs in one answer.
static bool step(Landscape &landscape, Sampler &sampler, Scored &here) {
  constexpr int64_t reach = 4;
  std::multimap<double, std::pair<std::string, int64_t>> moves;
  for (const Decision &d : here.point.decisions)
    for (int64_t option = std::max<int64_t>(d.answer - reach, 0);
         option < std::min(d.answer + reach + 1, d.count); ++option)
      if (option != d.answer)
        moves.emplace(d.getRegret(option), std::pair(d.name, option));

  for (const auto &[name, option] : llvm::make_second_range(moves)) {
    if (landscape.isOver())
      break;
    Answers answers = getAnswers(here.point.decisions);
    answers[name] = option;
    if (Scored there = sampler.score(landscape.at(answers));
        there.score < here.score) {
      here = std::move(there);
      return true;
    }
  }
  return false;
}

void search::climbHills(Landscape &landscape) {
  Sampler sampler(landscape);
  for (Scored here = sampler.score(landscape.at({})); sampler.goesOn();)
    if (!step(landscape, sampler, here) && sampler.goesOn())
      here = sampler.score(sampler.complete({}));
}

/// `mother`, with the subtree that `father` has for one of her decisions.
static Point crossOver(Landscape &landscape, Sampler &sampler,
                       const Point &mother, const Point &father) {
  std::vector<size_t> common;
  for (auto [position, decision] : llvm::enumerate(father.decisions))
    if (mother.find(decision.name) < mother.decisions.size())
      common.push_back(position);
  if (common.empty())
    return mother;
  return landscape.at(
      getAnswers(father.getSubtree(common[sampler.below(common.size())]),
                 getAnswers(mother.decisions)));
}

void search::searchGenetically(Landscape &landscape) {
  constexpr size_t size = 12;
  Sampler sampler(landscape);
  // The fittest first, so the least of two positions wins a tournament.
  std::vector<Scored> population = {sampler.score(landscape.at({}))};
  auto select = [&]() -> const Point & {
    size_t first = sampler.below(population.size());
    return population[std::min(first, sampler.below(population.size()))].point;
  };
  auto breed = [&] {
    if (population.size() < size || sampler.below(16) == 0)
      return sampler.complete({});
    const Point &mother = select();
    return sampler.below(2) ? sampler.mutate(mother)
                            : crossOver(landscape, sampler, mother, select());
  };

  while (sampler.goesOn()) {
    Scored child = sampler.score(breed());
    if (llvm::any_of(population, [&](const Scored &member) {
          return member.point.candidate == child.point.candidate;
        }))
      continue;
    population.push_back(std::move(child));
    std::ranges::stable_sort(population, {}, &Scored::score);
    if (population.size() > size)
      population.pop_back();
  }
}
