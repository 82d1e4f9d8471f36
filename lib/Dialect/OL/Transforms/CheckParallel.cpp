//===- CheckParallel.cpp - Checks formulas for balance and false sharing --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fully optimised are: blocks or strips of whole lines, of which each thread
// has equally many; diagonals and permutations that leave each line to one
// thread; and I ⊗ A, A ⊗ I and A·B for fully optimised A and B.
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/OL/Transforms/Passes.h"

namespace spiral::ol {
#define GEN_PASS_DEF_CHECKPARALLEL
#include "Dialect/OL/Transforms/Passes.h.inc"
} // namespace spiral::ol

using namespace spiral;
using namespace spiral::ol;

static LogicalResult checkShared(ParallelOp op, int64_t inner) {
  // The line is counted in elements of the formula, each of which may be a run.
  int64_t p = op.getThreads(), line = op.getLine() * inner;
  Value input = unwrap(op.getInput());
  auto [count, run, name] = Tasks::of(input, inner);
  if (isFree(input) && name == "columns") {
    if (count % line == 0)
      return success();
    return emitError(op.getLoc(),
                     "false sharing: this permutation moves runs of ")
           << count << " elements, and a line holds " << line;
  }
  if (count % p != 0)
    return emitError(op.getLoc(), "unbalanced: ")
           << p << " threads share " << count << " " << name;
  if (count / p * run % line != 0)
    return emitError(op.getLoc(), "false sharing: each thread has runs of ")
           << count / p * run << " elements, and a line holds " << line;
  return success();
}

static LogicalResult check(Value formula, int64_t inner) {
  formula = unwrap(formula);
  Operation *op = formula.getDefiningOp();
  if (auto shared = dyn_cast<ParallelOp>(op))
    return checkShared(shared, inner);
  if (auto vector = dyn_cast<VectorTensorOp>(op))
    return check(vector.getInput(), inner * vector.getCount());
  if (auto columns = Repetition::ofColumns(formula))
    return check(columns->a, inner * columns->count);
  if (auto blocks = Repetition::ofBlocks(formula))
    return check(blocks->a, inner);
  if (isa<ExchangeOp, DealOp>(op))
    return success();
  if (!isa<ComposeOp, IndexedSumOp>(op))
    return emitError(op->getLoc(), "serial: one thread computes this ")
           << op->getName() << " of " << rowsOf(formula) << " elements";
  return success(llvm::all_of(getSubformulas(op), [&](OpOperand &use) {
    return succeeded(check(use.get(), inner));
  }));
}

LogicalResult ol::checkFullyOptimized(Value formula) {
  return check(formula, 1);
}

namespace {

struct CheckParallelPass : ol::impl::CheckParallelBase<CheckParallelPass> {
  void runOnOperation() override {
    auto checkApplied = [](ApplyOp apply) -> WalkResult {
      return checkFullyOptimized(apply.getFormula());
    };
    if (failed(checkFormulas(getOperation())) ||
        getOperation()->walk(checkApplied).wasInterrupted())
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
