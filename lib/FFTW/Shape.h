//===- Shape.h - The dimensions of a problem, and their layout ----*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_SHAPE_H
#define SPIRAL_LIB_FFTW_SHAPE_H

#include "Precision.h"

/// The arrays that a plan works on.
typedef enum { Input, Output, Buffer, PlaceCount } Place;

/// What is done along a dimension is this, or else an `sfft_transform`.
enum { Batch = -1 };

typedef struct {
  ptrdiff_t n;
  int transform;
  /// In reals.
  ptrdiff_t strides[PlaceCount];
} Dimension;

/// Dimensions of length one are dropped, so more would overflow the size.
enum { MaxDimensions = 64 };

/// The rows of a 4 x 6 complex matrix are transformed by
///   {4, Batch, {12, 12}}, {6, SFFT_DFT, {2, 2}}
typedef struct {
  int count;
  Dimension at[MaxDimensions];
} Shape;

/// Whether the dimension has n reals on one side, and n/2 + 1 complex numbers
/// on the other.
bool isHalved(const Dimension *dimension);

/// The number of elements, on the complex side if there is one.
ptrdiff_t spectrumLength(const Dimension *dimension);
ptrdiff_t spectrumSize(const Shape *shape);

int countTransforms(const Shape *shape);
void removeDimension(Shape *shape, int index);

/// Puts the longest stride in `place` first.
void sortDimensions(Shape *shape, Place place);

/// Gives the buffer dense strides, for elements of `width` reals.
void layOutBuffer(Shape *shape, int width);

/// Makes every dimension a batch, merges those that continue one another in
/// both places, and puts last the two that are densest in `from` and in `to`.
void arrangeLoops(Shape *shape, Place from, Place to);

/// The offsets from `begin` up to `end` hold all the reals of an array.
typedef struct {
  ptrdiff_t begin, end;
} Range;

Range rangeOf(const Shape *shape, Place place, int width);

/// Whether each element has the same address in the input and the output.
bool hasOneLayout(const Shape *shape);

/// Whether the complex elements of the input are certainly distinct.
bool hasDistinctInputs(const Shape *shape);

/// In place, the number of leading dimensions whose steps certainly keep to
/// memory of their own. The widths are the reals in an element.
int countIndependent(const Shape *shape, int inputWidth, int outputWidth);

#endif // SPIRAL_LIB_FFTW_SHAPE_H
