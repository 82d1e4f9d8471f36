//===- Buffers.h - Scratch memory that threads borrow -------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_BUFFERS_H
#define SPIRAL_LIB_FFTW_BUFFERS_H

#include "Precision.h"

/// Buffers of one size. A plan keeps one for each of its threads, and a caller
/// who finds that one lent out gets a new one.
typedef struct Buffers Buffers;

/// Null if not even one buffer can be allocated.
Buffers *createBuffers(ptrdiff_t reals, int threads);
void destroyBuffers(Buffers *buffers);
ptrdiff_t bufferLength(const Buffers *buffers);

/// Without memory for another buffer, this waits for one to be returned.
Real *borrowBuffer(Buffers *buffers, int thread);
void returnBuffer(Buffers *buffers, int thread, Real *buffer);

#endif // SPIRAL_LIB_FFTW_BUFFERS_H
