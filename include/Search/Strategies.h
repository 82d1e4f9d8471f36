//===- Strategies.h - Ways through a space ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_STRATEGIES_H
#define SPIRAL_SEARCH_STRATEGIES_H

#include "Search/Space.h"

#include <random>

namespace spiral::search {

/// A space and its scores, as a strategy sees them.
struct Landscape {
  /// The point with these answers, and with the untuned ones elsewhere.
  Point at(const Answers &answers) const;

  Space space;
  /// Lower is better, and a failure is infinite. Only the first call for a
  /// candidate takes time.
  std::function<double(const Candidate &)> score;
  std::function<bool()> isOver;
  std::mt19937_64 random;
};

/// Scores points until the search is over, or it finds no new ones.
struct Strategy {
  static llvm::ArrayRef<Strategy> all();
  /// The strategy of that name in any letter case, or null.
  static const Strategy *lookup(llvm::StringRef name);

  llvm::StringLiteral name;
  void (*run)(Landscape &);
};

/// Every point once, by ascending sum of regrets.
void searchExhaustively(Landscape &landscape);
/// Independent points, in which answers of low regret are likelier.
void searchRandomly(Landscape &landscape);
/// Changes one answer at a time for as long as that helps, and then leaps.
void climbHills(Landscape &landscape);
/// Breeds a population by exchanging subtrees and by drawing them anew.
void searchGenetically(Landscape &landscape);
/// Solves each named decision once, and reuses its n best subtrees wherever
/// the name recurs. A subtree is scored within a whole point, and so in its
/// real context. Each round considers more answers and a larger n.
void searchDynamically(Landscape &landscape);

} // namespace spiral::search

#endif // SPIRAL_SEARCH_STRATEGIES_H
