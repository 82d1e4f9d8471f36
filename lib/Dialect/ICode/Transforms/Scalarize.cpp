//===- Scalarize.cpp - From memory to registers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

#include "Aliases.h"

#include "mlir/Analysis/AliasAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"

namespace spiral::icode {
#define GEN_PASS_DEF_SCALARIZE
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

namespace {
/// Follows what the stores of one block have left in memory.
class StoreTracker {
public:
  explicit StoreTracker(AliasAnalysis &aliases) : aliases(aliases) {}
  void run(Block &block);

private:
  /// An array and a base, within which offsets can be compared.
  using Window = std::pair<Value, Value>;
  struct Cell {
    StoreOp store;
    int64_t lane;
  };

  bool mayOverlap(Window a, Window b) {
    return icode::mayOverlap(a.first, b.first, aliases);
  }
  Value forward(LoadOp load);
  void visit(LoadOp load);
  void visit(StoreOp store);

  AliasAnalysis &aliases;
  llvm::MapVector<Window, DenseMap<int64_t, Cell>> known;
  /// For each store that nothing may have read, its lanes still in memory.
  DenseMap<Operation *, int64_t> unread;
};
} // namespace

/// The loaded value, if at most two stores supply it.
Value StoreTracker::forward(LoadOp load) {
  const DenseMap<int64_t, Cell> &cells =
      known[{load.getArray(), load.getBase()}];
  // The lanes that a mask leaves out would have to be zero.
  if (load.getMask() || !load.getGuards().empty())
    return nullptr;
  SmallVector<Value> elements;
  SmallVector<int64_t> mask;
  for (int64_t lane = 0; lane < lanesOf(load.getType()); ++lane) {
    Cell cell = cells.lookup(load.getOffset() + lane);
    if (!cell.store)
      return nullptr;
    elements.push_back(cell.store.getValue());
    mask.push_back(cell.lane);
  }
  if (!llvm::all_equal(ValueRange(elements).getTypes()))
    return nullptr;

  OpBuilder builder(load);
  Value lhs = elements.front(), rhs = elements.back();
  bool fromVectors = isa<VectorType>(lhs.getType());
  if (!isa<VectorType>(load.getType()))
    return fromVectors ? ExtractOp::create(builder, load.getLoc(), lhs, mask[0])
                       : lhs;
  if (!fromVectors)
    return PackOp::create(builder, load.getLoc(), load.getType(), elements);
  for (auto [element, lane] : llvm::zip_equal(elements, mask)) {
    if (element != lhs && element != rhs)
      return nullptr;
    lane += element == lhs ? 0 : lanesOf(lhs.getType());
  }
  return builder.createOrFold<ShuffleOp>(load.getLoc(), lhs, rhs, mask);
}

void StoreTracker::visit(LoadOp load) {
  if (isTable(load.getArray()))
    return;
  if (Value stored = forward(load)) {
    load.replaceAllUsesWith(stored);
    return load.erase();
  }
  Window own = {load.getArray(), load.getBase()};
  for (auto &[window, cells] : known) {
    if (window == own) {
      for (int64_t lane : getActiveLanes(load))
        unread.erase(cells.lookup(load.getOffset() + lane).store);
    } else if (mayOverlap(window, own)) {
      for (auto &[offset, cell] : cells)
        unread.erase(cell.store);
    }
  }
}

void StoreTracker::visit(StoreOp store) {
  Window own = {store.getArray(), store.getBase()};
  known.remove_if([&](const auto &entry) {
    return entry.first != own && mayOverlap(entry.first, own);
  });
  unread[store] = std::ssize(getActiveLanes(store));
  for (int64_t lane : getActiveLanes(store)) {
    Cell old =
        std::exchange(known[own][store.getOffset() + lane], {store, lane});
    auto remaining = unread.find(old.store);
    if (remaining != unread.end() && --remaining->second == 0) {
      unread.erase(remaining);
      old.store.erase();
    }
  }
}

void StoreTracker::run(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (auto load = dyn_cast<LoadOp>(op))
      visit(load);
    else if (auto store = dyn_cast<StoreOp>(op);
             store && store.getGuards().empty())
      visit(store);
    else if (!isMemoryEffectFree(&op) && !isa<PrefetchOp>(op))
      known.clear();
  }
}

/// Erases an array that icode writes and nothing reads.
static void eraseIfUnread(Operation *allocation) {
  auto users = llvm::to_vector(allocation->getUsers());
  if (llvm::none_of(users, llvm::IsaPred<StoreOp>) ||
      !llvm::all_of(users, llvm::IsaPred<StoreOp, memref::DeallocOp>))
    return;
  for (Operation *user : users)
    user->erase();
  allocation->erase();
}

namespace {
struct ScalarizePass : icode::impl::ScalarizeBase<ScalarizePass> {
  void runOnOperation() override {
    Operation *scope = getOperation();
    scope->walk([&](Block *block) {
      StoreTracker(getAnalysis<AliasAnalysis>()).run(*block);
    });
    SmallVector<Operation *> allocations;
    scope->walk([&](Operation *op) {
      if (isa<memref::AllocOp, memref::AllocaOp>(op))
        allocations.push_back(op);
    });
    llvm::for_each(allocations, eraseIfUnread);
    scope->walk([](Block *block) { eraseDeadCode(*block); });
  }
};
} // namespace
