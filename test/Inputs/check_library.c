// Uses libspiral as a long-lived host would. The argument names the check.
#include <spiral.h>

#include <complex.h>
#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static SpiralKernel *compileDFT(size_t n, const char *option) {
  char specification[32], *error = NULL;
  snprintf(specification, sizeof specification, "DFT(%zu)", n);
  const char *options[] = {option, NULL};
  SpiralKernel *kernel = spiralCompile(specification, options, &error);
  require(kernel && !error, error);
  return kernel;
}

/// Transforms a delayed impulse, through both ways of calling.
static void checkDFT(const SpiralKernel *kernel, size_t n) {
  double complex *x = calloc(5 * n, sizeof *x), *y = x + 2 * n;
  x[1] = x[n + 1] = 1;
  void *arrays[] = {y, x};
  require(spiralRun(kernel, arrays, 2) == 0, "spiralRun");
  ((void (*)(void *, void *))spiralGetFunction(kernel))(y + 2 * n, x);
  for (size_t k = 0; k < 3 * n; ++k)
    require(cabs(y[k] - cexp(-2 * M_PI * I * (double)(k % n) / (double)n)) <
                1e-13,
            "the values");
  free(x);
}

static void useDFT(size_t n, const char *option) {
  SpiralKernel *kernel = compileDFT(n, option);
  checkDFT(kernel, n);
  spiralFreeKernel(kernel);
}

/// Its scratch is too large for the stack.
enum { prime = 4099 };

static void *work(void *shared) {
  for (size_t n = 2; n < 42; ++n) {
    useDFT(2 + n % 4, NULL);
    checkDFT(shared, prime);
  }
  return NULL;
}

static void checkThreads(void) {
  SpiralKernel *shared = compileDFT(prime, NULL);
  pthread_t threads[4];
  for (int t = 0; t < 4; ++t)
    pthread_create(&threads[t], NULL, work, shared);
  for (int t = 0; t < 4; ++t)
    pthread_join(threads[t], NULL);
  spiralFreeKernel(shared);
  // OpenMP's threads outlive these.
  for (int round = 0; round < 3; ++round)
    useDFT(1 << 16, "--threads=2");
}

static size_t countEntries(const char *path) {
  DIR *folder = opendir(path);
  size_t count = 0;
  while (readdir(folder))
    ++count;
  closedir(folder);
  return count;
}

static void checkLeaks(void) {
  size_t bytes = 0, files = 0, mappings = 0;
  for (int round = 0; round < 40; ++round) {
    // By then the C library has filled its own caches.
    if (round == 20) {
      bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
      files = countEntries("/proc/self/fd");
      mappings = countEntries("/proc/self/map_files");
    }
    useDFT(prime, NULL);
    char *error = NULL;
    require(!spiralCompile("DFT(", NULL, &error), "a refusal");
    spiralFreeMessage(error);
  }
  require(mallinfo2().uordblks + mallinfo2().hblkhd <= bytes + 512,
          "no memory is lost");
  require(countEntries("/proc/self/fd") == files, "no file stays open");
  require(countEntries("/proc/self/map_files") == mappings,
          "nothing stays mapped");
}

static void checkNoMemory(void) {
  SpiralKernel *kernel = compileDFT(1048573, NULL);
  void *arrays[] = {NULL, NULL};
  setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 20, 1 << 20});
  require(spiralRun(kernel, arrays, 1) == ENOMEM,
          "a status for want of scratch");
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "threads") == 0) {
    checkThreads();
  } else if (strcmp(argv[1], "leaks") == 0) {
    checkLeaks();
  } else if (strcmp(argv[1], "memory") == 0) {
    checkNoMemory();
  } else if (strcmp(argv[1], "cached") == 0) {
    signal(SIGCHLD, SIG_IGN);
    SpiralKernel *kernel = compileDFT(24, argv[2]);
    checkDFT(kernel, 24);
    puts(spiralWasCached(kernel) ? "hit" : "miss");
    spiralFreeKernel(kernel);
  } else {
    char *error = NULL;
    require(!spiralCompile(argv[1], (const char *const *)argv + 2, &error),
            "a refusal");
    require(!spiralCompile(NULL, NULL, NULL), "a refusal of null");
    puts(error);
    spiralFreeMessage(error);
  }
  return 0;
}
