//===- Statistics.h - Counting what icode does ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_TRANSFORMS_STATISTICS_H
#define SPIRAL_DIALECT_ICODE_TRANSFORMS_STATISTICS_H

#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"

namespace spiral::icode {

/// What one run of some icode does. Operations are counted per lane, and a
/// multiply-add is one addition and one multiplication.
struct Statistics {
  /// Fails, with a diagnostic, at a loop without constant bounds.
  static FailureOr<Statistics> count(Operation *code);

  int64_t adds = 0, muls = 0;
  /// The reals that are stored.
  int64_t stores = 0;
  /// The size of the distinct tables of constants and of indices.
  int64_t tableBytes = 0;
  /// What a rank sends to others.
  int64_t messages = 0, bytesSent = 0;
  /// How often each kind of op runs, whatever its lanes. Multiply-adds count as
  /// multiplications.
  struct Instructions {
    int64_t additions = 0, multiplications = 0, shuffles = 0, loads = 0,
            stores = 0;
  } instructions;
};

} // namespace spiral::icode

#endif // SPIRAL_DIALECT_ICODE_TRANSFORMS_STATISTICS_H
