//===- Search.h - Dynamic programming over problems ---------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H

#include "Costs.h"
#include "Solutions.h"

typedef struct Node Node;

/// A problem and its best solution.
typedef struct Entry {
  Problem problem;
  Solution solution;
  double cycles;
  bool isSearched;
  struct Entry *next;
  /// The walk that met it last, and the build in which it became `node`.
  unsigned walk, build;
  const Node *node;
} Entry;

enum { Buckets = 512, LongestWord = 80 };

typedef struct {
  const Catalogue *catalogue;
  int bits, breadth;
  Arena arena;
  Entry *buckets[Buckets];
  /// The problems so far. Those beyond the budget get little search.
  int entries, budget;
  unsigned walks;
  /// What is left of a recipe that is being followed, or null.
  const char *recipe;
} Search;

/// The entry of `problem`, which may be new. Null only for lack of memory.
static Entry *getEntry(Search *search, const Problem *problem) {
  const Axis *loops = problem->loops, *element = &problem->element;
  uint64_t hash =
      problem->step + 64 * problem->outBlock + 4096 * problem->inBlock;
  const ptrdiff_t words[] = {element->count, element->in,    element->out,
                             element->u,     loops[0].count, loops[0].in,
                             loops[0].out,   loops[1].count, loops[1].in};
  for (size_t n = 0; n < sizeof words / sizeof *words; ++n)
    hash = (hash + (uint64_t)words[n]) * 0x9E3779B97F4A7C15u;
  Entry **entry = &search->buckets[(hash >> 40) % Buckets];
  while (*entry && memcmp(&(*entry)->problem, problem, sizeof *problem) != 0)
    entry = &(*entry)->next;
  if (*entry)
    return *entry;
  *entry = allocate(&search->arena, 1, sizeof **entry);
  if (*entry)
    **entry = (Entry){.problem = *problem, .cycles = INFINITY};
  return *entry;
}

/// What recursions need of a `Derivation`, which is too large for their frames.
typedef struct {
  int count;
  Entry *entries[MostCalls];
  double repeats[MostCalls];
  /// Those beside the subproblems' own, or infinity if the solution does not
  /// fit.
  double cycles;
} Callees;

__attribute__((noinline)) static void findCallees(Search *search,
                                                  const Problem *problem,
                                                  const Solution *solution,
                                                  Callees *callees) {
  Derivation derivation;
  bool fits = derive(search->catalogue->steps, problem, solution, &derivation);
  callees->count = fits ? derivation.count : 0;
  for (int n = 0; n < callees->count; ++n) {
    callees->entries[n] = getEntry(search, &derivation.parts[n].problem);
    callees->repeats[n] = (double)derivation.parts[n].position.repeats.count;
    fits = fits && callees->entries[n];
  }
  callees->cycles =
      fits ? derivation.cycles + (derivation.scratch ? 20 : 2) : INFINITY;
}

static double solve(Search *search, Entry *entry);

/// Infinite if `solution` leaves a problem that has none.
static double costOf(Search *search, const Problem *problem,
                     const Solution *solution) {
  enum { CallCycles = 4, WakingCycles = 12000 };
  if (solution->method == ByBaseCase)
    return costOfBaseCase(problem, solution);
  Callees callees;
  findCallees(search, problem, solution, &callees);
  double sum = callees.cycles, slowest = 0;
  for (int turn = 0; turn < callees.count && sum < INFINITY; ++turn) {
    // The last stage is the quickest to fail.
    int n = search->recipe ? turn : callees.count - 1 - turn;
    double cycles = solve(search, callees.entries[n]);
    sum += (cycles + CallCycles) * callees.repeats[n];
    slowest = fmax(slowest, cycles);
  }
  return solution->method == ByThreads && sum < INFINITY
             ? slowest + WakingCycles
             : sum;
}

typedef struct {
  Visitor visitor;
  Search *search;
  Entry *entry;
  /// Whether the first rule that works will do.
  bool isHurried;
  /// With a recipe, the name of the only solution that counts.
  char word[LongestWord];
} Choosing;

static void keepCheapest(Visitor *visitor, const Solution *solution) {
  Choosing *choosing = (Choosing *)visitor;
  if (choosing->search->recipe) {
    char word[LongestWord];
    spell(solution, word, sizeof word);
    if (strcmp(word, choosing->word) != 0)
      return;
    choosing->word[0] = 0;
  } else if (choosing->isHurried && solution->method == ByRule &&
             choosing->entry->solution.method == ByRule) {
    return;
  }
  double cycles = costOf(choosing->search, visitor->problem, solution);
  if (cycles < choosing->entry->cycles) {
    choosing->entry->cycles = cycles;
    choosing->entry->solution = *solution;
  }
}

/// Returns the cycles of the best solution, which are infinite if there is
/// none.
static double solve(Search *search, Entry *entry) {
  if (entry->isSearched)
    return entry->cycles;
  entry->isSearched = true;
  Choosing choosing = {{keepCheapest, search->catalogue, &entry->problem,
                        search->bits, search->breadth},
                       search,
                       entry,
                       ++search->entries > search->budget};
  if (search->recipe) {
    size_t length = strcspn(search->recipe, " ");
    snprintf(choosing.word, LongestWord, "%.*s",
             length < LongestWord ? (int)length : 0, search->recipe);
    search->recipe += length + (search->recipe[length] == ' ');
    choosing.visitor.breadth = MostChoices - 1;
  }
  visitSolutions(&choosing.visitor);
  return entry->cycles;
}

typedef void Meet(void *data, Entry *entry, double calls);

/// Meets each problem of a solution once, in the order of a recipe.
static void walkFrom(Search *search, Entry *entry, double calls, Meet *meet,
                     void *data) {
  if (entry->walk == search->walks)
    return;
  entry->walk = search->walks;
  meet(data, entry, calls);
  Callees callees;
  findCallees(search, &entry->problem, &entry->solution, &callees);
  for (int n = 0; n < callees.count; ++n)
    walkFrom(search, callees.entries[n], calls * callees.repeats[n], meet,
             data);
}

static void walk(Search *search, Entry *root, Meet *meet, void *data) {
  ++search->walks;
  walkFrom(search, root, 1, meet, data);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H
