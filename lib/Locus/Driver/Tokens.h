//===- Tokens.h - The words and numbers of a program's output ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_TOKENS_H
#define SPIRAL_LIB_LOCUS_DRIVER_TOKENS_H

#include "Settings.h"

namespace spiral::locus {

/// A number, a word or another character. Spaces only separate.
struct Token {
  StringRef text;
  std::optional<double> number;
  /// Whether it is a time or a rate, and so no result.
  bool isTiming = false;
};
using Tokens = SmallVector<Token>;

/// The token at the start of `text`.
Token takeToken(StringRef text);

/// Marks the numbers of a line such as "time: 0.2" or "3 ms". Two runs of the
/// baseline may well agree on such short ones.
void markTimings(Tokens &tokens);

/// Whether a wrong computation is likely to show in this line, unlike in a
/// title, in "N = 64", or in a number below `least` that is no error of its
/// own.
bool holdsResult(const Tokens &tokens, double least);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_TOKENS_H
