//===- Shape.c - The dimensions of a problem, and their layout ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shape.h"

#include <stdlib.h>
#include <string.h>

bool isHalved(const Dimension *dimension) {
  return dimension->transform == SFFT_PRDFT ||
         dimension->transform == SFFT_IPRDFT;
}

ptrdiff_t spectrumLength(const Dimension *dimension) {
  return isHalved(dimension) ? dimension->n / 2 + 1 : dimension->n;
}

ptrdiff_t spectrumSize(const Shape *shape) {
  ptrdiff_t size = 1;
  for (int i = 0; i < shape->count; ++i)
    size *= spectrumLength(&shape->at[i]);
  return size;
}

int countTransforms(const Shape *shape) {
  int count = 0;
  for (int i = 0; i < shape->count; ++i)
    count += shape->at[i].transform != Batch;
  return count;
}

void removeDimension(Shape *shape, int index) {
  --shape->count;
  memmove(&shape->at[index], &shape->at[index + 1],
          (shape->count - index) * sizeof(Dimension));
}

/// The distance between neighbours, of which a single element has none.
static ptrdiff_t spacing(const Dimension *dimension, Place place) {
  return dimension->n == 1 ? 0 : labs(dimension->strides[place]);
}

/// Sorts the first `count` dimensions, stably.
static void sortFirst(Shape *shape, int count, Place place) {
  for (int i = 1; i < count; ++i) {
    Dimension moved = shape->at[i];
    int j = i;
    for (; j && spacing(&shape->at[j - 1], place) < spacing(&moved, place); --j)
      shape->at[j] = shape->at[j - 1];
    shape->at[j] = moved;
  }
}

void sortDimensions(Shape *shape, Place place) {
  sortFirst(shape, shape->count, place);
}

void layOutBuffer(Shape *shape, int width) {
  ptrdiff_t stride = width;
  for (int i = shape->count; i--;) {
    shape->at[i].strides[Buffer] = stride;
    stride *= spectrumLength(&shape->at[i]);
  }
}

static bool continues(const Dimension *outer, const Dimension *inner) {
  for (Place place = Input; place < PlaceCount; ++place)
    if (outer->strides[place] != inner->n * inner->strides[place])
      return false;
  return true;
}

void arrangeLoops(Shape *shape, Place from, Place to) {
  for (int i = shape->count; i--;) {
    Dimension loop = {spectrumLength(&shape->at[i]), Batch};
    loop.strides[from] = shape->at[i].strides[from];
    loop.strides[to] = shape->at[i].strides[to];
    shape->at[i] = loop;
    if (loop.n == 1)
      removeDimension(shape, i);
  }
  sortDimensions(shape, to);
  for (int i = shape->count - 1; i > 0; --i) {
    if (continues(&shape->at[i - 1], &shape->at[i])) {
      shape->at[i].n *= shape->at[i - 1].n;
      removeDimension(shape, i - 1);
    }
  }
  sortFirst(shape, shape->count - 1, from);
}

bool hasOneLayout(const Shape *shape) {
  for (int i = 0; i < shape->count; ++i) {
    const Dimension *dimension = &shape->at[i];
    if (isHalved(dimension) ||
        dimension->strides[Input] != dimension->strides[Output])
      return false;
  }
  return true;
}

bool hasDistinctInputs(const Shape *shape) {
  Shape sorted = *shape;
  sortDimensions(&sorted, Input);
  ptrdiff_t span = 2;
  for (int i = sorted.count; i--;) {
    ptrdiff_t steps = spectrumLength(&sorted.at[i]) - 1;
    ptrdiff_t stride = spacing(&sorted.at[i], Input);
    if (steps && stride < span)
      return false;
    span += steps * stride;
  }
  return true;
}

static void extend(Range *range, const Dimension *dimension, Place place) {
  int halving = place == Input ? SFFT_IPRDFT : SFFT_PRDFT;
  ptrdiff_t length = dimension->transform == halving ? spectrumLength(dimension)
                                                     : dimension->n;
  ptrdiff_t reach = (length - 1) * dimension->strides[place];
  *(reach < 0 ? &range->begin : &range->end) += reach;
}

Range rangeOf(const Shape *shape, Place place, int width) {
  Range range = {0, width};
  for (int i = 0; i < shape->count; ++i)
    extend(&range, &shape->at[i], place);
  return range;
}

int countIndependent(const Shape *shape, int inputWidth, int outputWidth) {
  Range in = {0, inputWidth}, out = {0, outputWidth};
  int count = shape->count;
  for (int i = shape->count; i--;) {
    const Dimension *dimension = &shape->at[i];
    ptrdiff_t span = (in.end > out.end ? in.end : out.end) -
                     (in.begin < out.begin ? in.begin : out.begin);
    if (isHalved(dimension) ||
        dimension->strides[Input] != dimension->strides[Output] ||
        spacing(dimension, Input) < span)
      count = i;
    extend(&in, dimension, Input);
    extend(&out, dimension, Output);
  }
  return count;
}
