//===- SplitLoops.cpp - One loop for each digit ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Sigma/Transforms/Passes.h"
#include "Formats.h"

namespace spiral::sigma {
#define GEN_PASS_DEF_SPLITLOOPS
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

static SmallVector<int64_t> findRadices(LoopOp loop) {
  IndexScope scope;
  SmallVector<Index> indices;
  for (Operation *user : loop.getVariable().getUsers())
    llvm::append_range(indices, scope.load(cast<IndexedOpInterface>(user)));
  return sigma::findRadices(scope.variable(loop.getVariable()), indices);
}

static void splitLoop(LoopOp loop) {
  Mapping mapping = loop.getMapping();
  // On a GPU, the order of a shared loop is that of the threads.
  if ((mapping != Mapping::Serial && mapping != Mapping::Share) ||
      isOnGPU(loop))
    return;
  SmallVector<int64_t> radices = findRadices(loop);
  // The shared loop keeps as many digits as balance the threads.
  if (mapping == Mapping::Share) {
    int64_t threads = loop->getParentOfType<LoopOp>().getCount();
    while (radices.size() > 1 && radices.back() % threads != 0 &&
           radices.back() < 32 * threads) {
      int64_t highest = radices.pop_back_val();
      radices.back() *= highest;
    }
  }
  if (radices.size() < 2)
    return;

  OpBuilder builder(loop);
  SmallVector<Value> digits;
  for (int64_t radix : llvm::reverse(radices)) {
    auto nested = LoopOp::create(builder, loop.getLoc(), radix,
                                 std::exchange(mapping, Mapping::Serial));
    digits.push_back(nested.getVariable());
    builder.setInsertionPointToStart(nested.getBody());
  }
  substituteVariable(loop.getVariable(), [&](IndexScope &scope) {
    return linearize(llvm::map_to_vector(
        digits, [&](Value digit) { return scope.variable(digit); }));
  });
  Block *body = builder.getInsertionBlock();
  body->getOperations().splice(body->end(), loop.getBody()->getOperations());
  loop.erase();
}

namespace {
struct SplitLoopsPass : sigma::impl::SplitLoopsBase<SplitLoopsPass> {
  void runOnOperation() override { getOperation()->walk(splitLoop); }
};
} // namespace
