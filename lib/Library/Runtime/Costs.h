//===- Costs.h - What a base case costs in its loops --------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_COSTS_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_COSTS_H

#include "Derivation.h"

/// The cycles for fetching the rows of one side, which are far apart if it
/// spans more than a cache.
static double costOfRows(const Problem *problem, const Side *side,
                         ptrdiff_t stride, ptrdiff_t first, ptrdiff_t second) {
  const Axis *loops = problem->loops;
  double bytes = (double)magnitude(stride) * sizeof(Real);
  double span = bytes * side->elements;
  if (bytes <= LineBytes)
    return 0;
  double rows = side->elements;
  bool isAlongSecond =
      loops[1].count > 1 && magnitude(second) < magnitude(first);
  ptrdiff_t step = magnitude(isAlongSecond ? second : first) * sizeof(Real);
  rows *= (double)loops[!isAlongSecond].count;
  if (step > LineBytes)
    rows *= (double)loops[isAlongSecond].count;
  return rows * (span <= 16 << 10    ? 0
                 : span <= 256 << 10 ? 1.5
                 : span <= 8 << 20   ? 5
                                     : 25);
}

static double costOfBaseCase(const Problem *problem, const Solution *solution) {
  const BaseCase *base = solution->base;
  const Axis *loops = problem->loops, *element = &problem->element;
  double rows = (double)loops[!solution->loop].count;
  double vectors = (double)loops[solution->loop].count / base->lanes;
  double cycles = base->cycles;
  // Lines a multiple of 4 KiB apart compete for the eight ways of level 1.
  for (int isOutput = 0; isOutput < 2; ++isOutput) {
    ptrdiff_t bytes = (isOutput ? element->out : element->in) * sizeof(Real);
    int elements = isOutput ? base->out.elements : base->in.elements;
    if (bytes && elements > 8 && bytes * elements / 16 % 2048 == 0)
      cycles *= 1.3;
    // Vectors that straddle lines.
    if (base->lanes > 1 && (isOutput ? base->out.lane : base->in.lane) == 2 &&
        bytes % (2 * sizeof(Real) * base->lanes) != 0)
      cycles += 0.35 * elements * (1 + isOutput);
  }
  // A line that takes two vectors may be gone before the second.
  if (magnitude(element->in) * base->in.elements * sizeof(Real) > 32768 &&
      base->in.lane == 2 && 2 * sizeof(Real) * base->lanes < LineBytes &&
      element->in * (ptrdiff_t)sizeof(Real) % 1024 == 0)
    cycles += 0.5 * base->in.elements;
  double table = (base->form == Rotations ? 4.0 : 2.0) * sizeof(Real) *
                 base->entries * base->tableLanes *
                 (movesInTable(&loops[solution->loop]) ? vectors : 1) *
                 (movesInTable(&loops[!solution->loop]) ? rows : 1);
  return 12 + base->size + rows * (3 + vectors * cycles) +
         (table > 65536 ? 0.8 : 0.25) * table * costOfByte(2 * table) +
         (base->prefetches && rows > 1 ? 0.5 : 1) *
             costOfRows(problem, &base->in, element->in, loops[0].in,
                        loops[1].in) +
         costOfRows(problem, &base->out, element->out, loops[0].out,
                    loops[1].out);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_COSTS_H
