//===- Settings.h - What a program has set for later plans --------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_FFTW_SETTINGS_H
#define SPIRAL_LIB_FFTW_SETTINGS_H

#include "Precision.h"

/// Calls work(data, 0) ... work(data, count - 1), perhaps at the same time.
typedef void Parallel(int count, void (*work)(void *data, int part),
                      void *data);

typedef struct {
  /// Negative if there is no limit.
  double seconds;
  int threads;
  Parallel *parallel;
} Settings;

Settings currentSettings(void);

// These are exported for the _threads and _omp libraries alone.
void API(spiral_set_threads)(int threads, Parallel *parallel);
int API(spiral_get_threads)(void);

#endif // SPIRAL_LIB_FFTW_SETTINGS_H
