//===- Derivation.h - From a problem to smaller ones --------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_DERIVATION_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_DERIVATION_H

#include "Arena.h"

typedef enum {
  Unsolved,
  /// By `base`, whose lanes run along `loop`.
  ByBaseCase,
  /// By cutting `loop` into pieces of `size`.
  ByPieces,
  /// The same, with one piece for each thread.
  ByThreads,
  /// By `rule`, whose choice is `size`.
  ByRule
} Method;

/// One way to solve a problem.
typedef struct {
  Method method;
  int loop;
  const BaseCase *base;
  const Rule *rule;
  ptrdiff_t size;
  /// The format between a rule's stages.
  int block;
  /// Whether those keep out of the output, and whether the iterations of the
  /// loop are neighbours in scratch.
  bool usesScratch, interleavesLoop;
} Solution;

typedef enum { Input, Output, Scratch } Place;

/// Where a smaller problem lies within a larger one, and how it repeats.
typedef struct {
  Place from, to;
  ptrdiff_t in, out, u, v;
  Axis repeats;
} Position;

typedef struct {
  Problem problem;
  Position position;
  Source source;
} Subproblem;

typedef struct {
  int count;
  Subproblem parts[MostCalls];
  /// In reals.
  ptrdiff_t scratch;
  /// For moving the vectors between stages through the caches.
  double cycles;
} Derivation;

static void cutLoop(const Problem *problem, const Solution *solution,
                    Derivation *result) {
  const Axis loop = problem->loops[solution->loop];
  ptrdiff_t size = solution->size, pieces = loop.count / size;
  for (ptrdiff_t start = 0; start < loop.count;) {
    Subproblem *part = &result->parts[result->count++];
    *part = (Subproblem){.problem = *problem, .source.kind = Inherited};
    part->position =
        (Position){.from = Input,
                   .to = Output,
                   .in = start * loop.in,
                   .out = start * loop.out,
                   .u = start * loop.u,
                   .v = start * loop.v,
                   .repeats = {pieces, size * loop.in, size * loop.out,
                               .u = size * loop.u, .v = size * loop.v}};
    part->problem.loops[solution->loop].count = size;
    part->problem.element.in += start * loop.inShear;
    part->problem.element.out += start * loop.outShear;
    if (solution->method == ByThreads)
      part->problem.threads = 1;
    normalize(&part->problem);
    start += size * pieces;
    size = loop.count - start;
    pieces = 1;
  }
}

/// A vector between two stages, for each iteration of the problem's loop.
typedef struct {
  Place place;
  /// Between elements and between iterations, in reals.
  ptrdiff_t stride, loop;
  ptrdiff_t block;
  int parts;
  /// Which of two in scratch, and where that begins.
  int buffer;
  ptrdiff_t offset;
} View;

/// The cycles for a byte that returns after so many others.
static double costOfByte(double footprint) {
  return footprint <= 16 << 10    ? 0
         : footprint <= 256 << 10 ? 0.02
         : footprint <= 8 << 20   ? 0.05
                                  : 0.15;
}

/// The cycles for writing `count` vectors and reading them again.
static double costOfVector(const View *view, ptrdiff_t size, ptrdiff_t count) {
  double bytes = (double)size * (double)count * view->parts * sizeof(Real);
  ptrdiff_t stride = magnitude(view->stride) * (ptrdiff_t)sizeof(Real);
  // Rows a power of two apart have the use of only a part of each cache.
  double rows = (double)size * fmin(fmax((double)(stride & -stride),
                                         fmin((double)stride, LineBytes)),
                                    16384);
  return bytes *
         costOfByte(fmax(bytes, rows) * (view->place == Scratch ? 1.5 : 1));
}

