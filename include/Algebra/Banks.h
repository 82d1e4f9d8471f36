//===- Banks.h - Permuting a stream through RAM banks -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_BANKS_H
#define SPIRAL_ALGEBRA_BANKS_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace spiral {

/// How `width` RAM banks perform y[i] = x[sources[i]] on words that arrive and
/// leave `width` in each beat. Draw an edge for each word, from the beat in
/// which it arrives to that in which it leaves. The graph is bipartite and
/// regular, so `width` colours suffice for its edges, and a word's colour is
/// its bank. For L(4, 2) at width 2, words 0 and 3 share a bank:
///   arriving (0 1)(2 3)    banks {0, 3} {1, 2}    leaving (0 2)(1 3)
struct BankPlan {
  /// `width` divides the number of `sources`. Blocks have at least `leastBlock`
  /// words, which divides it too.
  BankPlan(llvm::ArrayRef<int64_t> sources, int64_t width,
           int64_t leastBlock = 1);

  /// No word leaves its block of so many beats.
  int64_t blockBeats;
  /// The plan repeats after so many beats, which are whole blocks.
  int64_t periodBeats;
  /// The most beats by which a word moves forward.
  int64_t advance = 0;
  /// For each arriving word of one period.
  std::vector<int64_t> banks;
};

} // namespace spiral

#endif // SPIRAL_ALGEBRA_BANKS_H
