//===- Search.h - Dynamic programming over problems ---------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H

#include "Solutions.h"

typedef struct Node Node;

/// A problem and its best solution.
typedef struct Entry {
  Problem problem;
  Solution solution;
  double cycles;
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

static const Entry *solve(Search *search, const Problem *problem);

/// The cycles for fetching the rows of one side, which are far apart if it
/// spans more than a cache.
static double costOfRows(const Problem *problem, const Side *side,
                         ptrdiff_t stride, ptrdiff_t first, ptrdiff_t second) {
  const Axis *loops = problem->loops;
  double bytes = (double)magnitude(stride) * sizeof(Real);
  double span = bytes * side->elements;
  if (bytes <= LineBytes)
    return 0;
  double rows = side->elements;
  bool isAlongSecond =
      loops[1].count > 1 && magnitude(second) < magnitude(first);
  ptrdiff_t step = magnitude(isAlongSecond ? second : first) * sizeof(Real);
  rows *= (double)loops[!isAlongSecond].count;
  if (step > LineBytes)
    rows *= (double)loops[isAlongSecond].count;
  return rows * (span <= 16 << 10    ? 0
                 : span <= 256 << 10 ? 1.5
                 : span <= 8 << 20   ? 5
                                     : 25);
}

static double costOfBaseCase(const Problem *problem, const Solution *solution) {
  const BaseCase *base = solution->base;
  const Axis *loops = problem->loops, *element = &problem->element;
  double rows = (double)loops[!solution->loop].count;
  double vectors = (double)loops[solution->loop].count / base->lanes;
  double cycles = base->cycles;
  // Lines a multiple of 4 KiB apart compete for the eight ways of level 1.
  for (int isOutput = 0; isOutput < 2; ++isOutput) {
    ptrdiff_t bytes = (isOutput ? element->out : element->in) * sizeof(Real);
    int elements = isOutput ? base->out.elements : base->in.elements;
    if (bytes && elements > 8 && bytes * elements / 16 % 2048 == 0)
      cycles *= 1.3;
    // Vectors that straddle lines.
    if (base->lanes > 1 && (isOutput ? base->out.lane : base->in.lane) == 2 &&
        bytes % (2 * sizeof(Real) * base->lanes) != 0)
      cycles += 0.35 * elements * (1 + isOutput);
  }
  // A line that takes two vectors may be gone before the second.
  if (magnitude(element->in) * base->in.elements * sizeof(Real) > 32768 &&
      base->in.lane == 2 && 2 * sizeof(Real) * base->lanes < LineBytes &&
      element->in * (ptrdiff_t)sizeof(Real) % 1024 == 0)
    cycles += 0.5 * base->in.elements;
  double table = (base->form == Rotations ? 4.0 : 2.0) * sizeof(Real) *
                 base->entries * base->tableLanes *
                 (movesInTable(&loops[solution->loop]) ? vectors : 1) *
                 (movesInTable(&loops[!solution->loop]) ? rows : 1);
  return 12 + base->size + rows * (3 + vectors * cycles) +
         table * costOfByte(2 * table) / 2 +
         (base->prefetches && rows > 1 ? 0.5 : 1) *
             costOfRows(problem, &base->in, element->in, loops[0].in,
                        loops[1].in) +
         costOfRows(problem, &base->out, element->out, loops[0].out,
                    loops[1].out);
}

/// Infinite if `solution` leaves a problem that has none.
static double costOf(Search *search, const Problem *problem,
                     const Solution *solution) {
  if (solution->method == ByBaseCase)
    return costOfBaseCase(problem, solution);
  Derivation derivation;
  if (!derive(search->catalogue->steps, problem, solution, &derivation))
    return INFINITY;
  double sum = derivation.cycles + (derivation.scratch ? 20 : 2), slowest = 0;
  // The last stage is the quickest to fail.
  for (int n = 0; n < derivation.count && sum < INFINITY; ++n) {
    const Subproblem *part =
        &derivation.parts[search->recipe ? n : derivation.count - 1 - n];
    const Entry *entry = solve(search, &part->problem);
    double cycles = entry ? entry->cycles : INFINITY;
    sum += (cycles + 4) * (double)part->position.repeats.count;
    slowest = fmax(slowest, cycles);
  }
  enum { Waking = 12000 };
  return solution->method == ByThreads && sum < INFINITY ? slowest + Waking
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

/// Where the entry of `problem` is, or would be.
static Entry **findEntry(Search *search, const Problem *problem) {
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
  return entry;
}

/// Null only for lack of memory.
static const Entry *solve(Search *search, const Problem *problem) {
  Entry **slot = findEntry(search, problem);
  if (*slot)
    return *slot;
  Entry *entry = *slot = allocate(&search->arena, 1, sizeof *entry);
  if (!entry)
    return NULL;
  *entry = (Entry){.problem = *problem, .cycles = INFINITY};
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
  return entry;
}

typedef void Meet(void *data, Entry *entry, double calls);

/// Meets each problem of a solution once, in the order of a recipe.
static void walkFrom(Search *search, const Problem *problem, double calls,
                     Meet *meet, void *data) {
  Entry *entry = *findEntry(search, problem);
  if (entry->walk == search->walks)
    return;
  entry->walk = search->walks;
  meet(data, entry, calls);
  Derivation derivation;
  derive(search->catalogue->steps, problem, &entry->solution, &derivation);
  for (int n = 0; n < derivation.count; ++n)
    walkFrom(search, &derivation.parts[n].problem,
             calls * (double)derivation.parts[n].position.repeats.count, meet,
             data);
}

static void walk(Search *search, const Problem *root, Meet *meet, void *data) {
  ++search->walks;
  walkFrom(search, root, 1, meet, data);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_SEARCH_H
