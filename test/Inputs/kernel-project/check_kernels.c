// Calls the kernels that spiral_add_kernel has made.
#include "square.h"
#include "threaded.h"
#include "twice.h"

enum { size = 1 << 18 };

int main(void) {
  static double x[size] = {5}, y[size];
  float impulse[12] = {3}, flat[12];
  square(flat, impulse);
  threaded(y, x);
  twice(y, x);
  return flat[10] != 3 || y[size - 1] != 5 || y[0] != 10;
}
