//===- Layout.h - Vectors in strided memrefs ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_LAYOUT_H
#define SPIRAL_DIALECT_OL_IR_LAYOUT_H

#include "Algebra/Index.h"
#include "Support/LLVM.h"

#include "mlir/IR/BuiltinTypes.h"

namespace spiral::ol {

/// How far element `i`, counted in row-major order, lies from the base pointer
/// of `array`. Nothing unless the shape, strides and offset are static, no
/// element lies before the pointer or 2^48 behind it, and the memory space is
/// the default.
std::optional<Index> getLayout(MemRefType array);

/// The elements from the base pointer to the end of `array`, if it has such a
/// layout.
std::optional<int64_t> getSpan(MemRefType array);

/// Whether no two elements of `array`, which has such a layout, share memory.
bool isInjective(MemRefType array);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_LAYOUT_H
