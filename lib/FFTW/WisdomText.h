//===- WisdomText.h - Export and import wisdom --------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_WISDOMTEXT_H
#define SPIRAL_LIB_FFTW_WISDOMTEXT_H

#include "Precision.h"

// Printed plans spell these as wisdom does.
void printAxis(FILE *file, sfft_axis axis);
void printProblem(FILE *file, const sfft_problem *problem);

/// What `print` writes, to be released by free(). Null if memory runs out.
char *printToString(void (*print)(FILE *file, void *data), void *data);

#endif // SPIRAL_LIB_FFTW_WISDOMTEXT_H
