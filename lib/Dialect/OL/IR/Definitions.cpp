//===- Definitions.cpp - Transforms that users add ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Definitions.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;

OperatorType Shape::getType(Type element) const {
  Type real = OperatorType::get(element, 1, 1).getBaseType();
  auto choose = [&](Elements elements) -> Type {
    if (elements == Elements::Open || isa<ModType>(real))
      return element;
    return elements == Elements::Real ? real : ComplexType::get(real);
  };
  return OperatorType::get(Port{choose(input), columns},
                           Port{choose(output), rows});
}

LogicalResult DefinedOp::verify() {
  const Definition *definition =
      Definitions::of(getContext()).lookup(getName());
  if (!definition)
    return emitError("the transform ")
           << getNameAttr() << " has no definition; load its file with --rules";
  auto shape = definition->getShape(getParameters(), getLoc());
  if (failed(shape))
    return failure();
  if (getType().getModulus())
    return emitError(describe())
           << " is defined for real and complex numbers only";
  OperatorType expected = shape->getType(getType().getElementType());
  if (getType() != expected)
    return emitError(describe())
           << " has type " << expected << ", not " << getType();
  return success();
}

void DefinedOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                       Field &field) {
  Definitions::of(getContext())
      .lookup(getName())
      ->define(*this, rows, x.front(), y, field);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals DefinedOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string DefinedOp::describe() {
  return llvm::formatv("{0}({1})", getName(),
                       llvm::iterator_range(getParameters()));
}

std::string DefinedOp::describeCoverage() { return "none applies to it"; }

double DefinedOp::getNominalFlops() {
  auto n = static_cast<double>(std::max(rowsOf(*this), columnsOf(*this)));
  return (getType().isComplex() ? 5 : 2.5) * n * std::log2(n);
}
