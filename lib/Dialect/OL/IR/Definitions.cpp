//===- Definitions.cpp - Transforms that users add ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Definitions.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;

LogicalResult DefinedOp::verify() {
  const Definition *definition =
      Definitions::of(getContext()).lookup(getName());
  if (!definition)
    return emitError("the transform ")
           << getNameAttr() << " has no definition; load its file with --rules";
  auto shape = definition->getShape(getParameters(), getLoc());
  if (failed(shape))
    return failure();
  if (getType().isMatrix() && getType().getRows() == shape->rows &&
      getType().getColumns() == shape->columns &&
      (getType().isComplex() || !shape->isComplex))
    return success();
  return emitError(describe())
         << " maps " << shape->columns.value() << " -> " << shape->rows.value()
         << (shape->isComplex ? " complex numbers" : " elements")
         << ", but has type " << getType();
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

std::string DefinedOp::describeCoverage() {
  return "none of its rules applies, or leads to transforms that have rules";
}

double DefinedOp::getNominalFlops() {
  auto n = static_cast<double>(std::max(rowsOf(*this), columnsOf(*this)));
  return (getType().isComplex() ? 5 : 2.5) * n * std::log2(n);
}
