//===- Report.h - What a search tells its user ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_REPORT_H
#define SPIRAL_SEARCH_REPORT_H

#include "Search/Tuner.h"
#include "Search/Wisdom.h"

#include "llvm/Support/JSON.h"

namespace spiral::search {

/// Views of one tuner's trials.
struct Report {
  /// One line, for a search that is under way.
  std::string getProgress() const;
  void printSummary(llvm::raw_ostream &os) const;
  llvm::json::Object getLog() const;
  /// A page that refers to no other file. `explanation` is HTML.
  std::string getPage(llvm::StringRef explanation) const;

  /// A value of `metric` as people read it.
  std::string format(llvm::StringRef metric, double value) const;
  /// The winner's value, and what it gains on the untuned candidate.
  std::string describeBest() const;
  std::string describeEffort() const;

  const Tuner &tuner;
  WisdomKey key;
  /// What the values of some metrics count.
  std::map<std::string, std::string, std::less<>> units;
  /// The operations of one call, from which its Gflop/s follow.
  double operations = 0;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_REPORT_H
