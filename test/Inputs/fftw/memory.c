// Fails each allocation of planning in turn. The plan is then null or right,
// and nothing leaks.
#include <fftw3.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming,clang-diagnostic-reserved-identifier)
void *__libc_memalign(size_t alignment, size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);
// NOLINTEND(readability-identifier-naming,clang-diagnostic-reserved-identifier)

static long untilFailure, live;

static int fails(void) { return --untilFailure == 0; }

static void *counted(void *memory) {
  live += memory != NULL;
  return memory;
}

void *aligned_alloc(size_t alignment, size_t size) {
  return fails() ? NULL : counted(__libc_memalign(alignment, size));
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
  *memory = aligned_alloc(alignment, size);
  return *memory ? 0 : ENOMEM;
}

void *malloc(size_t size) { return aligned_alloc(16, size); }

void *calloc(size_t count, size_t size) {
  return fails() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *memory, size_t size) {
  if (!memory)
    return malloc(size);
  return fails() ? NULL : __libc_realloc(memory, size);
}

void free(void *memory) {
  live -= memory != NULL;
  __libc_free(memory);
}

static void require(int holds, const char *what, long allocation) {
  if (!holds) {
    fprintf(stderr, "failing allocation %ld: not so that %s\n", allocation,
            what);
    exit(1);
  }
}

/// Split arrays need a buffer, and 23 matrices a loop with a remainder.
enum { Count = 23, Rows = 47, Columns = 12, Size = Rows * Columns };
static double re[Count * Size], im[Count * Size];

static fftw_plan planMatrices(void) {
  const fftw_iodim dims[] = {{Rows, Columns, Columns}, {Columns, 1, 1}};
  const fftw_iodim batch = {Count, Size, Size};
  return fftw_plan_guru_split_dft(2, dims, 1, &batch, re, im, re, im,
                                  FFTW_ESTIMATE);
}

static int makesImpulsesConstant(fftw_plan plan) {
  for (int i = 0; i < Count * Size; ++i)
    re[i] = im[i] = i % Size == 0;
  fftw_execute(plan);
  for (int i = 0; i < Count * Size; ++i)
    if (!(hypot(re[i] - 1, im[i] - 1) < 1e-12))
      return 0;
  return 1;
}

int main(void) {
  int nulls = 0, failed = 1;
  for (long allocation = 1; failed; ++allocation) {
    long before = live;
    untilFailure = allocation;
    fftw_plan plan = planMatrices();
    failed = untilFailure <= 0;
    untilFailure = 0;
    nulls += !plan;
    require(plan ? makesImpulsesConstant(plan) : failed, "the plan is right",
            allocation);
    fftw_destroy_plan(plan);
    fftw_cleanup();
    require(live == before, "all memory is freed", allocation);
  }
  return nulls ? EXIT_SUCCESS : EXIT_FAILURE;
}
