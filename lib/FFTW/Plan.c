//===- Plan.c - Plans, and their execution --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plan.h"
#include "Reduce.h"

#include <stdlib.h>
#include <string.h>

Plan createPlan(Problem *problem) {
  Step *steps;
  if (!finishProblem(problem) || !reduceProblem(problem, &steps))
    return NULL;
  Plan plan = malloc(sizeof *plan);
  if (!plan) {
    destroySteps(steps);
    return NULL;
  }
  bool single = steps && !steps->next && steps->kind == TransformStep;
  plan->only = single ? steps->transform : NULL;
  plan->arrays = problem->arrays;
  plan->steps = steps;
  plan->inPlace = isInPlace(problem);
  plan->input = rangeOf(&problem->shape, Input, widthOf(problem, Input));
  atomic_init(&plan->owners, 1);
  return plan;
}

Plan API(copy_plan)(Plan plan) {
  if (plan)
    ++plan->owners;
  return plan;
}

void API(destroy_plan)(Plan plan) {
  if (plan && !--plan->owners) {
    destroySteps(plan->steps);
    free(plan);
  }
}

void API(execute)(Plan plan) {
  if (plan->only)
    sfft_execute(plan->only, plan->arrays.real[Output],
                 plan->arrays.real[Input]);
  else
    runSteps(plan->steps, &plan->arrays, 0);
}

/// Not inlined, so that its callers need no stack frame.
__attribute__((noinline)) static void runOn(Plan plan, Real *ri, Real *ii,
                                            Real *ro, Real *io) {
  Arrays arrays = splitArrays(ri, ii, ro, io);
  runSteps(plan->steps, &arrays, 0);
}

/// FFTW forbids running an out-of-place plan in place, but it often works
/// there, and Octave does it when it measures.
__attribute__((noinline)) static void runOnCopy(Plan plan, Real *array) {
  ptrdiff_t reals = plan->input.end - plan->input.begin;
  Real *copy = API(alloc_real)(reals);
  if (!copy) {
    fputs("fftw: no memory to run an out-of-place plan in place\n", stderr);
    abort();
  }
  memcpy(copy, array + plan->input.begin, reals * sizeof(Real));
  Real *in = copy - plan->input.begin;
  runOn(plan, in, in, array, array);
  API(free)(copy);
}

static inline void executeOn(Plan plan, void *in, void *out) {
  if (in == out && !plan->inPlace && plan->steps)
    runOnCopy(plan, in);
  else if (plan->only)
    sfft_execute(plan->only, out, in);
  else
    runOn(plan, in, in, out, out);
}

void API(execute_dft)(Plan plan, Complex *in, Complex *out) {
  executeOn(plan, in, out);
}

void API(execute_dft_r2c)(Plan plan, Real *in, Complex *out) {
  executeOn(plan, in, out);
}

void API(execute_dft_c2r)(Plan plan, Complex *in, Real *out) {
  executeOn(plan, in, out);
}

void API(execute_r2r)(Plan plan, Real *in, Real *out) {
  executeOn(plan, in, out);
}

void API(execute_split_dft)(Plan plan, Real *ri, Real *ii, Real *ro, Real *io) {
  runOn(plan, ri, ii, ro, io);
}

void API(execute_split_dft_r2c)(Plan plan, Real *in, Real *ro, Real *io) {
  runOn(plan, in, in, ro, io);
}

void API(execute_split_dft_c2r)(Plan plan, Real *ri, Real *ii, Real *out) {
  runOn(plan, ri, ii, out, out);
}
