//===- DynamicProgramming.cpp - Search by subproblems ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Strategies.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace spiral;
using namespace spiral::search;

namespace {

struct Scored {
  Point point;
  double score;
};

class DynamicProgram {
public:
  explicit DynamicProgram(Landscape &landscape) : landscape(landscape) {}

  void run();

private:
  Scored score(const Answers &answers);
  void keepBest(std::vector<Scored> &points);
  Scored solve(const std::string &name, const Scored &context);
  Scored solveChildren(const std::string *parent, Scored context);

  Landscape &landscape;
  /// How many answers of a decision are tried, and how many subtrees kept.
  int64_t width = 3;
  size_t n = 1;
  /// Whether those limits have cut anything off in this round.
  bool isPruned = false;
  /// The best subtrees of each decision, and which are from this round.
  llvm::StringMap<std::vector<Answers>> best;
  llvm::StringSet<> solved;
};

} // namespace

/// Scores the point with `answers`, and with the best known ones elsewhere.
Scored DynamicProgram::score(const Answers &answers) {
  Point point = Chooser::walk(landscape.space, [&](const Decision &decision) {
    auto known = best.find(decision.name);
    return answers.contains(decision.name) || known == best.end()
               ? answers.lookup(decision.name)
               : known->second.front().lookup(decision.name);
  });
  double value = landscape.score(point.candidate);
  return {std::move(point), value};
}

void DynamicProgram::keepBest(std::vector<Scored> &points) {
  std::ranges::stable_sort(points, {}, &Scored::score);
  isPruned |= points.size() > n;
  points.resize(std::min(points.size(), n));
}

/// `context`, with the best subtree for its decision `name`.
Scored DynamicProgram::solve(const std::string &name, const Scored &context) {
  Answers around = getAnswers(context.point.decisions);
  size_t position = context.point.find(name);
  std::vector<Scored> points = {context};
  auto add = [&](const Answers &change) {
    if (landscape.isOver())
      return;
    Answers answers = around;
    // What was decided earlier leads to this decision, and stays.
    for (const auto &[key, answer] : change)
      if (context.point.find(key) >= position)
        answers[key] = answer;
    points.push_back(score(answers));
  };

  if (!solved.insert(name).second) {
    for (const Answers &subtree : best.lookup(name))
      add(subtree);
    return *std::ranges::min_element(points, {}, &Scored::score);
  }

  const Decision &decision = context.point.decisions[position];
  isPruned |= decision.count > width;
  for (int64_t option = 0; option < std::min(decision.count, width); ++option)
    if (option != decision.answer)
      add({{name, option}});
  keepBest(points);
  for (Scored &point : points)
    point = solveChildren(&name, point);
  keepBest(points);

  std::vector<Answers> &subtrees = best[name] = {};
  for (const auto &[point, value] : points)
    subtrees.push_back(getAnswers(point.getSubtree(point.find(name))));
  return points.front();
}

/// Solves in turn the decisions directly below `parent`, or else at the top.
Scored DynamicProgram::solveChildren(const std::string *parent,
                                     Scored context) {
  llvm::StringSet<> done;
  while (!landscape.isOver()) {
    // An answer may change the later questions, so look again each time.
    const Point &point = context.point;
    llvm::ArrayRef<Decision> rest =
        parent ? point.getSubtree(point.find(*parent)).drop_front()
               : llvm::ArrayRef(point.decisions);
    while (!rest.empty() && done.contains(rest.front().name))
      rest = rest.drop_front(1 + rest.front().descendants);
    if (rest.empty())
      break;
    std::string name = rest.front().name;
    done.insert(name);
    context = solve(name, context);
  }
  return context;
}

void DynamicProgram::run() {
  Scored leader = score({});
  for (bool goesOn = true; goesOn && !landscape.isOver(); width *= 2) {
    double before = leader.score;
    isPruned = false;
    solved.clear();
    leader = solveChildren(nullptr, leader);
    goesOn = isPruned || leader.score < before;
    width = std::min<int64_t>(width, INT64_MAX / 2);
    n = std::max<size_t>(width / 3, n + 1);
  }
}

void search::searchDynamically(Landscape &landscape) {
  DynamicProgram(landscape).run();
}
