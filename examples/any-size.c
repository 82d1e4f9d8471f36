// The Walsh-Hadamard transform of an impulse, at a size from the command line.

#include "wht.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 8;
  wht_plan *plan = wht_plan_vector(WHT_WHT, n, WHT_ESTIMATE);
  if (!plan) {
    fprintf(stderr, "there is no WHT(%ld)\n", n);
    return 1;
  }
  double *in = calloc(2 * n, sizeof *in), *out = in + n;
  in[n - 1] = 1;
  wht_execute(plan, out, in);
  for (long k = 0; k < n && k < 8; ++k)
    printf("%g ", out[k]);
  printf("by %s\n", wht_recipe(plan));
  wht_destroy(plan);
  free(in);
  return 0;
}
