//===- Planning.h - The entry points of the planner ---------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_PLANNING_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_PLANNING_H

#include "Measuring.h"

/// It is generated.
static const Catalogue catalogue;

static int findVectorBits(void) {
#if defined __x86_64__ && !defined LIBRARY_VECTOR_BITS
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return 128;
  return __builtin_cpu_supports("avx512f") &&
                 __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512dq")
             ? 512
             : 256;
#else
  return WIDEST_BITS;
#endif
}

/// The elements of the input or the output. Half a spectrum stands for all of
/// it.
static ptrdiff_t countElements(const Problem *problem, bool isOutput) {
  const Step *step = &catalogue.steps[problem->step];
  int excess = (step->outParts - step->inParts) * (isOutput ? 1 : -1);
  return excess > 0 ? problem->element.count / 2 + 1 : problem->element.count;
}

/// Fails if the problem is so large that products of sizes and strides might
/// overflow.
static bool translate(const library_problem *given, Problem *problem) {
  const double most = (double)PTRDIFF_MAX / 4096;
  const library_axis *axes[] = {&given->axis, &given->loops[0],
                                &given->loops[1]};
  Axis *own[] = {&problem->element, &problem->loops[0], &problem->loops[1]};
  *problem = (Problem){.step = given->transform,
                       .inPlace = given->in_place,
                       .inBlock = 1,
                       .outBlock = 1,
                       .threads = 1};
  double points = 1;
  for (int n = 0; n < 3; ++n) {
    if (axes[n]->count < (n == 0))
      return false;
    if (axes[n]->count <= 1) {
      *own[n] = (Axis){1};
      continue;
    }
    *own[n] = (Axis){axes[n]->count, axes[n]->in_stride, axes[n]->out_stride};
    points *= (double)own[n]->count;
    if (fmax(fabs((double)own[n]->in), fabs((double)own[n]->out)) *
            (double)own[n]->count >
        most)
      return false;
  }
  normalize(problem);
  return points <= most && (double)problem->element.count <= 0x1p39 &&
         (unsigned)given->transform < (unsigned)catalogue.transformCount;
}

/// Zeros stay zeros however often they are transformed in place.
static void clearInput(const Problem *problem, Real *in) {
  const Axis *loops = problem->loops;
  for (ptrdiff_t b = 0; b < loops[1].count; ++b)
    for (ptrdiff_t a = 0; a < loops[0].count; ++a)
      for (ptrdiff_t i = countElements(problem, false) - 1; i >= 0; --i)
        memset(in + b * loops[1].in + a * loops[0].in + i * problem->element.in,
               0, catalogue.steps[problem->step].inParts * sizeof(Real));
}

/// An array that either side fits, at its origin.
static Real *allocateArray(Arena *arena, const Problem *problem) {
  ptrdiff_t below = 0, above = 2;
  const Axis *axes[] = {&problem->element, problem->loops, problem->loops + 1};
  for (int n = 0; n < 3; ++n) {
    below +=
        (axes[n]->count - 1) * larger(0, larger(-axes[n]->in, -axes[n]->out));
    above +=
        (axes[n]->count - 1) * larger(0, larger(axes[n]->in, axes[n]->out));
  }
  below = roundUp(below, LineBytes / sizeof(Real));
  Real *array = allocate(arena, below + above, sizeof(Real));
  return array ? array + below : NULL;
}

static library_plan *improve(Planner *planner, library_plan *plan,
                             const library_options *options, double start) {
  const Problem *problem = &planner->root->problem;
  Real *in = options->in, *out = options->out;
  if (!in || !out) {
    in = allocateArray(&planner->search.arena, problem);
    out =
        problem->inPlace ? in : allocateArray(&planner->search.arena, problem);
  }
  if (!in || !out)
    return plan;
  clearInput(problem, in);
  Race race = {.planner = planner,
               .best = plan,
               .out = out,
               .in = in,
               .start = start,
               .limit = options->seconds > 0 ? options->seconds : INFINITY,
               .isPatient = options->effort > LIBRARY_MEASURE};
  measure(&race);
  return race.best;
}

static library_plan *planWith(Planner *planner,
                              const library_options *options) {
  double start = now();
  Search *search = &planner->search;
  if (solve(search, planner->root) == INFINITY ||
      (search->recipe && *search->recipe))
    return NULL;
  search->recipe = NULL;
  // A race of two plans takes about as long as thirty executions.
  bool hasTime = options->seconds <= 0 ||
                 30e-9 * planner->root->cycles / 3 < options->seconds;
  bool measures = options->effort != LIBRARY_ESTIMATE && hasTime;
  library_plan *plan = makePlan(planner, /*mayWait=*/!measures);
  if (plan && measures && !options->recipe)
    plan = improve(planner, plan, options, start);
  if (!plan || writeRecipe(planner, plan))
    return plan;
  library_destroy(plan);
  return NULL;
}

library_plan *library_plan_problem(const library_problem *problem,
                                   const library_options *options) {
  static const library_options defaults = {LIBRARY_ESTIMATE};
  options = options ? options : &defaults;
  int bits = findVectorBits();
  if (options->vector_bits > 0 && options->vector_bits < bits)
    bits = (int)larger(options->vector_bits, 128);
  // The wider search takes up to some tens of milliseconds.
  bool measures = options->effort != LIBRARY_ESTIMATE && !options->recipe &&
                  !(options->seconds > 0 && options->seconds < 0.05);
  Planner planner = {.search = {&catalogue, bits, measures ? 16 : 6,
                                .budget = measures ? 20000 : 1000,
                                .recipe = options->recipe},
                     .parallel = options->parallel};
  Problem root;
  if (!translate(problem, &root))
    return NULL;
  if (options->parallel && options->threads > 1)
    root.threads = options->threads;
  planner.root = getEntry(&planner.search, &root);
  library_plan *plan = planner.root ? planWith(&planner, options) : NULL;
  release(planner.search.arena);
  release(planner.constants.arena);
  return plan;
}

library_plan *library_plan_vector(library_transform transform, ptrdiff_t n,
                                  library_effort effort) {
  if ((unsigned)transform >= (unsigned)catalogue.transformCount)
    return NULL;
  const Step *step = &catalogue.steps[transform];
  return library_plan_problem(
      &(library_problem){transform, {n, step->inParts, step->outParts}},
      &(library_options){effort});
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_PLANNING_H
