//===- Problem.h - Problems, steps and their rules ----------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_PROBLEM_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_PROBLEM_H

#include "BaseCase.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A field that is left out is meant to be zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/// The strides of the input and the output, and of the two coordinates by which
/// a table's entries are found.
typedef struct {
  ptrdiff_t count, in, out, inShear, outShear, u, v;
} Axis;

/// A step with all its parameters. It has no padding, and so compares as bytes.
typedef struct {
  ptrdiff_t step, inPlace, inBlock, outBlock, threads;
  Axis element;
  /// The one with the shorter strides first. One that is absent has count 1.
  Axis loops[2];
} Problem;

/// offset + i·(stride + j·shear) + j·step, for element i in iteration j.
typedef struct {
  ptrdiff_t offset, stride, step, shear;
} Access;

typedef enum {
  NoSource,
  /// The table of the calling step, at u.
  Inherited,
  /// exp(2πi·u·v/order), or with `isMean` the mean of that and 1.
  Roots,
  /// Entry u of the transform `step` of `size` such roots, divided by `size`.
  Spectrum,
  /// The position u.
  Indices
} SourceKind;

/// Where a table's entries come from. With a `prime`, u stands for g^u, where g
/// is the least generator.
typedef struct {
  ptrdiff_t kind, order, prime, isMean, step, size;
  /// The coordinates of the roots that a spectrum transforms.
  Access u, v;
} Source;

/// A step of size n in a loop, from one vector to the next.
typedef struct {
  int stage, step;
  ptrdiff_t n, count;
  Access in, out, u, v;
  Source source;
  /// Whether it only copies, and so is nothing in place.
  bool isCopy;
} Call;

/// A stage of calls, and the vector that they write.
typedef struct {
  ptrdiff_t size;
  int parts;
  /// Whether each call writes at least what it reads.
  bool isStationary;
  /// Whether that vector may lie in blocks.
  bool takesBlocks;
} Stage;

enum { MostStages = 6, MostCalls = 10 };

/// The right side of a rule, after loop merging.
typedef struct {
  int stageCount, callCount;
  Stage stages[MostStages];
  Call calls[MostCalls];
} Expansion;

/// What the planner offers a rule.
typedef enum {
  /// Only 0.
  NoChoice,
  /// Proper divisors of n.
  Divisors,
  /// 0, if n is a prime.
  IfPrime,
  /// Smooth lengths from 2n - 1, unless n is smooth.
  Lengths
} Offer;

typedef struct {
  const char *name;
  Offer offer;
  /// Fails if the rule does not fit n.
  bool (*expand)(Expansion *, ptrdiff_t n, ptrdiff_t choice);
} Rule;

typedef struct {
  /// The reals in an element.
  int inParts, outParts;
  /// They end in one without a name.
  const Rule *rules;
} Step;

/// What has been generated.
typedef struct {
  const Step *steps;
  /// The first steps are the values of library_transform.
  int transformCount;
  /// The most promising first. They end in 0.
  const int *radices;
  /// The narrowest first. They end in null.
  const BaseCases *const *widths;
} Catalogue;

static inline void addStage(Expansion *expansion, Stage stage) {
  expansion->stages[expansion->stageCount++] = stage;
}

static inline void addCall(Expansion *expansion, Call call) {
  call.stage = expansion->stageCount - 1;
  if (call.count > 0)
    expansion->calls[expansion->callCount++] = call;
}

__attribute__((unused)) static inline ptrdiff_t floorDiv(ptrdiff_t a,
                                                         ptrdiff_t b) {
  return a / b - (a % b < 0);
}

static inline ptrdiff_t roundUp(ptrdiff_t a, ptrdiff_t multiple) {
  return (a + multiple - 1) / multiple * multiple;
}

static inline ptrdiff_t magnitude(ptrdiff_t a) { return a < 0 ? -a : a; }
static inline ptrdiff_t larger(ptrdiff_t a, ptrdiff_t b) {
  return a > b ? a : b;
}

static inline ptrdiff_t smaller(ptrdiff_t a, ptrdiff_t b) {
  return a < b ? a : b;
}

static inline ptrdiff_t shorterStride(const Axis *axis) {
  return smaller(magnitude(axis->in), magnitude(axis->out));
}

static inline bool movesInTable(const Axis *axis) { return axis->u || axis->v; }

/// Orders the loops, and joins them if one continues the other.
static void normalize(Problem *problem) {
  Axis a = problem->loops[0], b = problem->loops[1];
  if (a.count <= 1 || (b.count > 1 && shorterStride(&b) < shorterStride(&a))) {
    a = problem->loops[1];
    b = problem->loops[0];
  }
  if (b.count > 1 && !(a.inShear | a.outShear | b.inShear | b.outShear) &&
      b.in == a.in * a.count && b.out == a.out * a.count &&
      b.u == a.u * a.count && b.v == a.v * a.count) {
    a.count *= b.count;
    b.count = 1;
  }
  const Axis none = {.count = 1};
  problem->loops[0] = a.count > 1 ? a : none;
  problem->loops[1] = b.count > 1 ? b : none;
}

/// Whether a vector of the loop's iterations is closer together than one of
/// elements, in the input or in the output.
static inline bool runsAcrossInput(const Problem *problem) {
  return problem->loops[0].count > 1 &&
         magnitude(problem->loops[0].in) < magnitude(problem->element.in);
}

static inline bool runsAcrossOutput(const Problem *problem) {
  return problem->loops[0].count > 1 &&
         magnitude(problem->loops[0].out) < magnitude(problem->element.out);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_PROBLEM_H
