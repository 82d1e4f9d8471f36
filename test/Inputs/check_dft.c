// Checks the kernel in kernel.h against the definition of DFT(N, SIGN), and
// against its ABI: arrays have only their elements' alignment, the input is
// read-only, nothing beyond either array is touched, and threads call at once.

#include "kernel.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef SIGN
#define SIGN (-1)
#endif
#ifdef SINGLE
typedef float Real;
#define EPSILON FLT_EPSILON
#else
typedef double Real;
#define EPSILON DBL_EPSILON
#endif

enum { threadCount = 4, maxRows = 64 };

static size_t roundUpToPage(size_t bytes) {
  size_t page = sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

/// An array that ends `gap` bytes before an unmapped page.
static void *allocate(size_t bytes, size_t gap) {
  size_t page = roundUpToPage(1), size = roundUpToPage(bytes + gap);
  char *memory =
      mmap(0, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + page, size, PROT_READ | PROT_WRITE);
  return memory + page + size - bytes - gap;
}

/// The relative error, in epsilons, of up to `maxRows` spread-out outputs.
static double measure(const Real *y, const Real *x, const long double *roots) {
  long double distance = 0, norm = 0;
  for (long row = 0; row < N && row < maxRows; ++row) {
    long r = N <= maxRows ? row : row * 7919 % N;
    long double re = 0, im = 0;
    for (long c = 0; c < N; ++c) {
      const long double *w = roots + 2 * (r * c % N);
      re += w[0] * x[2 * c] - w[1] * x[2 * c + 1];
      im += w[0] * x[2 * c + 1] + w[1] * x[2 * c];
    }
    distance += powl(re - y[2 * r], 2) + powl(im - y[2 * r + 1], 2);
    norm += re * re + im * im;
  }
  return (double)sqrtl(distance / norm) / EPSILON;
}

struct Call {
  Real *y;
  const Real *x;
  void *scratch;
};

static void *callRepeatedly(void *argument) {
  struct Call *call = argument;
  for (int i = 0; i < 20; ++i) {
    if (call->scratch)
      kernel_with_scratch(call->y, call->x, call->scratch);
    else
      kernel(call->y, call->x);
  }
  return 0;
}

int main(void) {
  size_t bytes = sizeof(Real) * 2 * N;
  long double *roots = allocate(sizeof(long double) * 2 * N, 0);
  for (long k = 0; k < N; ++k) {
    roots[2 * k] = cosl(8 * atanl(1) * k / N);
    roots[2 * k + 1] = SIGN * sinl(8 * atanl(1) * k / N);
  }

  struct Call calls[threadCount];
  pthread_t threads[threadCount];
  unsigned state = 1;
  for (int t = 0; t < threadCount; ++t) {
    size_t gap = t % 2 * sizeof(Real), mapped = roundUpToPage(bytes + gap);
    Real *x = allocate(bytes, gap);
    for (long i = 0; i < 2L * N; ++i) {
      state = state * 1664525 + 1013904223;
      x[i] = (Real)(state / 4294967296.0 - 0.5);
    }
    mprotect((char *)x + bytes + gap - mapped, mapped, PROT_READ);
    calls[t] = (struct Call){allocate(bytes, gap), x,
                             t == 1 ? allocate(kernel_SCRATCH_BYTES, gap) : 0};
    pthread_create(&threads[t], 0, callRepeatedly, &calls[t]);
  }

  for (int t = 0; t < threadCount; ++t) {
    pthread_join(threads[t], 0);
    double error = measure(calls[t].y, calls[t].x, roots);
    if (!(error <= 2 + sqrt(log2(N)))) {
      printf("thread %d: the error is %g epsilons\n", t, error);
      return 1;
    }
  }
  return 0;
}
