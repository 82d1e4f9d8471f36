//===- KernelABI.cpp - The C interface of a generated kernel --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelABI.h"

#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/OLOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

namespace spiral {
#define GEN_PASS_DEF_KERNELARGUMENTS
#define GEN_PASS_DEF_KERNELINPUTS
#define GEN_PASS_DEF_KERNELSCRATCH
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;

//===----------------------------------------------------------------------===//
// Choosing the kernel
//===----------------------------------------------------------------------===//

std::optional<std::string> spiral::checkKernelName(StringRef name) {
  auto isWordCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (name.empty() || !llvm::isAlpha(name.front()) ||
      !llvm::all_of(name, isWordCharacter))
    return "a name is a letter followed by letters, digits and underscores";

  // Headers are included from both languages.
  constexpr StringLiteral keywords =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char class compl concept const const_cast consteval constexpr constinit "
      "continue decltype default delete do double dynamic_cast else enum "
      "explicit export extern false float for friend goto if inline int linux "
      "long main mutable namespace new noexcept not not_eq nullptr operator or "
      "or_eq private protected public register reinterpret_cast requires "
      "restrict return short signed sizeof static static_assert static_cast "
      "struct switch template this thread_local throw true try typedef typeid "
      "typename typeof union unix unsigned using virtual void volatile while "
      "xor xor_eq";
  if (llvm::is_contained(llvm::split(keywords, ' '), name))
    return "it is reserved in C or C++";
  if (llvm::is_contained({"in", "out", "scratch"}, name.rtrim("0123456789")))
    return "it is the name of a kernel's parameter";
  // C compilers know a few functions that LLVM does not.
  llvm::LibFunc function;
  llvm::TargetLibraryInfoImpl library(llvm::Triple("x86_64-linux-gnu"));
  if (library.getLibFunc(name, function) ||
      llvm::is_contained(
          {"gamma", "index", "j0", "j1", "jn", "rindex", "y0", "y1", "yn"},
          name))
    return "the C library has a function of that name";
  return std::nullopt;
}

static Type getRealType(Type array) {
  Type element = getElementTypeOrSelf(array);
  if (auto complex = dyn_cast<ComplexType>(element))
    element = complex.getElementType();
  return ol::isRealType(element) ? element : nullptr;
}

static bool isPlainArray(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (memref && (!ol::getLayout(memref) || ol::hasDynamicOffset(memref)))
    return false;
  return isa<RankedTensorType, MemRefType>(type) &&
         cast<ShapedType>(type).hasStaticShape() && getRealType(type);
}

static SmallVector<func::FuncOp> getKernels(ModuleOp module) {
  return llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [](auto function) {
        return function.isPublic() && !function.isExternal();
      });
}

