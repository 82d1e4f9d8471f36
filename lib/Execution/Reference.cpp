//===- Reference.cpp - Checking results against definitions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Reference.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Execution/ExactComparison.h"

using namespace spiral;
using namespace spiral::ol;

Signal spiral::matrixOf(Value formula) {
  int64_t columns = columnsOf(formula);
  Signal basis(columns, columns);
  for (int64_t i = 0; i < columns; ++i)
    basis.row(i)[i] = 1;
  return Evaluation().apply(formula, std::move(basis));
}

Signal spiral::evaluateReference(Value formula, Signals inputs,
                                 int64_t products) {
  Evaluation evaluation;
  evaluation.definitionBudget = products;
  return concatenate(evaluation.apply(formula, std::move(inputs)));
}

Signals spiral::makeTestInputs(Value formula, func::FuncOp kernel) {
  Signals inputs = makeRandomInputs(typeOf(formula), /*seed=*/0);
  // A single sum has no relative error to speak of, unless its terms agree in
  // sign.
  if (isGeneral(formula))
    for (Signal &input : inputs)
      for (WideComplex &x : input.data())
        x = {2 * std::abs(x.real()), x.imag()};
  fitToLayouts(inputs, kernel);
  return inputs;
}

double spiral::epsilonOf(Type real) {
  if (real.isInteger())
    return 1e-60;
  return real.isF32() ? std::numeric_limits<float>::epsilon()
                      : std::numeric_limits<double>::epsilon();
}

double spiral::errorBound(int64_t size) {
  return 2 + std::sqrt(std::log2(static_cast<double>(size)));
}

double spiral::errorBound(Value formula) {
  Operation *op = formula.getDefiningOp();
  auto derived = dyn_cast<DerivedOp>(op);
  Operation *source = derived ? derived.getSource().getDefiningOp() : op;
  if (isa<DotOp, PolyOp, MMMOp, FoldOp, AlgebraOp>(source)) {
    auto product = dyn_cast<MMMOp>(source);
    return 2 + std::sqrt(product ? product.getDepth() : columnsOf(formula));
  }
  if (auto map = dyn_cast<MapOp>(op))
    return 2.0 * map.getBody()->getOperations().size();
  // Three transforms, or a sum over the taps.
  if (isa<ConvOp, SpectralOp, FilterOp>(source))
    return 2 * errorBound(std::max(rowsOf(formula), columnsOf(formula)));
  if (auto wavelet = dyn_cast<WaveletOp>(source))
    return std::sqrt(wavelet.getLevels()) *
           errorBound(wavelet.getBank().low.size());
  if (isa<NonTerminalOpInterface, DerivedOp, MatrixOp>(op))
    return errorBound(isa<MatrixOp>(op)
                          ? columnsOf(formula)
                          : std::max(rowsOf(formula), columnsOf(formula))) +
           (isa<MatrixOp>(op) ? std::sqrt(columnsOf(formula)) : 0);
  double bound =
      isa<ButterflyOp, TwiddleOp, DiagonalOp, ScaleOp, PointwiseOp>(op) ? 2 : 0;
  for (OpOperand &use : getSubformulas(op))
    bound = isa<DirectSumOp>(op) ? std::max(bound, errorBound(use.get()))
                                 : bound + errorBound(use.get());
  return bound;
}
