// What the examples print: the time of their kernel, and a sum over its result.

#include <stdio.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void report(double start, const double *result, size_t count) {
  printf("Time(ms)=%.3f\n", 1e3 * (now() - start));
  double sum = 0;
  for (size_t n = 0; n < count; n++)
    sum += result[n] * (double)(1 + n % 101);
  printf("checksum %.12e\n", sum);
}
