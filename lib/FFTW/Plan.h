//===- Plan.h - Plans, and their execution ------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_PLAN_H
#define SPIRAL_LIB_FFTW_PLAN_H

#include "Step.h"

#include <stdatomic.h>

struct API(plan_s) {
  /// If the plan is one transform and no more, that one.
  const sfft_plan *only;
  Arrays arrays;
  Step *steps;
  bool inPlace;
  Range input;
  atomic_size_t owners;
};

/// Null if the problem is impossible, or memory or wisdom is lacking.
Plan createPlan(Problem *problem);

#endif // SPIRAL_LIB_FFTW_PLAN_H
