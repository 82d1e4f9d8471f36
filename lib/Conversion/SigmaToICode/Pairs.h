//===- Pairs.h - Arithmetic on interleaved vectors --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_PAIRS_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_PAIRS_H

#include "Dialect/ICode/Transforms/Arithmetic.h"

namespace spiral {

/// Vectors in which real and imaginary parts alternate. A kernel treats each as
/// a real number, so that its results are a + i·b for vectors a and b. As with
/// any real input, conjugate results share a and b, and so the shuffle in i·b.
class Pairs {
public:
  Pairs(ImplicitLocOpBuilder &builder, icode::Arithmetic &arithmetic,
        Type vector)
      : builder(builder), arithmetic(arithmetic), vector(vector) {}

  /// a + i·b
  icode::Scaled join(const icode::Scaled &a, const icode::Scaled &b);

  /// x·w, where `re` holds the real part of w twice, and `im` its imaginary
  /// part negated and as it is.
  icode::Scaled multiply(const icode::Scaled &x, const icode::Scaled &re,
                         const icode::Scaled &im);

  /// x·w, where the parts of w alternate too.
  icode::Scaled multiply(const icode::Scaled &x, const icode::Scaled &w);

private:
  icode::Scaled swapParts(const icode::Scaled &x);
  Value alternate(const Real &magnitude);

  ImplicitLocOpBuilder &builder;
  icode::Arithmetic &arithmetic;
  Type vector;
  DenseMap<Value, Value> swapped;
  DenseMap<Attribute, Value> alternating;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_PAIRS_H
