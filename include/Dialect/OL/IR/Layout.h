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

/// How far element `i`, counted in row-major order, lies from the origin of
/// `array`: its base pointer, advanced by the offset if that is dynamic.
/// Nothing unless the shape and strides are static, no element lies before the
/// origin or 2^48 behind it, and the memory space is the default.
std::optional<Index> getLayout(MemRefType array);

/// Whether the origin of `array`, which is strided, is not its base pointer.
inline bool hasDynamicOffset(MemRefType array) {
  return ShapedType::isDynamic(array.getStridesAndOffset().second);
}

/// The elements from the origin to the end of `array`, if it has such a
/// layout.
std::optional<int64_t> getSpan(MemRefType array);

/// Whether `array` is a `memref<?xT>` of `real`s.
inline bool isDynamicArray(Type array, Type real) {
  return array == MemRefType::get(ShapedType::kDynamic, real);
}

/// Whether no two elements of `array`, which has such a layout, share memory.
bool isInjective(MemRefType array);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_LAYOUT_H
