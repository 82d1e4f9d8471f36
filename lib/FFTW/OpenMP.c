//===- OpenMP.c - Run the parts of a plan on OpenMP -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program that GCC built has GNU's runtime, and a second one would compete
// with it for the cores. Clang's pragmas call only LLVM's. So this calls GNU's
// entry point by name, which LLVM's runtime provides too if the program has
// that one.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

// NOLINTBEGIN(readability-identifier-naming)
void GOMP_parallel(void (*run)(void *), void *data, unsigned threads,
                   unsigned flags);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
// NOLINTEND(readability-identifier-naming)

typedef struct {
  int count;
  void (*work)(void *data, int part);
  void *data;
} Region;

/// The team may have fewer threads than there are parts, or more.
static void runRegion(void *data) {
  const Region *region = data;
  int threads = omp_get_num_threads();
  for (int part = omp_get_thread_num(); part < region->count; part += threads)
    region->work(region->data, part);
}

void runParts(int count, void (*work)(void *data, int part), void *data) {
  // The team has the program's size. For a smaller one the runtime would end
  // the other threads, and with them the program's threadprivate data.
  GOMP_parallel(runRegion, &(Region){count, work, data}, 0, 0);
}

// The threads are the program's.
void stopRuntime(void) {}
