// Uses the header as a program in C or C++ would, with any type of complex.
#ifdef NATIVE_COMPLEX
#include <complex.h>
#endif
#include <fftw3.h>

#include <stdlib.h>

int main(void) {
  fftw_complex *x = fftw_alloc_complex(4);
  fftw_plan plan = fftw_plan_dft_1d(4, x, x, FFTW_FORWARD, FFTW_MEASURE);
  for (int i = 0; i < 4; ++i) {
#ifdef NATIVE_COMPLEX
    x[i] = i + I;
#else
    x[i][0] = i;
    x[i][1] = 1;
#endif
  }
  fftw_execute(plan);
  for (int i = 0; i < 8; ++i)
    printf("%g ", ((double *)x)[i] + 0.0);
  fftw_print_plan(plan);
  fftw_destroy_plan(plan);
  fftw_free(x);

  float reals[2][2] = {{1, 2}, {3, 4}};
  fftwf_plan single = fftwf_plan_r2r_2d(2, 2, *reals, *reals, FFTW_DHT,
                                        FFTW_R2HC, FFTW_ESTIMATE);
  fftwf_execute(single);
  fftwf_destroy_plan(single);
  printf("\n%g %g %g\n%s\n", reals[0][0], reals[0][1], reals[1][0],
         fftwf_version);
  return EXIT_SUCCESS;
}
