//===- Residues.cpp - Arithmetic modulo a prime ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Residues.h"

using namespace spiral;
using namespace spiral::icode;

static int64_t integerOf(const Scaled &constant) {
  return static_cast<int64_t>(constant.factor.rationalPart().numerator());
}

Value Residues::constant(uint64_t word) {
  return ConstantOp::create(
      builder, vector,
      builder.getAttr<RealAttr>(Real(Rational::fromFloat(word))));
}

Value Residues::materialize(const Scaled &a) {
  if (!a.value)
    return constant(integerOf(a));
  return a.factor == 1
             ? a.value
             : ModSubOp::create(builder, constant(0), a.value, getPrime());
}

Scaled Residues::negate(Scaled a) {
  a.factor = a.value ? -a.factor : llvm::mod(-integerOf(a), getPrime());
  return a;
}

Scaled Residues::add(const Scaled &a, const Scaled &b) {
  if (a.factor.isZero() || b.factor.isZero())
    return a.factor.isZero() ? b : a;
  if (!a.value || !b.value)
    return add(a.value ? a : materialize(a), b.value ? b : materialize(b));
  if (a.factor == b.factor)
    return {ModAddOp::create(builder, a.value, b.value, getPrime()), a.factor};
  bool isFirstNegative = a.factor.isNegative();
  return Value(ModSubOp::create(builder, (isFirstNegative ? b : a).value,
                                (isFirstNegative ? a : b).value, getPrime()));
}

Scaled Residues::multiply(const Scaled &a, const Scaled &w, Value quotient) {
  int64_t prime = getPrime();
  if (!a.value && !w.value)
    return Real(mulMod(integerOf(a), integerOf(w), prime));
  if (!a.value)
    return multiply(w, a);

  if (!w.value) {
    int64_t c = integerOf(w);
    if (c == 0 || c == 1 || c == prime - 1)
      return c == 0 ? Scaled() : c == 1 ? a : negate(a);
    Value factor = constant(c);
    return multiply(a, factor, constant(getShoupQuotient(c, prime)));
  }
  Real sign = a.factor * w.factor;
  if (quotient)
    return {ModScaleOp::create(builder, a.value, w.value, quotient, prime),
            sign};
  return multiply({ModMulOp::create(builder, a.value, w.value, prime), sign},
                  Real(powerMod(2, getWordBits(prime), prime)));
}
