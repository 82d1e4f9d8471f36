//===- Simplify.cpp - Rebuilding blocks of arithmetic ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Arithmetic.h"
#include "Dialect/ICode/Transforms/Passes.h"

#include "llvm/ADT/TypeSwitch.h"

namespace spiral::icode {
#define GEN_PASS_DEF_FORMFMA
#define GEN_PASS_DEF_SIMPLIFY
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

void icode::eraseDeadCode(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (isa_and_present<ICodeDialect>(op.getDialect()) &&
        isOpTriviallyDead(&op))
      op.erase();
}

namespace {
enum class Fusion : uint8_t { None, Products, ProductsAndConstants };

/// Feeds the arithmetic of a block, in order, through a simplifying builder.
/// Existing multiply-adds are kept as they are.
class BlockRebuilder {
public:
  BlockRebuilder(Block &block, Fusion fusion)
      : block(block), fusion(fusion),
        builder(block.getParentOp()->getContext()) {}
  void run();

private:
  bool isRebuilt(Operation *op) const {
    return isa<ConstantOp, AddOp, SubOp, MulOp, NegOp>(op) &&
           op->getBlock() == &block;
  }
  Scaled lookup(Value value) const;
  Scaled rebuild(Operation *op, Arithmetic &arithmetic);

  Block &block;
  Fusion fusion;
  OpBuilder builder;
  DenseMap<Type, std::unique_ptr<Arithmetic>> builders;
  DenseMap<Value, Scaled> rebuilt;
};
} // namespace

Scaled BlockRebuilder::lookup(Value value) const {
  // Products with constants are exact until something needs their value.
  if (auto constant = value.getDefiningOp<ConstantOp>())
    return constant.getValue().getValue();
  return rebuilt.lookup_or(value, Scaled(value));
}

Scaled BlockRebuilder::rebuild(Operation *op, Arithmetic &arithmetic) {
  if (isa<ConstantOp>(op))
    return lookup(op->getResult(0));
  Scaled a = lookup(op->getOperand(0));
  if (isa<NegOp>(op))
    return arithmetic.scale(a, -1);
  Scaled b = lookup(op->getOperand(1));
  if (isa<AddOp, SubOp>(op))
    return isa<AddOp>(op) ? arithmetic.add(a, b) : arithmetic.subtract(a, b);

  if (fusion == Fusion::Products)
    for (Scaled *factor : {&a, &b})
      if (!factor->value)
        *factor = arithmetic.materialize(*factor);
  return fusion != Fusion::None && op->hasOneUse()
             ? arithmetic.multiplyLater(a, b)
             : arithmetic.multiply(a, b);
}

void BlockRebuilder::run() {
  SmallVector<Operation *> ops;
  for (Operation &op : block)
    if (isRebuilt(&op))
      ops.push_back(&op);

  for (Operation *op : ops) {
    Value result = op->getResult(0);
    std::unique_ptr<Arithmetic> &arithmetic = builders[result.getType()];
    if (!arithmetic)
      arithmetic =
          std::make_unique<Arithmetic>(builder, op->getLoc(), result.getType(),
                                       fusion == Fusion::ProductsAndConstants);
    arithmetic->setLocation(op->getLoc());
    builder.setInsertionPoint(op);
    Scaled value = rebuild(op, *arithmetic);
    for (OpOperand &use : llvm::make_early_inc_range(result.getUses()))
      if (!isRebuilt(use.getOwner()))
        use.set(arithmetic->materialize(value));
    rebuilt[result] = std::move(value);
  }
  eraseDeadCode(block);
}

static void rebuildBlocks(Operation *scope, Fusion fusion) {
  scope->walk([&](Block *block) { BlockRebuilder(*block, fusion).run(); });
}

namespace {
struct SimplifyPass : icode::impl::SimplifyBase<SimplifyPass> {
  void runOnOperation() override {
    rebuildBlocks(getOperation(), Fusion::None);
  }
};

struct FormFMAPass : icode::impl::FormFMABase<FormFMAPass> {
  using Base::Base;

  void runOnOperation() override {
    rebuildBlocks(getOperation(),
                  keepFlops ? Fusion::Products : Fusion::ProductsAndConstants);
  }
};
} // namespace
