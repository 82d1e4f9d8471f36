//===- Reduce.c - Reduce a problem to steps -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Dimensions are transformed one at a time, the densest first, and slab by slab
// while a slab is in the cache. For 64 x 64 x 64 that is
//
//   for each plane: transform its rows from the input to the output
//                   transform its columns in the output
//   transform across the planes in the output
//
// A c2r transform goes the other way round, and works in the input. A buffer
// stands in where neither array can hold the intermediate results.
//
//===----------------------------------------------------------------------===//

#include "Reduce.h"
#include "Planner.h"

#include <stdlib.h>

/// A slab of this size stays in the second-level cache along with its source.
static const ptrdiff_t slabReals = 65536 / sizeof(Real);

/// Less than this is not worth waking a thread for.
static const ptrdiff_t shareReals = 32768 / sizeof(Real);

/// A part of the problem. Results between its transforms are kept in `via`.
typedef struct {
  Shape shape;
  Place from, via, to;
  int threads;
} Task;

typedef Step *Reduction(Planner *planner, const Task *task);

/// Owns the parts of `value`, even on failure.
static Step *createStep(Planner *planner, Step value) {
  Step *step = malloc(sizeof(Step));
  if (step) {
    *step = value;
  } else {
    planner->failed = true;
    releaseStep(&value);
  }
  return step;
}

static ptrdiff_t realsIn(const Planner *planner, const Shape *shape) {
  return spectrumSize(shape) * widthOf(planner->problem, Buffer);
}

static ptrdiff_t divideUp(ptrdiff_t a, ptrdiff_t b) { return (a + b - 1) / b; }

/// How many threads share `count` iterations over `reals` in all. With one, the
/// body may use them.
static int countSharers(ptrdiff_t count, ptrdiff_t reals, int threads) {
  bool balanced = 4 * count >= 3 * divideUp(count, threads) * threads;
  if (!balanced && reals / count >= threads * shareReals)
    return 1;
  ptrdiff_t useful = count < reals / shareReals ? count : reals / shareReals;
  return useful < 1 ? 1 : useful < threads ? (int)useful : threads;
}

/// A loop over the batch at `index`, `chunk` at a time.
static Step *loopOver(Planner *planner, const Task *task, int index,
                      ptrdiff_t chunk, Reduction *reduce) {
  const Dimension *batch = &task->shape.at[index];
  Loop loop = {divideUp(batch->n, chunk),
               .parallel = planner->settings.parallel};
  for (Place place = Input; place < PlaceCount; ++place)
    loop.strides[place] = chunk * batch->strides[place];
  loop.threads =
      countSharers(loop.count, realsIn(planner, &task->shape), task->threads);

  Step *bodies[2] = {NULL, NULL};
  const ptrdiff_t lengths[2] = {chunk, batch->n % chunk};
  for (int i = 0; i < 2 && lengths[i]; ++i) {
    Task part = *task;
    part.threads = loop.threads > 1 ? 1 : task->threads;
    part.shape.at[index].n = lengths[i];
    if (lengths[i] == 1)
      removeDimension(&part.shape, index);
    bodies[i] = reduce(planner, &part);
  }
  loop.remainder = bodies[1];
  return createStep(planner, (Step){LoopStep, .body = bodies[0], .loop = loop});
}

/// How much of a batch makes a slab. It uses whole cache lines.
static ptrdiff_t slabLength(const Dimension *batch, ptrdiff_t reals) {
  ptrdiff_t in = labs(batch->strides[Input]),
            out = labs(batch->strides[Output]);
  ptrdiff_t stride = in && in < out ? in : out;
  ptrdiff_t lineReals = CacheLineBytes / sizeof(Real), length = 1;
  while (2 * length * (reals / batch->n) <= slabReals ||
         (stride && length * stride < lineReals))
    length *= 2;
  return length;
}

