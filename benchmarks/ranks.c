// Times a distributed kernel and FFTW in alternating rounds, once they agree.
// The arguments are the number of rounds, and the sizes of the transform.

#include <fftw3-mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int kernel(double *out, const double *in, MPI_Comm comm);

enum { maxRank = 8, maxRounds = 1000 };

/// The time at which the last rank gets here.
static double meet(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

static int compare(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}

static double *allocate(ptrdiff_t reals) {
  return aligned_alloc(64, (reals + 7) / 8 * 64);
}

static int isNear(const double *a, const double *b, ptrdiff_t reals) {
  double distance = 0, norm = 0;
  for (ptrdiff_t i = 0; i < reals; ++i) {
    distance += pow(a[i] - b[i], 2);
    norm += pow(b[i], 2);
  }
  return sqrt(distance / norm) < 1e-14;
}

int main(int argc, char **argv) {
  int rank, ranks, dimensions = argc - 2;
  int rounds = (int)strtol(argv[1], 0, 10);
  if (rounds < 1 || rounds > maxRounds || dimensions > maxRank)
    return 2;
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  ptrdiff_t sizes[maxRank], n = 1;
  for (int d = 0; d < dimensions; ++d)
    n *= sizes[d] = strtol(argv[d + 2], 0, 10);

  // The ranks divide the sizes, so FFTW's blocks are the kernel's.
  ptrdiff_t reals = 2 * n / ranks;
  double *in = allocate(reals), *ours = allocate(reals),
         *theirs = allocate(reals);
  fftw_plan plan = fftw_mpi_plan_dft(
      dimensions, sizes, (fftw_complex *)in, (fftw_complex *)theirs,
      MPI_COMM_WORLD, FFTW_FORWARD, FFTW_MEASURE | FFTW_PRESERVE_INPUT);
  for (ptrdiff_t i = 0; i < reals; ++i)
    in[i] = sin((double)(i % 65521 * (i % 8191) + rank));
  fftw_execute(plan);
  if (kernel(ours, in, MPI_COMM_WORLD) != MPI_SUCCESS ||
      !isNear(ours, theirs, reals)) {
    fputs("the results differ\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  double own[maxRounds], peer[maxRounds], ratios[maxRounds];
  for (int round = 0; round < rounds; ++round) {
    double begin = meet();
    kernel(ours, in, MPI_COMM_WORLD);
    double between = meet();
    fftw_execute(plan);
    own[round] = between - begin;
    peer[round] = meet() - between;
    ratios[round] = peer[round] / own[round];
  }
  double gigaflops = 5e-9 * (double)n * log2((double)n);
  if (rank == 0)
    printf("Spiral %.1f  FFTW %.1f Gflop/s  %.2fx\n",
           gigaflops / median(own, rounds), gigaflops / median(peer, rounds),
           median(ratios, rounds));
  return MPI_Finalize();
}
