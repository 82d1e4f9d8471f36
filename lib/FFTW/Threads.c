//===- Threads.c - The interface of the _threads and _omp libraries -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fortran.h"
#include "Runtime.h"

typedef void UserLoop(void *(*work)(char *), char *jobs, size_t jobSize,
                      int count, void *data);

// As in FFTW, these are not to be changed while a plan runs.
static UserLoop *userLoop;
static void *userData;

typedef struct {
  void (*work)(void *data, int part);
  void *data;
  int part;
} Job;

static void *runJob(char *address) {
  const Job *job = (void *)address;
  job->work(job->data, job->part);
  return NULL;
}

static void runInParallel(int count, void (*work)(void *data, int part),
                          void *data) {
  if (!userLoop || count < 1) {
    runParts(count, work, data);
    return;
  }
  Job jobs[count];
  for (int part = 0; part < count; ++part)
    jobs[part] = (Job){work, data, part};
  userLoop(runJob, (char *)jobs, sizeof(Job), count, userData);
}

// Threads start when a plan first needs them, and planning is always safe.
int API(init_threads)(void) { return 1; }
void API(make_planner_thread_safe)(void) {}

void API(plan_with_nthreads)(int threads) {
  API(spiral_set_threads)(threads, runInParallel);
}

int API(planner_nthreads)(void) { return API(spiral_get_threads)(); }

void API(threads_set_callback)(UserLoop *loop, void *data) {
  userLoop = loop;
  userData = data;
}

void API(cleanup_threads)(void) {
  API(cleanup)();
  stopRuntime();
}

SUBROUTINE(init_threads, int *succeeded) { *succeeded = API(init_threads)(); }
SUBROUTINE(plan_with_nthreads, const int *threads) {
  API(plan_with_nthreads)(*threads);
}
SUBROUTINE(planner_nthreads, int *threads) {
  *threads = API(planner_nthreads)();
}
SUBROUTINE(cleanup_threads, void) { API(cleanup_threads)(); }
