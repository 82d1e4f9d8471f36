//===- Counting.cpp - Counting points without visiting them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A run with open decisions either ends, and then stands for the product of
// their counts, or stops at one on which its course depends. Only that pivot is
// enumerated. In
//   a = integer(1..4); b = integer(1..a); c = integer(1..1000);
// the pivot is a, and four runs find (1 + 2 + 3 + 4) * 1000 points.
//
// Given the globals, CodeRegs are independent. So each is enumerated alone and
// their counts multiply, unless one of them changes a global container.

#include "Counting.h"

#include "Evaluator.h"

#include <chrono>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::DynamicAPInt;

using Pivot = std::optional<OpenDecision>;
using Clock = std::chrono::steady_clock;

/// Work is as for `Runtime`. Time bounds the steps that queries need.
static constexpr int64_t maxWork = 300'000'000, workPerRun = 150;
static constexpr std::chrono::minutes maxTime(5);

namespace {

/// The points that go on to later CodeRegs, and those that a refusal has ended.
struct Tally {
  DynamicAPInt whole{0}, ended{0};
};

class Counter {
public:
  Counter(Program &program, Stages &stages, size_t groupSize)
      : program(program), stages(stages), groupSize(groupSize) {}

  void run() {
    enumerate([&] { return visitGlobals(); });
  }

  DynamicAPInt total{0};
  std::optional<Failure> failure;
  /// Whether the total is void, since CodeRegs were wrongly taken apart.
  bool isEntangled = false;

private:
  bool isOver() const { return failure || isEntangled; }
  void enumerate(function_ref<Pivot()> visit);
  Pivot visitGlobals();
  Pivot probe(ArrayRef<Target> targets, Tally &tally);

  Program &program;
  Stages &stages;
  /// How many CodeRegs are enumerated together.
  size_t groupSize;
  search::Answers fixed;
  /// A global pivot that a CodeReg has met, which ends its enumeration.
  Pivot escaped;
  int64_t work = 0;
  Clock::time_point deadline = Clock::now() + maxTime;
};

} // namespace

/// Calls `visit` with every combination of the pivots that it returns.
void Counter::enumerate(function_ref<Pivot()> visit) {
  std::vector<OpenDecision> pivots;
  do {
    if (Pivot pivot = visit()) {
      fixed[pivot->name] = 0;
      pivots.push_back(std::move(*pivot));
    } else {
      while (!pivots.empty() &&
             (escaped || ++fixed[pivots.back().name] == pivots.back().count)) {
        fixed.erase(pivots.back().name);
        pivots.pop_back();
      }
    }
    if (!pivots.empty() && !isOver() &&
        (work > maxWork || pivots.back().count > maxWork / workPerRun ||
         Clock::now() > deadline))
      failure = {
          pivots.back().loc,
          "counting would take too long: a range, a condition or a query "
          "depends on this choice, so each of its values needs a run"};
  } while (!pivots.empty() && !isOver());
}

/// Runs `targets` once, and counts their decisions. Without any, it counts the
/// global ones.
Pivot Counter::probe(ArrayRef<Target> targets, Tally &tally) {
  Pivot pivot;
  auto space = [&](search::Chooser &chooser) {
    Evaluator evaluator(program, stages, chooser, &fixed);
    evaluator.run(targets);
    const Runtime &rt = evaluator.rt;
    work += workPerRun + rt.work;
    isEntangled |= rt.hasChangedGlobal && groupSize < program.targets.size();
    pivot = evaluator.pivot;

    DynamicAPInt points(1);
    for (const OpenDecision &decision : evaluator.open)
      if (decision.isGlobal == targets.empty())
        points *= decision.count;
    if (!rt.isStopped)
      tally.whole += points;
    else if (rt.failure && rt.failure->kind == Failure::RefusedStep)
      tally.ended += points;
    else if (rt.failure && rt.failure->kind != Failure::EmptyRange)
      failure = rt.failure;
    return search::Candidate();
  };
  search::Chooser::walk(space, [&](const search::Decision &decision) {
    return fixed.lookup(decision.name);
  });
  return pivot;
}

Pivot Counter::visitGlobals() {
  Tally sofar;
  if (Pivot pivot = probe({}, sofar))
    return pivot;
  for (ArrayRef<Target> rest = program.targets;
       !rest.empty() && sofar.whole != 0 && !isOver();
       rest = rest.drop_front(groupSize)) {
    Tally group;
    enumerate([&]() -> Pivot {
      Pivot pivot = probe(rest.take_front(groupSize), group);
      if (pivot && pivot->isGlobal)
        std::swap(pivot, escaped);
      return pivot;
    });
    if (escaped)
      return std::exchange(escaped, std::nullopt);
    sofar.ended += sofar.whole * group.ended;
    sofar.whole *= group.whole;
  }
  total += sofar.whole + sofar.ended;
  return std::nullopt;
}

llvm::Expected<DynamicAPInt> language::countPoints(Program &program,
                                                   Stages &stages) {
  for (size_t groupSize : {size_t(1), program.targets.size()}) {
    Counter counter(program, stages, groupSize);
    counter.run();
    if (counter.isEntangled)
      continue;
    if (counter.failure)
      return program.sources.toError(*counter.failure);
    return counter.total;
  }
  llvm_unreachable("a single group is entangled with nothing");
}
