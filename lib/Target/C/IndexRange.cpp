//===- IndexRange.cpp - How wide a GPU kernel's indices are ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexRange.h"

#include "Dialect/ICode/IR/ICodeOps.h"

using namespace spiral;

double spiral::boundIndices(gpu::GPUFuncOp kernel) {
  DenseMap<Value, double> bounds;
  DenseMap<std::pair<Attribute, Attribute>, double> tables;
  auto boundLookup = [&](icode::LookupOp op) {
    auto [entry, isNew] =
        tables.try_emplace({op.getIndices(), op.getExtentsAttr()});
    if (isNew)
      entry->second = std::ranges::max(op.evaluate());
    return entry->second;
  };

  double most = 0;
  kernel.walk([&](Operation *op) {
    if (op->getNumResults() != 1 || !op->getResult(0).getType().isIndex())
      return;
    auto of = [&](unsigned n) { return bounds.lookup(op->getOperand(n)); };
    double bound =
        TypeSwitch<Operation *, double>(op)
            .Case([](arith::ConstantIndexOp c) { return std::abs(c.value()); })
            .Case(
                [&](gpu::BlockIdOp) { return (*kernel.getKnownGridSize())[0]; })
            .Case([&](gpu::ThreadIdOp) {
              return (*kernel.getKnownBlockSize())[0];
            })
            .Case<arith::AddIOp, arith::SubIOp>(
                [&](auto) { return of(0) + of(1); })
            .Case([&](arith::MulIOp) { return of(0) * of(1); })
            // Divisors are constants.
            .Case([&](arith::DivUIOp) { return of(0) / of(1); })
            .Case([&](arith::RemUIOp) { return of(1); })
            .Case(boundLookup)
            .Default(HUGE_VAL);
    most = std::max(most, bounds[op->getResult(0)] = bound);
  });
  return most;
}
