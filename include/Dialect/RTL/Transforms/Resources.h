//===- Resources.h - What a circuit is made of ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_TRANSFORMS_RESOURCES_H
#define SPIRAL_DIALECT_RTL_TRANSFORMS_RESOURCES_H

#include "Dialect/RTL/IR/RTLOps.h"

namespace spiral::rtl {

/// Cells of an FPGA with 6-input lookup tables, 25 × 18 multipliers and block
/// RAMs of 18 kbit, as in Xilinx's 7 series.
struct Area {
  /// A slice has four lookup tables and eight flip-flops.
  int64_t getSlices() const {
    return std::max(llvm::divideCeilSigned(luts, 4),
                    llvm::divideCeilSigned(flipFlops, 8));
  }

  int64_t luts = 0, flipFlops = 0, dsps = 0, blockRAMs = 0;
};

/// The contents of a module, and of all its instances.
struct Resources {
  static Resources count(RTLModuleOp top);
  Resources &operator+=(const Resources &other);

  int64_t adders = 0, multipliers = 0, registerBits = 0, romBits = 0,
          ramBits = 0, ramWords = 0;
  /// What synthesis is likely to make of those.
  Area estimate;
};

/// The lookup tables that `rom` takes as logic, unless a block RAM suits it
/// better. A bit that depends on few bits of the address is cheap.
std::optional<int64_t> countLogic(RomOp rom);

} // namespace spiral::rtl

#endif // SPIRAL_DIALECT_RTL_TRANSFORMS_RESOURCES_H
