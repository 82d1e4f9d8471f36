//===- IndexScope.cpp - Index functions of loop variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"

using namespace spiral;
using namespace spiral::ol;

/// The loop whose variable `value` is, or null.
static CountedOpInterface loopDefining(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument
             ? dyn_cast<CountedOpInterface>(argument.getOwner()->getParentOp())
             : nullptr;
}

Variable IndexScope::variable(Value loop) {
  loops.insert(loop);
  unsigned position = llvm::find(loops, loop) - loops.begin();
  return {firstLoopId + position, loopDefining(loop).getCount()};
}

SmallVector<Index, 2> IndexScope::load(IndexedOpInterface op) {
  SmallVector<Index, 2> indices = op.getIndicesAttr().getIndices();
  for (auto [n, index] : llvm::enumerate(indices)) {
    auto [size, parts] = op.getDomain(n);
    index = index.substitute([&](Variable stored) -> Index {
      if (stored.id >= firstLoopId)
        return variable(op.getLoops()[stored.id - firstLoopId]);
      return Variable{stored.id, stored.id == positionId ? size : parts};
    });
  }
  return indices;
}

std::pair<IndicesAttr, SmallVector<Value>>
IndexScope::pack(MLIRContext *context, ArrayRef<Index> indices) const {
  SmallVector<Value> operands;
  SmallVector<unsigned> storedId = {positionId, partId};
  for (Value loop : loops) {
    unsigned id = storedId.size();
    storedId.push_back(firstLoopId + operands.size());
    if (llvm::any_of(indices, [&](const Index &f) { return f.uses(id); }))
      operands.push_back(loop);
  }
  auto stored = llvm::map_to_vector<2>(indices, [&](const Index &index) {
    return index.substitute([&](Variable v) -> Index {
      return Variable{storedId[v.id], v.extent};
    });
  });
  return {IndicesAttr::get(context, stored), operands};
}

void IndexScope::store(IndexedOpInterface op, ArrayRef<Index> indices) const {
  auto [attr, operands] = pack(op.getContext(), indices);
  op.setIndicesAttr(attr);
  op.getLoopsMutable().assign(operands);
}

SmallVector<int64_t>
IndexScope::point(const DenseMap<Value, int64_t> &values) const {
  SmallVector<int64_t> point(firstLoopId);
  for (Value loop : loops)
    point.push_back(values.lookup(loop));
  return point;
}

LogicalResult ol::verifyRange(Operation *op, const Index &index,
                              int64_t bound) {
  for (const auto &[digit, stride] : index.terms()) {
    if (digit.isPlain())
      continue;
    // Any sum may be divided.
    int64_t inner = digit.isOfSum()  ? anyIndex
                    : digit.cofactor ? Index::maxFactor
                                     : digit.table.size();
    if (failed(verifyRange(op, *digit.nested, inner)) ||
        (digit.cofactor && failed(verifyRange(op, *digit.cofactor, inner))))
      return failure();
  }
  if (bound == anyIndex ||
      (index.lowerBound() >= 0 && index.upperBound() < bound))
    return success();
  return op->emitOpError("has an index that ranges from ")
         << index.lowerBound() << " to " << index.upperBound()
         << ", outside the " << bound << " elements that it addresses";
}

LogicalResult ol::verifyIndices(IndexedOpInterface op,
                                ArrayRef<int64_t> bounds) {
  const auto &stored = op.getIndicesAttr().getIndices();
  if (stored.size() != bounds.size())
    return op.emitOpError("has ")
           << stored.size() << " indices, but needs " << bounds.size();
  if (!llvm::all_of(op.getLoops(), loopDefining))
    return op.emitOpError("has an index that uses a value other than the "
                          "variable of an enclosing sum or loop");
  for (const Index &index : stored)
    for (Variable variable : index.variables())
      if (variable.id >= firstLoopId + op.getLoops().size())
        return op.emitOpError("has no operand for the variable j")
               << variable.id - firstLoopId;

  IndexScope scope;
  for (auto [index, bound] : llvm::zip_equal(scope.load(op), bounds))
    if (failed(verifyRange(op, index, bound)))
      return failure();
  return success();
}
