// Times calls from C, since a small kernel is far shorter than a Python call.

#include <time.h>

/// Both `kernel(out, in)` and `fftw_execute(plan)` can be called as this.
typedef void Contestant(void *first, void *second, void *third);

long nanosecondsFor(long calls, Contestant *run, void *first, void *second,
                    void *third) {
  struct timespec begin, end;
  clock_gettime(CLOCK_MONOTONIC, &begin);
  while (calls-- > 0)
    run(first, second, third);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - begin.tv_sec) * 1000000000L + end.tv_nsec -
         begin.tv_nsec;
}
