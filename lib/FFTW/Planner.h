//===- Planner.h - Plan one dimension, from wisdom or afresh ------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_PLANNER_H
#define SPIRAL_LIB_FFTW_PLANNER_H

#include "Problem.h"
#include "Settings.h"

/// The state of one call of a planner.
typedef struct {
  const Problem *problem;
  Settings settings;
  double start;
  /// How many transforms will share the time that is left.
  int transformsLeft;
  /// What may be measured on.
  Arrays arrays;
  bool failed;
} Planner;

Planner startPlanner(const Problem *problem);

/// Null, and the planner has failed, if there is no plan.
sfft_plan *planTransform(Planner *planner, const sfft_problem *problem,
                         int threads, Place from, Place to);

#endif // SPIRAL_LIB_FFTW_PLANNER_H
