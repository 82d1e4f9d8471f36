//===- Operator.cpp - Formulas with the types of their ports --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operator.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

void Operator::close(Elements elements) {
  if (input != Elements::Open || elements == Elements::Open)
    return;
  formula =
      elements == Elements::Real ? formula.onReals() : formula.onComplex();
  input = output = elements;
}

Operator Operator::withPorts(Formula formula, const Ports &inputs,
                             const Ports &outputs) {
  Operator a{std::move(formula), inputs[0].first,
             outputs[0].first,   inputs[0].second,
             outputs[0].second,  static_cast<int>(inputs.size())};
  if (!llvm::all_equal(inputs) || outputs.size() > 1)
    std::tie(a.unevenInputs, a.unevenOutputs) = std::pair(inputs, outputs);
  return a;
}

StringRef spl::describe(Elements elements) {
  return elements == Elements::Real ? "reals" : "complex numbers";
}

FailureOr<Operator> spl::compose(const Node &node, Operator a, Operator b) {
  a.close(b.output);
  b.close(a.input);
  if (a.input != b.output)
    return emitError(node.loc, "this factor gives ")
           << describe(b.output) << ", but the one to its left takes "
           << describe(a.input);
  return Operator{std::move(a.formula) * b.formula,
                  b.columns,
                  a.rows,
                  b.input,
                  a.output,
                  b.inputs,
                  b.takesDiagonal};
}

std::string spl::describe(const Operator::Ports &ports) {
  return llvm::join(llvm::map_range(ports,
                                    [](auto port) {
                                      return std::to_string(
                                                 port.first.value()) +
                                             " " + describe(port.second).str();
                                    }),
                    " and ");
}

FailureOr<Operator> spl::composePorts(const Node &node, Operator a,
                                      Operator b) {
  a.close(b.output);
  b.close(a.input);
  if (a.getInputs() != b.getOutputs())
    return emitError(node.loc, "this factor gives ")
           << describe(b.getOutputs()) << ", but the one to its left takes "
           << describe(a.getInputs());
  return Operator::withPorts(a.formula * b.formula, b.getInputs(),
                             a.getOutputs());
}

Operator spl::repeatPorts(const Operator &a, Size count, bool isInterleaved) {
  Operator::Ports inputs = a.getInputs(), outputs = a.getOutputs();
  for (auto &port : llvm::concat<std::pair<Size, Elements>>(inputs, outputs))
    port.first = port.first * count;
  return Operator::withPorts(isInterleaved ? tensor(a.formula, I(count))
                                           : tensor(I(count), a.formula),
                             inputs, outputs);
}

Operator spl::besideDiagonal(Operator a) {
  Operator diagonal{I(a.rows), a.rows, a.rows};
  diagonal.close(a.output);
  a.formula = cartesian(a.formula, diagonal.formula);
  a.inputs = 2;
  return a;
}

FailureOr<Operator> spl::multiplyOut(const Node &node, Operator a, Operator b) {
  if (a.input == a.output && b.input == b.output) {
    a.close(b.input);
    b.close(a.input);
    if (a.input == b.input)
      return Operator{tensor(a.formula, b.formula),
                      a.columns * b.columns,
                      a.rows * b.rows,
                      a.input,
                      a.output,
                      std::max(a.inputs, b.inputs)};
  }
  // One operand acts after the other, in the order in which the elements fit.
  auto first = [&](Size count) {
    return Operator{tensor(a.formula, I(count)),
                    a.columns * count,
                    a.rows * count,
                    a.input,
                    a.output,
                    a.inputs};
  };
  auto second = [&](Size count) {
    return Operator{tensor(I(count), b.formula),
                    count * b.columns,
                    count * b.rows,
                    b.input,
                    b.output,
                    b.inputs};
  };
  bool isLeftLast = a.input == Elements::Open || b.input == Elements::Open ||
                    a.input == b.output;
  if (!isLeftLast && b.input != a.output)
    return emitError(node.loc, "in this tensor product, neither operand takes "
                               "the elements that the other gives");
  return isLeftLast ? compose(node, first(b.rows), second(a.columns))
                    : compose(node, second(a.rows), first(b.columns));
}
