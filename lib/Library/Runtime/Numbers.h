//===- Numbers.h - The choices of rules ---------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_NUMBERS_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_NUMBERS_H

#include "Problem.h"

/// Positions in a table have 32 bits.
enum { LargestPrime = INT32_MAX, MostChoices = 96 };

/// Of n > 1.
static ptrdiff_t leastPrimeFactor(ptrdiff_t n) {
  for (ptrdiff_t d = 2; d * d <= n; d += 1 + (d > 2))
    if (n % d == 0)
      return d;
  return n;
}

static uint64_t powerMod(uint64_t base, uint64_t exponent, uint64_t prime) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base = base * base % prime)
    if (exponent % 2)
      result = result * base % prime;
  return result;
}

static bool isGenerator(ptrdiff_t g, ptrdiff_t prime) {
  for (ptrdiff_t rest = prime - 1; rest > 1;) {
    ptrdiff_t factor = leastPrimeFactor(rest);
    if (powerMod(g, (prime - 1) / factor, prime) == 1)
      return false;
    rest /= factor;
  }
  return true;
}

static bool isRadix(const int *radices, ptrdiff_t n) {
  while (*radices && *radices != n)
    ++radices;
  return *radices;
}

/// The least prime factor of n that is no radix, or 0 if n is smooth.
static ptrdiff_t findRoughFactor(const int *radices, ptrdiff_t n) {
  while (n > 1) {
    ptrdiff_t factor = leastPrimeFactor(n);
    if (!isRadix(radices, factor))
      return factor;
    n /= factor;
  }
  return 0;
}

static int listDivisors(const int *radices, ptrdiff_t n, int breadth,
                        ptrdiff_t *choices) {
  int count = 0;
  for (const int *radix = radices; *radix && count < breadth; ++radix)
    if (*radix < n && n % *radix == 0)
      choices[count++] = *radix;
  ptrdiff_t rough = findRoughFactor(radices, n);
  if (rough && rough < n && !isRadix(radices, n))
    choices[count++] = rough;
  return count;
}

static int listLengths(const int *radices, ptrdiff_t n, int breadth,
                       ptrdiff_t *choices) {
  static const int oddParts[] = {1, 3, 5, 9, 15, 7, 25, 27, 45, 0};
  if (isRadix(radices, n) || !findRoughFactor(radices, n))
    return 0;
  int count = 0;
  for (const int *odd = oddParts; *odd && count < breadth; ++odd) {
    ptrdiff_t length = *odd;
    while (length < 2 * n - 1)
      length *= 2;
    if ((count == 0 || length < choices[0]) && !findRoughFactor(radices, *odd))
      choices[count++] = length;
  }
  return count;
}

/// Lists about `breadth` choices at most, and returns their number.
static int listChoices(Offer offer, const int *radices, ptrdiff_t n,
                       int breadth, ptrdiff_t *choices) {
  choices[0] = 0;
  switch (offer) {
  case NoChoice:
    return 1;
  case Divisors:
    return listDivisors(radices, n, breadth, choices);
  case Lengths:
    return listLengths(radices, n, breadth, choices);
  case IfPrime:
    // A convolution within a convolution doubles the work and adds to the
    // error.
    return n > 2 && n <= LargestPrime && !isRadix(radices, n) &&
           leastPrimeFactor(n) == n &&
           (n < 64 || !findRoughFactor(radices, n - 1));
  }
  return 0;
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_NUMBERS_H
