//===- Numbers.h - The choices of rules ---------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_NUMBERS_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_NUMBERS_H

#include "Problem.h"

/// Positions in a table have 32 bits.
enum { LargestPrime = INT32_MAX };
/// Each radix, and one prime beyond them.
enum { MostChoices = 64 };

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

/// The shortest first, with a little favour for a power of two.
static int listLengths(const int *radices, ptrdiff_t n, int breadth,
                       ptrdiff_t *choices) {
  static const int oddParts[] = {1, 3, 5, 7, 9, 15, 25, 27, 45, 0};
  if (isRadix(radices, n) || !findRoughFactor(radices, n))
    return 0;
  int count = 0;
  ptrdiff_t weights[sizeof oddParts / sizeof *oddParts];
  for (const int *odd = oddParts; *odd; ++odd) {
    if (findRoughFactor(radices, *odd))
      continue;
    // The last factor 4 fills the vectors.
    ptrdiff_t length = 4 * (ptrdiff_t)*odd;
    while (length < 2 * n - 1)
      length *= 2;
    ptrdiff_t weight = length * (*odd == 1 ? 28 : *odd < 20 ? 30 : 32);
    int place = count++;
    for (; place > 0 && weights[place - 1] > weight; --place) {
      choices[place] = choices[place - 1];
      weights[place] = weights[place - 1];
    }
    choices[place] = length;
    weights[place] = weight;
  }
  return (int)smaller(count, breadth / 3);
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
