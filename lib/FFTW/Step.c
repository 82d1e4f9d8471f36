//===- Step.c - The steps of a plan ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Step.h"

#include <stdlib.h>

static void runIterations(const Step *step, const Arrays *arrays,
                          ptrdiff_t begin, ptrdiff_t end, int thread) {
  const Loop *loop = &step->loop;
  for (ptrdiff_t i = begin; i < end; ++i) {
    Arrays moved;
    for (Place place = Input; place < PlaceCount; ++place) {
      ptrdiff_t offset = i * loop->strides[place];
      moved.real[place] = arrays->real[place] + offset;
      moved.imaginary[place] = arrays->imaginary[place] + offset;
    }
    bool remains = loop->remainder && i == loop->count - 1;
    runSteps(remains ? loop->remainder : step->body, &moved, thread);
  }
}

typedef struct {
  const Step *step;
  const Arrays *arrays;
} SharedLoop;

static ptrdiff_t firstIteration(const Loop *loop, int thread) {
  ptrdiff_t extra = loop->count % loop->threads;
  return loop->count / loop->threads * thread +
         (thread < extra ? thread : extra);
}

static void runShare(void *data, int thread) {
  const SharedLoop *shared = data;
  const Loop *loop = &shared->step->loop;
  runIterations(shared->step, shared->arrays, firstIteration(loop, thread),
                firstIteration(loop, thread + 1), thread);
}

static void runLoop(const Step *step, const Arrays *arrays, int thread) {
  const Loop *loop = &step->loop;
  if (loop->threads > 1)
    loop->parallel(loop->threads, runShare, &(SharedLoop){step, arrays});
  else
    runIterations(step, arrays, 0, loop->count, thread);
}

static void runWithBuffer(const Step *step, Arrays arrays, int thread) {
  Real *buffer = borrowBuffer(step->buffers, thread);
  arrays.real[Buffer] = arrays.imaginary[Buffer] = buffer;
  runSteps(step->body, &arrays, thread);
  returnBuffer(step->buffers, thread, buffer);
}

void runSteps(const Step *steps, const Arrays *arrays, int thread) {
  for (const Step *step = steps; step; step = step->next) {
    Real *in = arrays->real[step->from], *out = arrays->real[step->to];
    switch (step->kind) {
    case TransformStep:
      sfft_execute(step->transform, out, in);
      break;
    case CopyStep:
      copyElements(&step->copy, out, in);
      break;
    case InterleaveStep:
      interleave(&step->copy, out, in, arrays->imaginary[step->from]);
      break;
    case DeinterleaveStep:
      deinterleave(&step->copy, out, arrays->imaginary[step->to], in);
      break;
    case LoopStep:
      runLoop(step, arrays, thread);
      break;
    case BufferStep:
      runWithBuffer(step, *arrays, thread);
      break;
    }
  }
}

Step *joinSteps(Step *first, Step *second) {
  Step **end = &first;
  while (*end)
    end = &(*end)->next;
  *end = second;
  return first;
}

void releaseStep(const Step *step) {
  if (step->kind == TransformStep && step->transform)
    sfft_destroy(step->transform);
  else if (step->kind == LoopStep)
    destroySteps(step->loop.remainder);
  else if (step->kind == BufferStep)
    destroyBuffers(step->buffers);
  destroySteps(step->body);
}

void destroySteps(Step *steps) {
  while (steps) {
    Step *step = steps;
    steps = step->next;
    releaseStep(step);
    free(step);
  }
}
