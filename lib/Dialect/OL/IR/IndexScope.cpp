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

bool ol::isLoopVariable(Value value) { return loopDefining(value); }

Variable IndexScope::variable(Value loop) {
  loops.insert(loop);
  unsigned position = llvm::find(loops, loop) - loops.begin();
  // Nothing depends on the extent of a symbol, as none is divided.
  return {firstLoopId + position, isLoopVariable(loop)
                                      ? loopDefining(loop).getCount()
                                      : Index::maxFactor};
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

/// Whether each symbol in `index` is a term, or a factor of one beside loops.
static bool hasLinearSymbols(const Index &index,
                             function_ref<bool(Variable)> isSymbol) {
  auto usesSymbol = [&](const Index &f) {
    return llvm::any_of(f.variables(), isSymbol);
  };
  auto isStride = [&](const Index &stride, const Index &count) {
    return !usesSymbol(count) && stride == Index(stride.variables().front());
  };
  return llvm::all_of(index.terms(), [&](const Index::Term &term) {
    const Digit &d = term.digit;
    return !usesSymbol(d) ||
           (d.divisor == 1 && !d.wraps() &&
            (d.isPlain() ||
             (d.cofactor && (isStride(*d.nested, *d.cofactor) ||
                             isStride(*d.cofactor, *d.nested)))));
  });
}

LogicalResult ol::verifyIndices(IndexedOpInterface op,
                                ArrayRef<int64_t> bounds) {
  const auto &stored = op.getIndicesAttr().getIndices();
  if (stored.size() != bounds.size())
    return op.emitOpError("has ")
           << stored.size() << " indices, but needs " << bounds.size();
  if (!llvm::is_contained(bounds, symbolicIndex) &&
      !llvm::all_of(op.getLoops(), isLoopVariable))
    return op.emitOpError("has an index that uses a value other than the "
                          "variable of an enclosing sum or loop");
  for (const Index &index : stored)
    for (Variable variable : index.variables())
      if (variable.id >= firstLoopId + op.getLoops().size())
        return op.emitOpError("has no operand for the variable j")
               << variable.id - firstLoopId;

  IndexScope scope;
  auto isSymbol = [&](Variable v) {
    return v.id >= firstLoopId && !isLoopVariable(scope.loopOf(v));
  };
  for (auto [index, bound] : llvm::zip_equal(scope.load(op), bounds)) {
    bool isSymbolic = bound == symbolicIndex;
    if (isSymbolic ? !hasLinearSymbols(index, isSymbol)
                   : llvm::any_of(index.variables(), isSymbol))
      return op.emitOpError("may use a symbol only as an offset or a stride, "
                            "in an array of dynamic size");
    if (failed(verifyRange(op, index, isSymbolic ? anyIndex : bound)))
      return failure();
  }
  return success();
}
