//===- FilterBank.h - Pairs of wavelet filters ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_FILTERBANK_H
#define SPIRAL_ALGEBRA_FILTERBANK_H

#include "Algebra/Constant.h"

#include <array>
#include <map>

namespace spiral {

/// A filter Σ c(t)·z^t, where z^t reads t positions ahead. No c(t) is zero.
using Laurent = std::map<int64_t, Real>;

/// A 2 × 2 matrix of filters, by rows.
using Polyphase = std::array<std::array<Laurent, 2>, 2>;

/// The matrix of the transposed operator, Pᵀ(1/z).
Polyphase transpose(const Polyphase &matrix);

/// Lifting steps, which have 1 on their diagonals, and lastly what remains:
/// their product, from the last to the first, is `matrix` to within rounding.
/// There are none if Euclid's algorithm takes no step, or an unstable one.
std::vector<Polyphase> factorIntoLiftingSteps(const Polyphase &matrix);

/// Two real filters of one length. Output k of each is
///   Σ taps[l]·x[2k + l - lead]
struct FilterBank {
  static constexpr int64_t maxLength = 256, maxVanishingMoments = 20;

  /// The bank that convolves with these filters, centred as in PyWavelets.
  static FilterBank convolvingWith(std::vector<Constant> low,
                                   std::vector<Constant> high);
  /// The orthogonal wavelet of least phase with 2·`moments` taps.
  static FilterBank daubechies(int64_t moments);
  /// The biorthogonal wavelet of Cohen, Daubechies and Feauveau.
  static FilterBank cdf97();

  /// What the two filters do to the even and to the odd inputs.
  Polyphase getPolyphase() const;
  /// The bank whose transpose inverts this one, if that has finite filters.
  std::optional<FilterBank> getDual() const;

  Constants low, high;
  int64_t lead = 0;
};

} // namespace spiral

#endif // SPIRAL_ALGEBRA_FILTERBANK_H