FailureOr<func::FuncOp> spiral::selectKernel(ModuleOp module, StringRef name) {
  SmallVector<func::FuncOp> candidates = getKernels(module);
  auto named = module.lookupSymbol<func::FuncOp>(name);
  if (!llvm::is_contained(candidates, named) && candidates.size() != 1)
    return emitError(module.getLoc(),
                     "expected one public function, but found ")
           << candidates.size()
           << (candidates.empty() ? "" : "; choose one with --name");
  func::FuncOp kernel = candidates.size() == 1 ? candidates.front() : named;

  FunctionType type = kernel.getFunctionType();
  for (Type array :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (!isPlainArray(array))
      return kernel.emitError(
                 "a kernel takes and returns arrays of f32, f64 "
                 "or their complex numbers, or of i32 or i64, with "
                 "static shapes and strides, but this one has ")
             << array;
  if (Value job = icode::getJob(kernel))
    if (!kernel->hasAttr(ol::OLDialect::heldName) || type.getNumInputs() != 3 ||
        job != kernel.getArgument(2))
      return kernel.emitError(
          "the program of a rank has an output, an input, a job and ol.held");
  if (type.getNumInputs() + type.getNumResults() == 0)
    return kernel.emitError("a kernel needs an argument or a result");
  if (!name.empty() && failed(SymbolTable(module).rename(kernel, name)))
    return failure();
  if (std::optional<std::string> reason = checkKernelName(kernel.getName()))
    return kernel.emitError("cannot name a kernel '")
           << kernel.getName() << "': " << *reason
           << "; choose one with --name";

  MLIRContext *context = module.getContext();
  context->loadDialect<LLVM::LLVMDialect>();
  for (auto other : module.getOps<func::FuncOp>()) {
    if (other == kernel || other.isExternal())
      continue;
    other.setPrivate();
    other->setAttr("llvm.linkage",
                   LLVM::LinkageAttr::get(context, LLVM::Linkage::Internal));
  }
  return kernel;
}

ol::ApplyOp spiral::getSoleApplication(func::FuncOp function) {
  auto others = llvm::filter_to_vector(
      llvm::make_pointer_range(function.front().without_terminator()),
      [](Operation *op) {
        return !isa<ol::OperatorOpInterface, ol::TableOp>(op);
      });
  auto apply =
      others.size() == 1 ? dyn_cast<ol::ApplyOp>(others.front()) : nullptr;
  if (!apply || !apply.isPlain())
    return nullptr;
  auto inputs =
      llvm::filter_to_vector(function.getArguments(), [&](Value argument) {
        return !llvm::is_contained(apply.getOutputs(), argument);
      });
  bool isSole = llvm::equal(apply.getInputs(), inputs) &&
                llvm::equal(apply.getResults(),
                            function.front().getTerminator()->getOperands());
  return isSole ? apply : nullptr;
}

KernelInterface::KernelInterface(func::FuncOp kernel)
    : name(kernel.getName()),
      hasIntervals(kernel->hasAttr(ol::OLDialect::intervalName)),
      hasStatus(kernel.getNumResults() != 0) {
  kernel.walk([&](icode::ParallelOp stage) {
    if (!isa<icode::GridOp>(stage->getParentOp()))
      threads = std::max(threads, stage.getCount());
  });
  kernel.walk([&](omp::ParallelOp region) {
    Value count = region.getNumThreads();
    threads =
        std::max(threads, (count ? getConstantIntValue(count) : std::nullopt)
                              .value_or(ol::SmpAttr::maxThreads));
  });
  kernel.walk([&](icode::ModularOpInterface op) { modulus = op.getPrime(); });
  auto tag = kernel->getAttrOfType<ol::MpiAttr>(ol::OLDialect::mpiName);
  auto held = kernel->getAttrOfType<ol::IndicesAttr>(ol::OLDialect::heldName);
  Value job = icode::getJob(kernel);
  ranks = job && tag ? tag.getRanks() : 0;
  kernel.walk([&](icode::ExchangeOp exchange) {
    communicates = true;
    hasGroups |= exchange.getGroup() != ranks;
  });
  for (BlockArgument argument : kernel.getArguments()) {
    auto type = cast<MemRefType>(argument.getType());
    if (argument == job)
      continue;
    if (!getRealType(type)) {
      scratchBytes = type.getNumElements();
      continue;
    }
    auto has = [&](StringRef name) {
      return kernel.getArgAttr(argument.getArgNumber(), name) != nullptr;
    };
    isInPlace |= has(overwrittenName);
    bool isInput =
        has(LLVM::LLVMDialect::getReadonlyAttrName()) || has(overwrittenName);
    int64_t earlier = llvm::count_if(
        arrays, [&](const Array &array) { return array.isInput == isInput; });
    arrays.push_back({(isInput ? "in" : "out") +
                          (earlier ? std::to_string(earlier + 1) : ""),
                      getRealType(type), type.getNumElements(),
                      isa<ComplexType>(type.getElementType()), isInput,
                      *ol::getLayout(type),
                      held ? held.getIndices()[isInput] : Index()});
    if (auto named = dyn_cast<NameLoc>(argument.getLoc()))
      arrays.back().meaning = named.getName().str();
  }
}

//===----------------------------------------------------------------------===//
// Passes
//===----------------------------------------------------------------------===//

static LogicalResult protectInputs(func::FuncOp kernel) {
  for (auto exit : kernel.getOps<func::ReturnOp>())
    if (DenseSet<Value>(llvm::from_range, exit.getOperands()).size() !=
        exit.getNumOperands())
      return exit.emitError("a kernel cannot return one array twice");
  for (BlockArgument input : kernel.getArguments())
    if (isa<TensorType>(input.getType()))
      kernel.setArgAttr(input.getArgNumber(),
                        bufferization::BufferizationDialect::kWritableAttrName,
                        BoolAttr::get(kernel.getContext(), false));
  return success();
}

static bool mayBeWritten(Value array) {
  return llvm::any_of(array.getUsers(), [&](Operation *user) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(user))
      return mayBeWritten(view.getViewDest());
    return !isa<MemoryEffectOpInterface>(user) ||
           hasEffect<MemoryEffects::Write>(user, array);
  });
}

