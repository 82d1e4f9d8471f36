//===- Statistics.cpp - Counting what icode does --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Statistics.h"

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace spiral;
using namespace spiral::icode;

static int64_t getTableBytes(Operation *op) {
  if (auto lookup = dyn_cast<LookupOp>(op))
    return llvm::product_of(lookup.getExtents(), int64_t{sizeof(uint32_t)});
  auto type = cast<MemRefType>(op->getResult(0).getType());
  return type.getNumElements() *
         DataLayout().getTypeSize(type.getElementType());
}

static int64_t *getCounter(Operation *op, Statistics::Instructions &counts) {
  return TypeSwitch<Operation *, int64_t *>(op)
      .Case<AddOp, SubOp, FunctionOp, ModAddOp, ModSubOp>(
          [&](auto) { return &counts.additions; })
      .Case<MulOp, FmaOp, ModScaleOp, ModMulOp>(
          [&](auto) { return &counts.multiplications; })
      .Case([&](ShuffleOp shuffle) {
        // Joining or halving vectors is a part of their loads or stores.
        return shuffle.getType() == shuffle.getLhs().getType()
                   ? &counts.shuffles
                   : nullptr;
      })
      .Case([&](LoadOp) { return &counts.loads; })
      .Case([&](StoreOp) { return &counts.stores; })
      .Default(nullptr);
}

FailureOr<Statistics> Statistics::count(Operation *code) {
  Statistics total;
  DenseSet<Attribute> tables;
  WalkResult result = code->walk([&](Operation *op) -> WalkResult {
    if (isa<OnceOp>(op) || (isa<TableOp, LookupOp>(op) &&
                            tables.insert(getContentsKey(op)).second))
      total.tableBytes += getTableBytes(op);
    if (auto exchange = dyn_cast<ExchangeOp>(op)) {
      int64_t others = exchange.getGroup() - 1;
      total.messages += others;
      total.bytesSent +=
          others * exchange.getMessage() *
          exchange.getSource().getType().getElementTypeBitWidth() / 8;
    }
    int64_t *issued = getCounter(op, total.instructions);
    if (!issued || op->getParentOfType<OnceOp>())
      return WalkResult::advance();

    int64_t runs = 1;
    for (auto loop = op->getParentOfType<scf::ForOp>(); loop;
         loop = loop->getParentOfType<scf::ForOp>()) {
      std::optional<APInt> trips = loop.getStaticTripCount();
      if (!trips)
        return loop.emitError("cannot count the iterations of this loop");
      runs *= trips->getSExtValue();
    }
    // A stage's own ops run on each of its threads.
    if (auto share = op->getParentOfType<ShareOp>())
      runs *= share.getCount();
    else if (auto stage = op->getParentOfType<ParallelOp>())
      runs *= stage.getCount();
    if (auto grid = op->getParentOfType<GridOp>())
      runs *= grid.getCount();
    *issued += runs;
    int64_t count = runs * lanesOf((isa<FunctionOp>(op) ? op->getResult(0)
                                                        : op->getOperand(0))
                                       .getType());
    total.adds += isa<AddOp, SubOp, FunctionOp, FmaOp, ModAddOp, ModSubOp>(op)
                      ? count
                      : 0;
    total.muls += isa<MulOp, FmaOp, ModScaleOp, ModMulOp>(op) ? count : 0;
    if (auto store = dyn_cast<StoreOp>(op))
      total.stores += runs * std::ssize(getActiveLanes(store));
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  return total;
}
