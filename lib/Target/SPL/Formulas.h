//===- Formulas.h - The formulas in specifications ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_FORMULAS_H
#define SPIRAL_LIB_TARGET_SPL_FORMULAS_H

#include "Dialect/OL/Rules/Formula.h"
#include "Parser.h"

namespace spiral::spl {

using ol::Elements;

/// A formula, and the sizes and elements of its ports. They are either all open
/// or none is.
struct Operator {
  /// Gives an open operator these elements.
  void close(Elements elements);

  ol::Formula formula;
  Size columns, rows;
  Elements input = Elements::Open, output = input;
  /// The number of input vectors.
  int inputs = 1;
  /// Whether the second input is a diagonal, so that factors to the right act
  /// on the first alone.
  bool takesDiagonal = false;

  using Ports = SmallVector<std::pair<Size, Elements>, 0>;
  static Operator withPorts(ol::Formula formula, const Ports &inputs,
                            const Ports &outputs);
  Ports getInputs() const {
    return isUneven() ? unevenInputs : Ports(inputs, {columns, input});
  }
  Ports getOutputs() const {
    return isUneven() ? unevenOutputs : Ports{{rows, output}};
  }
  /// Whether its inputs differ, or it has several outputs. Then these list
  /// them.
  bool isUneven() const { return !unevenInputs.empty(); }
  Ports unevenInputs, unevenOutputs;
};

/// Gives `node` its meaning as a formula, and checks that the sizes fit.
FailureOr<Operator> translateFormula(const Node &node);

/// Whether `name` is that of a formula, a built-in one or a user's.
bool isFormulaName(StringRef name, MLIRContext *context);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_FORMULAS_H