/// A loop over slabs, cut from a batch among the first `candidates` dimensions.
/// Null if there is none to cut, or on failure.
static Step *loopOverSlabs(Planner *planner, const Task *task, int candidates,
                           Reduction *reduce) {
  ptrdiff_t reals = realsIn(planner, &task->shape);
  for (int i = 0; i < candidates && reals > slabReals; ++i) {
    const Dimension *batch = &task->shape.at[i];
    if (batch->transform == Batch && slabLength(batch, reals) < batch->n)
      return loopOver(planner, task, i, slabLength(batch, reals), reduce);
  }
  return NULL;
}

/// The dimension that is `depth` from the end, or a single element.
static sfft_axis axisAt(const Task *task, int depth) {
  if (depth >= task->shape.count)
    return (sfft_axis){1, 0, 0};
  const Dimension *dimension = &task->shape.at[task->shape.count - 1 - depth];
  return (sfft_axis){dimension->n, dimension->strides[task->from],
                     dimension->strides[task->to]};
}

/// Copies over arranged loops.
static Step *reduceCopy(Planner *planner, const Task *task) {
  const Problem *problem = planner->problem;
  if (task->threads > 1 && realsIn(planner, &task->shape) >= 2 * shareReals)
    return loopOver(planner, task, 0,
                    divideUp(task->shape.at[0].n, task->threads), reduceCopy);

  Task rest = *task;
  ptrdiff_t width = widthOf(problem, Buffer);
  sfft_axis densest = axisAt(task, 0);
  if (!problem->split && densest.in_stride == width &&
      densest.out_stride == width) {
    width *= densest.count;
    --rest.shape.count;
  }
  if (rest.shape.count > 2)
    return loopOver(planner, task, 0, 1, reduceCopy);
  StepKind kind = !problem->split      ? CopyStep
                  : task->to == Buffer ? InterleaveStep
                                       : DeinterleaveStep;
  return createStep(
      planner, (Step){kind, .from = task->from, .to = task->to,
                      .copy = {axisAt(&rest, 0), axisAt(&rest, 1), width}});
}

static Step *copyAll(Planner *planner, const Task *task, Place from, Place to) {
  Task copy = {task->shape, from, to, to, task->threads};
  arrangeLoops(&copy.shape, from, to);
  return reduceCopy(planner, &copy);
}

/// Transforms the last dimension, over arranged loops.
static Step *reduceAxis(Planner *planner, const Task *task) {
  if (task->shape.count > 3)
    return loopOver(planner, task, 0, 1, reduceAxis);
  Place from = task->from, to = task->to;
  sfft_problem problem = {
      .transform = task->shape.at[task->shape.count - 1].transform,
      .axis = axisAt(task, 0),
      .loops = {axisAt(task, 1), axisAt(task, 2)},
      .in_place = from == to || (from == Input && to == Output &&
                                 isInPlace(planner->problem))};
  sfft_plan *plan = planTransform(planner, &problem, task->threads, from, to);
  return createStep(planner, (Step){TransformStep, .from = from, .to = to,
                                    .problem = problem, .transform = plan});
}

static Step *transformAxis(Planner *planner, const Task *task, int index,
                           Place from, Place to) {
  Task single = {task->shape, from, to, to, task->threads};
  removeDimension(&single.shape, index);
  arrangeLoops(&single.shape, from, to);
  single.shape.at[single.shape.count++] = task->shape.at[index];
  return reduceAxis(planner, &single);
}

/// Transforms every dimension but the batches, of which there is at least one.
static Step *reduceTransforms(Planner *planner, const Task *task) {
  const Dimension *at = task->shape.at;
  int outer = 0;
  while (at[outer].transform == Batch)
    ++outer;
  if (countTransforms(&task->shape) == 1)
    return transformAxis(planner, task, outer, task->from, task->to);
  Step *slabs = loopOverSlabs(planner, task, outer, reduceTransforms);
  if (slabs || planner->failed)
    return slabs;

  // The halved dimension must be the one next to the reals.
  while (at[outer].transform == Batch || isHalved(&at[outer]))
    ++outer;
  Task inner = *task;
  inner.shape.at[outer].transform = Batch;
  if (planner->problem->family == ComplexToReal) {
    inner.from = task->via;
    Step *first = transformAxis(planner, task, outer, task->from, task->via);
    return joinSteps(first, reduceTransforms(planner, &inner));
  }
  inner.to = task->via;
  Step *first = reduceTransforms(planner, &inner);
  return joinSteps(first,
                   transformAxis(planner, task, outer, task->via, task->to));
}

