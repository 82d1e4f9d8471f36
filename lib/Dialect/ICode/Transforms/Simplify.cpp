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

/// With p = a·b + c·d, the sum and difference take 3 instructions and not 4:
///   u = t + p = (t + c·d) + a·b    t - p = 2t - u
static void fuseIntoButterfly(FmaOp p) {
  auto product = p.getAddend().getDefiningOp<MulOp>();
  if (!product || !product->hasOneUse() || !p.getResult().hasNUses(2))
    return;
  Operation *first = *p->user_begin(), *second = *std::next(p->user_begin());
  auto add = dyn_cast<AddOp>(isa<AddOp>(first) ? first : second);
  auto sub = dyn_cast<SubOp>(isa<AddOp>(first) ? second : first);
  if (!add || !sub || add->getBlock() != sub->getBlock())
    return;
  Value t = add.getLhs() == p ? add.getRhs() : add.getLhs();
  if (!llvm::is_contained(sub->getOperands(), t))
    return;

  ImplicitLocOpBuilder builder(
      p.getLoc(), add->isBeforeInBlock(sub) ? add.getOperation() : sub);
  Value u = FmaOp::create(builder, product.getLhs(), product.getRhs(), t,
                          p.getNegateAddend(), false);
  u = FmaOp::create(builder, p.getLhs(), p.getRhs(), u, p.getNegateProduct(),
                    false);
  Value two = ConstantOp::create(builder, p.getType(),
                                 RealAttr::get(p.getContext(), 2));
  bool isReversed = sub.getRhs() == t;
  sub.replaceAllUsesWith(
      Value(FmaOp::create(builder, two, t, u, isReversed, !isReversed)));
  add.replaceAllUsesWith(u);
  add.erase();
  sub.erase();
}

/// Constants that differ between lanes absorb a common one:
///   shuffle(c·x)·(a, b, ...) = shuffle(x)·(c·a, c·b, ...)
static void absorbFactor(ShuffleOp shuffle) {
  auto product = shuffle.getLhs().getDefiningOp<MulOp>();
  auto factor =
      product ? product.getLhs().getDefiningOp<ConstantOp>() : nullptr;
  auto takesConstants = [](OpOperand &use) {
    auto pack = isa<FmaOp, MulOp>(use.getOwner()) && use.getOperandNumber() == 0
                    ? use.getOwner()->getOperand(1).getDefiningOp<PackOp>()
                    : nullptr;
    return pack && llvm::all_of(pack.getElements(), [](Value lane) {
             auto constant = lane.getDefiningOp<ConstantOp>();
             return constant && constant.getValue().getValue().abs() == 1;
           });
  };
  if (!factor || shuffle.getRhs() != product ||
      !product.getResult().hasNUses(2) ||
      !llvm::all_of(shuffle->getUses(), takesConstants))
    return;

  shuffle->setOperands({product.getRhs(), product.getRhs()});
  for (Operation *user : shuffle->getUsers()) {
    ImplicitLocOpBuilder builder(user->getLoc(), user);
    auto lanes = llvm::map_to_vector(
        user->getOperand(1).getDefiningOp()->getOperands(),
        [&](Value lane) -> Value {
          Real scaled = lane.getDefiningOp<ConstantOp>().getValue().getValue() *
                        factor.getValue().getValue();
          return ConstantOp::create(
              builder, lane.getType(),
              RealAttr::get(builder.getContext(), scaled));
        });
    user->setOperand(1, PackOp::create(builder, shuffle.getType(), lanes));
  }
}

static void rebuildBlocks(Operation *scope, Fusion fusion) {
  scope->walk([&](Block *block) {
    // On intervals a multiply-add saves nothing, and each further constant
    // widens.
    auto function = block->getParent()->getParentOfType<FunctionOpInterface>();
    if (fusion == Fusion::None || !function ||
        !function->hasAttr(ol::OLDialect::intervalName))
      BlockRebuilder(*block, fusion).run();
  });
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
    getOperation()->walk(absorbFactor);

    getOperation()->walk([&](Block *block) {
      // Of two products the later is fused, which keeps the order of the loads.
      if (!keepFlops &&
          ol::SettingsAttr::lookup(block->getParentOp()).getFused())
        llvm::for_each(llvm::to_vector(llvm::reverse(block->getOps<FmaOp>())),
                       fuseIntoButterfly);
      eraseDeadCode(*block);
    });
  }
};
} // namespace