/// Makes the argument with `ol.status` an `int` that is returned.
static LogicalResult returnStatus(func::FuncOp kernel) {
  for (BlockArgument argument : kernel.getArguments()) {
    if (!kernel.getArgAttr(argument.getArgNumber(), ol::OLDialect::statusName))
      continue;
    auto type = cast<MemRefType>(argument.getType());
    if (!isa<FloatType>(type.getElementType()) ||
        type != MemRefType::get(1, type.getElementType()) ||
        !kernel.getBody().hasOneBlock())
      return kernel.emitError(
          "a status is a memref of one real, in a function without branches");
    auto builder =
        ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &kernel.front());
    Value status = memref::AllocaOp::create(builder, type);
    argument.replaceAllUsesWith(status);
    builder.setInsertionPoint(kernel.front().getTerminator());
    Value real = icode::LoadOp::create(builder, type.getElementType(), status,
                                       /*base=*/Value(), /*offset=*/0,
                                       /*mask=*/nullptr, ValueRange(), nullptr);
    kernel.front().getTerminator()->setOperands(
        Value(arith::FPToSIOp::create(builder, builder.getI32Type(), real)));
    return failure(
        failed(kernel.insertResult(0, builder.getI32Type(), nullptr)) ||
        failed(kernel.eraseArgument(argument.getArgNumber())));
  }
  return success();
}

static LogicalResult orderArguments(func::FuncOp kernel) {
  if (kernel.getNumResults() != 0 ||
      !llvm::all_of(kernel.getArgumentTypes(), llvm::IsaPred<MemRefType>))
    return kernel.emitError(
        "a kernel must have memref arguments and no results "
        "at this stage");
  if (failed(returnStatus(kernel)))
    return failure();
  OpBuilder builder(kernel.getContext());
  auto old = llvm::to_vector(kernel.getArguments());
  auto *inputs = std::stable_partition(old.begin(), old.end(), mayBeWritten);
  bool isOverwritten =
      llvm::any_of(old,
                   [&](BlockArgument argument) {
                     return kernel.getArgAttr(argument.getArgNumber(),
                                              overwrittenName) != nullptr;
                   }) &&
      icode::getJob(kernel);
  for (BlockArgument &argument : old) {
    auto isShared = [&](Operation *user) {
      auto apply = dyn_cast<ol::ApplyOp>(user);
      return apply && apply.getInPlace() &&
             (argument == apply.getInputs().front() ||
              llvm::is_contained(apply.getOutputs(), argument));
    };
    bool mayAlias =
        isOverwritten || llvm::any_of(argument.getUsers(), isShared);
    NamedAttrList attributes;
    if (!mayAlias)
      attributes.set(LLVM::LLVMDialect::getNoAliasAttrName(),
                     builder.getUnitAttr());
    if (&argument >= inputs)
      attributes.set(mayAlias ? overwrittenName
                              : LLVM::LLVMDialect::getReadonlyAttrName(),
                     builder.getUnitAttr());
    if (argument == icode::getJob(kernel))
      attributes.clear();
    if (failed(kernel.insertArgument(
            kernel.getNumArguments(), argument.getType(),
            attributes.getDictionary(builder.getContext()), argument.getLoc())))
      return failure();
    argument.replaceAllUsesWith(kernel.getArguments().back());
  }
  BitVector replaced(2 * old.size());
  return kernel.eraseArguments(replaced.set(0, old.size()));
}

/// Whether one buffer can serve every execution of `allocation`.
static bool isScratch(Operation *allocation, func::FuncOp kernel) {
  Block *block = allocation->getBlock();
  return isPlainArray(allocation->getResult(0).getType()) &&
         (block == &kernel.front() || isa<memref::AllocaOp>(allocation) ||
          llvm::any_of(allocation->getUsers(), [&](Operation *user) {
            return isa<memref::DeallocOp>(user) && user->getBlock() == block;
          }));
}

