//===- Space.h - Spaces of decisions ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_SPACE_H
#define SPIRAL_SEARCH_SPACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace spiral::search {

/// What a point of a space stands for, as named texts that can be stored.
using Candidate = std::map<std::string, std::string>;

/// The texts that are not empty, with their names, on one line.
std::string describe(const Candidate &candidate);

/// A question with `count` answers. They are numbered from the most promising,
/// so 0 is the untuned one.
struct Decision {
  /// The fraction by which `option` is expected to be worse than option 0.
  double getRegret(int64_t option) const;

  std::string name;
  int64_t count = 1;
  /// Ascending, or empty if only the order is known.
  std::vector<double> regrets;
  int64_t answer = 0;
  /// How many of the following decisions arose from this answer.
  size_t descendants = 0;
};

/// Answers by the name of their decision.
using Answers = llvm::StringMap<int64_t>;

struct Point {
  /// The decision at `position` and its descendants.
  llvm::ArrayRef<Decision> getSubtree(size_t position) const {
    return llvm::ArrayRef(decisions).slice(position,
                                           1 + decisions[position].descendants);
  }
  /// The position of the decision of that name, or else the number of them.
  size_t find(llvm::StringRef name) const;

  /// In the order in which they were asked.
  std::vector<Decision> decisions;
  Candidate candidate;
};

/// `base`, with the answers of `decisions` in place of its own.
Answers getAnswers(llvm::ArrayRef<Decision> decisions, Answers base = {});

class Chooser;

/// A space is a function that asks for decisions, and later questions may
/// depend on earlier answers:
///   [](Chooser &chooser) {
///     int64_t tile = chooser.pick<int64_t>("tile", {32, 16, 64});
///     int64_t unroll = chooser.integer("unroll", 1, tile, 4);
///     return Candidate{{"flags", describe(tile, unroll)}};
///   }
using Space = std::function<Candidate(Chooser &)>;

/// Answers the questions of a space. A name stands for a subproblem: asked
/// again, it gets the same answer, and strategies carry its answer from one
/// point to another.
class Chooser {
public:
  using Policy = llvm::function_ref<int64_t(const Decision &)>;

  /// The point of `space` at which `policy` arrives.
  static Point walk(const Space &space, Policy policy);

  /// Asks `decision`, and passes the answer to `then`. What that asks in turn
  /// is the decision's subtree.
  int64_t decide(Decision decision,
                 llvm::function_ref<void(int64_t)> then = nullptr);

  template <typename T>
  T pick(std::string name, llvm::ArrayRef<T> options) {
    return options[decide({std::move(name), std::ssize(options)})];
  }
  /// A number from `least` to `most`, the nearer to `untuned` the likelier.
  int64_t integer(std::string name, int64_t least, int64_t most,
                  int64_t untuned);
  /// An order of 0, ..., `size` - 1, which is ascending when untuned.
  std::vector<int64_t> permutation(const std::string &name, int64_t size);

private:
  explicit Chooser(Policy policy) : policy(policy) {}

  Policy policy;
  std::vector<Decision> decisions;
  Answers given;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_SPACE_H
