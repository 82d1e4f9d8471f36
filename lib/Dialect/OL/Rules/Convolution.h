//===- Convolution.h - What convolutions and filters share ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_OL_RULES_CONVOLUTION_H
#define SPIRAL_LIB_DIALECT_OL_RULES_CONVOLUTION_H

#include "Dialect/OL/Rules/Rule.h"

namespace spiral::ol {

inline bool isOnReals(OperatorType type) {
  return !type.isComplex() && !type.getModulus();
}

/// The first Cooley-Tukey step of the DFT of km reals. Row a of its k/2 + 1
/// rows of m has the frequencies a + k·b as its DFT.
Formula splitReals(int64_t k, int64_t m);

/// Its unscaled inverse.
Formula joinReals(int64_t k, int64_t m);

/// The k with which that step is one kernel.
constexpr int64_t maxRealRadix = 128;

/// Whether the cost model considers that step on n reals.
bool isRealRadix(int64_t k, int64_t n, Situation situation);

} // namespace spiral::ol

#endif // SPIRAL_LIB_DIALECT_OL_RULES_CONVOLUTION_H
