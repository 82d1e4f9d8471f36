//===- Problem.c - What a planner is asked for ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Problem.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

/// No array has so many reals, and sums of a few such sizes do not overflow,
/// even in bytes.
static const ptrdiff_t tooLarge = PTRDIFF_MAX / 64;

static const sfft_transform transformOfKind[] = {
    [FFTW_R2HC] = SFFT_R2HC,       [FFTW_HC2R] = SFFT_HC2R,
    [FFTW_DHT] = SFFT_DHT,         [FFTW_REDFT00] = SFFT_REDFT00,
    [FFTW_REDFT01] = SFFT_REDFT01, [FFTW_REDFT10] = SFFT_REDFT10,
    [FFTW_REDFT11] = SFFT_REDFT11, [FFTW_RODFT00] = SFFT_RODFT00,
    [FFTW_RODFT01] = SFFT_RODFT01, [FFTW_RODFT10] = SFFT_RODFT10,
    [FFTW_RODFT11] = SFFT_RODFT11};

ptrdiff_t saturatedProduct(ptrdiff_t a, ptrdiff_t b) {
  ptrdiff_t product;
  bool fits = !__builtin_mul_overflow(a, b, &product) && product < tooLarge &&
              product > -tooLarge;
  return fits ? product : tooLarge;
}

int widthOf(const Problem *problem, Place place) {
  bool real = problem->family == RealToReal ||
              (problem->family == RealToComplex && place == Input) ||
              (problem->family == ComplexToReal && place == Output);
  return real ? 1 : 2;
}

bool isInPlace(const Problem *problem) {
  Real *const *real = problem->arrays.real;
  Real *const *imaginary = problem->arrays.imaginary;
  return real[Input] == real[Output] || real[Input] == imaginary[Output] ||
         imaginary[Input] == real[Output] ||
         imaginary[Input] == imaginary[Output];
}

bool isRank(int rank, const void *array) {
  // FFTW takes the largest int for minus infinity.
  return rank == 0 || (rank > 0 && rank < INT_MAX && array);
}

/// Whether the transform of one element is that element.
static bool keepsOneElement(int transform) {
  return transform == Batch || transform == SFFT_DFT ||
         transform == SFFT_IDFT || transform == SFFT_R2HC ||
         transform == SFFT_HC2R || transform == SFFT_DHT ||
         transform == SFFT_REDFT01 || transform == SFFT_RODFT01;
}

static void addDimension(Problem *problem, int transform, API(iodim64) given) {
  if (given.n == 1 && keepsOneElement(transform))
    return;
  Shape *shape = &problem->shape;
  if (given.n < (transform == SFFT_REDFT00 ? 2 : 1) ||
      shape->count == MaxDimensions) {
    problem->impossible = true;
    return;
  }
  Dimension added = {given.n, transform, {given.is, given.os}};
  for (Place place = Input; place <= Output; ++place) {
    ptrdiff_t *stride = &added.strides[place];
    int width = widthOf(problem, place);
    // Programs pass anything for the strides of a single element.
    *stride = given.n == 1
                  ? width
                  : saturatedProduct(*stride, problem->split ? 1 : width);
  }
  shape->at[shape->count++] = added;
}

void addAxis(Problem *problem, int index, int rank, API(iodim64) axis) {
  bool last = index == rank - 1;
  switch (problem->family) {
  case ComplexToComplex:
    addDimension(problem, problem->backward ? SFFT_IDFT : SFFT_DFT, axis);
    break;
  case RealToComplex:
    addDimension(problem, last ? SFFT_PRDFT : SFFT_DFT, axis);
    break;
  case ComplexToReal:
    addDimension(problem, last ? SFFT_IPRDFT : SFFT_IDFT, axis);
    break;
  case RealToReal:
    if (problem->kinds && (unsigned)problem->kinds[index] <= FFTW_RODFT11)
      addDimension(problem, transformOfKind[problem->kinds[index]], axis);
    else
      problem->impossible = true;
    break;
  }
}

void addBatch(Problem *problem, API(iodim64) batch) {
  if (batch.n == 0)
    problem->empty = true;
  else
    addDimension(problem, Batch, batch);
}

static bool fitsInMemory(const Shape *shape) {
  ptrdiff_t size = 1, reach = 0;
  for (int i = 0; i < shape->count; ++i) {
    const Dimension *dimension = &shape->at[i];
    size = saturatedProduct(size, dimension->n);
    for (Place place = Input; place <= Output; ++place)
      reach +=
          saturatedProduct(dimension->n - 1, labs(dimension->strides[place]));
    if (size >= tooLarge || reach >= tooLarge)
      return false;
  }
  return true;
}

bool finishProblem(Problem *problem) {
  // Rank 0 between reals and complex numbers is the transform of length one.
  if (widthOf(problem, Input) != widthOf(problem, Output) &&
      !countTransforms(&problem->shape))
    addAxis(problem, 0, 1, (API(iodim64)){1, 0, 0});
  sortDimensions(&problem->shape, Output);
  return !problem->impossible && fitsInMemory(&problem->shape);
}
