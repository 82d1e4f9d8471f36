// Finds the tones in a signal, with a kernel from
//   spiral-compile 'DFT(1024)' --name=dft -o dft.so

#include "dft.h"

#include <math.h>
#include <stdio.h>

enum { size = 1024 };

int main(void) {
  static double signal[size][2], spectrum[size][2];
  for (int t = 0; t < size; ++t)
    signal[t][0] =
        sin(2 * M_PI * 50 * t / size) + cos(2 * M_PI * 120 * t / size) / 4;

  dft(spectrum[0], signal[0]);

  for (int bin = 0; bin < size / 2; ++bin) {
    double amplitude = 2 * hypot(spectrum[bin][0], spectrum[bin][1]) / size;
    if (amplitude > 1e-9)
      printf("bin %d: amplitude %.3f\n", bin, amplitude);
  }
  return 0;
}
