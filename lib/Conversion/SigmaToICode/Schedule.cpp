//===- Schedule.cpp - Ordering the ops of one kernel ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule.h"

#include "Dialect/ICode/IR/ICodeOps.h"

using namespace spiral;
using namespace spiral::icode;

void spiral::scheduleAroundCore(Block &block, size_t coreBegin,
                                size_t coreEnd) {
  // Each op gets the position of the core op that it is to be next to.
  auto ops = llvm::to_vector(llvm::make_pointer_range(block));
  ArrayRef<Operation *> feeding = ArrayRef(ops).take_front(coreBegin);
  ArrayRef<Operation *> draining = ArrayRef(ops).drop_front(coreEnd);
  DenseMap<Operation *, size_t> slots;
  for (size_t position = coreBegin; position < coreEnd; ++position)
    slots[ops[position]] = position;
  auto sinkToFirstUse = [&](Operation *op) {
    size_t slot = coreEnd;
    for (Operation *user : op->getUsers())
      slot = std::min(slot, slots.lookup_or(user, coreEnd));
    slots[op] = slot;
  };

  // Addresses, tables and constants depend on no data, and are placed last.
  DenseSet<Operation *> carriesData(llvm::from_range,
                                    llvm::make_first_range(slots));
  auto usesData = [&](Value v) {
    return carriesData.contains(v.getDefiningOp());
  };
  auto loadsData = [](Operation *op) {
    auto load = dyn_cast<LoadOp>(op);
    return load && !isTable(load.getArray());
  };
  for (Operation *op : ops)
    if (loadsData(op) || isa<StoreOp>(op) ||
        llvm::any_of(op->getOperands(), usesData))
      carriesData.insert(op);

  size_t lastLoad = 0;
  for (Operation *op : llvm::reverse(feeding)) {
    if (carriesData.contains(op))
      sinkToFirstUse(op);
    if (loadsData(op))
      lastLoad = std::max(lastLoad, slots[op]);
  }
  for (Operation *op : draining) {
    if (!carriesData.contains(op))
      continue;
    size_t slot = isa<StoreOp>(op) ? lastLoad : 0;
    for (Value operand : op->getOperands())
      slot = std::max(slot, slots.lookup(operand.getDefiningOp()));
    slots[op] = slot;
  }
  for (Operation *op : llvm::reverse(ops))
    if (!carriesData.contains(op))
      sinkToFirstUse(op);

  llvm::stable_sort(
      ops, [&](Operation *a, Operation *b) { return slots[a] < slots[b]; });
  for (Operation *op : ops)
    op->moveBefore(&block, block.end());
}
