//===- ICodeToVector.cpp - Choosing floating point ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelABI.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Functions.h"
#include "Globals.h"
#include "Residues.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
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
                                 : splat.getSplatValue<TypedAttr>());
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

static bool isOnGPU(Operation *op) {
  return op->getParentOfType<gpu::GPUFuncOp>();
}

static int64_t getBytes(VectorType type) {
  return type.getNumElements() * type.getElementTypeBitWidth() / 8;
}

template <typename Access>
static Value buildIndex(Access op, OpBuilder &builder) {
  Value offset =
      arith::ConstantIndexOp::create(builder, op.getLoc(), op.getOffset());
  if (!op.getBase())
    return offset;
  // An offset can then leave a 32-bit index for the 64-bit address.
  return builder.createOrFold<arith::AddIOp>(
      op.getLoc(), op.getBase(), offset,
      isOnGPU(op) ? arith::IntegerOverflowFlags::nsw
                  : arith::IntegerOverflowFlags::none);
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
    rewriter.replaceOpWithNewOp<vector::LoadOp>(
        op, type, op.getArray(), index, /*nontemporal=*/false,
        llvm::MaybeAlign(isOnGPU(op) ? getBytes(type) : 0));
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
  else if (auto type = dyn_cast<VectorType>(value.getType()))
    rewriter.replaceOpWithNewOp<vector::StoreOp>(
        op, value, op.getArray(), index, op.getStream(),
        llvm::MaybeAlign(op.getStream() || isOnGPU(op)
                             ? std::min(getBytes(type), ol::cacheLineBytes)
                             : 0));
  else
    rewriter.replaceOpWithNewOp<memref::StoreOp>(op, op.getValue(),
                                                 op.getArray(), index);
  return success();
}

static LogicalResult lowerPrefetch(PrefetchOp op, PatternRewriter &rewriter) {
  // Into level 2, as the loads are a long way off.
  constexpr int32_t locality = 2;
  rewriter.replaceOpWithNewOp<memref::PrefetchOp>(
      op, op.getArray(), buildIndex(op, rewriter),
      /*isWrite=*/false, locality, /*isDataCache=*/true);
  return success();
}

static LogicalResult lowerFence(FenceOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<LLVM::FenceOp>(op, LLVM::AtomicOrdering::seq_cst);
  return success();
}

static LogicalResult lowerRank(RankOp op, PatternRewriter &rewriter) {
  Value first = arith::ConstantIndexOp::create(rewriter, op.getLoc(), 0);
  rewriter.replaceOpWithNewOp<arith::IndexCastOp>(
      op, op.getType(),
      memref::LoadOp::create(rewriter, op.getLoc(), op.getJob(), first));
  return success();
}

/// Calls NAME_exchange, which the entry point of the kernel NAME supplies.
static void lowerExchange(ExchangeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<Value> arguments;
  for (Value array : {op.getJob(), op.getTarget(), op.getSource()}) {
    Value address =
        memref::ExtractAlignedPointerAsIndexOp::create(builder, array);
    arguments.push_back(LLVM::IntToPtrOp::create(
        builder, builder.getType<LLVM::LLVMPointerType>(),
        arith::IndexCastOp::create(builder, builder.getI64Type(), address)
            .getResult()));
  }
  for (int64_t n : {op.getGroup(), op.getStride(), op.getMessage(),
                    op.getSend(), op.getReceive()})
    arguments.push_back(arith::ConstantIntOp::create(builder, n, /*width=*/64));
  auto kernel = op->getParentOfType<FunctionOpInterface>();
  std::string name = (kernel.getName() + "_exchange").str();
  func::CallOp::create(builder, name, TypeRange(), arguments);
  op.erase();
  if (SymbolTable::lookupSymbolIn(kernel->getParentOp(), name))
    return;
  builder.setInsertionPoint(kernel);
  func::FuncOp::create(
      builder, name,
      builder.getFunctionType(ValueRange(arguments).getTypes(), {}))
      .setPrivate();
}

/// Gives `code` a copy with plain stores, for arrays that begin within a line.
static void branchOnAlignment(Operation *code) {
  ImplicitLocOpBuilder builder(code->getLoc(), code);
  SetVector<Value> arrays;
  code->walk([&](StoreOp store) {
    if (store.getStream())
      arrays.insert(store.getArray());
  });
  Value zero = arith::ConstantIndexOp::create(builder, 0), bits = zero;
  for (Value array : arrays)
    bits = arith::OrIOp::create(
        builder, bits,
        memref::ExtractAlignedPointerAsIndexOp::create(builder, array));
  bits = arith::AndIOp::create(
      builder, bits,
      arith::ConstantIndexOp::create(builder, ol::cacheLineBytes - 1));
  auto branch = scf::IfOp::create(
      builder,
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, bits, zero),
      /*withElseRegion=*/true);
  code->moveBefore(branch.thenYield());
  builder.setInsertionPoint(branch.elseYield());
  builder.clone(*code)->walk([](StoreOp store) { store.setStream(false); });
}

