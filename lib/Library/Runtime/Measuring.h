//===- Measuring.h - Choosing by the clock ------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The decisions of a plan are revisited from the top down. Each alternative is
// timed within the whole plan, with the model's choices below it.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_MEASURING_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_MEASURING_H

#include "Plan.h"

#include <time.h>

enum { MostRivals = 32 };

typedef struct {
  Planner *planner;
  library_plan *best;
  Real *out;
  const Real *in;
  /// When planning began, and the seconds that it may take.
  double start, limit;
  /// The executions in one sample, and about the seconds of each.
  long calls;
  double seconds;
  bool isPatient;
} Race;

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  // Within a day, so that nanoseconds fit.
  return (double)(time.tv_sec % 86400) + 1e-9 * (double)time.tv_nsec;
}

/// The seconds since `start`.
static double since(double start) { return fmod(now() - start + 86400, 86400); }

/// Whether another sample of two plans would end in time.
static bool hasTime(const Race *race) {
  return since(race->start) + 2 * race->seconds * (double)(race->calls + 1) <
         race->limit;
}

static double sample(const Race *race, const library_plan *plan) {
  // The other plan has had the caches, which matters until neither fits them.
  if (race->seconds < 0.02)
    library_execute(plan, race->out, race->in);
  double start = now();
  for (long call = 0; call < race->calls; ++call)
    library_execute(plan, race->out, race->in);
  return since(start) / (double)race->calls;
}

/// The two take turns, as the machine's speed drifts. A rival must win three
/// quarters of the rounds, or noise would undo the model's good choices.
static bool beatsBest(const Race *race, const library_plan *rival) {
  int rounds = race->seconds > 0.02 ? 4 : race->seconds > 2e-4 ? 8 : 16;
  rounds <<= race->isPatient;
  int losses = 0;
  for (int round = 0; round < rounds - rounds / 4 + losses; ++round) {
    if (!hasTime(race))
      return false;
    double first = sample(race, round % 2 ? rival : race->best);
    double second = sample(race, round % 2 ? race->best : rival);
    double ratio = round % 2 ? first / second : second / first;
    losses += ratio > 0.997;
    if (losses > rounds / 4)
      return false;
  }
  return true;
}

/// The cheapest solutions of a problem.
typedef struct {
  Visitor visitor;
  Search *search;
  int count;
  Solution solutions[MostRivals];
  double cycles[MostRivals];
} Ranking;

static void rank(Visitor *visitor, const Solution *solution) {
  Ranking *ranking = (Ranking *)visitor;
  double cycles = costOf(ranking->search, visitor->problem, solution);
  int place = 0;
  while (place < ranking->count && ranking->cycles[place] < cycles)
    ++place;
  if (cycles == INFINITY || place == MostRivals ||
      (place < ranking->count && ranking->cycles[place] == cycles))
    return;
  ranking->count += ranking->count < MostRivals;
  for (int n = ranking->count - 1; n > place; --n) {
    ranking->solutions[n] = ranking->solutions[n - 1];
    ranking->cycles[n] = ranking->cycles[n - 1];
  }
  ranking->solutions[place] = *solution;
  ranking->cycles[place] = cycles;
}

/// Finds one of the decisions of a plan by its number.
typedef struct {
  int skip;
  Entry *entry;
  double calls;
} Decision;

static void findDecision(void *data, Entry *entry, double calls) {
  Decision *decision = data;
  if (decision->skip-- == 0)
    *decision = (Decision){-1, entry, calls};
}

/// Tries other solutions for a problem that has this `share` of the plan's
/// time. The greater that is, the more it tries, unless the model puts them far
/// behind.
static void revisit(Race *race, Entry *entry, double share) {
  Search *search = &race->planner->search;
  Ranking ranking = {
      {rank, search->catalogue, &entry->problem, search->bits, search->breadth},
      search};
  visitSolutions(&ranking.visitor);
  int most = (share > 0.4   ? 12
              : share > 0.1 ? 5
                            : 2) *
             (race->isPatient ? 3 : 1);
  double slack = race->isPatient ? 2 : 1.4;
  char first[LongestWord], word[LongestWord];
  spell(&entry->solution, first, sizeof first);
  for (int n = 0;
       n < ranking.count && n < most &&
       ranking.cycles[n] <= slack * ranking.cycles[0] && hasTime(race);
       ++n) {
    spell(&ranking.solutions[n], word, sizeof word);
    if (strcmp(word, first) == 0)
      continue;
    Solution kept = entry->solution;
    entry->solution = ranking.solutions[n];
    library_plan *rival = makePlan(race->planner, /*mayWait=*/false);
    if (rival && beatsBest(race, rival)) {
      library_destroy(race->best);
      race->best = rival;
    } else {
      library_destroy(rival);
      entry->solution = kept;
    }
  }
}

/// Replaces `race->best` by faster plans while there is time.
static void measure(Race *race) {
  Planner *planner = race->planner;
  race->calls = 1;
  race->seconds = sample(race, race->best);
  while (race->seconds * (double)race->calls < 2e-5 && race->calls < 4096) {
    race->calls *= 2;
    race->seconds = sample(race, race->best);
  }
  double total = race->best->cycles;
  for (int number = 0; hasTime(race); ++number) {
    Decision decision = {number};
    walk(&planner->search, planner->root, findDecision, &decision);
    if (!decision.entry)
      return;
    double share = decision.calls * decision.entry->cycles / total;
    if (share > 0.03)
      revisit(race, decision.entry, share);
  }
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_MEASURING_H
