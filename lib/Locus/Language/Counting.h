//===- Counting.h - The number of points of a program -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_COUNTING_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_COUNTING_H

#include "Stages.h"

namespace spiral::locus::language {

/// A run that meets an empty range is no point, and one that a refused step
/// ends is a single point.
llvm::Expected<llvm::DynamicAPInt> countPoints(Program &program,
                                               Stages &stages);

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_COUNTING_H
