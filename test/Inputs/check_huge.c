// Checks the kernel of DFT(N) in kernel.h on a sum of three tones, whose
// spectrum is known. With OFFSET, the arrays begin so many reals into a line.

#include "kernel.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef OFFSET
#define OFFSET 0
#endif

enum { toneCount = 3, block = 4096 };

/// exp(2πi·k/N)
static void getRoot(long k, long double *root) {
  root[0] = cosl(8 * atanl(1) * (long double)(k % N) / N);
  root[1] = sinl(8 * atanl(1) * (long double)(k % N) / N);
}

static void addTone(double *x, long frequency) {
  static long double fine[block][2];
  long double coarse[2];
  for (long j = 0; j < block; ++j)
    getRoot(j * frequency, fine[j]);
  for (long j = 0; j < N; ++j) {
    if (j % block == 0)
      getRoot(j * frequency, coarse);
    const long double *w = fine[j % block];
    x[2 * j] += (double)(coarse[0] * w[0] - coarse[1] * w[1]);
    x[2 * j + 1] += (double)(coarse[0] * w[1] + coarse[1] * w[0]);
  }
}

int main(void) {
  const long tones[toneCount] = {1, N / 3 + 1, N - N / 7};
  double *memory = aligned_alloc(64, 32L * N + 128);
  double *in = memory + OFFSET, *out = in + 2L * N;
  for (long i = 0; i < 2L * N; ++i)
    in[i] = 0;
  for (int t = 0; t < toneCount; ++t)
    addTone(in, tones[t]);
  kernel(out, in);
  for (int t = 0; t < toneCount; ++t)
    out[2 * tones[t]] -= N;
  double squares = 0;
  for (long i = 0; i < 2L * N; ++i)
    squares += out[i] * out[i];
  free(memory);
  double error = sqrt(squares / toneCount) / N / DBL_EPSILON;
  printf("%.2f epsilons\n", error);
  return !(error <= 2 + sqrt(log2(N)));
}
