// An independent loop beside a recurrence. One core gains from fusing them, and
// several would lose the parallel one.
//   spiral-stml targets.c --target=cpu --trace -o out.c
//   spiral-stml targets.c --target=multicore --why=for_loop_fusion

#include <stdio.h>

#define SIZE 1000
static double x[SIZE], squares[SIZE], sums[SIZE];

static void scan(void) {
  for (int i = 1; i < SIZE; i++)
    squares[i] = x[i] * x[i];
  for (int i = 1; i < SIZE; i++)
    sums[i] = sums[i - 1] + squares[i];
}

int main(void) {
  x[1] = 3;
  x[2] = 4;
  scan();
  printf("%g\n", sums[SIZE - 1]);
}
