//===- Linking.cpp - A kernel in another compiler's module ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linking.h"

#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Dialect/Sigma/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace spiral;

/// Makes the symbols of `code` internal, and moves them to `host`. A function
/// of the C library keeps its name.
static LogicalResult moveSymbols(ModuleOp code, SymbolTable &host) {
  SymbolTable own(code);
  auto symbols = llvm::to_vector(code.getOps<SymbolOpInterface>());
  for (SymbolOpInterface symbol : symbols) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(*symbol);
    Operation *other = host.lookup(symbol.getName());
    if (function && function.isExternal()) {
      if (auto same = dyn_cast_if_present<LLVM::LLVMFuncOp>(other);
          other &&
          (!same || same.getFunctionType() != function.getFunctionType()))
        return other->emitError("a kernel calls ")
               << symbol.getName()
               << ", and so needs this to be an llvm.func of type "
               << function.getFunctionType();
      continue;
    }
    if (function)
      function.setLinkage(LLVM::Linkage::Internal);
    symbol.setPrivate();
    if (failed(
            own.rename(symbol, function ? "spiral_code" : symbol.getName())) ||
        (host.lookup(symbol.getName()) &&
         failed(own.renameToUnique(symbol, {&host}))))
      return failure();
  }
  for (SymbolOpInterface symbol : symbols)
    if (!host.lookup(symbol.getName())) {
      own.remove(symbol);
      symbol->remove();
      host.insert(symbol);
    }
  return success();
}

/// The pointer that the layout of `array` counts from.
static Value buildOrigin(ImplicitLocOpBuilder &builder, Value array) {
  auto type = cast<MemRefType>(array.getType());
  Value address =
      memref::ExtractAlignedPointerAsIndexOp::create(builder, array);
  if (ol::hasDynamicOffset(type)) {
    Value offset =
        memref::ExtractStridedMetadataOp::create(builder, array).getOffset();
    Value bytes = arith::ConstantIndexOp::create(
        builder, ol::Port{type.getElementType(), 1}.elementBytes());
    address = arith::AddIOp::create(
        builder, address, arith::MulIOp::create(builder, offset, bytes));
  }
  return LLVM::IntToPtrOp::create(
      builder, builder.getType<LLVM::LLVMPointerType>(),
      arith::IndexCastOp::create(builder, builder.getI64Type(), address)
          .getResult());
}

FailureOr<func::FuncOp> spiral::linkKernel(SymbolTable &host, ModuleOp code,
                                           const KernelInterface &kernel,
                                           TypeRange types, StringRef name) {
  auto body = code.lookupSymbol<LLVM::LLVMFuncOp>(kernel.name);
  if (failed(moveSymbols(code, host)))
    return failure();

  // Beside its scratch on the stack, it would meet a fault of LLVM 22's SROA.
  body.setNoInline(true);
  // As in `Backend::translate`.
  body.setPassthroughAttr(Builder(code).getStrArrayAttr({"noimplicitfloat"}));

  ImplicitLocOpBuilder builder(body.getLoc(), body.getContext());
  auto wrapper =
      func::FuncOp::create(builder, name, builder.getFunctionType(types, {}));
  wrapper.setPrivate();
  wrapper->setAttr("llvm.linkage",
                   builder.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));
  // In a caller's loop, its scratch would grow the stack.
  wrapper.setNoInline(kernel.scratchBytes != 0);
  host.insert(wrapper);

  builder.setInsertionPointToEnd(wrapper.addEntryBlock());
  SmallVector<Value> arrays(wrapper.getArguments());
  auto scratch = MemRefType::get(kernel.scratchBytes, builder.getI8Type());
  IntegerAttr line = builder.getI64IntegerAttr(ol::cacheLineBytes);
  bool isOnHeap = kernel.scratchBytes > sigma::maxStackBytes;
  if (isOnHeap)
    arrays.push_back(
        ol::ownDeallocation(memref::AllocOp::create(builder, scratch, line)));
  else if (kernel.scratchBytes != 0)
    arrays.push_back(memref::AllocaOp::create(builder, scratch, line));
  LLVM::CallOp::create(builder, body,
                       llvm::map_to_vector(arrays, [&](Value array) {
                         return buildOrigin(builder, array);
                       }));
  if (isOnHeap)
    ol::ownDeallocation(memref::DeallocOp::create(builder, arrays.back()));
  func::ReturnOp::create(builder);
  return wrapper;
}
