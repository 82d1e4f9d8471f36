// Convolution and upsampling as users build them on FFTW's interface: calls of
// the library, with vectorised loops between them. Every array is aligned.

#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <string.h>

typedef struct {
  int n;
  fftw_plan plans[6];
  fftw_complex *work[2], *factors;
  fftw_complex *in, *out;
} Job;

static Job *newJob(int n, size_t work) {
  Job *job = fftw_malloc(sizeof(Job));
  *job = (Job){.n = n,
               .work = {fftw_malloc(work * sizeof(fftw_complex)),
                        fftw_malloc(work * sizeof(fftw_complex))}};
  return job;
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

Job *planComplexConvolution(int n, void *out, void *x, void *y) {
  Job *job = newJob(n, n);
  job->plans[0] = fftw_plan_dft_1d(n, x, job->work[0], -1, FFTW_MEASURE);
  job->plans[1] = fftw_plan_dft_1d(n, y, job->work[1], -1, FFTW_MEASURE);
  job->plans[2] = fftw_plan_dft_1d(n, job->work[0], out, 1, FFTW_MEASURE);
  return job;
}

Job *planRealConvolution(int n, void *out, void *x, void *y) {
  Job *job = newJob(n / 2 + 1, n);
  job->plans[0] = fftw_plan_dft_r2c_1d(n, x, job->work[0], FFTW_MEASURE);
  job->plans[1] = fftw_plan_dft_r2c_1d(n, y, job->work[1], FFTW_MEASURE);
  job->plans[2] = fftw_plan_dft_c2r_1d(n, job->work[0], out, FFTW_MEASURE);
  return job;
}

static void multiply(fftw_complex *restrict a, const fftw_complex *restrict b,
                     int n) {
  for (int i = 0; i < n; ++i)
    a[i] *= b[i];
}

/// The peers are spared the division by n.
void convolve(Job *job) {
  fftw_execute(job->plans[0]);
  fftw_execute(job->plans[1]);
  multiply(job->work[0], job->work[1], job->n);
  fftw_execute(job->plans[2]);
}

//===----------------------------------------------------------------------===//
// Upsampling by shifts
//===----------------------------------------------------------------------===//

// Cube 4x + 2z + y of eight is the input, shifted by half a sample along the
// axes whose bit is set. Each axis doubles the cubes, and they are interleaved
// at the end.

Job *planShifts(int n, void *out, void *in) {
  int plane = n * n, cube = plane * n;
  Job *job = newJob(n, 8L * cube);
  job->in = in;
  job->out = out;
  job->factors = fftw_malloc(n * sizeof(fftw_complex));
  for (int f = 0; f < n; ++f)
    job->factors[f] = cexp(I * M_PI * (2 * f < n ? f : f - n) / n) / n;

  // The count, stride and distance of the transforms of one call.
  const int batches[3][3] = {{n, n, 1}, {plane, plane, 1}, {plane, 1, n}};
  for (int step = 0; step < 6; ++step) {
    const int *b = batches[step / 2];
    int isBack = step % 2;
    job->plans[step] = fftw_plan_many_dft(
        1, &n, b[0], job->work[isBack], NULL, b[1], b[2], job->work[!isBack],
        NULL, b[1], b[2], isBack ? 1 : -1, FFTW_MEASURE);
  }
  return job;
}

/// Shifts one batch along `axis`, whose elements are `stride` apart.
static void shift(Job *job, long axis, fftw_complex *from, fftw_complex *to,
                  long stride) {
  long n = job->n;
  fftw_complex *restrict spectrum = job->work[1];
  fftw_execute_dft(job->plans[2 * axis], from, spectrum);
  for (long f = 0; f < n * n && stride == 1; ++f)
    multiply(spectrum + f * n, job->factors, n);
  for (long f = 0; f < n && stride > 1; ++f) {
    fftw_complex factor = job->factors[f];
    for (long i = 0; i < stride; ++i)
      spectrum[f * stride + i] *= factor;
  }
  fftw_execute_dft(job->plans[2 * axis + 1], spectrum, to);
}

void upsampleByShifts(Job *job) {
  long n = job->n, plane = n * n, cube = plane * n;
  fftw_complex *cubes[8] = {job->in};
  for (long c = 1; c < 8; ++c)
    cubes[c] = job->work[0] + (size_t)c * cube;
  for (long z = 0; z < n; ++z)
    shift(job, 0, cubes[0] + z * plane, cubes[1] + z * plane, n);
  for (long c = 0; c < 2; ++c)
    shift(job, 1, cubes[c], cubes[2 + c], plane);
  for (long c = 0; c < 4; ++c)
    shift(job, 2, cubes[c], cubes[4 + c], 1);

  fftw_complex *restrict out = job->out;
  for (long z = 0; z < 2 * n; ++z)
    for (long y = 0; y < 2 * n; ++y) {
      long c = z % 2 * 2 + y % 2, row = z / 2 * plane + y / 2 * n;
      for (long x = 0; x < n; ++x) {
        *out++ = cubes[c][row + x];
        *out++ = cubes[4 + c][row + x];
      }
    }
}

//===----------------------------------------------------------------------===//
// Upsampling by padding the spectrum
//===----------------------------------------------------------------------===//

Job *planPadding(int n, void *out, void *in) {
  int m = 2 * n;
  Job *job = newJob(n, (size_t)m * m * m);
  job->plans[0] = fftw_plan_dft_3d(n, n, n, in, job->work[0], -1, FFTW_MEASURE);
  job->plans[1] = fftw_plan_dft_3d(m, m, m, job->work[1], out, 1, FFTW_MEASURE);
  memset(job->work[1], 0, sizeof(fftw_complex) * m * m * m);
  return job;
}

void upsampleByPadding(Job *job) {
  long n = job->n, m = 2 * n;
  fftw_execute(job->plans[0]);
  const fftw_complex *from = job->work[0];
  double gain = 1.0 / n / n / n;
  for (long z = 0; z < n; ++z)
    for (long y = 0; y < n; ++y) {
      fftw_complex *row =
          job->work[1] + ((z + (2 * z > n) * n) * m + y + (2 * y > n) * n) * m;
      for (long x = 0; x < n; ++x)
        row[x + (2 * x > n) * n] = *from++ * gain;
    }
  fftw_execute(job->plans[1]);
}
