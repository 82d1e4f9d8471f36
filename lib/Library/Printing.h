//===- Printing.h - The generated part of a library, as C -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_PRINTING_H
#define SPIRAL_LIB_LIBRARY_PRINTING_H

#include "BaseCases.h"

namespace spiral::library {

/// Prints a function for each rule of each step, and the `catalogue`.
void printSteps(const Closure &closure, const LibraryOptions &options,
                raw_ostream &os);

/// Prints a function for each base case, and their list.
LogicalResult printBaseCases(const Closure &closure, ArrayRef<BaseCase> cases,
                             int64_t bits, raw_ostream &os);

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_PRINTING_H
