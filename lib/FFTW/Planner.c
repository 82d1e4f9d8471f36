//===- Planner.c - Plan one dimension, from wisdom or afresh --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "Clock.h"
#include "Wisdom.h"

#include <stdlib.h>

enum { MaxThreads = 1024 };

Planner startPlanner(const Problem *problem) {
  Planner planner = {.problem = problem,
                     .settings = currentSettings(),
                     .start = now(),
                     .transformsLeft = countTransforms(&problem->shape),
                     .arrays = problem->arrays};
  if (planner.settings.threads > MaxThreads)
    planner.settings.threads = MaxThreads;
  return planner;
}

static sfft_effort effortOf(unsigned flags) {
  if (flags & FFTW_ESTIMATE)
    return SFFT_ESTIMATE;
  return flags & (FFTW_PATIENT | FFTW_EXHAUSTIVE) ? SFFT_PATIENT : SFFT_MEASURE;
}

static Rigour rigourOf(sfft_effort effort, bool hurried) {
  if (effort == SFFT_ESTIMATE)
    return Estimated;
  if (effort == SFFT_MEASURE)
    return hurried ? MeasuredInHaste : Measured;
  return hurried ? PatientInHaste : Patient;
}

static bool hasTimeLimit(const Planner *planner) {
  return planner->settings.seconds >= 0;
}

/// Plans with a search, and remembers the result.
static sfft_plan *search(const Planner *planner, const Question *question,
                         sfft_options options) {
  sfft_effort effort = effortOf(planner->problem->flags);
  double start = now();
  options.effort = effort;
  if (hasTimeLimit(planner)) {
    double left = planner->settings.seconds - (start - planner->start);
    options.seconds =
        left / (planner->transformsLeft > 1 ? planner->transformsLeft : 1);
    if (options.seconds <= 0)
      options.effort = SFFT_ESTIMATE;
  }
  sfft_plan *plan = sfft_plan_problem(&question->problem, &options);
  // A search that ends well within its time was not cut short.
  bool hurried = hasTimeLimit(planner) && now() - start >= options.seconds / 2;
  if (plan)
    rememberRecipe(question, rigourOf(effort, hurried), sfft_recipe(plan));
  return plan;
}

/// Plans from wisdom, if that has a recipe of enough rigour which still fits.
static sfft_plan *replay(const Planner *planner, const Question *question,
                         sfft_options options) {
  unsigned flags = planner->problem->flags;
  bool hurried = hasTimeLimit(planner) || (flags & FFTW_WISDOM_ONLY);
  char *recipe = recallRecipe(question, rigourOf(effortOf(flags), hurried));
  if (!recipe)
    return NULL;
  options.recipe = recipe;
  sfft_plan *plan = sfft_plan_problem(&question->problem, &options);
  if (!plan)
    forgetRecipe(question);
  free(recipe);
  return plan;
}

sfft_plan *planTransform(Planner *planner, const sfft_problem *problem,
                         int threads, Place from, Place to) {
  if (planner->failed)
    return NULL;
  Question question = {*problem, threads};
  sfft_options options = {0};
  if (threads > 1) {
    options.threads = threads;
    options.parallel = planner->settings.parallel;
  }
  sfft_plan *plan = replay(planner, &question, options);
  if (!plan && !(planner->problem->flags & FFTW_WISDOM_ONLY)) {
    Real *in = planner->arrays.real[from], *out = planner->arrays.real[to];
    if (in && out) {
      options.in = in;
      options.out = out;
    }
    plan = search(planner, &question, options);
  }
  --planner->transformsLeft;
  planner->failed = !plan;
  return plan;
}
