//===- Trigonometry.h - The shapes of the real transforms -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_TRIGONOMETRY_H
#define SPIRAL_DIALECT_OL_IR_TRIGONOMETRY_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// The entries cos(2π·(2k + row)·(2l + column) / (4·period)), or the sines.
/// DCT2(n), with cos(π·k·(2l + 1) / 2n), has period 2n, row 0 and column 1.
struct Sinusoid {
  /// Nothing for the transforms that have another form.
  static std::optional<Sinusoid> of(TrigKind kind, int64_t n);

  int64_t period, row, column;
  bool isSine;
};

/// The kind whose matrices are the transposes.
TrigKind getTransposedKind(TrigKind kind);

/// The columns and the rows of the transform of size n.
inline std::pair<Size, Size> getTrigShape(TrigKind kind, Size n) {
  return {kind == TrigKind::MDCT ? n * 2 : n,
          kind == TrigKind::IMDCT ? n * 2 : n};
}

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_TRIGONOMETRY_H
