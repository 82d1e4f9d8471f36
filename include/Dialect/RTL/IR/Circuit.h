//===- Circuit.h - Building a module ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_IR_CIRCUIT_H
#define SPIRAL_DIALECT_RTL_IR_CIRCUIT_H

#include "Dialect/RTL/IR/RTLOps.h"

#include "mlir/IR/Builders.h"

namespace spiral::rtl {

/// Whether each bit of the index flips the same bits of any entry.
bool isAffine(ArrayRef<APInt> entries);

/// Builds one module, and folds what is only wiring or constant:
///   Circuit c(loc);
///   Value enable = c.input("enable", 1);
///   c.output("phase", c.count("phase", 3, enable));
///   RTLModuleOp counter = c.finish(builder, "counter", "Counts to 3.");
class Circuit {
public:
  explicit Circuit(Location loc);
  ~Circuit() { body->dropAllReferences(); }

  Value input(const Twine &name, unsigned bits);
  void output(const Twine &name, Value value);
  /// Makes a module of all that the outputs depend on.
  RTLModuleOp finish(OpBuilder &outer, const Twine &name, const Twine &purpose);

  /// Suggests a name for `wire`, unless it has one.
  Value name(const Twine &hint, Value wire);
  /// A wire for feedback, which registers and instances may use before `define`
  /// gives it a value.
  Value declare(unsigned bits);
  void define(Value declared, Value value);
  ValueRange instance(RTLModuleOp module, ValueRange inputs,
                      const Twine &hint = "");

  Value constant(const APInt &value);
  Value constant(unsigned bits, int64_t value) {
    return constant(
        APInt(bits, value, /*isSigned=*/true, /*implicitTrunc=*/true));
  }
  Value extract(Value x, unsigned low, unsigned bits);
  /// The first part is the highest.
  Value concat(ArrayRef<Value> parts);
  /// Extends the sign of `x`, or drops its high bits.
  Value resize(Value x, unsigned bits);

  Value add(Value a, Value b) { return AddOp::create(builder, a, b); }
  Value subtract(Value a, Value b) { return SubOp::create(builder, a, b); }
  Value multiply(Value a, Value b, unsigned bits);
  Value both(Value a, Value b) { return AndOp::create(builder, a, b); }
  Value either(Value a, Value b) { return OrOp::create(builder, a, b); }
  Value invert(Value a) { return NotOp::create(builder, a); }
  Value equals(Value a, Value b);
  Value equals(Value a, int64_t b) { return equals(a, constant(bitsOf(a), b)); }
  Value exceeds(Value a, int64_t b);
  Value select(Value index, ArrayRef<Value> choices);
  Value choose(Value condition, Value ifSet, Value ifClear) {
    return select(condition, {ifClear, ifSet});
  }
  /// entries[index], from as small a ROM as their repetitions allow, or from
  /// exclusive ors.
  Value lookup(const Twine &hint, Value index, ArrayRef<APInt> entries);
  /// The same for numbers below `bound`.
  Value lookup(const Twine &hint, Value index, ArrayRef<int64_t> entries,
               int64_t bound);

  Value inReset() { return InResetOp::create(builder); }
  Value reg(Value next, Value enable, bool reset = false);
  Value ram(int64_t depth, Value data, Value writeAddress, Value writeEnable,
            Value readAddress, Value readEnable);
  /// The cycles since the reset in which `step` was set, modulo `period`.
  Value count(const Twine &hint, int64_t period, Value step);

private:
  Value computeAffine(Value address, ArrayRef<APInt> entries);
  Value rom(const Twine &hint, Value address, ArrayRef<APInt> entries);

  std::unique_ptr<Block> body = std::make_unique<Block>();
  ImplicitLocOpBuilder builder;
  SmallVector<Attribute> inputNames, outputNames;
  SmallVector<Value> outputs;
  DenseMap<Attribute, Value> constants;
  DenseMap<std::pair<Attribute, Value>, Value> lookups;
  DenseMap<std::pair<Value, Value>, Value> registers;
};

} // namespace spiral::rtl

#endif // SPIRAL_DIALECT_RTL_IR_CIRCUIT_H
