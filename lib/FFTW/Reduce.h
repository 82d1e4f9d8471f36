//===- Reduce.h - Reduce a problem to steps -----------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_REDUCE_H
#define SPIRAL_LIB_FFTW_REDUCE_H

#include "Step.h"

/// Sets `steps` to one-dimensional transforms, copies and loops that solve the
/// problem. They depend on its layout and on the number of threads, but not on
/// the effort, so that wisdom of more rigour always serves. False on failure.
bool reduceProblem(const Problem *problem, Step **steps);

#endif // SPIRAL_LIB_FFTW_REDUCE_H
