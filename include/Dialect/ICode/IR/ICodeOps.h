//===- ICodeOps.h - The icode dialect -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_IR_ICODEOPS_H
#define SPIRAL_DIALECT_ICODE_IR_ICODEOPS_H

#include "Algebra/Field.h"
#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include "Dialect/ICode/IR/ICodeDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "Dialect/ICode/IR/ICodeAttrs.h.inc"

namespace spiral::icode {

/// The type of the argument through which a distributed kernel communicates.
inline MemRefType getJobType(MLIRContext *context) {
  return MemRefType::get(1, IntegerType::get(context, 64));
}

/// Checks that the lanes of `type` are the words for residues of `prime`.
LogicalResult verifyWords(Operation *op, Type type, int64_t prime);

/// 1/prime modulo the words for its residues.
uint64_t invertInWords(int64_t prime);

} // namespace spiral::icode

#include "Dialect/ICode/IR/ICodeInterfaces.h.inc"

#define GET_OP_CLASSES
#include "Dialect/ICode/IR/ICodeOps.h.inc"

namespace spiral::icode {

/// The lanes of a vector, or 1 for a scalar.
inline int64_t lanesOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

/// `real` itself for one lane, and otherwise a vector of it.
inline Type withLanes(Type real, int64_t lanes) {
  return lanes == 1 ? real : VectorType::get(lanes, real);
}

/// The lanes of a load or store that touch memory.
template <typename Access>
auto getActiveLanes(Access op) {
  DenseI64ArrayAttr mask = op.getMaskAttr();
  return mask ? llvm::seq(mask[0], mask[1])
              : llvm::seq(lanesOf(op.getValue().getType()));
}

/// The value that guard `n` of a load or store must reach, for each lane.
template <typename Access>
ArrayRef<int64_t> getThresholds(Access op, size_t n) {
  size_t lanes = lanesOf(op.getValue().getType());
  return op.getThresholdsAttr().asArrayRef().slice(n * lanes, lanes);
}

/// Whether `array` holds constants.
inline bool isTable(Value array) {
  if (auto view = array.getDefiningOp<RealsOp>())
    array = view.getViewSource();
  return isa_and_present<TableOp, OnceOp>(array.getDefiningOp());
}

/// Whether `block` is straight-line code that loads only tables after its first
/// store.
bool loadsFirst(Block &block);

/// The mask for the lanes [begin, end) of `type`, or null if those are all.
inline DenseI64ArrayAttr getMaskAttr(Type type, int64_t begin, int64_t end) {
  if (end - begin == lanesOf(type))
    return nullptr;
  return DenseI64ArrayAttr::get(type.getContext(), {begin, end});
}

/// The argument of `function` that is a job, or null.
inline Value getJob(FunctionOpInterface function) {
  // Elsewhere that type is an array of one residue.
  bool isDistributed = function->hasAttr(ol::OLDialect::mpiName) ||
                       function->hasAttr(ol::OLDialect::heldName);
  for (Value argument : llvm::reverse(function.getArguments()))
    if (isDistributed &&
        argument.getType() == getJobType(function.getContext()))
      return argument;
  return nullptr;
}

/// An attribute that is the same for two `icode.table` or `icode.lookup` ops
/// exactly when they describe the same entries in the same way.
Attribute getContentsKey(Operation *op);

} // namespace spiral::icode

#endif // SPIRAL_DIALECT_ICODE_IR_ICODEOPS_H
