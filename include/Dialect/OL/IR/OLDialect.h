//===- OLDialect.h - The ol dialect, its type and attributes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLDIALECT_H
#define SPIRAL_DIALECT_OL_IR_OLDIALECT_H

#include "Algebra/Polynomial.h"
#include "Algebra/Size.h"
#include "Algebra/Table.h"
#include "Support/LLVM.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

namespace spiral::ol {

/// An input or output of an operator.
struct Port {
  Type element;
  Size size;

  /// The reals in one element, and in the whole vector.
  int64_t parts() const { return isa<ComplexType>(element) ? 2 : 1; }
  int64_t reals() const { return size.value() * parts(); }

  int64_t elementBytes() const;
  /// The element type of an array for this port.
  Type getStorage() const;

  friend bool operator==(const Port &, const Port &) = default;
  friend llvm::hash_code hash_value(const Port &port) {
    return llvm::hash_combine(port.element, port.size);
  }
};

/// Whether arrays can be made of `type`: f32, f64, i32 or i64.
inline bool isRealType(Type type) {
  return type.isF32() || type.isF64() || type.isSignlessInteger(32) ||
         type.isSignlessInteger(64);
}

constexpr int64_t maxLanes = 64;
constexpr int64_t cacheLineBytes = 64;

/// Whether `lanes` is a supported number of SIMD lanes.
inline bool isLaneCount(int64_t lanes) {
  return lanes >= 1 && lanes <= maxLanes && llvm::isPowerOf2_64(lanes);
}
LogicalResult verifyLanes(function_ref<InFlightDiagnostic()> emitError,
                          int64_t lanes);

/// A transform within so many elements keeps complex numbers interleaved. It
/// has few passes, so parting them would cost more than twiddle factors save.
constexpr int64_t maxInterleavedSpan = 256;

/// The `ol.lanes` of the nearest op that has any, from `op` outwards, or 1.
int64_t lookupLanes(Operation *op);

} // namespace spiral::ol

#include "Dialect/OL/IR/OLAttrInterfaces.h.inc"
#include "Dialect/OL/IR/OLDialect.h.inc"
#include "Dialect/OL/IR/OLEnums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/OL/IR/OLTypes.h.inc"

#define GET_ATTRDEF_CLASSES
#include "Dialect/OL/IR/OLAttrs.h.inc"

namespace spiral::ol {

/// The one of `tags` that is a `Tag`, or null. There may be no `tags`.
template <typename Tag>
Tag findTag(ArrayAttr tags) {
  for (Attribute tag : tags ? tags.getValue() : ArrayRef<Attribute>())
    if (isa<Tag>(tag))
      return cast<Tag>(tag);
  return nullptr;
}

/// Both lists in order of depth. Of two tags of one kind, the `outer` wins.
ArrayAttr mergeTags(ArrayAttr outer, ArrayAttr inner);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_OLDIALECT_H
