//===- Operator.h - Formulas with the types of their ports ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_OPERATOR_H
#define SPIRAL_LIB_TARGET_SPL_OPERATOR_H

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

StringRef describe(Elements elements);
std::string describe(const Operator::Ports &ports);

/// a·b, whose sizes fit.
FailureOr<Operator> compose(const Node &node, Operator a, Operator b);

/// a·b, where one is uneven.
FailureOr<Operator> composePorts(const Node &node, Operator a, Operator b);

/// I ⊗ a or a ⊗ I, for an uneven a.
Operator repeatPorts(const Operator &a, Size count, bool isInterleaved);

/// a × I, where the second input is a diagonal for the output of a.
Operator besideDiagonal(Operator a);

/// a ⊗ b
FailureOr<Operator> multiplyOut(const Node &node, Operator a, Operator b);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_OPERATOR_H
