//===- NumberTheory.h - Divisors and roots of unity -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_NUMBERTHEORY_H
#define SPIRAL_ALGEBRA_NUMBERTHEORY_H

#include "llvm/ADT/SmallVector.h"

#include <complex>
#include <cstdint>

namespace spiral {

/// The numbers of reference results and of tables before they are rounded.
using WideComplex = std::complex<long double>;

/// The prime factors of n ≥ 1, ascending and repeated: 12 -> 2, 2, 3.
llvm::SmallVector<int64_t> primeFactors(int64_t n);

/// The divisors of n ≥ 1, ascending: 12 -> 1, 2, 3, 4, 6, 12.
llvm::SmallVector<int64_t> divisors(int64_t n);

bool isPrime(int64_t n);

/// a·b mod n, in [0, n), for any a and b.
int64_t mulMod(int64_t a, int64_t b, int64_t n);

/// The x in [0, n) with a·x = 1 mod n, for a coprime to n.
int64_t inverseMod(int64_t a, int64_t n);

/// base^exponent mod n, for exponent ≥ 0.
int64_t powerMod(int64_t base, int64_t exponent, int64_t n);

/// Whether the powers of g are all the nonzero residues of the prime p.
bool isGenerator(int64_t g, int64_t p);

/// The least generator mod the prime p.
int64_t leastGenerator(int64_t p);

/// The residue of k mod n that is nearest zero, -1 before 1: 7 mod 8 -> -1.
int64_t balancedMod(int64_t k, int64_t n);

/// cos(π·a/b). The angle is reduced exactly, so symmetric values are equal.
long double cosPi(int64_t a, int64_t b);

/// exp(2πi·k/n).
WideComplex rootOfUnity(int64_t n, int64_t k);

} // namespace spiral

#endif // SPIRAL_ALGEBRA_NUMBERTHEORY_H
