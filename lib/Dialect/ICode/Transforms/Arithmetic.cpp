//===- Arithmetic.cpp - Simplifying while building ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Arithmetic.h"

using namespace spiral;
using namespace spiral::icode;

static bool isUnit(const Real &x) { return x == 1 || x == -1; }

/// Only such factors are merged or divided, so that no new constant, and no
/// value that goes without its factor, comes near overflow or underflow.
static bool isModerate(const Real &x) {
  long double magnitude = std::abs(x.value());
  return magnitude > 0x1p-10L && magnitude < 0x1p10L &&
         x.rationalPart().isWithin(INT64_MAX);
}

//===----------------------------------------------------------------------===//
// Value numbering
//===----------------------------------------------------------------------===//

Value Arithmetic::constant(const Real &value) {
  auto attr = RealAttr::get(builder.getContext(), value);
  Value &known = constants[attr];
  if (!known)
    known = ConstantOp::create(builder, loc, type, attr);
  return known;
}

template <typename Op>
Value Arithmetic::binary(Value a, Value b) {
  if (Op::template hasTrait<OpTrait::IsCommutative>())
    if (Value swapped = numbered.lookup({TypeID::get<Op>(), b, a, nullptr, 0}))
      return swapped;
  Value &known = numbered[{TypeID::get<Op>(), a, b, nullptr, 0}];
  if (!known)
    known = Op::create(builder, loc, a, b);
  return known;
}

Value Arithmetic::fma(Value x, Value y, Value z, bool negateProduct,
                      bool negateAddend) {
  Value &known = numbered[{TypeID::get<FmaOp>(), x, y, z,
                           2U * negateProduct + negateAddend}];
  if (!known)
    known = FmaOp::create(builder, loc, x, y, z, negateProduct, negateAddend);
  return known;
}

/// -(a - b) = b - a, and a multiply-add changes its signs.
Value Arithmetic::negate(Value value) {
  if (auto sub = value.getDefiningOp<SubOp>())
    return binary<SubOp>(sub.getRhs(), sub.getLhs());
  if (auto op = value.getDefiningOp<FmaOp>())
    return fma(op.getLhs(), op.getRhs(), op.getAddend(), !op.getNegateProduct(),
               !op.getNegateAddend());
  Value &known = numbered[{TypeID::get<NegOp>(), value, nullptr, nullptr, 0}];
  if (!known)
    known = NegOp::create(builder, loc, value);
  return known;
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

Scaled Arithmetic::withoutProduct(const Scaled &a) {
  return a.other ? Scaled(binary<MulOp>(a.value, a.other), a.factor) : a;
}

/// The same as ± a value.
Scaled Arithmetic::withoutFactor(const Scaled &a) {
  Real sign = a.factor.isNegative() ? -1 : 1;
  if (!a.value)
    return {constant(a.factor.abs()), sign};
  Value value = withoutProduct(a).value;
  if (!isUnit(a.factor))
    value = binary<MulOp>(constant(a.factor.abs()), value);
  return {value, sign};
}

Value Arithmetic::materialize(const Scaled &a) {
  if (!a.value)
    return constant(a.factor);
  Value value = withoutProduct(a).value;
  if (!isUnit(a.factor))
    return binary<MulOp>(constant(a.factor), value);
  return a.factor == 1 ? value : negate(value);
}

Scaled Arithmetic::scale(Scaled a, const Real &factor) {
  if (a.factor.isZero() || factor.isZero())
    return {};
  if (!isUnit(factor) && !isUnit(a.factor) &&
      !(isModerate(a.factor) && isModerate(factor)))
    a = withoutFactor(a);
  a.factor = a.factor * factor;
  return a;
}

Scaled Arithmetic::multiplyLater(const Scaled &a, const Scaled &b) {
  if (!a.value || !b.value)
    return a.value ? scale(a, b.factor) : scale(b, a.factor);
  Scaled product = withoutFactor(a), second = withoutFactor(b);
  product.other = second.value;
  return scale(product, second.factor);
}

Scaled Arithmetic::multiply(const Scaled &a, const Scaled &b) {
  return withoutProduct(multiplyLater(a, b));
}

//===----------------------------------------------------------------------===//
// Sums
//===----------------------------------------------------------------------===//

/// c·a ± c·b = c·(a ± b)
Scaled Arithmetic::addValues(const Scaled &a, const Scaled &b) {
  if (a.factor == b.factor)
    return {binary<AddOp>(a.value, b.value), a.factor};
  const Scaled &plus = a.factor.isNegative() ? b : a;
  const Scaled &minus = a.factor.isNegative() ? a : b;
  if (Value reversed = numbered.lookup(
          {TypeID::get<SubOp>(), minus.value, plus.value, nullptr, 0}))
    return {reversed, minus.factor};
  return {binary<SubOp>(plus.value, minus.value), plus.factor};
}

/// |c|·(±x·y ± z), for the addend c·z.
Scaled Arithmetic::fuse(Value x, Value y, bool negate, const Scaled &addend) {
  return {fma(x, y, addend.value, negate, addend.factor.isNegative()),
          addend.factor.abs()};
}

Scaled Arithmetic::add(Scaled a, Scaled b) {
  if (a.factor.isZero() || b.factor.isZero())
    return a.factor.isZero() ? b : a;
  if (a.value == b.value && a.other == b.other && isModerate(a.factor) &&
      isModerate(b.factor))
    if (std::optional<Real> sum = a.factor.plus(b.factor)) {
      a.factor = 1;
      return scale(a, *sum);
    }

  if (b.other && isUnit(b.factor))
    std::swap(a, b);
  if (a.other && isUnit(a.factor))
    return fuse(a.value, a.other, a.factor.isNegative(), withoutFactor(b));

  auto asScaledValue = [&](const Scaled &x) {
    return x.value && isModerate(x.factor) ? withoutProduct(x)
                                           : withoutFactor(x);
  };
  a = asScaledValue(a);
  b = asScaledValue(b);
  if (a.factor.abs() == b.factor.abs())
    return addValues(a, b);
  if (!fuseConstants) {
    a = withoutFactor(a);
    return addValues(a, withoutFactor(b));
  }
  // The factor that stays outside is 1 if possible, and otherwise the larger.
  if (isUnit(a.factor) || (!isUnit(b.factor) && std::abs(a.factor.value()) >
                                                    std::abs(b.factor.value())))
    std::swap(a, b);
  return fuse(constant((a.factor / b.factor).abs()), a.value,
              a.factor.isNegative(), b);
}
