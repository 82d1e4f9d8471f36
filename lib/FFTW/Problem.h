//===- Problem.h - What a planner is asked for --------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_PROBLEM_H
#define SPIRAL_LIB_FFTW_PROBLEM_H

#include "Shape.h"

typedef enum {
  ComplexToComplex,
  RealToComplex,
  ComplexToReal,
  RealToReal
} Family;

/// The arrays in each place. Only split arrays need `imaginary`, and for the
/// others it repeats `real`.
typedef struct {
  Real *real[PlaceCount], *imaginary[PlaceCount];
} Arrays;

typedef struct {
  Family family;
  bool split, backward;
  const Kind *kinds;
  unsigned flags;
  Arrays arrays;

  Shape shape;
  bool empty, impossible;
} Problem;

static inline Arrays splitArrays(Real *ri, Real *ii, Real *ro, Real *io) {
  // Loops step through every place, so the buffer must point somewhere.
  return (Arrays){{ri, ro, ro}, {ii, io, io}};
}

static inline Arrays wholeArrays(void *in, void *out) {
  return splitArrays(in, in, out, out);
}

/// The number of reals in an element.
int widthOf(const Problem *problem, Place place);

bool isInPlace(const Problem *problem);

/// Whether `rank` can be the length of the array.
bool isRank(int rank, const void *array);

/// Adds transformed dimension `index` of `rank`. Strides count elements.
void addAxis(Problem *problem, int index, int rank, API(iodim64) axis);
void addBatch(Problem *problem, API(iodim64) batch);

/// Sorts the dimensions once all are added. False if the problem is impossible.
bool finishProblem(Problem *problem);

/// The product, or else a number that no problem accepts.
ptrdiff_t saturatedProduct(ptrdiff_t a, ptrdiff_t b);

#endif // SPIRAL_LIB_FFTW_PROBLEM_H
