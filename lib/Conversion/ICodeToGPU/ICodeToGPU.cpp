//===- ICodeToGPU.cpp - From grids to kernels of the gpu dialect ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Stages.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"

namespace spiral {
#define GEN_PASS_DEF_ICODETOGPU
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::icode;

/// Gives `grid` its own constants, tables and views of scratch, and returns
/// what else it uses.
static SetVector<Value> isolate(GridOp grid) {
  grid.walk([&](RealsOp view) {
    if (!grid.getRegion().isAncestor(view.getViewSource().getParentRegion()))
      view->moveBefore(grid);
  });
  OpBuilder builder(grid.getContext());
  for (;;) {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(grid.getRegion(), used);
    const Value *own = llvm::find_if(used, [](Value value) {
      return isa_and_present<arith::ConstantOp, ConstantOp, TableOp,
                             memref::ViewOp>(value.getDefiningOp());
    });
    if (own == used.end())
      return used;
    builder.setInsertionPointToStart(grid.getBody());
    replaceAllUsesInRegionWith(
        *own, builder.clone(*own->getDefiningOp())->getResult(0),
        grid.getRegion());
  }
}

static Value getViewed(Value array) {
  auto view = array.getDefiningOp<RealsOp>();
  return view ? view.getViewSource() : array;
}

/// A kernel's argument is as free of aliases as the function's.
static void describeArgument(gpu::GPUFuncOp kernel, BlockArgument argument,
                             Value passed) {
  UnitAttr unit = UnitAttr::get(kernel.getContext());
  auto outer = dyn_cast<BlockArgument>(getViewed(passed));
  auto function =
      outer ? dyn_cast<FunctionOpInterface>(outer.getOwner()->getParentOp())
            : nullptr;
  if (function ? function.getArgAttr(outer.getArgNumber(),
                                     LLVM::LLVMDialect::getNoAliasAttrName()) !=
                     nullptr
               : isTable(passed))
    kernel.setArgAttr(argument.getArgNumber(),
                      LLVM::LLVMDialect::getNoAliasAttrName(), unit);
  if (isa<MemRefType>(argument.getType()) &&
      llvm::all_of(argument.getUsers(), llvm::IsaPred<LoadOp>))
    kernel.setArgAttr(argument.getArgNumber(),
                      LLVM::LLVMDialect::getReadonlyAttrName(), unit);
}

/// Turns the allocations of `body` into views, and returns the bytes of all.
static int64_t assignSharedMemory(Block &body) {
  int64_t bytes = 0;
  for (auto array :
       llvm::make_early_inc_range(body.getOps<memref::AllocaOp>())) {
    ImplicitLocOpBuilder builder(array.getLoc(), array);
    auto space =
        builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
    MemRefType type =
        MemRefType::Builder(array.getType()).setMemorySpace(space);
    Value all = gpu::DynamicSharedMemoryOp::create(
        builder, MemRefType::get(ShapedType::kDynamic, builder.getI8Type(),
                                 AffineMap(), space));
    array.replaceAllUsesWith(Value(memref::ViewOp::create(
        builder, type, all, arith::ConstantIndexOp::create(builder, bytes),
        ValueRange())));
    array.erase();
    bytes += llvm::alignTo(
        type.getNumElements() * type.getElementTypeBitWidth() / 8, 16);
  }
  return bytes;
}

static LogicalResult checkGrid(GridOp grid) {
  constexpr int64_t mostBlocks = INT32_MAX;
  if (grid.getCount() > mostBlocks)
    return grid.emitError("this takes ")
           << grid.getCount() << " thread blocks, but a launch has at most "
           << mostBlocks;
  for (auto array : grid.getOps<memref::AllocaOp>())
    if (!llvm::all_of(array->getUsers(), llvm::IsaPred<LoadOp, StoreOp>) ||
        !array.getType().getElementType().isIntOrFloat())
      return array.emitOpError(
          "is shared memory, which only icode may load and store");
  return success();
}

static LogicalResult outline(GridOp grid, SymbolTable &kernels,
                             const Twine &name) {
  if (failed(checkGrid(grid)))
    return failure();
  SetVector<Value> operands = isolate(grid);
  auto stages = llvm::to_vector(grid.getOps<ParallelOp>());
  int64_t blocks = grid.getCount(), threads = stages.front().getCount();

  ImplicitLocOpBuilder builder(grid.getLoc(), grid.getContext());
  auto kernel = gpu::GPUFuncOp::create(
      builder, name.str(),
      builder.getFunctionType(ValueRange(operands.getArrayRef()).getTypes(),
                              {}));
  kernels.insert(kernel);
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                  builder.getUnitAttr());
  kernel.setKnownBlockSize(
      ArrayRef<int32_t>{static_cast<int32_t>(threads), 1, 1});
  kernel.setKnownGridSize(
      ArrayRef<int32_t>{static_cast<int32_t>(blocks), 1, 1});

  Block &body = kernel.front();
  builder.setInsertionPointToStart(&body);
  grid.getVariable().replaceAllUsesWith(
      gpu::BlockIdOp::create(builder, gpu::Dimension::x));
  Value thread = gpu::ThreadIdOp::create(builder, gpu::Dimension::x);
  body.getOperations().splice(body.end(), grid.getBody()->getOperations());
  gpu::ReturnOp::create(builder);

  int64_t sharedBytes = assignSharedMemory(body);
  for (auto [n, stage] : llvm::enumerate(stages)) {
    builder.setInsertionPoint(stage);
    if (n > 0)
      gpu::BarrierOp::create(builder);
    if (failed(lowerStage(builder, stage, thread)))
      return failure();
  }

  for (auto [passed, argument] :
       llvm::zip_equal(operands, kernel.getArguments())) {
    replaceAllUsesInRegionWith(passed, argument, kernel.getBody());
    describeArgument(kernel, argument, passed);
  }

  builder.setInsertionPoint(grid);
  auto alongX = [&](int64_t count) {
    Value one = arith::ConstantIndexOp::create(builder, 1);
    return gpu::KernelDim3{arith::ConstantIndexOp::create(builder, count), one,
                           one};
  };
  gpu::KernelDim3 gridSize = alongX(blocks), blockSize = alongX(threads);
  gpu::LaunchFuncOp::create(
      builder, kernel, gridSize, blockSize,
      arith::ConstantIntOp::create(builder, sharedBytes, /*width=*/32),
      operands.getArrayRef());
  grid.erase();
  return success();
}

namespace {
struct ICodeToGPUPass : spiral::impl::ICodeToGPUBase<ICodeToGPUPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (auto function :
         llvm::to_vector(module.getOps<FunctionOpInterface>())) {
      SmallVector<GridOp> grids;
      function.walk([&](GridOp grid) { grids.push_back(grid); });
      if (grids.empty())
        continue;
      OpBuilder builder(&getContext());
      module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                      builder.getUnitAttr());
      auto container = gpu::GPUModuleOp::create(
          builder, function.getLoc(), (function.getName() + "_kernels").str());
      SymbolTable(module).insert(container, function->getIterator());
      SymbolTable kernels(container);
      for (auto [n, grid] : llvm::enumerate(grids))
        if (failed(outline(grid, kernels, function.getName() + "_" + Twine(n))))
          return signalPassFailure();
    }
  }
};
} // namespace
