// Prints what a program takes from the header into its own code.
#include <fftw3.h>

#define PRINT(value) printf("%s %ld\n", #value, (long)(value))

int main(void) {
  PRINT(FFTW_FORWARD);
  PRINT(FFTW_BACKWARD);
  PRINT(FFTW_ESTIMATE);
  PRINT(FFTW_MEASURE);
  PRINT(FFTW_PATIENT);
  PRINT(FFTW_EXHAUSTIVE);
  PRINT(FFTW_WISDOM_ONLY);
  PRINT(FFTW_PRESERVE_INPUT);
  PRINT(FFTW_DESTROY_INPUT);
  PRINT(FFTW_UNALIGNED);
  PRINT(FFTW_CONSERVE_MEMORY);
  PRINT(FFTW_NO_TIMELIMIT);
  PRINT(FFTW_R2HC);
  PRINT(FFTW_HC2R);
  PRINT(FFTW_DHT);
  PRINT(FFTW_REDFT00);
  PRINT(FFTW_REDFT01);
  PRINT(FFTW_REDFT10);
  PRINT(FFTW_REDFT11);
  PRINT(FFTW_RODFT00);
  PRINT(FFTW_RODFT01);
  PRINT(FFTW_RODFT10);
  PRINT(FFTW_RODFT11);
  PRINT(sizeof(fftw_r2r_kind));
  PRINT(sizeof(fftwf_complex));
  PRINT(sizeof(fftw_iodim));
  PRINT(offsetof(fftw_iodim, is));
  PRINT(sizeof(fftwf_iodim64));
  PRINT(offsetof(fftwf_iodim64, is));
}
