//===- Copy.c - Move data between layouts ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copy.h"

#include <stdlib.h>
#include <string.h>

/// Copies along `line`, between arrays in up to two parts.
typedef void CopyLine(sfft_axis line, ptrdiff_t width, Real *restrict out,
                      Real *restrict outImaginary, const Real *in,
                      const Real *inImaginary);

static inline void copyEach(sfft_axis line, size_t bytes, Real *restrict out,
                            const Real *in) {
  for (ptrdiff_t i = 0; i < line.count; ++i)
    memcpy(out + i * line.out_stride, in + i * line.in_stride, bytes);
}

static void copyLine(sfft_axis line, ptrdiff_t width, Real *restrict out,
                     Real *restrict outImaginary, const Real *in,
                     const Real *inImaginary) {
  // With a constant size, memcpy is a load and a store.
  if (width == 1)
    copyEach(line, sizeof(Real), out, in);
  else if (width == 2)
    copyEach(line, 2 * sizeof(Real), out, in);
  else
    copyEach(line, width * sizeof(Real), out, in);
}

static inline void copyParts(sfft_axis line, Real *out, Real *outImaginary,
                             const Real *in, const Real *inImaginary) {
  for (ptrdiff_t i = 0; i < line.count; ++i) {
    out[i * line.out_stride] = in[i * line.in_stride];
    outImaginary[i * line.out_stride] = inImaginary[i * line.in_stride];
  }
}

// Constant strides let the compiler vectorise the usual case of these two.
static void interleaveLine(sfft_axis line, ptrdiff_t width, Real *restrict out,
                           Real *restrict outImaginary, const Real *in,
                           const Real *inImaginary) {
  if (line.in_stride == 1 && line.out_stride == 2)
    copyParts((sfft_axis){line.count, 1, 2}, out, out + 1, in, inImaginary);
  else
    copyParts(line, out, out + 1, in, inImaginary);
}

static void deinterleaveLine(sfft_axis line, ptrdiff_t width,
                             Real *restrict out, Real *restrict outImaginary,
                             const Real *in, const Real *inImaginary) {
  if (line.in_stride == 2 && line.out_stride == 1)
    copyParts((sfft_axis){line.count, 2, 1}, out, outImaginary, in, in + 1);
  else
    copyParts(line, out, outImaginary, in, in + 1);
}

static inline void copyLines(const Copy *copy, CopyLine *copyOne, Real *out,
                             Real *outImaginary, const Real *in,
                             const Real *inImaginary) {
  sfft_axis inner = copy->inner, outer = copy->outer;
  // A transposition goes in strips, so that the cache lines that one line of
  // the strip has read serve the next.
  bool transposes =
      outer.count > 1 && labs(outer.in_stride) < labs(inner.in_stride);
  ptrdiff_t strip = transposes ? 16 : inner.count;
  for (ptrdiff_t i = 0; i < inner.count; i += strip) {
    sfft_axis line = inner;
    line.count = inner.count - i < strip ? inner.count - i : strip;
    for (ptrdiff_t j = 0; j < outer.count; ++j) {
      ptrdiff_t from = i * inner.in_stride + j * outer.in_stride;
      ptrdiff_t to = i * inner.out_stride + j * outer.out_stride;
      copyOne(line, copy->width, out + to, outImaginary + to, in + from,
              inImaginary + from);
    }
  }
}

void copyElements(const Copy *copy, Real *out, const Real *in) {
  copyLines(copy, copyLine, out, out, in, in);
}

void interleave(const Copy *copy, Real *out, const Real *re, const Real *im) {
  copyLines(copy, interleaveLine, out, out, re, im);
}

void deinterleave(const Copy *copy, Real *re, Real *im, const Real *in) {
  copyLines(copy, deinterleaveLine, re, im, in, in);
}
