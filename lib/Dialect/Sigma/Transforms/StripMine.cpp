//===- StripMine.cpp - Cutting lane loops to vectors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StripMine.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

// Separating real from imaginary parts is one instruction if it stays within
// 128-bit blocks. That leaves the lanes out of order, (0 4 1 5 2 6 3 7) for 8
// doubles, which costs nothing as the terms of a sum may come in any order.
Index sigma::iterationInLane(Variable lane, OperatorType type) {
  int64_t run = 64 / type.getRealBits();
  if (type.getInput().parts() + type.getOutput().parts() == 2 ||
      !isLaneCount(lane.extent) || lane.extent <= 2 * run)
    return lane;
  Index l = lane;
  return l / run % 2 * (lane.extent / 2) + l / (2 * run) * run + l % run;
}

/// Copies `loop` for the `vectors` × `lanes` iterations from `start`.
static void copyStrip(LoopOp loop, int64_t start, int64_t vectors,
                      int64_t lanes, Mapping mapping) {
  OpBuilder builder(loop);
  LoopOp outer;
  if (vectors > 1) {
    outer = LoopOp::create(builder, loop.getLoc(), vectors, Mapping::Serial);
    builder.setInsertionPointToStart(outer.getBody());
  }
  auto inner = LoopOp::create(builder, loop.getLoc(), lanes, mapping);
  builder.setInsertionPointToStart(inner.getBody());

  auto copy = cast<LoopOp>(builder.clone(*loop));
  OperatorType type = typeOf((*copy.getOps<RunOp>().begin()).getKernel());
  substituteVariable(copy.getVariable(), [&](IndexScope &scope) {
    Index vector = outer ? Index(scope.variable(outer.getVariable())) : 0;
    Variable lane = scope.variable(inner.getVariable());
    return vector * lanes + start +
           (mapping == Mapping::Pair ? lane : iterationInLane(lane, type));
  });
  inner.getBody()->getOperations().splice(copy->getIterator(),
                                          copy.getBody()->getOperations());
  copy.erase();
}

void sigma::stripMine(LoopOp loop, int64_t width, Mapping mapping) {
  int64_t count = loop.getCount(), rest = count % width;
  if (count >= width)
    copyStrip(loop, 0, count / width, width, mapping);
  if (rest != 0)
    copyStrip(loop, count - rest, 1, rest, mapping);
  loop.erase();
}
