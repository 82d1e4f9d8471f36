//===- Plan.c - Plans, and their execution --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plan.h"
#include "Reduce.h"

#include <stdlib.h>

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

static inline void executeOn(Plan plan, void *in, void *out) {
  if (plan->only)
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
