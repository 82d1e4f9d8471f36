//===- Numbers.h - The numbers in specifications --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_NUMBERS_H
#define SPIRAL_LIB_TARGET_SPL_NUMBERS_H

#include "Algebra/Size.h"
#include "Parser.h"

#include "llvm/ADT/StringMap.h"

namespace spiral::spl {

/// The values of index variables, by lower-case name.
using Variables = llvm::StringMap<int64_t>;

/// Whether `node` is made of numbers, `variables` and functions of numbers.
bool isNumber(const Node &node, const Variables &variables);

/// Evaluates a number. The result is exact where `Constant` can hold it, and
/// otherwise rounded to `long double`.
FailureOr<Constant> evaluateNumber(const Node &node,
                                   const Variables &variables);

FailureOr<int64_t> evaluateInteger(const Node &node,
                                   const Variables &variables);

/// Whether a condition holds, which is to say is not zero.
FailureOr<bool> evaluateCondition(const Node &node, const Variables &variables);

/// Whether `name` is that of a constant or of a function of numbers.
bool isNumberName(StringRef name);

/// Evaluates an integer from 1 to `Size::limit`.
FailureOr<Size> evaluateSize(const Node &node);

/// Checks that the call `node` has from `least` to `most` arguments.
LogicalResult checkArguments(const Node &node, size_t least, size_t most,
                             StringRef usage);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_NUMBERS_H
