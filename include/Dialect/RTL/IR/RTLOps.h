//===- RTLOps.h - The rtl dialect -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_IR_RTLOPS_H
#define SPIRAL_DIALECT_RTL_IR_RTLOPS_H

#include "Support/LLVM.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "Dialect/RTL/IR/RTLDialect.h.inc"

namespace spiral::rtl {
class RTLModuleOp;
} // namespace spiral::rtl

#define GET_OP_CLASSES
#include "Dialect/RTL/IR/RTLOps.h.inc"

namespace spiral::rtl {

constexpr StringLiteral clockName = "aclk", resetName = "aresetn";

inline unsigned bitsOf(Value wire) {
  return wire.getType().getIntOrFloatBitWidth();
}

/// The width of a wire that numbers `count` things.
inline unsigned bitsToNumber(int64_t count) {
  return std::max(llvm::Log2_64_Ceil(count), 1U);
}

/// Whether `name` is a letter or underscore, followed by those and digits.
bool isIdentifier(StringRef name);

/// Which of the implicit ports a module needs, for itself or its instances.
struct Clocking {
  /// That of each module in `design`, by name.
  static DenseMap<StringRef, Clocking> of(ModuleOp design);

  bool hasClock = false, hasReset = false;
};

} // namespace spiral::rtl

#endif // SPIRAL_DIALECT_RTL_IR_RTLOPS_H
