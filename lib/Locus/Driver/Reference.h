//===- Reference.h - What a variant must print ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_REFERENCE_H
#define SPIRAL_LIB_LOCUS_DRIVER_REFERENCE_H

#include "Settings.h"

#include <map>

namespace spiral::locus {

/// The streams and files of one run, by the name that a message gives them.
using Transcript = std::map<std::string, std::string>;

/// The time that a run reports for itself, in its own unit.
std::optional<double> findReportedTime(const Transcript &transcript,
                                       const Settings &settings);

struct Difference {
  std::string description, place;
};

/// Runs of the baseline. Where they differ, a variant may differ too.
struct Reference {
  /// Says where `transcript` departs from them, if it does.
  std::optional<Difference> findDifference(const Transcript &transcript,
                                           const Settings &settings) const;
  /// Whether a wrong result could show in what is compared. Sets `isTiny`.
  bool findResults(const Settings &settings);

  std::vector<Transcript> runs;
  /// Whether all results would vanish in the default absolute tolerance.
  bool isTiny = false;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_REFERENCE_H
