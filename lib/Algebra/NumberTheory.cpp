//===- NumberTheory.cpp - Divisors and roots of unity ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/NumberTheory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numbers>
#include <numeric>

using namespace spiral;

/// A proper divisor of the composite n, by Pollard's method: x -> x² + c enters
/// a cycle mod each factor long before it does mod n.
static int64_t findDivisor(int64_t n) {
  for (int64_t c = 1;; ++c) {
    auto step = [&](int64_t x) { return (mulMod(x, x, n) + c) % n; };
    int64_t divisor = 1;
    for (int64_t slow = 2, fast = step(2); divisor == 1;
         slow = step(slow), fast = step(step(fast)))
      divisor = std::gcd(fast - slow, n);
    if (divisor != n)
      return divisor;
  }
}

llvm::SmallVector<int64_t> spiral::primeFactors(int64_t n) {
  constexpr int64_t mostTried = 1 << 12;
  llvm::SmallVector<int64_t> factors;
  for (int64_t p = 2; p * p <= n && p < mostTried; ++p)
    for (; n % p == 0; n /= p)
      factors.push_back(p);
  if (n >= mostTried * mostTried && !isPrime(n)) {
    int64_t divisor = findDivisor(n);
    factors.append(primeFactors(divisor));
    factors.append(primeFactors(n / divisor));
    llvm::sort(factors);
  } else if (n > 1) {
    factors.push_back(n);
  }
  return factors;
}

llvm::SmallVector<int64_t> spiral::divisors(int64_t n) {
  llvm::SmallVector<int64_t> result = {1};
  int64_t previous = 0;
  size_t perPower = 0;
  for (int64_t p : primeFactors(n)) {
    if (std::exchange(previous, p) != p)
      perPower = result.size();
    for (size_t end = result.size(), i = end - perPower; i < end; ++i)
      result.push_back(result[i] * p);
  }
  llvm::sort(result);
  return result;
}

// Miller and Rabin's test, which these bases decide for all 64-bit numbers.
bool spiral::isPrime(int64_t n) {
  constexpr std::array bases = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (n <= bases.back())
    return llvm::is_contained(bases, n);
  int twos = llvm::countr_zero<uint64_t>(n - 1);
  return llvm::all_of(bases, [&](int64_t base) {
    int64_t x = powerMod(base, (n - 1) >> twos, n);
    bool passes = x == 1;
    for (int squarings = 0; squarings < twos; ++squarings, x = mulMod(x, x, n))
      passes |= x == n - 1;
    return passes;
  });
}

int64_t spiral::mulMod(int64_t a, int64_t b, int64_t n) {
  return llvm::mod(static_cast<int64_t>(static_cast<__int128>(a) * b % n), n);
}

int64_t spiral::inverseMod(int64_t a, int64_t n) {
  // Euclid's algorithm, keeping remainder = a·x mod n.
  int64_t remainder = n, x = 0, next = llvm::mod(a, n), nextX = 1;
  while (next != 0) {
    int64_t quotient = remainder / next;
    remainder = std::exchange(next, remainder - quotient * next);
    x = std::exchange(nextX, x - quotient * nextX);
  }
  return llvm::mod(x, n);
}

int64_t spiral::powerMod(int64_t base, int64_t exponent, int64_t n) {
  int64_t power = 1 % n;
  for (; exponent != 0; exponent /= 2, base = mulMod(base, base, n))
    if (exponent % 2 != 0)
      power = mulMod(power, base, n);
  return power;
}

bool spiral::isGenerator(int64_t g, int64_t p) {
  return g % p != 0 && llvm::none_of(primeFactors(p - 1), [&](int64_t q) {
           return powerMod(g, (p - 1) / q, p) == 1;
         });
}

int64_t spiral::leastGenerator(int64_t p) {
  int64_t g = 1;
  while (!isGenerator(g, p))
    ++g;
  return g;
}

int64_t spiral::balancedMod(int64_t k, int64_t n) {
  int64_t residue = llvm::mod(k, n);
  return 2 * residue >= n || n == 1 ? residue - n : residue;
}

long double spiral::cosPi(int64_t a, int64_t b) {
  constexpr long double pi = std::numbers::pi_v<long double>;
  a = std::abs(balancedMod(a, 2 * b));
  if (2 * a > b)
    return -cosPi(b - a, b);
  if (4 * a > b)
    return std::sin(pi * (b - 2 * a) / (2 * b));
  return std::cos(pi * a / b);
}

WideComplex spiral::rootOfUnity(int64_t n, int64_t k) {
  k %= n;
  return {cosPi(2 * k, n), cosPi(4 * k - n, 2 * n)};
}
