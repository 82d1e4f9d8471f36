//===- Filters.h - The names of filters and wavelets ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_FILTERS_H
#define SPIRAL_LIB_TARGET_SPL_FILTERS_H

#include "Blocks.h"

namespace spiral::spl {

bool isWaveletName(StringRef name);

FailureOr<Operator> translateFilt(const Node &node);
FailureOr<Operator> translateToeplitz(const Node &node);
FailureOr<Operator> translateCirculant(const Node &node);
FailureOr<Operator> translateDWT(const Node &node);
FailureOr<Operator> translateIDWT(const Node &node);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_FILTERS_H
