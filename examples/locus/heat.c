// Heat spreads over a square plate. Even and odd steps take turns in two grids.

#include "clock.h"

#ifndef N
#define N 4000
#endif
#ifndef STEPS
#define STEPS 100
#endif

static double u[2][N + 2][N + 2];

static void spread(void) {
#pragma @Locus loop=heat
  for (int t = 0; t < STEPS; t++)
    for (int i = 1; i <= N; i++)
      for (int j = 1; j <= N; j++)
        u[(t + 1) % 2][i][j] =
            0.5 * u[t % 2][i][j] +
            0.125 * (u[t % 2][i - 1][j] + u[t % 2][i + 1][j] +
                     u[t % 2][i][j - 1] + u[t % 2][i][j + 1]);
}

int main(void) {
  for (int i = 1; i <= N; i++)
    for (int j = 1; j <= N; j++)
      u[0][i][j] = u[1][i][j] = 1 + (7 * i + 3 * j) % 11;

  double start = now();
  spread();
  report(start, &u[STEPS % 2][0][0], (size_t)(N + 2) * (N + 2));
}
