//===- Precision.h - Names that depend on the precision -----------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every file here is compiled once for each precision, against the sfft.h that
// was generated for it.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_PRECISION_H
#define SPIRAL_LIB_FFTW_PRECISION_H

#include "FFTW/fftw3.h"

#include <sfft.h>

#ifdef SPIRAL_FFTW_SINGLE
#define API(name) fftwf_##name
#define FORTRAN_API(name) sfftw_##name
#define PRECISION_NAME "f32"
#define SYSTEM_WISDOM "/etc/fftw/wisdomf"
#else
#define API(name) fftw_##name
#define FORTRAN_API(name) dfftw_##name
#define PRECISION_NAME "f64"
#define SYSTEM_WISDOM "/etc/fftw/wisdom"
#endif

typedef sfft_real Real;
typedef API(complex) Complex;
typedef API(plan) Plan;
typedef API(r2r_kind) Kind;

_Static_assert(sizeof(Complex) == 2 * sizeof(Real),
               "sfft.h was generated for the other precision");

enum { CacheLineBytes = 64 };

#endif // SPIRAL_LIB_FFTW_PRECISION_H
