//===- VectorizeLoops.cpp - Scalar loops in SIMD lanes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Aliases.h"
#include "Dialect/ICode/Transforms/Passes.h"

#include "mlir/IR/IRMapping.h"

namespace spiral::icode {
#define GEN_PASS_DEF_VECTORIZELOOPS
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;

namespace {
class LoopVectorizer {
public:
  LoopVectorizer(scf::ForOp loop, int64_t lanes) : loop(loop), lanes(lanes) {}

  bool isLegal(AliasAnalysis &aliases);
  void run();

private:
  /// By how much `index` rises from one iteration to the next, if it is linear.
  std::optional<int64_t> getSlope(Value index);
  void buildBody(ImplicitLocOpBuilder &builder, Value first, int64_t count);

  scf::ForOp loop;
  int64_t lanes;
  DenseMap<Value, int64_t> slopes;
};
} // namespace

std::optional<int64_t> LoopVectorizer::getSlope(Value index) {
  if (!index || loop.isDefinedOutsideOfLoop(index))
    return 0;
  auto known = slopes.find(index);
  return known == slopes.end() ? std::nullopt : std::optional(known->second);
}

bool LoopVectorizer::isLegal(AliasAnalysis &aliases) {
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (!trips || trips->slt(2) || !loop.getInitArgs().empty() ||
      !loop.getStep().getType().isIndex() ||
      getConstantIntValue(loop.getStep()) != 1 ||
      !getConstantIntValue(loop.getLowerBound()))
    return false;

  struct Access {
    Value array, base;
    int64_t offset;
    bool isStore;
  };
  SmallVector<Access> accesses;
  auto record = [&](auto op) {
    bool isStore = isa<StoreOp>(*op);
    accesses.push_back({op.getArray(), op.getBase(), op.getOffset(), isStore});
    std::optional<int64_t> slope = getSlope(op.getBase());
    return !op.getMask() && op.getGuards().empty() &&
           loop.isDefinedOutsideOfLoop(op.getArray()) &&
           (slope == 1 || (slope == 0 && !isStore));
  };
  // Other slopes are of no use here, so nothing but sums needs following.
  auto follow = [&](Operation *op) {
    std::optional<int64_t> a = getSlope(op->getOperand(0)),
                           b = getSlope(op->getOperand(1));
    if (a && b && (isa<arith::MulIOp>(op) ? a == 0 && b == 0 : *a + *b <= 1))
      slopes[op->getResult(0)] = isa<arith::SubIOp>(op) ? *a - *b : *a + *b;
    return getSlope(op->getResult(0)) >= 0;
  };
  slopes[loop.getInductionVar()] = 1;
  for (Operation &op : loop.getBody()->without_terminator()) {
    bool isKnown =
        TypeSwitch<Operation *, bool>(&op)
            .Case<LoadOp, StoreOp>(record)
            .Case<arith::AddIOp, arith::SubIOp, arith::MulIOp>(follow)
            .Case<ConstantOp, AddOp, SubOp, MulOp, NegOp, FmaOp>(
                [](auto) { return true; })
            .Default(false);
    if (!isKnown ||
        llvm::any_of(op.getResultTypes(), llvm::IsaPred<VectorType>) ||
        llvm::any_of(op.getOperandTypes(), llvm::IsaPred<VectorType>))
      return false;
  }

  return llvm::all_of(accesses, [&](const Access &a) {
    return !a.isStore || llvm::all_of(accesses, [&](const Access &b) {
      return (a.array == b.array && a.base == b.base && a.offset == b.offset) ||
             !mayOverlap(a.array, b.array, aliases);
    });
  });
}

/// The `count` iterations from `first` on.
void LoopVectorizer::buildBody(ImplicitLocOpBuilder &builder, Value first,
                               int64_t count) {
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), first);
  for (Operation &op : loop.getBody()->without_terminator()) {
    for (Value operand : op.getOperands())
      if (isa<FloatType>(operand.getType()) && !mapping.contains(operand))
        mapping.map(operand,
                    PackOp::create(builder, withLanes(operand.getType(), lanes),
                                   operand));
    Operation *copy = builder.clone(op, mapping);
    if (auto store = dyn_cast<StoreOp>(copy)) {
      store.setMaskAttr(getMaskAttr(store.getValue().getType(), 0, count));
      continue;
    }
    Value result = copy->getResult(0);
    if (!isa<FloatType>(result.getType()))
      continue;
    Type vector = withLanes(result.getType(), lanes);
    auto load = dyn_cast<LoadOp>(op);
    if (load && getSlope(load.getBase()) == 0) {
      mapping.map(op.getResult(0), PackOp::create(builder, vector, result));
      continue;
    }
    result.setType(vector);
    if (load)
      cast<LoadOp>(copy).setMaskAttr(getMaskAttr(vector, 0, count));
  }
}

void LoopVectorizer::run() {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto constant = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(builder, n);
  };
  int64_t count = loop.getStaticTripCount()->getSExtValue(),
          rest = count % lanes;
  Value end =
      constant(*getConstantIntValue(loop.getLowerBound()) + count - rest);
  if (count >= lanes) {
    auto vectors =
        scf::ForOp::create(builder, loop.getLowerBound(), end, constant(lanes));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(vectors.getBody());
    buildBody(builder, vectors.getInductionVar(), lanes);
  }
  if (rest != 0)
    buildBody(builder, end, rest);
  loop.erase();
}

namespace {
struct VectorizeLoopsPass
    : icode::impl::VectorizeLoopsBase<VectorizeLoopsPass> {
  void runOnOperation() override {
    getOperation()->walk([&](scf::ForOp loop) {
      int64_t lanes = ol::lookupLanes(loop);
      if (LoopVectorizer vectorizer(loop, lanes);
          lanes > 1 && vectorizer.isLegal(getAnalysis<AliasAnalysis>()))
        vectorizer.run();
    });
  }
};
} // namespace
