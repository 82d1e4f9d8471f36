//===- Core.h - A datapath as hardware --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_CORE_H
#define SPIRAL_CONVERSION_CORE_H

#include "Conversion/Datapath.h"
#include "Dialect/RTL/IR/RTLOps.h"

namespace spiral::fixed {

struct Core {
  /// Builds the module `name`, after the modules that it needs.
  static FailureOr<Core> build(OpBuilder &builder, Location loc, StringRef name,
                               const Datapath &datapath);

  /// Without gaps or stalls: the cycles from the last beat of the first frame
  /// to that of its result, and from one frame to the next.
  int64_t getLatency() const;
  int64_t getCyclesPerFrame() const;

  rtl::RTLModuleOp top;
  /// The units that a frame passes once, and those that it passes `laps` times.
  SmallVector<rtl::RTLModuleOp> line, loop;
  int64_t laps = 0;
  /// The beats of a frame.
  int64_t beats;
};

} // namespace spiral::fixed

#endif // SPIRAL_CONVERSION_CORE_H
