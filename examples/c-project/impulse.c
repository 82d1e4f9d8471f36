// Prints the DFT of a delayed impulse, of a length that is chosen at run time.
#include <spiral.h>

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

typedef void Transform(double complex *out, const double complex *in);

int main(int argc, char **argv) {
  char specification[64], *error = NULL;
  snprintf(specification, sizeof specification, "DFT(%s)",
           argc > 1 ? argv[1] : "8");
  SpiralKernel *kernel = spiralCompile(specification, NULL, &error);
  if (!kernel) {
    fprintf(stderr, "%s\n", error);
    spiralFreeMessage(error);
    return 1;
  }

  size_t n = spiralGetArray(kernel, 0)->bytes / sizeof(double complex);
  double complex *in = calloc(2 * n, sizeof *in), *out = in + n;
  in[1 % n] = 1;
  Transform *transform = (Transform *)spiralGetFunction(kernel);
  transform(out, in);
  for (size_t k = 0; k < n; ++k)
    printf("%.3f%+.3fi\n", creal(out[k]), cimag(out[k]));

  free(in);
  spiralFreeKernel(kernel);
  return 0;
}
