// Checks examples/poisson.spl on a sum of waves, whose Laplacian is known.

#include "kernel.h"

#include <math.h>

enum { side = 64 };

int main(void) {
  static double f[side * side], u[side * side], expected[side * side];
  for (int y = 0, i = 0; y < side; ++y)
    for (int x = 0; x < side; ++x, ++i) {
      double slow = sin(2 * M_PI * (x - 2 * y) / side);
      double fast = cos(2 * M_PI * (20 * x + 31 * y) / side);
      expected[i] = slow + fast;
      f[i] = 7 - 4 * M_PI * M_PI * (5 * slow + 1361 * fast);
    }
  kernel(u, f);
  for (int i = 0; i < side * side; ++i)
    if (!(fabs(u[i] - expected[i]) < 1e-11))
      return 1;
  return 0;
}
