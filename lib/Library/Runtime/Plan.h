//===- Plan.h - Making and executing plans ------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H

#include "Building.h"

#include <sched.h>

/// How a plan executes.
typedef enum { Directly, OnStack, OnHeap, Unfilled, Filling } State;

struct library_plan { // NOLINT(readability-identifier-naming)
  State state;
  /// A copy, which saves a load.
  Node root;
  /// Scratch, while no execution holds it.
  Real *spare;
  const Table *tables;
  const char *recipe;
  double cycles;
  /// Its own memory, and what its tables are computed from until they are.
  Arena arena, constants;
};

enum {
  StackReals = 16384 / sizeof(Real),
  MostFilledAtOnce = 524288 / sizeof(Real)
};

/// What lasts from one candidate to the next.
typedef struct {
  Search search;
  Constants constants;
  Entry *root;
  Parallel *parallel;
  unsigned builds;
} Planner;

static State getFinalState(const library_plan *plan) {
  return plan->root.scratch == 0            ? Directly
         : plan->root.scratch <= StackReals ? OnStack
                                            : OnHeap;
}

/// The plan for the solutions as they stand. If it `mayWait`, large tables are
/// left to the first execution. Null only for lack of memory.
static library_plan *makePlan(Planner *planner, bool mayWait) {
  Arena arena = {0};
  Builder builder = {.search = &planner->search,
                     .constants = &planner->constants,
                     .parallel = planner->parallel,
                     .arena = &arena,
                     .number = ++planner->builds,
                     .end = &builder.tables};
  const Node *root = build(&builder, planner->root);
  library_plan *plan = root ? allocate(&arena, 1, sizeof *plan) : NULL;
  ptrdiff_t reals = plan && root->scratch > StackReals ? root->scratch : 0;
  Real *spare = allocate(&arena, larger(reals, builder.scratch), sizeof(Real));
  if (!plan || !spare) {
    release(arena);
    return NULL;
  }
  *plan = (library_plan){.state = Unfilled,
                         .root = *root,
                         .spare = spare,
                         .tables = builder.tables,
                         .cycles = planner->root->cycles,
                         .arena = arena};
  if (mayWait && builder.tableReals > MostFilledAtOnce) {
    plan->constants = planner->constants.arena;
    planner->constants = (Constants){0};
  } else {
    fillTables(plan->tables, spare);
    plan->state = getFinalState(plan);
  }
  return plan;
}

void library_destroy(library_plan *plan) {
  if (!plan)
    return;
  release(plan->constants);
  release(plan->arena);
}

__attribute__((noinline)) static void
executeOnStack(const Sweep *root, Real *out, const Real *in) {
  _Alignas(LineBytes) Real scratch[StackReals];
  root->run(root, out, in, in, scratch);
}

/// Of several threads, one gets the plan's scratch. The others allocate some,
/// or else wait for that.
__attribute__((noinline)) static void executeOnHeap(library_plan *plan,
                                                    Real *out, const Real *in) {
  Real *spare, *own = NULL;
  while (!(spare = __atomic_exchange_n(&plan->spare, NULL, __ATOMIC_ACQUIRE)) &&
         !(own = aligned_alloc(LineBytes, plan->root.scratch * sizeof(Real))))
    sched_yield();
  plan->root.sweep.run(&plan->root.sweep, out, in, in, spare ? spare : own);
  if (spare)
    __atomic_store_n(&plan->spare, spare, __ATOMIC_RELEASE);
  free(own);
}

__attribute__((noinline)) static void executeFirst(library_plan *plan,
                                                   Real *out, const Real *in) {
  State state = Unfilled;
  if (__atomic_compare_exchange_n(&plan->state, &state, Filling, false,
                                  __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
    fillTables(plan->tables, plan->spare);
    release(plan->constants);
    plan->constants = (Arena){0};
    __atomic_store_n(&plan->state, getFinalState(plan), __ATOMIC_RELEASE);
  }
  while (__atomic_load_n(&plan->state, __ATOMIC_ACQUIRE) == Filling)
    sched_yield();
  library_execute(plan, out, in);
}

void library_execute(const library_plan *plan, Real *out, const Real *in) {
  const Sweep *root = &plan->root.sweep;
  State state = __atomic_load_n(&plan->state, __ATOMIC_ACQUIRE);
  // Any pointer serves for a table or scratch that is not used.
  if (__builtin_expect(state == Directly, true))
    root->run(root, out, in, in, out);
  else if (state == OnStack)
    executeOnStack(root, out, in);
  else if (state == OnHeap)
    executeOnHeap((library_plan *)plan, out, in);
  else
    executeFirst((library_plan *)plan, out, in);
}

const char *library_recipe(const library_plan *plan) { return plan->recipe; }
double library_cost(const library_plan *plan) { return plan->cycles; }
double library_flops(const library_plan *plan) { return plan->root.flops; }

/// Counts the characters of a recipe, and writes them if it has a `text`.
typedef struct {
  char *text;
  ptrdiff_t length;
} Recipe;

static void addWord(void *data, Entry *entry, double calls) {
  (void)calls;
  Recipe *recipe = data;
  char word[LongestWord];
  spell(&entry->solution, word, sizeof word);
  if (recipe->text)
    snprintf(recipe->text + recipe->length, LongestWord + 1, "%s ", word);
  recipe->length += (ptrdiff_t)strlen(word) + 1;
}

static bool writeRecipe(Planner *planner, library_plan *plan) {
  Recipe counted = {0};
  walk(&planner->search, planner->root, addWord, &counted);
  Recipe recipe = {allocate(&plan->arena, counted.length + LongestWord, 1)};
  if (!recipe.text)
    return false;
  walk(&planner->search, planner->root, addWord, &recipe);
  recipe.text[recipe.length - 1] = 0;
  plan->recipe = recipe.text;
  return true;
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H
