//===- Residues.h - Arithmetic modulo a prime -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_RESIDUES_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_RESIDUES_H

#include "Algebra/Field.h"
#include "Dialect/ICode/Transforms/Arithmetic.h"

namespace spiral {

/// Builds straight-line arithmetic on residues. A `Scaled` is an integer
/// constant, or ± a value: signs ride along until a sum absorbs them.
class Residues {
public:
  Residues(ImplicitLocOpBuilder &builder, Type vector, int64_t prime)
      : builder(builder), vector(vector), field(Field::modulo(prime)) {}

  int64_t getPrime() const { return field.getPrime(); }
  Real valueOf(const Constant &c) {
    return static_cast<int64_t>(field.valueOf(c).real());
  }

  icode::Scaled add(const icode::Scaled &a, const icode::Scaled &b);
  icode::Scaled negate(icode::Scaled a);
  /// a·w, which is cheaper if w is constant or its Shoup `quotient` is known.
  icode::Scaled multiply(const icode::Scaled &a, const icode::Scaled &w,
                         Value quotient = nullptr);
  Value materialize(const icode::Scaled &a);

private:
  Value constant(uint64_t word);

  ImplicitLocOpBuilder &builder;
  Type vector;
  Field field;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_RESIDUES_H
