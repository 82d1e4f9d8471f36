//===- Fortran.h - Define subroutines for legacy Fortran ----------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_FORTRAN_H
#define SPIRAL_LIB_FFTW_FORTRAN_H

#include "Precision.h"

#define QUOTE(name) #name
#define SYMBOL(name) QUOTE(name)

/// Begins the definition of dfftw_name_ or sfftw_name_. Some compilers add a
/// second underscore.
#define SUBROUTINE(name, ...)                                                  \
  void FORTRAN_API(name##__)(__VA_ARGS__)                                      \
      __attribute__((alias(SYMBOL(FORTRAN_API(name##_)))));                    \
  void FORTRAN_API(name##_)(__VA_ARGS__)

#endif // SPIRAL_LIB_FFTW_FORTRAN_H
