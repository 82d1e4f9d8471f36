//===- Copy.h - Move data between layouts -------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_COPY_H
#define SPIRAL_LIB_FFTW_COPY_H

#include "Precision.h"

/// Two nested loops over elements of `width` neighbouring reals.
typedef struct {
  sfft_axis inner, outer;
  ptrdiff_t width;
} Copy;

// The arrays do not overlap.
void copyElements(const Copy *copy, Real *out, const Real *in);
void interleave(const Copy *copy, Real *out, const Real *re, const Real *im);
void deinterleave(const Copy *copy, Real *re, Real *im, const Real *in);

#endif // SPIRAL_LIB_FFTW_COPY_H
