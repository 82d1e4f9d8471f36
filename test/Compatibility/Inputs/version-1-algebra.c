#include <stdio.h>

int kernel(double *x, const double *u, const double *a, const double *b);

int main(void) {
  const double u[] = {1, 2, 99, 3}, a[] = {1, 1}, b[] = {4, 15.5};
  double x[2];
  int status = kernel(x, u, a, b);
  printf("%d: %.3f %.3f\n", status, x[0], x[1]);
  return 0;
}
