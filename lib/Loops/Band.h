//===- Band.h - The outer loops of a perfect nest ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_BAND_H
#define SPIRAL_LIB_LOOPS_BAND_H

#include "Dependences.h"

namespace spiral::loops {

/// Loops that are each all of the body of the one before. They can be replaced
/// by any loops that run the innermost body for the same counters.
class Band {
public:
  /// One of the new loops. It runs in ascending order of `sign` · `symbol`.
  struct Axis {
    Symbol symbol;
    int64_t sign = 1;
    /// The loop whose counter it has, or else the name of a new one.
    const Loop *loop = nullptr;
    std::string name;
  };
  /// When an iteration runs, as a vector in lexicographic order.
  using Schedule = function_ref<SmallVector<Affine>(Side)>;

  Band(Rewrite &rewrite, const Node &root) : model(rewrite, &root) {}

  /// Takes in `depth` loops.
  llvm::Error open(size_t depth);

  SmallVector<Affine> getTime(Side side);
  Axis getAxis(size_t level);
  /// Whether the bounds of one loop need the counter of another.
  bool needs(size_t level, size_t other) const {
    return loops[level].mentions(loops[other].counter);
  }
  const Node &getBody() const { return loops.back().getBody(); }

  /// Refuses to reverse a dependence within `reversed`.
  llvm::Error check(const Set &reversed);
  llvm::Error check(Schedule schedule);

  /// Headers that run through the iterations in the order of `axes`, where
  /// `definitions` ties their symbols to the counters.
  llvm::Expected<std::string> scan(ArrayRef<Axis> axes, const Set &definitions);
  /// Replaces the nest by `headers` and the body.
  void close(StringRef headers, StringRef body);

  Model model;
  std::vector<Loop> loops;

private:
  llvm::Error checkNames();
  llvm::Expected<std::string> getHeader(const Axis &axis,
                                        ArrayRef<Linear> constraints,
                                        ArrayRef<Axis> later);
};

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_BAND_H
