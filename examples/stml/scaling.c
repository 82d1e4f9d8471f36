// c = a v + b v, in two passes. The pragmas grant the laws of a vector space.
//   spiral-stml scaling.c --trace -o out.c

#include <stdio.h>

#pragma def is_vc_space(V, [ c, v ])
#pragma def vc_space(V, F, +, *)
#pragma def is_sc_field(F, [ a, b ])
#pragma def sc_field(F, float, +, -, *, /)

#define SIZE 1000
static float c[SIZE], v[SIZE];

static void scale(float a, float b) {
  for (int i = 0; i < SIZE; i++)
    c[i] = a * v[i];

  // The second term.
  for (int i = 0; i < SIZE; i++)
    c[i] += b * v[i];
}

int main(void) {
  v[7] = 3;
  scale(2, 0.5F);
  printf("%g\n", c[7]);
}
