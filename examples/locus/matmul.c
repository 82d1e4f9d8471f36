// C += alpha A B, as one would first write it.

#include "clock.h"

#ifndef N
#define N 1024
#endif

static double a[N][N], b[N][N], c[N][N];

static void multiply(double alpha) {
#pragma @Locus loop=matmul
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += alpha * a[i][k] * b[k][j];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = (i + 2 * j) % 7;
      b[i][j] = (3 * i + j) % 5;
      c[i][j] = (i + j) % 3;
    }

  double start = now();
  multiply(0.5);
  report(start, &c[0][0], (size_t)N * N);
}
