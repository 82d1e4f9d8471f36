//===- Plan.h - Making and executing plans ------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H

#include "Building.h"

struct library_plan { // NOLINT(readability-identifier-naming)
  /// A copy, which saves a load.
  Node root;
  /// Scratch, while no execution holds it.
  Real *spare;
  const char *recipe;
  double cycles;
  Arena arena;
};

enum { StackReals = 16384 / sizeof(Real) };

/// What lasts from one candidate to the next.
typedef struct {
  Search search;
  Constants constants;
  Problem root;
  Parallel *parallel;
  unsigned builds;
} Planner;

/// The plan for the solutions as they stand. Null only for lack of memory.
static library_plan *makePlan(Planner *planner) {
  Arena arena = {0};
  Builder builder = {&planner->search, &planner->constants, planner->parallel,
                     &arena, .number = ++planner->builds};
  const Node *root = build(&builder, &planner->root);
  release(builder.temporary);
  library_plan *plan = root ? allocate(&arena, 1, sizeof *plan) : NULL;
  bool needsSpare = plan && root->scratch > StackReals;
  Real *spare =
      needsSpare ? allocate(&arena, root->scratch, sizeof(Real)) : NULL;
  if (!plan || (needsSpare && !spare)) {
    release(arena);
    return NULL;
  }
  *plan = (library_plan){*root, spare, "", root->entry->cycles, arena};
  return plan;
}

void library_destroy(library_plan *plan) {
  if (plan)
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
    ;
  plan->root.sweep.run(&plan->root.sweep, out, in, in, spare ? spare : own);
  if (spare)
    __atomic_store_n(&plan->spare, spare, __ATOMIC_RELEASE);
  free(own);
}

void library_execute(const library_plan *plan, Real *out, const Real *in) {
  const Sweep *root = &plan->root.sweep;
  // Any pointer serves for a table or scratch that is not used.
  if (plan->root.scratch == 0)
    root->run(root, out, in, in, out);
  else if (plan->root.scratch <= StackReals)
    executeOnStack(root, out, in);
  else
    executeOnHeap((library_plan *)plan, out, in);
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
  walk(&planner->search, &planner->root, addWord, &counted);
  Recipe recipe = {allocate(&plan->arena, counted.length + LongestWord, 1)};
  if (!recipe.text)
    return false;
  walk(&planner->search, &planner->root, addWord, &recipe);
  recipe.text[recipe.length - 1] = 0;
  plan->recipe = recipe.text;
  return true;
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_PLAN_H
