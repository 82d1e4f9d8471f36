//===- Arithmetic.h - Simplifying while building --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_TRANSFORMS_ARITHMETIC_H
#define SPIRAL_DIALECT_ICODE_TRANSFORMS_ARITHMETIC_H

#include "Dialect/ICode/IR/ICodeOps.h"

namespace spiral::icode {

/// A value that need not exist yet: factor · value · other, where a null
/// `value` or `other` stands for 1.
struct Scaled {
  Scaled(Real factor = 0) : factor(std::move(factor)) {}
  Scaled(Value value, Real factor = 1)
      : factor(std::move(factor)), value(value) {}

  Real factor;
  Value value, other;
};

/// Builds straight-line arithmetic on values of one type. Constant factors,
/// signs among them, ride along with a value until an addition or a store needs
/// them. So products with 0 and ±1 vanish, negations become subtractions,
/// c·a + c·b takes one product, and equal operations are built once.
class Arithmetic {
public:
  /// With `fuseConstants`, a·x + b·y becomes a·fma(b/a, y, x), which leaves the
  /// factor a for the next addition to absorb.
  Arithmetic(OpBuilder &builder, Location loc, Type type,
             bool fuseConstants = false)
      : builder(builder), loc(loc), type(type), fuseConstants(fuseConstants) {}

  void setLocation(Location location) { loc = location; }

  Scaled add(Scaled a, Scaled b);
  Scaled subtract(const Scaled &a, const Scaled &b) {
    return add(a, scale(b, -1));
  }
  Scaled scale(Scaled a, const Real &factor);
  Scaled multiply(const Scaled &a, const Scaled &b);
  /// A product that the addition it goes to will make a multiply-add.
  Scaled multiplyLater(const Scaled &a, const Scaled &b);
  Value materialize(const Scaled &a);

private:
  Scaled withoutFactor(const Scaled &a);
  Scaled withoutProduct(const Scaled &a);
  Scaled addValues(const Scaled &a, const Scaled &b);
  Scaled fuse(Value x, Value y, bool negate, const Scaled &addend);
  Value negate(Value value);
  Value constant(const Real &value);
  template <typename Op>
  Value binary(Value a, Value b);
  Value fma(Value x, Value y, Value z, bool negateProduct, bool negateAddend);

  OpBuilder &builder;
  Location loc;
  Type type;
  bool fuseConstants;
  DenseMap<Attribute, Value> constants;
  /// The ops built so far, by kind, operands and signs.
  DenseMap<std::tuple<TypeID, Value, Value, Value, unsigned>, Value> numbered;
};

} // namespace spiral::icode

#endif // SPIRAL_DIALECT_ICODE_TRANSFORMS_ARITHMETIC_H
