//===- Step.h - The steps of a plan -------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_STEP_H
#define SPIRAL_LIB_FFTW_STEP_H

#include "Buffers.h"
#include "Copy.h"
#include "Problem.h"
#include "Settings.h"

typedef enum {
  TransformStep,
  CopyStep,
  InterleaveStep,
  DeinterleaveStep,
  LoopStep,
  BufferStep
} StepKind;

/// A list of steps is its first one, or null. Running it changes nothing in it
/// but the buffers, so any number of threads may do that at once.
typedef struct Step Step;

typedef struct {
  ptrdiff_t count, strides[PlaceCount];
  /// If not null, the last iteration runs this and not the body.
  Step *remainder;
  int threads;
  Parallel *parallel;
} Loop;

struct Step {
  StepKind kind;
  Step *next;
  /// Of a transform or a copy.
  Place from, to;
  /// Of a loop or a buffer.
  Step *body;
  union {
    struct {
      sfft_problem problem;
      sfft_plan *transform;
    };
    Copy copy;
    Loop loop;
    Buffers *buffers;
  };
};

/// `thread` numbers the caller among those that share a loop.
void runSteps(const Step *steps, const Arrays *arrays, int thread);

Step *joinSteps(Step *first, Step *second);
void destroySteps(Step *steps);
/// Destroys what one step owns.
void releaseStep(const Step *step);

#endif // SPIRAL_LIB_FFTW_STEP_H
