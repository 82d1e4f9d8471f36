//===- Runtime.h - What runs the parts of a plan ------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Pool.c implements this for the _threads library, and OpenMP.c for _omp.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_RUNTIME_H
#define SPIRAL_LIB_FFTW_RUNTIME_H

#include "Settings.h"

Parallel runParts;

/// Ends the threads that are idle. Later calls start new ones.
void stopRuntime(void);

#endif // SPIRAL_LIB_FFTW_RUNTIME_H
