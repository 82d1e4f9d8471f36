//===- Memory.c - Aligned memory, and the library's name ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Precision.h"

#include <stdint.h>
#include <stdlib.h>

// A program that was linked to FFTW holds copies of these, of the sizes that
// they had there. Longer ones would draw the loader's warning.
const char API(version)[] = "fftw-3.3.10-spiral";
const char API(cc)[] = "cc";
const char API(codelet_optim)[] = "";

void *API(malloc)(size_t bytes) {
  void *memory;
  return posix_memalign(&memory, CacheLineBytes, bytes ? bytes : 1) ? NULL
                                                                    : memory;
}

static void *allocateArray(size_t count, size_t size) {
  return count > SIZE_MAX / size ? NULL : API(malloc)(count * size);
}

Real *API(alloc_real)(size_t count) {
  return allocateArray(count, sizeof(Real));
}

Complex *API(alloc_complex)(size_t count) {
  return allocateArray(count, sizeof(Complex));
}

void API(free)(void *memory) { free(memory); }

// No plan depends on it, but programs expect what FFTW answers.
int API(alignment_of)(Real *address) { return (int)((uintptr_t)address % 16); }
