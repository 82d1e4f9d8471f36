// Checks that the kernel of DFT(N) in kernel.h gives the same bits however many
// threads it gets, and inside a parallel region of its caller.

#include "kernel.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  size_t bytes = sizeof(double) * 2 * N;
  double *in = malloc(bytes), *expected = malloc(bytes);
  for (long i = 0; i < 2L * N; ++i)
    in[i] = (double)(i * i % 1009) - 504;
  kernel(expected, in);
  int faults = 0;
  for (int levels = 1; levels <= 2; ++levels) {
    omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(3) reduction(+ : faults)
    // Not every thread calls it, so a barrier of this team would hang.
    if (omp_get_thread_num() != 1) {
      double *out = calloc(1, bytes);
      kernel(out, in);
      faults += memcmp(out, expected, bytes) != 0;
      free(out);
    }
  }
  free(in);
  free(expected);
  return faults;
}
