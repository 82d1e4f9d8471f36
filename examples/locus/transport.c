// Particles scatter between energy groups, in zones that mix materials. Fluxes
// have three indices, for moment (D), group (G) and zone (Z), and LAYOUT says
// in which order they lie in memory.

#include "clock.h"

#ifndef N
#define N 2048
#endif
enum { MOMENTS = 16, GROUPS = 32, MATERIALS = 3, ORDERS = 4 };

#define DGZ(d, g, z) (((d) * GROUPS + (g)) * N + (z))
#define DZG(d, g, z) (((d) * N + (z)) * GROUPS + (g))
#define GDZ(d, g, z) (((g) * MOMENTS + (d)) * N + (z))
#define GZD(d, g, z) (((g) * N + (z)) * MOMENTS + (d))
#define ZDG(d, g, z) (((z) * MOMENTS + (d)) * GROUPS + (g))
#define ZGD(d, g, z) (((z) * GROUPS + (g)) * MOMENTS + (d))
#ifndef LAYOUT
#define LAYOUT DGZ
#endif

static double before[MOMENTS * GROUPS * N], after[MOMENTS * GROUPS * N];
static double section[ORDERS][GROUPS][GROUPS][MATERIALS], shares[2 * N];
static int orders[MOMENTS], firstPart[N + 1], materials[2 * N];

static void scatter(void) {
#pragma @Locus loop=scatter
  for (int d = 0; d < MOMENTS; d++)
    for (int to = 0; to < GROUPS; to++)
      for (int from = 0; from < GROUPS; from++)
        for (int z = 0; z < N; z++)
          for (int part = firstPart[z]; part < firstPart[z + 1]; part++) {
            int material = materials[part];
            double share = shares[part];
            int order = orders[d];
            after[LAYOUT(d, to, z)] += section[order][to][from][material] *
                                       before[LAYOUT(d, from, z)] * share;
          }
}

int main(void) {
  for (int z = 0; z < N; z++) {
    firstPart[z + 1] = firstPart[z] + 1 + (z % 5 == 0);
    for (int part = firstPart[z]; part < firstPart[z + 1]; part++) {
      materials[part] = part % MATERIALS;
      shares[part] = z % 5 == 0 ? 0.5 : 1;
    }
  }
  for (int d = 0; d < MOMENTS; d++)
    for (int g = 0; g < GROUPS; g++) {
      orders[d] = d * ORDERS / MOMENTS;
      for (int z = 0; z < N; z++)
        before[LAYOUT(d, g, z)] = (d + 2 * g + 3 * z) % 8;
      for (int n = 0; n < GROUPS * MATERIALS; n++)
        section[orders[d]][g][n / MATERIALS][n % MATERIALS] = (g + n) % 4;
    }

  double start = now();
  scatter();
  double seconds = now() - start;
  // The sum must not depend on the layout.
  for (int d = 0; d < MOMENTS; d++)
    for (int g = 0; g < GROUPS; g++)
      for (int z = 0; z < N; z++)
        before[DGZ(d, g, z)] = after[LAYOUT(d, g, z)];
  report(now() - seconds, before, (size_t)MOMENTS * GROUPS * N);
}
