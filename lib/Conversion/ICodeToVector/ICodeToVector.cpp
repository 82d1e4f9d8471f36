//===- ICodeToVector.cpp - Choosing floating point ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelABI.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Globals.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace spiral {
#define GEN_PASS_DEF_ICODETOVECTOR
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::icode;

//===----------------------------------------------------------------------===//
// Arithmetic and lanes
//===----------------------------------------------------------------------===//

static LogicalResult lowerConstant(ConstantOp op, PatternRewriter &rewriter) {
  auto vector = VectorType::get(lanesOf(op.getType()),
                                getElementTypeOrSelf(op.getType()));
  DenseElementsAttr splat = roundTo(vector, op.getValue().getValue().value());
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, op.getType() == vector ? TypedAttr(splat)
                                 : splat.getSplatValue<FloatAttr>());
  return success();
}

template <typename From, typename To>
static LogicalResult rename(From op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<To>(op, op->getResultTypes(), op->getOperands());
  return success();
}

// `llvm.fmuladd` is a product and a sum where there is no such instruction;
// `math.fma` would call the C library there.
static LogicalResult lowerFma(FmaOp op, PatternRewriter &rewriter) {
  auto negateIf = [&](bool negate, Value value) -> Value {
    return negate ? arith::NegFOp::create(rewriter, op.getLoc(), value) : value;
  };
  Value lhs = negateIf(op.getNegateProduct(), op.getLhs());
  Value addend = negateIf(op.getNegateAddend(), op.getAddend());
  if (isa<VectorType>(op.getType()))
    rewriter.replaceOpWithNewOp<vector::FMAOp>(op, lhs, op.getRhs(), addend);
  else
    rewriter.replaceOpWithNewOp<LLVM::FMulAddOp>(op, lhs, op.getRhs(), addend);
  return success();
}

static LogicalResult lowerShuffle(ShuffleOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<vector::ShuffleOp>(op, op.getLhs(), op.getRhs(),
                                                 op.getMask());
  return success();
}

static LogicalResult lowerPack(PackOp op, PatternRewriter &rewriter) {
  if (op.getNumOperands() == 1)
    return rename<PackOp, vector::BroadcastOp>(op, rewriter);
  return rename<PackOp, vector::FromElementsOp>(op, rewriter);
}

