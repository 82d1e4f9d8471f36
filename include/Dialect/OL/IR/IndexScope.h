//===- IndexScope.h - Index functions of loop variables -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_INDEXSCOPE_H
#define SPIRAL_DIALECT_OL_IR_INDEXSCOPE_H

#include "Dialect/OL/IR/OLOps.h"

#include "llvm/ADT/SetVector.h"

namespace spiral::ol {

/// The ids of variables in an index function: `i`, `part`, and then the loops.
constexpr unsigned positionId = 0, partId = 1, firstLoopId = 2;

/// The position `i` in a vector of `size` elements.
inline Variable positionIn(int64_t size) { return {positionId, size}; }

/// Whether `value` is the variable of a sum or loop. Any other is a symbol,
/// which may have any value at run time.
bool isLoopVariable(Value value);

/// An op numbers the variables of its index functions by its own operands. A
/// scope gives loop variables one numbering, so that functions from several
/// ops can be combined and stored in another.
class IndexScope {
public:
  /// The variable that stands for the argument of a loop's body.
  Variable variable(Value loop);
  Value loopOf(Variable variable) const {
    return loops[variable.id - firstLoopId];
  }

  /// The functions of `op`, in this scope's variables.
  SmallVector<Index, 2> load(IndexedOpInterface op);

  /// The attribute and loop operands with which an op holds `indices`.
  std::pair<IndicesAttr, SmallVector<Value>>
  pack(MLIRContext *context, ArrayRef<Index> indices) const;
  /// Replaces the functions of `op`.
  void store(IndexedOpInterface op, ArrayRef<Index> indices) const;

  /// The value of each variable, by id, given the values of the loops.
  SmallVector<int64_t> point(const DenseMap<Value, int64_t> &values) const;

private:
  SetVector<Value> loops;
};

/// In place of a bound, allows every integer.
constexpr int64_t anyIndex = -1;
/// The same, and allows symbols as offsets and strides.
constexpr int64_t symbolicIndex = -2;

/// Checks that `index` stays in [0, bound), and its lookups in their tables.
LogicalResult verifyRange(Operation *op, const Index &index, int64_t bound);

/// Checks that the loop operands of `op` are loop variables, and that its n-th
/// function stays in [0, bounds[n]).
LogicalResult verifyIndices(IndexedOpInterface op, ArrayRef<int64_t> bounds);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_INDEXSCOPE_H
