//===- Wavelets.cpp - The filters of named wavelets -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With y = (2 - z - 1/z)/4, the two low-pass filters of a wavelet with p
// vanishing moments multiply to 2·(1 - y)^p·P(y), where
//   P(y) = Σ C(p - 1 + k, k)·y^k,  k < p
// The families differ in how they share the roots of P.
//
//===----------------------------------------------------------------------===//

#include "Algebra/FilterBank.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <complex>
#include <numbers>

using namespace spiral;

namespace {
/// A complex number of 113 bits, as the roots are too ill-conditioned for less.
struct Quad {
  Quad(llvm::APFloat re, llvm::APFloat im)
      : re(std::move(re)), im(std::move(im)) {}
  Quad(double x = 0, double y = 0) : re(x), im(y) {
    bool losesBits;
    for (llvm::APFloat *part : {&re, &im})
      part->convert(llvm::APFloat::IEEEquad(),
                    llvm::RoundingMode::NearestTiesToEven, &losesBits);
  }

  Quad operator+(const Quad &z) const { return {re + z.re, im + z.im}; }
  Quad operator-(const Quad &z) const { return {re - z.re, im - z.im}; }
  Quad operator*(const Quad &z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }
  Quad operator/(const Quad &z) const {
    llvm::APFloat norm = z.re * z.re + z.im * z.im;
    return *this * Quad(z.re / norm, -z.im / norm);
  }

  std::complex<double> round() const {
    Quad z = *this;
    bool losesBits;
    for (llvm::APFloat *part : {&z.re, &z.im})
      part->convert(llvm::APFloat::IEEEdouble(),
                    llvm::RoundingMode::NearestTiesToEven, &losesBits);
    return {z.re.convertToDouble(), z.im.convertToDouble()};
  }

  llvm::APFloat re, im;
};
} // namespace

/// The roots of P, by the iteration of Durand and Kerner.
static std::vector<Quad> findRoots(int64_t p) {
  std::vector<Quad> coefficients = {1}, roots;
  for (int k = 1; k < p; ++k) {
    coefficients.push_back(coefficients.back() *
                           static_cast<double>(p - 1 + k) / k);
    std::complex<double> start =
        std::polar(0.3, 6.0 * k / static_cast<double>(p));
    roots.emplace_back(start.real(), start.imag());
  }
  for (double largestStep = 1; largestStep > 1e-24;) {
    largestStep = 0;
    for (Quad &root : roots) {
      Quad value, slope = coefficients.back();
      for (const Quad &c : llvm::reverse(coefficients))
        value = value * root + c;
      for (const Quad &other : roots)
        if (&other != &root)
          slope = slope * (root - other);
      root = root - value / slope;
      largestStep = std::max(largestStep, std::abs((value / slope).round()));
    }
  }
  return roots;
}

/// The z inside the unit circle that gives y: z² - 2bz + 1 = 0 for b = 1 - 2y.
static Quad toZ(const Quad &y) {
  Quad b = Quad(1) - y * 2;
  std::complex<double> rough = b.round() + std::sqrt((b * b - 1).round());
  rough = std::abs(rough) < 1 ? rough : 1.0 / rough;
  Quad z(rough.real(), rough.imag());
  for (int newtonSteps = 0; newtonSteps < 2; ++newtonSteps)
    z = (z * z - 1) / ((z - b) * 2);
  return z;
}

/// The filter with p zeros at -1 and these others, whose taps add up to √2.
static std::vector<Constant> withZeros(int64_t p, std::vector<Quad> zeros) {
  zeros.insert(zeros.end(), p, -1);
  std::vector<Quad> taps = {1};
  Quad sum = 1;
  for (const Quad &zero : zeros) {
    taps.emplace_back();
    for (size_t l = taps.size() - 1; l > 0; --l)
      taps[l] = taps[l] - zero * taps[l - 1];
    sum = sum * (Quad(1) - zero);
  }
  if (taps.size() == 2)
    return {Real::sqrt(2) / 2, Real::sqrt(2) / 2};

  Quad rough = std::numbers::sqrt2, gain = (rough + Quad(2) / rough) / 2 / sum;
  std::vector<Constant> rounded;
  for (const Quad &unscaled : taps) {
    // Fractions of 64-bit integers simplify best.
    Quad tap = unscaled * gain * 0x1p62;
    double most = std::round(tap.round().real());
    rounded.emplace_back(
        Real(Rational(std::llround(most) +
                      std::llround((tap - most).round().real())) *
             Rational(2).pow(-62)));
  }
  return rounded;
}

/// The high-pass filter is the low-pass one of the inverse, with signs in turn.
static FilterBank withInverse(std::vector<Constant> low,
                              std::vector<Constant> inverse) {
  for (size_t l = 0; l < inverse.size(); l += 2)
    inverse[l] = -inverse[l].re;
  return FilterBank::convolvingWith(std::move(low), std::move(inverse));
}

FilterBank FilterBank::daubechies(int64_t moments) {
  std::vector<Quad> zeros = findRoots(moments);
  llvm::transform(zeros, zeros.begin(), toZ);
  std::vector<Constant> taps = withZeros(moments, zeros);
  return withInverse({taps.rbegin(), taps.rend()}, taps);
}

/// Of the three roots, the real one goes to the seven taps of the inverse.
FilterBank FilterBank::cdf97() {
  std::vector<Quad> zeros[2];
  for (const Quad &y : findRoots(4))
    llvm::append_values(zeros[std::abs(y.round().imag()) < 1e-9], toZ(y),
                        Quad(1) / toZ(y));
  std::vector<Constant> nine = withZeros(4, zeros[0]),
                        seven = withZeros(4, zeros[1]);
  nine.insert(nine.begin(), 0);
  seven.insert(seven.begin(), 0);
  return withInverse(nine, seven);
}
