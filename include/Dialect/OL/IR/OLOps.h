//===- OLOps.h - Ops of the ol dialect ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLOPS_H
#define SPIRAL_DIALECT_OL_IR_OLOPS_H

#include "Algebra/FilterBank.h"
#include "Dialect/OL/IR/Evaluation.h"
#include "Dialect/OL/IR/OLDialect.h"
#include "Dialect/OL/IR/Scalar.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "Dialect/OL/IR/OLInterfaces.h.inc"

namespace spiral::ol {

class IndexScope;

inline OperatorType typeOf(Value formula) {
  return cast<OperatorType>(formula.getType());
}
inline int64_t rowsOf(Value formula) {
  return typeOf(formula).getRows().value();
}
inline int64_t columnsOf(Value formula) {
  return typeOf(formula).getColumns().value();
}

/// The type of an operator whose ports all have this `element`.
OperatorType getOperatorType(Type element, ArrayRef<Size> inputs,
                             ArrayRef<Size> outputs);

OperatorType getCartesianType(OperatorType a, OperatorType b);

/// Checks that `op` maps real vectors of these sizes to one.
LogicalResult verifyRealPorts(Operation *op, ArrayRef<Size> inputs,
                              Size output);

/// The factors of each term of an `ol.algebra`.
using AlgebraTerms = SmallVector<SmallVector<MatrixAttr, 2>, 0>;
AlgebraTerms getTerms(ArrayAttr terms);

/// The complex numbers in the DFT of a real array of these sizes.
inline Size halfSpectrumSize(ArrayRef<int64_t> sizes) {
  return llvm::product_of(sizes.drop_back(), Size(sizes.back() / 2 + 1));
}

/// The bytes of the longer of the input and the output of `formula`.
inline int64_t bytesOf(Value formula) {
  OperatorType type = typeOf(formula);
  return std::max(type.getInput().reals(), type.getOutput().reals()) *
         type.getRealBits() / 8;
}

/// Names the argument of a loop's body j, k, l, ... by its depth.
void nameLoopVariable(Region &body, OpAsmSetValueNameFn setName);

} // namespace spiral::ol

#define GET_OP_CLASSES
#include "Dialect/OL/IR/OLOps.h.inc"

namespace spiral::ol {

inline bool isIdentity(Value formula) {
  return formula.getDefiningOp<IdentityOp>();
}

/// The array that the entries of `table` are in, or null.
inline Value arrayOf(const Table &table) {
  return table.array ? Value::getFromOpaquePointer(table.array) : Value();
}

/// Whether `root` is the formula of an `ol.apply` that works in place.
inline bool isAppliedInPlace(OpOperand &root) {
  auto apply = dyn_cast<ApplyOp>(root.getOwner());
  return apply && apply.getInPlace();
}

/// Whether `a` and `b` are L(km, k) and L(km, m).
bool areInverseStrides(Value a, Value b);

/// The operator that the body of a sum yields.
inline Value getYielded(Operation *sum) {
  return sum->getRegion(0).front().back().getOperand(0);
}

/// Checks the count and the loop variable of a loop-like op, and that its body
/// ends in `ol.yield` if it has a result.
LogicalResult verifyLoop(CountedOpInterface op);

inline bool isPermutation(Operation *op) {
  return isa<ReverseOp, StrideOp, PermutationOp, GoodMapOp, RaderMapOp,
             ZigzagOp, ExchangeOp, DealOp>(op);
}

/// For a permutation, the input position that goes to output `position`; with
/// `inverse`, the output position of input `position`.
Index permute(Operation *op, const Index &position, bool inverse);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_OLOPS_H
