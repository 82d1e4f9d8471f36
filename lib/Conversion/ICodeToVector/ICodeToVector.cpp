//===- ICodeToVector.cpp - Choosing floating point ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace spiral {
#define GEN_PASS_DEF_ICODETOVECTOR
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::icode;

/// Rounds `values`, once, to the elements of `type`.
static DenseElementsAttr roundTo(ShapedType type,
                                 ArrayRef<long double> values) {
  if (type.getElementType().isF32())
    return DenseElementsAttr::get(type, ArrayRef(SmallVector<float>(values)));
  return DenseElementsAttr::get(type, ArrayRef(SmallVector<double>(values)));
}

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
static Value buildMask(Access op, OpBuilder &builder) {
  SmallVector<bool> isActive(lanesOf(op.getValue().getType()));
  for (int64_t lane : getActiveLanes(op))
    isActive[lane] = true;
  return arith::ConstantOp::create(builder, op.getLoc(),
                                   builder.getBoolVectorAttr(isActive));
}

static LogicalResult lowerLoad(LoadOp op, PatternRewriter &rewriter) {
  Value index = buildIndex(op, rewriter);
  auto type = dyn_cast<VectorType>(op.getType());
  if (op.getMask()) {
    Value mask = buildMask(op, rewriter);
    rewriter.replaceOpWithNewOp<vector::MaskedLoadOp>(
        op, type, op.getArray(), index, mask,
        arith::ConstantOp::create(rewriter, op.getLoc(),
                                  rewriter.getZeroAttr(type)));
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
  if (op.getMask())
    rewriter.replaceOpWithNewOp<vector::MaskedStoreOp>(
        op, op.getArray(), index, buildMask(op, rewriter), op.getValue());
  else if (isa<VectorType>(op.getValue().getType()))
    rewriter.replaceOpWithNewOp<vector::StoreOp>(op, op.getValue(),
                                                 op.getArray(), index);
  else
    rewriter.replaceOpWithNewOp<memref::StoreOp>(op, op.getValue(),
                                                 op.getArray(), index);
  return success();
}

namespace {
/// Turns tables into globals, one for all that are equal.
class Globals {
public:
  explicit Globals(ModuleOp module) : symbols(module) {}

  void lower(TableOp op, IRRewriter &rewriter) {
    rewriter.replaceOp(
        op, get(op, rewriter, [&] {
          return roundTo(RankedTensorType::get(op.getType().getShape(),
                                               op.getType().getElementType()),
                         op.evaluate());
        }));
  }

  void lower(LookupOp op, IRRewriter &rewriter) {
    Value table = get(op, rewriter, [&] {
      std::vector<uint32_t> values = op.evaluate();
      return DenseElementsAttr::get(
          RankedTensorType::get(std::ssize(values), rewriter.getI32Type()),
          ArrayRef(values));
    });
    rewriter.replaceOpWithNewOp<arith::IndexCastUIOp>(
        op, op.getType(),
        memref::LoadOp::create(rewriter, op.getLoc(), table, op.getRank()));
  }

private:
  Value get(Operation *op, IRRewriter &rewriter,
            function_ref<DenseElementsAttr()> evaluate) {
    memref::GlobalOp &global = globals[getContentsKey(op)];
    if (!global) {
      DenseElementsAttr contents = evaluate();
      rewriter.clearInsertionPoint();
      global = memref::GlobalOp::create(
          rewriter, op->getLoc(), "spiral_table",
          rewriter.getStringAttr("private"),
          MemRefType::get(contents.getNumElements(), contents.getElementType()),
          contents, /*constant=*/true, rewriter.getI64IntegerAttr(64));
      symbols.insert(global);
    }
    rewriter.setInsertionPoint(op);
    return memref::GetGlobalOp::create(rewriter, op->getLoc(), global.getType(),
                                       global.getName());
  }

  SymbolTable symbols;
  DenseMap<Attribute, memref::GlobalOp> globals;
};

struct ICodeToVectorPass : spiral::impl::ICodeToVectorBase<ICodeToVectorPass> {
  void runOnOperation() override {
    MLIRContext *context = &getContext();
    DenseMap<Operation *, std::unique_ptr<Globals>> globals;
    IRRewriter rewriter(context);
    getOperation().walk([&](Operation *op) {
      if (!isa<TableOp, LookupOp>(op))
        return;
      auto module = op->getParentOfType<ModuleOp>();
      std::unique_ptr<Globals> &own = globals[module];
      if (!own)
        own = std::make_unique<Globals>(module);
      if (auto table = dyn_cast<TableOp>(op))
        own->lower(table, rewriter);
      else
        own->lower(cast<LookupOp>(op), rewriter);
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
