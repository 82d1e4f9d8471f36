//===- Roots.h - Computing the entries of tables ------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_ROOTS_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_ROOTS_H

#include "Arena.h"
#include "Numbers.h"

typedef struct {
  double re, im;
} Complex;

/// ω^e / divisor for e = a·2^shift + b, as h + (l + h·d). Here h + l is the
/// entry for a to twice the precision, and d = ω^b - 1 is small. So the result
/// is rounded little more than once.
typedef struct RootTable {
  struct RootTable *next;
  ptrdiff_t order, divisor;
  int shift;
  Complex *high, *low, *small;
} RootTable;

/// g^e mod `prime` for e below it.
typedef struct PowerTable {
  struct PowerTable *next;
  ptrdiff_t prime;
  uint32_t *powers;
  bool isComputed;
} PowerTable;

/// What all the plans for one problem share.
typedef struct {
  Arena arena;
  RootTable *roots;
  PowerTable *powers;
} Constants;

static const RootTable *getRoots(Constants *constants, ptrdiff_t order,
                                 ptrdiff_t divisor) {
  RootTable *table = constants->roots;
  while (table && (table->order != order || table->divisor != divisor))
    table = table->next;
  if (table)
    return table;
  int shift = 0;
  while ((ptrdiff_t)4 << 2 * shift <= order && (ptrdiff_t)128 << shift <= order)
    ++shift;
  ptrdiff_t fine = (ptrdiff_t)1 << shift, coarse = (order >> shift) + 1;
  table = allocate(&constants->arena, 1, sizeof *table);
  Complex *all = allocate(&constants->arena, 2 * coarse + fine, sizeof *all);
  if (!table || !all)
    return NULL;
  *table = (RootTable){constants->roots, order,           divisor, shift, all,
                       all + coarse,     all + 2 * coarse};
  const long double quarter = 1.57079632679489661923132169163975144L;
  for (ptrdiff_t a = 0; a < coarse; ++a) {
    // From the nearest axis, which makes those four exact.
    ptrdiff_t quarters = (8 * a * fine + order) / (2 * order);
    long double angle = quarter * (4 * a * fine - quarters * order) / order;
    long double c = cosl(angle) / divisor, s = sinl(angle) / divisor;
    const long double turned[] = {c, -s, -c, s, c};
    long double re = turned[quarters % 4], im = turned[(quarters + 3) % 4];
    Complex high = table->high[a] = (Complex){(double)re, (double)im};
    table->low[a] = (Complex){(double)(re - high.re), (double)(im - high.im)};
  }
  for (ptrdiff_t b = 0; b < fine; ++b) {
    double half = (double)(2 * quarter * b / order);
    table->small[b] = (Complex){-2 * sin(half) * sin(half), sin(2 * half)};
  }
  return constants->roots = table;
}

static inline Complex getRoot(const RootTable *table, ptrdiff_t exponent) {
  ptrdiff_t a = exponent >> table->shift;
  Complex h = table->high[a], l = table->low[a];
  Complex d = table->small[exponent - (a << table->shift)];
  return (Complex){h.re + (l.re + (h.re * d.re - h.im * d.im)),
                   h.im + (l.im + (h.re * d.im + h.im * d.re))};
}

/// Its entries are still to be computed.
static PowerTable *getPowers(Constants *constants, ptrdiff_t prime) {
  for (PowerTable *table = constants->powers; table; table = table->next)
    if (table->prime == prime)
      return table;
  PowerTable *table = allocate(&constants->arena, 1, sizeof *table);
  uint32_t *powers = allocate(&constants->arena, prime, sizeof *powers);
  if (!table || !powers)
    return NULL;
  *table = (PowerTable){constants->powers, prime, powers};
  return constants->powers = table;
}

static const uint32_t *computePowers(PowerTable *table) {
  uint32_t *powers = table->powers;
  if (table->isComputed)
    return powers;
  table->isComputed = true;
  ptrdiff_t prime = table->prime, g = 1;
  while (!isGenerator(g, prime))
    ++g;
  // Several chains, whose divisions overlap.
  enum { Chains = 8 };
  uint64_t leap = powerMod(g, Chains, prime);
  for (ptrdiff_t e = 0; e < prime; ++e)
    powers[e] = e < Chains ? powerMod(g, e, prime)
                           : powers[e - Chains] * leap % (uint64_t)prime;
  return powers;
}

/// A `Source`, ready to be read. It has `stored` entries, or else `roots`.
typedef struct {
  const RootTable *roots;
  const uint32_t *powers;
  const Real *stored;
  bool isMean;
} Entries;

static ptrdiff_t productMod(ptrdiff_t a, ptrdiff_t b, ptrdiff_t order) {
  ptrdiff_t small;
  ptrdiff_t rest = __builtin_mul_overflow(a, b, &small)
                       ? (ptrdiff_t)(__extension__(__int128) a * b % order)
                   : small > -order && small < order ? small
                                                     : small % order;
  return rest < 0 ? rest + order : rest;
}

static inline ptrdiff_t sumMod(ptrdiff_t a, ptrdiff_t b, ptrdiff_t order) {
  return a + b >= order ? a + b - order : a + b;
}

/// Computes the entries from (u, v) on along `axis`.
static void computeEntries(const Entries *entries, ptrdiff_t u, ptrdiff_t v,
                           const Axis *axis, ptrdiff_t count, Complex *values) {
  ptrdiff_t du = axis->u, dv = axis->v;
  if (entries->stored) {
    for (ptrdiff_t j = 0; j < count; ++j, u += du)
      values[j] = (Complex){entries->stored[2 * u], entries->stored[2 * u + 1]};
    return;
  }
  const RootTable roots = *entries->roots;
  ptrdiff_t order = roots.order;
  if (entries->powers) {
    for (ptrdiff_t j = 0; j < count; ++j, u += du, v += dv)
      values[j] = getRoot(&roots, productMod(entries->powers[u], v, order));
  } else {
    // The exponent is quadratic in j.
    ptrdiff_t exponent = productMod(u, v, order);
    ptrdiff_t first =
        sumMod(productMod(u + du, dv, order), productMod(du, v, order), order);
    ptrdiff_t second = productMod(2 * du, dv, order);
    for (ptrdiff_t j = 0; j < count; ++j) {
      values[j] = getRoot(&roots, exponent);
      exponent = sumMod(exponent, first, order);
      first = sumMod(first, second, order);
    }
  }
  for (ptrdiff_t j = 0; entries->isMean && j < count; ++j)
    values[j] = (Complex){(1 + values[j].re) / 2, values[j].im / 2};
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_ROOTS_H
