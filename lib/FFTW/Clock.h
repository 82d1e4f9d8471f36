//===- Clock.h - Elapsed time -------------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_CLOCK_H
#define SPIRAL_LIB_FFTW_CLOCK_H

#include <time.h>

/// In seconds, from some fixed moment.
static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif // SPIRAL_LIB_FFTW_CLOCK_H
