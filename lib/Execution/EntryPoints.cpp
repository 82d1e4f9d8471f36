//===- EntryPoints.cpp - The two entry points of a kernel -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EntryPoints.h"

#include "Dialect/Sigma/Transforms/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using llvm::BasicBlock;
using llvm::IRBuilder;
using spiral::KernelInterface;

static BasicBlock *addBlock(IRBuilder<> &builder, const char *name) {
  return BasicBlock::Create(builder.getContext(), name,
                            builder.GetInsertBlock()->getParent());
}

/// Swaps `held` with each slot of `pool` in turn, for as long as the result is
/// null (when `taking`) or is not (when giving back). Returns the last result.
static llvm::Value *swapThrough(IRBuilder<> &builder, llvm::Value *pool,
                                llvm::Value *held, bool taking) {
  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *loop = addBlock(builder, "swap");
  BasicBlock *after = addBlock(builder, "swapped");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode *slot = builder.CreatePHI(builder.getInt32Ty(), 2);
  llvm::PHINode *offered = builder.CreatePHI(builder.getPtrTy(), 2);
  llvm::Value *found = builder.CreateAtomicRMW(
      llvm::AtomicRMWInst::Xchg,
      builder.CreateGEP(builder.getPtrTy(), pool, slot), offered, {},
      llvm::AtomicOrdering::AcquireRelease);
  llvm::Value *next = builder.CreateAdd(slot, builder.getInt32(1));
  slot->addIncoming(builder.getInt32(0), before);
  slot->addIncoming(next, loop);
  offered->addIncoming(held, before);
  offered->addIncoming(found, loop);
  llvm::Value *goesOn =
      taking ? builder.CreateIsNull(found) : builder.CreateIsNotNull(found);
  llvm::Value *hasMore =
      builder.CreateICmpULT(next, builder.getInt32(spiral::scratchPoolSlots));
  builder.CreateCondBr(builder.CreateAnd(goesOn, hasMore), loop, after);
  builder.SetInsertPoint(after);
  return found;
}

static llvm::Value *callLibrary(IRBuilder<> &builder, llvm::StringRef name,
                                llvm::Type *result,
                                llvm::ArrayRef<llvm::Value *> arguments) {
  auto types =
      llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType));
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name, llvm::FunctionType::get(result, types, /*isVarArg=*/false)),
      arguments);
}

/// Takes a buffer from `pool`, or allocates one, or aborts.
static llvm::Value *takeScratch(IRBuilder<> &builder, llvm::Value *pool,
                                const KernelInterface &kernel) {
  llvm::Value *pooled = swapThrough(
      builder, pool, llvm::ConstantPointerNull::get(builder.getPtrTy()), true);
  BasicBlock *reuse = builder.GetInsertBlock();
  BasicBlock *allocate = addBlock(builder, "allocate");
  BasicBlock *fail = addBlock(builder, "fail"),
             *ready = addBlock(builder, "ready");
  builder.CreateCondBr(builder.CreateIsNull(pooled), allocate, ready);

  builder.SetInsertPoint(allocate);
  llvm::Type *size = builder.getIntPtrTy(reuse->getDataLayout());
  auto bytes = [&](uint64_t n) { return llvm::ConstantInt::get(size, n); };
  llvm::Value *fresh = callLibrary(builder, "aligned_alloc", builder.getPtrTy(),
                                   {bytes(64), bytes(kernel.scratchBytes)});
  builder.CreateCondBr(builder.CreateIsNull(fresh), fail, ready);

  builder.SetInsertPoint(fail);
  std::string message =
      llvm::formatv("{0}: cannot allocate {1} bytes of scratch memory\n",
                    kernel.name, kernel.scratchBytes);
  callLibrary(builder, "write", size,
              {builder.getInt32(2), builder.CreateGlobalString(message),
               bytes(message.size())});
  callLibrary(builder, "abort", builder.getVoidTy(), {});
  builder.CreateUnreachable();

  builder.SetInsertPoint(ready);
  llvm::PHINode *scratch = builder.CreatePHI(builder.getPtrTy(), 2);
  scratch->addIncoming(pooled, reuse);
  scratch->addIncoming(fresh, allocate);
  return scratch;
}

/// Frees the buffers in `pool` when the kernel is unloaded.
static void addDestructor(llvm::Module &module, llvm::Value *pool) {
  IRBuilder<> builder(module.getContext());
  auto *drain = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, "spiral_drain", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", drain));
  BasicBlock *loop = addBlock(builder, "drain"),
             *done = addBlock(builder, "drained");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::Value *found = swapThrough(
      builder, pool, llvm::ConstantPointerNull::get(builder.getPtrTy()), true);
  callLibrary(builder, "free", builder.getVoidTy(), found);
  builder.CreateCondBr(builder.CreateIsNull(found), done, loop);
  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
  llvm::appendToGlobalDtors(module, drain, /*Priority=*/65535);
}

void spiral::addEntryPoints(llvm::Module &module,
                            const KernelInterface &kernel) {
  llvm::Function *body = module.getFunction(kernel.name);
  body->setName(kernel.getBodyName());
  // Its entry points depend on the MPI library, and are compiled from C.
  if (kernel.ranks)
    return body->setVisibility(llvm::GlobalValue::HiddenVisibility);
  bool needsScratch = kernel.scratchBytes != 0;
  std::string withScratch = kernel.name + "_with_scratch";
  // Another library's kernel of the same name must not answer this one's call.
  body->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  body->addFnAttr(llvm::Attribute::NoInline);

  IRBuilder<> builder(module.getContext());
  SmallVector<llvm::Type *> pointers(kernel.arrays.size() + !needsScratch,
                                     builder.getPtrTy());
  auto *entry = llvm::Function::Create(
      llvm::FunctionType::get(body->getReturnType(), pointers,
                              /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage,
      needsScratch ? kernel.name : withScratch, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
  SmallVector<llvm::Value *> arguments(llvm::make_pointer_range(entry->args()));
  arguments.resize(kernel.arrays.size());

  llvm::Value *pool = nullptr;
  if (kernel.scratchBytes > sigma::maxStackBytes) {
    auto *slots = llvm::ArrayType::get(builder.getPtrTy(), scratchPoolSlots);
    pool = new llvm::GlobalVariable(
        module, slots, /*isConstant=*/false, llvm::GlobalValue::InternalLinkage,
        llvm::Constant::getNullValue(slots), "spiral_pool");
    arguments.push_back(takeScratch(builder, pool, kernel));
    addDestructor(module, pool);
  } else if (needsScratch) {
    llvm::AllocaInst *stack = builder.CreateAlloca(
        llvm::ArrayType::get(builder.getInt8Ty(), kernel.scratchBytes));
    stack->setAlignment(llvm::Align(64));
    arguments.push_back(stack);
  }
  llvm::CallInst *status = builder.CreateCall(body, arguments);
  status->setTailCall(!needsScratch);
  if (pool)
    callLibrary(builder, "free", builder.getVoidTy(),
                swapThrough(builder, pool, arguments.back(), false));
  kernel.hasStatus ? builder.CreateRet(status) : builder.CreateRetVoid();
}