/// The number of leading dimensions whose steps do not overwrite the input of
/// their other steps.
static int countSeparable(const Problem *problem, const Shape *shape) {
  if (!isInPlace(problem) || hasOneLayout(shape))
    return shape->count;
  // The parts of a split array may lie anywhere within the other array.
  if (problem->split)
    return 0;
  return countIndependent(shape, widthOf(problem, Input),
                          widthOf(problem, Output));
}

static Step *transformInBuffer(Planner *planner, Task *task) {
  const Problem *problem = planner->problem;
  bool transforms = countTransforms(&task->shape);
  // The buffer holds the complex side. In place, all of the input is read
  // before any output is written, as one of the two is a copy.
  bool copies = problem->split || isInPlace(problem);
  if (problem->family == ComplexToReal) {
    task->from = copies ? Buffer : Input;
  } else {
    bool splitInput = problem->split && problem->family == ComplexToComplex;
    task->from = splitInput || !transforms ? Buffer : Input;
    task->to = Buffer;
  }
  task->via = Buffer;

  Step *steps = NULL;
  if (task->from == Buffer)
    steps = copyAll(planner, task, Input, Buffer);
  if (transforms)
    steps = joinSteps(steps, reduceTransforms(planner, task));
  if (task->to == Buffer)
    steps = joinSteps(steps, copyAll(planner, task, Buffer, Output));
  return steps;
}

static Step *reduceWithBuffer(Planner *planner, const Task *task) {
  int separable = countSeparable(planner->problem, &task->shape);
  Step *slabs = loopOverSlabs(planner, task, separable, reduceWithBuffer);
  if (slabs || planner->failed)
    return slabs;

  Buffers *buffers =
      createBuffers(realsIn(planner, &task->shape), planner->settings.threads);
  if (!buffers) {
    planner->failed = true;
    return NULL;
  }
  Task buffered = *task;
  layOutBuffer(&buffered.shape, widthOf(planner->problem, Buffer));
  planner->arrays.real[Buffer] = borrowBuffer(buffers, 0);
  Step *body = transformInBuffer(planner, &buffered);
  returnBuffer(buffers, 0, planner->arrays.real[Buffer]);
  return createStep(planner,
                    (Step){BufferStep, .body = body, .buffers = buffers});
}

static bool needsBuffer(const Problem *problem) {
  const Shape *shape = &problem->shape;
  if (problem->split)
    return true;
  if (problem->family == ComplexToReal && countTransforms(shape) > 1) {
    bool preserves =
        (problem->flags & FFTW_PRESERVE_INPUT) && !isInPlace(problem);
    if (preserves || !hasDistinctInputs(shape))
      return true;
  }
  // Only the last dimension may move within itself, by its own transform.
  int separable = countSeparable(problem, shape);
  return separable < shape->count - 1 ||
         (separable < shape->count && shape->at[separable].transform == Batch);
}

static Step *reduceWhole(Planner *planner) {
  const Problem *problem = planner->problem;
  Place via = problem->family == ComplexToReal ? Input : Output;
  Task task = {problem->shape, Input, via, Output, planner->settings.threads};
  if (problem->empty)
    return NULL;
  if (needsBuffer(problem))
    return reduceWithBuffer(planner, &task);
  if (countTransforms(&task.shape))
    return reduceTransforms(planner, &task);
  return isInPlace(problem) ? NULL : copyAll(planner, &task, Input, Output);
}

bool reduceProblem(const Problem *problem, Step **steps) {
  Planner planner = startPlanner(problem);
  *steps = reduceWhole(&planner);
  if (planner.failed)
    destroySteps(*steps);
  return !planner.failed;
}
