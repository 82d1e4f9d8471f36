//===- Rules.h - Breakdown rules for symbolic sizes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RULES_H
#define SPIRAL_LIB_LIBRARY_RULES_H

#include "Family.h"

namespace spiral::library {

/// The values that the planner tries for a rule's k.
enum class Offer : uint8_t { NoChoice, Divisors, IfPrime, Lengths };

/// transform(size) = rightSide. The size is n, or is linear in m, which the
/// planner solves it for.
struct Rule {
  StringRef name;
  Offer offer;
  Polynomial size;
  Family rightSide;
};

/// The rules for a name of `ol.family.transform`.
std::vector<Rule> getRules(StringRef name);
/// Those for the transforms that come from a real spectrum.
std::vector<Rule> getRealRules(StringRef name);

/// The transform of a constant size, if there is one.
std::optional<ol::Formula> getInstance(StringRef name, int64_t n);

/// A cosine or sine transform. FFTW's count each input twice that does not lie
/// on an axis of symmetry.
struct Trig {
  static std::optional<Trig> named(StringRef name);

  bool isSine;
  int64_t type, weight;
};

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_RULES_H
