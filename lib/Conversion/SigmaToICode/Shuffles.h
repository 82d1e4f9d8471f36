//===- Shuffles.h - Moving elements between lanes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_SHUFFLES_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_SHUFFLES_H

#include "Dialect/ICode/IR/ICodeOps.h"

namespace spiral {

/// One lane of one of a list of vectors.
struct Slot {
  unsigned vector;
  int64_t lane;
};
using Slots = SmallVector<Slot>;

/// Builds one vector for each of `targets`, whose lanes come from the given
/// slots of `sources`. All vectors have the same type.
///
/// Where k targets draw on the same k sources, as in a transposition, they
/// share a butterfly network of k·log₂k two-operand shuffles. Its stages are
/// chosen from those that are single instructions on SSE, AVX and NEON.
SmallVector<Value> buildShuffles(ImplicitLocOpBuilder &builder,
                                 ArrayRef<Value> sources,
                                 ArrayRef<Slots> targets);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_SHUFFLES_H
