// Checks the kernel of examples/stencil.mlir against its definition.

#include "kernel.h"

#include <stdio.h>

enum { side = 64 };

int main(void) {
  static double in[side][side], out[side][side];
  for (int r = 0; r < side; ++r)
    for (int c = 0; c < side; ++c) {
      in[r][c] = (r * 131 + c * c * 7) % 101;
      out[r][c] = -1;
    }
  kernel(out[0], in[0]);

  for (int r = 0; r < side; ++r)
    for (int c = 0; c < side; ++c) {
      double expected = -1;
      if (r % (side - 1) != 0 && c % (side - 1) != 0)
        expected =
            (in[r - 1][c] + in[r][c - 1] + in[r][c + 1] + in[r + 1][c]) / 4;
      if (out[r][c] != expected) {
        printf("out[%d][%d] is %g, not %g\n", r, c, out[r][c], expected);
        return 1;
      }
    }
  return 0;
}