/// Places the vectors from the last to the first. Where a stage is stationary,
/// two share their memory, and the others alternate between two buffers.
static bool placeVectors(const Problem *problem, const Solution *solution,
                         const Expansion *expansion, View *views,
                         Derivation *result) {
  ptrdiff_t count = problem->loops[0].count, buffers[2] = {0, 0};
  bool hasBlocks = false, avoidsOutput = false;
  for (int n = expansion->stageCount - 1; n > 0; --n) {
    Stage stage = expansion->stages[n - 1];
    View next = views[n + 1], *view = &views[n];
    bool shares = expansion->stages[n].isStationary;
    if (shares && next.place == Output && solution->usesScratch) {
      shares = false;
      avoidsOutput = true;
    }
    if (shares) {
      *view = next;
    } else {
      int buffer = next.place == Scratch && next.buffer == 0;
      ptrdiff_t reals = stage.size * stage.parts;
      *view = solution->interleavesLoop
                  ? (View){Scratch, stage.parts * count, stage.parts}
                  : (View){Scratch, stage.parts, reals};
      view->buffer = buffer;
      buffers[buffer] = larger(buffers[buffer], reals * count);
    }
    view->parts = stage.parts;
    view->block = stage.takesBlocks && view->stride == 2 ? solution->block : 1;
    hasBlocks |= view->block > 1;
    result->cycles += costOfVector(view, stage.size, count);
  }
  // A few lines more, so that a stage does not read and write the same sets.
  ptrdiff_t line = LineBytes / sizeof(Real);
  for (int n = 0; n < 2; ++n)
    buffers[n] = buffers[n] ? roundUp(buffers[n], line) + 5 * line : 0;
  for (int n = 1; n < expansion->stageCount; ++n)
    views[n].offset = views[n].buffer * buffers[0];
  result->scratch = buffers[0] + buffers[1];
  // Each variant that changes nothing is another's duplicate.
  return hasBlocks == (solution->block > 1) &&
         (avoidsOutput || !solution->usesScratch || problem->inPlace) &&
         (result->scratch ||
          solution->interleavesLoop == runsAcrossOutput(problem));
}

/// The problem that `call` poses between two vectors.
static Subproblem pose(const Problem *problem, const Call *call, const View *x,
                       const View *y) {
  // The coordinates of an inherited table follow the elements.
  bool inherits = call->source.kind == Inherited;
  Access u = call->u, v = inherits ? call->u : call->v;
  ptrdiff_t du = inherits ? problem->element.u : 1;
  ptrdiff_t dv = inherits ? problem->element.v : 1;
  const Axis *loop = &problem->loops[0];
  Subproblem part = {.source = call->source};
  part.problem =
      (Problem){.step = call->step,
                .inPlace = x->place == y->place && x->offset == y->offset,
                .inBlock = x->block,
                .outBlock = y->block,
                .threads = problem->threads};
  part.problem.element =
      (Axis){call->n, call->in.stride * x->stride, call->out.stride * y->stride,
             .u = u.stride * du, .v = v.stride * dv};
  part.problem.loops[0] = (Axis){call->count,
                                 call->in.step * x->stride,
                                 call->out.step * y->stride,
                                 .inShear = call->in.shear * x->stride,
                                 .outShear = call->out.shear * y->stride,
                                 .u = u.step * du,
                                 .v = v.step * dv};
  part.problem.loops[1] =
      (Axis){loop->count, x->loop, y->loop, .u = inherits ? loop->u : 0,
             .v = inherits ? loop->v : 0};
  part.position = (Position){.from = x->place,
                             .to = y->place,
                             .in = x->offset + call->in.offset * x->stride,
                             .out = y->offset + call->out.offset * y->stride,
                             .u = u.offset * du,
                             .v = v.offset * dv,
                             .repeats.count = 1};
  normalize(&part.problem);
  return part;
}

static bool applyRule(const Step *steps, const Problem *problem,
                      const Solution *solution, Derivation *result) {
  Expansion expansion;
  expansion.stageCount = expansion.callCount = 0;
  if (!solution->rule->expand(&expansion, problem->element.count,
                              solution->size))
    return false;
  const Step *step = &steps[problem->step];
  View views[MostStages + 1];
  views[0] = (View){Input, problem->element.in, problem->loops[0].in,
                    problem->inBlock, step->inParts};
  views[expansion.stageCount] =
      (View){Output, problem->element.out, problem->loops[0].out,
             problem->outBlock, step->outParts};
  if (!placeVectors(problem, solution, &expansion, views, result))
    return false;

  for (int n = 0; n < expansion.callCount; ++n) {
    const Call *call = &expansion.calls[n];
    const View *x = &views[call->stage], *y = x + 1;
    // Only neighbouring reals make a complex number.
    if ((steps[call->step].inParts > x->parts && x->stride != 1) ||
        (steps[call->step].outParts > y->parts && y->stride != 1))
      return false;
    result->parts[result->count] = pose(problem, call, x, y);
    result->count +=
        !(call->isCopy && result->parts[result->count].problem.inPlace &&
          x->block == y->block);
  }
  return true;
}

/// Lists the problems that `solution` leaves, unless it does not fit.
static bool derive(const Step *steps, const Problem *problem,
                   const Solution *solution, Derivation *result) {
  result->count = 0;
  result->scratch = 0;
  result->cycles = 0;
  if (solution->method == ByRule)
    return applyRule(steps, problem, solution, result);
  if (solution->method != ByBaseCase)
    cutLoop(problem, solution, result);
  return true;
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_DERIVATION_H
