//===- Settings.c - What a program has set for later plans ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Settings.h"

#include <stdatomic.h>

static _Atomic double secondsLimit = FFTW_NO_TIMELIMIT;
static atomic_int threadCount = 1;
static _Atomic(Parallel *) threadRuntime;

Settings currentSettings(void) {
  // The runtime is set before the count and read after it, so there is one
  // whenever the count is above 1.
  int threads = threadCount;
  return (Settings){secondsLimit, threads, threadRuntime};
}

void API(spiral_set_threads)(int threads, Parallel *parallel) {
  threadRuntime = parallel;
  threadCount = threads < 1 ? 1 : threads;
}

int API(spiral_get_threads)(void) { return threadCount; }

void API(set_timelimit)(double seconds) { secondsLimit = seconds; }

void API(cleanup)(void) {
  API(forget_wisdom)();
  secondsLimit = FFTW_NO_TIMELIMIT;
  threadCount = 1;
}