static LogicalResult gatherScratch(func::FuncOp kernel) {
  // A strided `memref.copy` would call MLIR's run-time library.
  kernel.walk([](memref::CopyOp copy) {
    IRRewriter(copy).replaceOpWithNewOp<linalg::CopyOp>(copy, copy.getSource(),
                                                        copy.getTarget());
  });
  struct Slot {
    Operation *allocation;
    int64_t offset, bytes;
  };
  SmallVector<Slot> slots;
  int64_t bytes = 0;
  WalkResult result = kernel.walk([&](Operation *op) -> WalkResult {
    // In a grid, that is shared memory.
    if (!isa<memref::AllocOp, memref::AllocaOp>(op) ||
        isa<icode::GridOp>(op->getParentOp()))
      return WalkResult::advance();
    // There it is not known how many threads need one.
    if (op->getParentOfType<omp::ParallelOp>())
      return isa<memref::AllocaOp>(op)
                 ? WalkResult::advance()
                 : op->emitError("a kernel cannot allocate in omp.parallel; "
                                 "use icode.parallel");
    if (!isScratch(op, kernel))
      return isa<memref::AllocaOp>(op)
                 ? WalkResult::advance()
                 : op->emitError(
                       "a kernel cannot allocate; its arrays need "
                       "static shapes and real or complex elements, "
                       "and cannot be carried by a loop that is longer than "
                       "the setting function_ops unrolls");
    auto type = cast<MemRefType>(op->getResult(0).getType());
    int64_t parts = isa<ComplexType>(type.getElementType()) ? 2 : 1;
    auto own = static_cast<int64_t>(
        llvm::alignTo(type.getNumElements() * parts *
                          getRealType(type).getIntOrFloatBitWidth() / 8,
                      64));
    auto stage = op->getParentOfType<icode::ParallelOp>();
    slots.push_back({op, bytes, own});
    bytes += own * (stage ? stage.getCount() : 1);
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  if (bytes == 0)
    return success();

  IRRewriter rewriter(kernel.getContext());
  if (failed(kernel.insertArgument(
          kernel.getNumArguments(),
          MemRefType::get(bytes, rewriter.getI8Type()),
          rewriter.getDictionaryAttr(rewriter.getNamedAttr(
              LLVM::LLVMDialect::getNoAliasAttrName(), rewriter.getUnitAttr())),
          kernel.getLoc())))
    return failure();
  for (auto [op, offset, own] : slots) {
    for (Operation *user : llvm::make_early_inc_range(op->getUsers()))
      if (isa<memref::DeallocOp>(user))
        user->erase();
    rewriter.setInsertionPoint(op);
    ImplicitLocOpBuilder builder(op->getLoc(), rewriter);
    Value shift = arith::ConstantIndexOp::create(builder, offset);
    if (auto stage = op->getParentOfType<icode::ParallelOp>())
      shift = arith::AddIOp::create(
          builder,
          arith::MulIOp::create(builder, stage.getVariable(),
                                arith::ConstantIndexOp::create(builder, own)),
          shift);
    rewriter.replaceOpWithNewOp<memref::ViewOp>(op, op->getResult(0).getType(),
                                                kernel.getArguments().back(),
                                                shift, ValueRange());
  }
  return success();
}

static bool failsOnAKernel(ModuleOp module,
                           LogicalResult (*step)(func::FuncOp)) {
  return llvm::any_of(getKernels(module), [&](func::FuncOp kernel) {
    return failed(step(kernel));
  });
}

namespace {
struct KernelInputsPass : spiral::impl::KernelInputsBase<KernelInputsPass> {
  void runOnOperation() override {
    if (failsOnAKernel(getOperation(), protectInputs))
      signalPassFailure();
  }
};

struct KernelArgumentsPass
    : spiral::impl::KernelArgumentsBase<KernelArgumentsPass> {
  void runOnOperation() override {
    if (failsOnAKernel(getOperation(), orderArguments))
      signalPassFailure();
  }
};

struct KernelScratchPass : spiral::impl::KernelScratchBase<KernelScratchPass> {
  void runOnOperation() override {
    if (failsOnAKernel(getOperation(), gatherScratch))
      signalPassFailure();
  }
};
} // namespace
