//===- Problems.h - Functions as keys of wisdom -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_PROBLEMS_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_PROBLEMS_H

#include "Dialect/OL/IR/OLOps.h"
#include "Search/Wisdom.h"

namespace spiral::ol {

/// What a key holds besides the IR.
struct Request {
  std::string cpu;
  /// Empty for any, with a preference for time.
  std::string metric;
  /// The lanes, if the user fixed them.
  std::optional<int64_t> lanes;
  /// The most threads, and the size of the cache if the user fixed it.
  int64_t threads = 1;
  std::optional<int64_t> cacheBytes;
};

/// The key of a canonical function. If it has one formula, the problem is that
/// formula with the layouts of its arrays; otherwise it is a hash of the IR.
search::WisdomKey getWisdomKey(Operation *function, const Request &request);

/// The `fitted` of an entry, from the function with its tags pushed down.
std::string getFittedName(Operation *fitted);

/// What wisdom has served.
struct Replay {
  DenseSet<OpOperand *> roots;
  /// That of the last entry, or empty if there was none.
  std::string metric;
};

/// Follows the entry for `function`, or else that for each of its formulas.
FailureOr<Replay> replayWisdom(Operation *function,
                               const search::Wisdom &wisdom,
                               const Request &request);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_PROBLEMS_H
