//===- Moves.h - The steps that rules allow ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_MOVES_H
#define SPIRAL_LIB_STML_MOVES_H

#include "Attempt.h"

namespace spiral::stml {

struct Move {
  const Rule *rule;
  /// The state after it.
  const Term *result;
  /// Where in the file the code that it changes came from.
  unsigned offset;
  /// About how often that code runs.
  double frequency;
};

/// A place where a pattern matches, and the rule does not fire.
struct Miss {
  unsigned offset;
  std::string reason;
  size_t progress;
};

struct MoveFinder {
  std::vector<Move> find(const Term &state);

  Workshop &shop;
  const Window &window;
  ArrayRef<Rule> rules;
  /// Only code with a term that is at least this new is looked at.
  unsigned since = 0;
  /// Larger statements are matched, but not entered.
  unsigned largest = UINT_MAX;
  /// Collected unless null.
  std::vector<Miss> *misses = nullptr;
};

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_MOVES_H
