//===- Scalar.h - Scalar functions and matrix products ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_SCALAR_H
#define SPIRAL_DIALECT_OL_IR_SCALAR_H

#include "Dialect/OL/IR/Evaluation.h"

#include "mlir/IR/Builders.h"

#include <array>

namespace spiral::ol {

unsigned getArity(ScalarKind kind);
/// Checks that `op` has as many operands as `kind`, of the type of its result.
LogicalResult verifyScalar(Operation *op, ScalarKind kind);
long double evaluate(ScalarKind kind, ArrayRef<long double> x);
/// The z with z ⊕ x = x, if `kind` is an associative and commutative ⊕.
std::optional<double> getIdentity(ScalarKind kind);

/// A real in a function that is being built, so that it reads like its
/// equation:
///   [](ArrayRef<Scalar> x) { return abs(x[0] - x[1]); }
struct Scalar {
  static Scalar apply(ScalarKind kind, ArrayRef<Scalar> x);
  static Scalar numberOf(ImplicitLocOpBuilder *builder, Type real,
                         const Real &constant);
  /// The same for one that may be infinite.
  static Scalar fromDouble(ImplicitLocOpBuilder *builder, Type real,
                           double constant);
  /// A constant in the same function.
  Scalar number(const Real &constant) const {
    return numberOf(builder, value.getType(), constant);
  }

  friend Scalar operator+(Scalar a, Scalar b) {
    return apply(ScalarKind::Add, {a, b});
  }
  friend Scalar operator-(Scalar a, Scalar b) {
    return apply(ScalarKind::Sub, {a, b});
  }
  friend Scalar operator*(Scalar a, Scalar b) {
    return apply(ScalarKind::Mul, {a, b});
  }
  friend Scalar operator/(Scalar a, Scalar b) {
    return apply(ScalarKind::Div, {a, b});
  }
  friend Scalar operator<(Scalar a, Scalar b) {
    return apply(ScalarKind::Less, {a, b});
  }
  friend Scalar abs(Scalar a) { return apply(ScalarKind::Abs, a); }
  friend Scalar sqrt(Scalar a) { return apply(ScalarKind::Sqrt, a); }

  ImplicitLocOpBuilder *builder = nullptr;
  Value value;
};

using ScalarFunction = std::function<Scalar(ArrayRef<Scalar>)>;

/// `kind` of all the arguments.
ScalarFunction functionOf(ScalarKind kind);
/// What the body of a map or a fold computes, for as long as that exists.
ScalarFunction functionOf(Block &body);

/// A fold whose function is a ⊕ element(x, y, ...).
struct Reduction {
  static std::optional<Reduction> of(Block &body);

  ScalarKind plus;
  ScalarFunction element;
};

/// Reads element `position` of an input.
using Elementwise = function_ref<long double(unsigned port, int64_t position)>;

/// Sets these `rows` of `output`, for each vector of the batch.
void defineRows(ArrayRef<int64_t> rows, ArrayRef<Signal> inputs, Signal &output,
                function_ref<long double(int64_t, Elementwise)> define);

/// The product of an m × k and a k × n matrix. Its ports are A, B and then C.
struct MatrixProduct {
  int64_t operator[](Dimension d) const {
    return sizes[static_cast<size_t>(d)];
  }
  MatrixProduct with(Dimension d, int64_t size) const {
    MatrixProduct part = *this;
    part.sizes[static_cast<size_t>(d)] = size;
    return part;
  }
  Size getPortSize(unsigned port) const;
  OperatorType getType(Type real) const;
  /// Where in `port` element `i` of a block lies, which has `length` of
  /// dimension `d` from `start`.
  Index locate(unsigned port, Dimension d, const Index &start, int64_t length,
               const Index &i) const;

  std::array<int64_t, 3> sizes;
  ScalarKind plus = ScalarKind::Add, times = ScalarKind::Mul;
};

/// The semirings that have a name.
struct Semiring {
  static ArrayRef<Semiring> all();

  StringRef name;
  ScalarKind plus, times;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_SCALAR_H
