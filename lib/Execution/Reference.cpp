//===- Reference.cpp - Checking results against definitions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Reference.h"

#include "Dialect/OL/IR/Traversal.h"

#include <random>

using namespace spiral;
using namespace spiral::ol;

Signal spiral::matrixOf(Value formula) {
  int64_t columns = columnsOf(formula);
  Signal basis(columns, columns);
  for (int64_t i = 0; i < columns; ++i)
    basis.row(i)[i] = 1;
  return Evaluation().apply(formula, std::move(basis));
}

Signals spiral::makeRandomInputs(OperatorType type, uint64_t seed,
                                 int64_t batch) {
  std::mt19937_64 random(seed);
  int bits = static_cast<int>(type.getRealType().getFPMantissaWidth());
  auto next = [&] {
    return std::ldexp(1.0L * (random() >> (64 - bits)), -bits) - 0.5L;
  };
  Signals inputs;
  for (Port port : type.getInputs()) {
    for (WideComplex &element :
         inputs.emplace_back(port.size.value(), batch).data()) {
      element.real(next());
      element.imag(isa<ComplexType>(port.element) ? next() : 0);
    }
  }
  return inputs;
}

double spiral::relativeError(const Signal &actual, const Signal &expected) {
  long double distance = 0, norm = 0;
  for (auto [a, e] : llvm::zip_equal(actual.data(), expected.data())) {
    distance += std::norm(a - e);
    norm += std::norm(e);
  }
  if (!std::isfinite(distance))
    return std::numeric_limits<double>::infinity();
  return static_cast<double>(std::sqrt(norm == 0 ? distance : distance / norm));
}

Signal spiral::evaluateReference(Value formula, Signals inputs) {
  Evaluation evaluation;
  evaluation.definitionBudget = int64_t{1} << 25;
  return evaluation.apply(formula, std::move(inputs)).pop_back_val();
}

double spiral::epsilonOf(FloatType real) {
  return std::ldexp(1.0, 1 - static_cast<int>(real.getFPMantissaWidth()));
}

double spiral::errorBound(int64_t size) {
  return 2 + std::sqrt(std::log2(static_cast<double>(size)));
}

double spiral::errorBound(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (isa<NonTerminalOpInterface, DerivedOp, MatrixOp>(op))
    return errorBound(columnsOf(formula)) +
           (isa<MatrixOp>(op) ? std::sqrt(columnsOf(formula)) : 0);
  double bound =
      isa<ButterflyOp, TwiddleOp, DiagonalOp, ScaleOp, PointwiseOp>(op) ? 2 : 0;
  for (OpOperand &use : getSubformulas(op))
    bound = isa<DirectSumOp>(op) ? std::max(bound, errorBound(use.get()))
                                 : bound + errorBound(use.get());
  return bound;
}
