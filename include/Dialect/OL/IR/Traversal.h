//===- Traversal.h - Walking and building formulas ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_TRAVERSAL_H
#define SPIRAL_DIALECT_OL_IR_TRAVERSAL_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// The operands through which `op` computes: its factors, or the operand of its
/// body's yield. The non-terminal that `ol.derived` remembers is not one.
MutableArrayRef<OpOperand> getSubformulas(Operation *op);

/// The places in `scope` where an op that is not itself part of a formula, such
/// as `ol.apply`, uses one.
SmallVector<OpOperand *> getRoots(Operation *scope);

/// Whether `scope` holds ops of the icode dialect.
bool hasICode(Operation *scope);

/// Visits each op of `formula` once, operands before users and left to right.
void walkFormula(Value formula, function_ref<void(Operation *)> visit);

/// Whether `formula` has an op for which `predicate` holds.
bool containsOp(Value formula, function_ref<bool(Operation *)> predicate);

/// Whether `formula` is beyond sums of linear kernels: some part is nonlinear
/// or a matrix product, or has ports that differ.
bool isGeneral(Value formula);

/// Whether `formula` only picks reals of its input.
bool isGather(Value formula);

/// Whether some part of `formula` runs on SIMD vectors.
inline bool isVectorized(Value formula) {
  return containsOp(formula, llvm::IsaPred<VectorTensorOp, SimdOp>);
}

/// Checks that each formula in `scope` is made of operator ops only, and is
/// small enough to recurse over: at most 1000 ops deep, and at most 100,000 ops
/// with a shared operand counted at each use. Only matrices may be transposed.
LogicalResult checkFormulas(Operation *scope);

/// Gives a new sum its loop variable, and a body that yields `body(variable)`,
/// which is returned.
Value buildLoopBody(OpBuilder &builder, Operation *loop,
                    function_ref<Value(Value)> body);

/// Erases the formula ops in `scope` that nothing uses.
void eraseUnusedFormulas(Operation *scope);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_TRAVERSAL_H