static LogicalResult lowerExtract(ExtractOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<vector::ExtractOp>(op, op.getVector(),
                                                 op.getLane());
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

template <typename Access>
static Value buildIndex(Access op, OpBuilder &builder) {
  Value offset =
      arith::ConstantIndexOp::create(builder, op.getLoc(), op.getOffset());
  if (!op.getBase())
    return offset;
  return builder.createOrFold<arith::AddIOp>(op.getLoc(), op.getBase(), offset);
}

template <typename Access>
static bool isMasked(Access op) {
  return op.getMask() || !op.getGuards().empty();
}

template <typename Access>
static Value buildMask(Access op, OpBuilder &builder) {
  SmallVector<bool> isActive(lanesOf(op.getValue().getType()));
  for (int64_t lane : getActiveLanes(op))
    isActive[lane] = true;
  ImplicitLocOpBuilder b(op.getLoc(), builder);
  Value mask = arith::ConstantOp::create(b, b.getBoolVectorAttr(isActive));
  auto type = VectorType::get(std::ssize(isActive), b.getI64Type());
  for (auto [n, guard] : llvm::enumerate(op.getGuards())) {
    Value value = vector::BroadcastOp::create(
        b, type, arith::IndexCastOp::create(b, b.getI64Type(), guard));
    Value least = arith::ConstantOp::create(
        b, DenseElementsAttr::get(type, getThresholds(op, n)));
    mask = arith::AndIOp::create(
        b, mask,
        arith::CmpIOp::create(b, arith::CmpIPredicate::sge, value, least));
  }
  return mask;
}

static LogicalResult lowerLoad(LoadOp op, PatternRewriter &rewriter) {
  Value index = buildIndex(op, rewriter);
  auto type = dyn_cast<VectorType>(op.getType());
  if (isMasked(op)) {
    auto whole = type ? type : VectorType::get(1, op.getType());
    Value mask = buildMask(op, rewriter);
    Value loaded = vector::MaskedLoadOp::create(
        rewriter, op.getLoc(), whole, op.getArray(), index, mask,
        arith::ConstantOp::create(rewriter, op.getLoc(),
                                  rewriter.getZeroAttr(whole)));
    rewriter.replaceOp(
        op, type ? loaded
                 : vector::ExtractOp::create(rewriter, op.getLoc(), loaded, 0));
    return success();
  }
  if (type)
    rewriter.replaceOpWithNewOp<vector::LoadOp>(op, type, op.getArray(), index);
  else
    rewriter.replaceOpWithNewOp<memref::LoadOp>(op, op.getArray(), index);
  return success();
}

static LogicalResult lowerStore(StoreOp op, PatternRewriter &rewriter) {
  Value index = buildIndex(op, rewriter);
  Value value = op.getValue();
  if (isMasked(op) && !isa<VectorType>(value.getType()))
    value = vector::BroadcastOp::create(
        rewriter, op.getLoc(), VectorType::get(1, value.getType()), value);
  if (isMasked(op))
    rewriter.replaceOpWithNewOp<vector::MaskedStoreOp>(
        op, op.getArray(), index, buildMask(op, rewriter), value);
  else if (isa<VectorType>(op.getValue().getType()))
    rewriter.replaceOpWithNewOp<vector::StoreOp>(op, op.getValue(),
                                                 op.getArray(), index);
  else
    rewriter.replaceOpWithNewOp<memref::StoreOp>(op, op.getValue(),
                                                 op.getArray(), index);
  return success();
}

/// Where masks are slow: as guards seldom part the lanes of a vector, `op` is
/// mostly a plain store or nothing.
static void branchOnGuards(StoreOp op) {
  if (op.getGuards().empty() || op.getMask() ||
      !isa<VectorType>(op.getValue().getType()))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto reachAll = [&](auto pickThreshold) {
    Value all = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    for (auto [n, guard] : llvm::enumerate(op.getGuards()))
      all = arith::AndIOp::create(
          builder, all,
          arith::CmpIOp::create(
              builder, arith::CmpIPredicate::sge, guard,
              arith::ConstantIndexOp::create(
                  builder, pickThreshold(getThresholds(op, n)))));
    return all;
  };
  auto whole = scf::IfOp::create(builder, reachAll(std::ranges::max),
                                 /*withElseRegion=*/true);
  builder.setInsertionPoint(whole.thenYield());
  StoreOp::create(builder, op.getValue(), op.getArray(), op.getBase(),
                  op.getOffset(), nullptr, ValueRange(), nullptr);
  builder.setInsertionPoint(whole.elseYield());
  op->moveBefore(scf::IfOp::create(builder, reachAll(std::ranges::min),
                                   /*withElseRegion=*/false)
                     .thenYield());
}

namespace {

struct ICodeToVectorPass : spiral::impl::ICodeToVectorBase<ICodeToVectorPass> {
  using Base::Base;
  void runOnOperation() override {
    MLIRContext *context = &getContext();
    lowerTablesToGlobals(getOperation());
    if (branches) {
      SmallVector<StoreOp> stores;
      getOperation().walk([&](StoreOp store) { stores.push_back(store); });
      llvm::for_each(stores, branchOnGuards);
    }
    getOperation().walk([](func::FuncOp function) {
      for (unsigned n : llvm::seq(function.getNumArguments()))
        function.removeArgAttr(n, overwrittenName);
    });

    RewritePatternSet patterns(context);
    patterns.add(lowerConstant)
        .add(rename<AddOp, arith::AddFOp>)
        .add(rename<SubOp, arith::SubFOp>)
        .add(rename<MulOp, arith::MulFOp>)
        .add(rename<NegOp, arith::NegFOp>)
        .add(lowerFma)
        .add(lowerShuffle)
        .add(lowerPack)
        .add(lowerExtract)
        .add(lowerLoad)
        .add(lowerStore);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

//===----------------------------------------------------------------------===//
// icode.reals
//===----------------------------------------------------------------------===//

struct RealsToLLVM : ConvertOpToLLVMPattern<RealsOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(RealsOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    MemRefDescriptor source(adaptor.getViewSource());
    Value allocated = source.allocatedPtr(rewriter, op.getLoc());
    Value view = MemRefDescriptor::fromStaticShape(
        rewriter, op.getLoc(), *getTypeConverter(), op.getType(), allocated,
        source.alignedPtr(rewriter, op.getLoc()));
    rewriter.replaceOp(op, view);
    return success();
  }
};

struct ICodeToLLVMInterface : ConvertToLLVMPatternInterface {
  explicit ICodeToLLVMInterface(Dialect *dialect)
      : ConvertToLLVMPatternInterface(dialect) {}

  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &, LLVMTypeConverter &converter,
      RewritePatternSet &patterns) const final {
    patterns.add<RealsToLLVM>(converter);
  }
};
} // namespace

void spiral::registerICodeToLLVMInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, ICodeDialect *dialect) {
    dialect->addInterfaces<ICodeToLLVMInterface>();
  });
}