/// The streaming stores of `scope`, each with the loop that it is directly in.
static SetVector<Operation *> findStreams(Operation *scope) {
  SetVector<Operation *> streams;
  scope->walk([&](StoreOp store) {
    if (!store.getStream())
      return;
    auto loop = dyn_cast<scf::ForOp>(store->getParentOp());
    bool isWhole = loop && loop.getNumResults() == 0 &&
                   loop.getOps<scf::ForOp>().empty() &&
                   loop.getOps<ViewLikeOpInterface>().empty() &&
                   loop.isDefinedOutsideOfLoop(store.getArray());
    streams.insert(isWhole ? loop.getOperation() : store);
  });
  return streams;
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

/// Lets the address of `scratch` escape. LLVM 22's SROA makes invalid code of a
/// vector that is stored in pieces and loaded whole.
static void keepInMemory(memref::AllocaOp scratch) {
  if (llvm::none_of(scratch->getUsers(), [](Operation *user) {
        auto load = dyn_cast<LoadOp>(user);
        return load && isa<VectorType>(load.getType());
      }))
    return;
  ImplicitLocOpBuilder builder(scratch.getLoc(), scratch->getNextNode());
  Value address = arith::IndexCastOp::create(
      builder, builder.getI64Type(),
      memref::ExtractAlignedPointerAsIndexOp::create(builder, scratch)
          .getResult());
  LLVM::InlineAsmOp::create(
      builder, TypeRange(), address,
      LLVM::InlineAsmOp::Properties{.asm_string = builder.getStringAttr(""),
                                    .constraints = builder.getStringAttr("r"),
                                    .has_side_effects = builder.getUnitAttr()});
}

void spiral::populateICodeToVectorPatterns(RewritePatternSet &patterns) {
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
      .add(lowerStore)
      .add(lowerPrefetch)
      .add(lowerFence)
      .add(lowerRank);
  populateFunctionPatterns(patterns);
  populateResiduePatterns(patterns);
}

namespace {

struct ICodeToVectorPass : spiral::impl::ICodeToVectorBase<ICodeToVectorPass> {
  using Base::Base;
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function->hasAttr(ol::OLDialect::intervalName) &&
          function.getOps<RoundUpOp>().empty()) {
        function.emitError("this function is on intervals, so it needs "
                           "--icode-intervals first, or spiral-compile");
        return signalPassFailure();
      }
    lowerTablesToGlobals(getOperation());
    getOperation().walk(lowerExchange);
    getOperation().walk(keepInMemory);
    llvm::for_each(findStreams(getOperation()), branchOnAlignment);
    if (branches) {
      SmallVector<StoreOp> stores;
      getOperation().walk([&](StoreOp store) { stores.push_back(store); });
      llvm::for_each(stores, branchOnGuards);
    }
    getOperation().walk([](func::FuncOp function) {
      for (unsigned n : llvm::seq(function.getNumArguments()))
        function.removeArgAttr(n, overwrittenName);
      // Upstream's tools could not read these.
      for (StringRef name : {ol::OLDialect::heldName, ol::OLDialect::mpiName,
                             ol::OLDialect::settingsName})
        function->removeAttr(name);
    });

    RewritePatternSet patterns(&getContext());
    populateICodeToVectorPatterns(patterns);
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
    MemRefType type = op.getViewSource().getType();
    Value origin =
        ol::hasDynamicOffset(type)
            ? source.bufferPtr(rewriter, op.getLoc(), *getTypeConverter(), type)
            : source.alignedPtr(rewriter, op.getLoc());
    Value view = MemRefDescriptor::fromStaticShape(
        rewriter, op.getLoc(), *getTypeConverter(), op.getType(), allocated,
        origin);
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
    populateICodeToLLVMConversionPatterns(converter, patterns);
  }
};
} // namespace

void spiral::populateICodeToLLVMConversionPatterns(
    const LLVMTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<RealsToLLVM>(converter);
}

void spiral::registerICodeToLLVMInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, ICodeDialect *dialect) {
    dialect->addInterfaces<ICodeToLLVMInterface>();
  });
}
