//===- BaseCases.cpp - The steps of constant size, in icode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BaseCases.h"

#include "Conversion/KernelABI.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Dialect/ICode/Transforms/Statistics.h"
#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Pipelines/Pipelines.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace spiral;
using namespace spiral::library;
using namespace spiral::ol;

/// That order as a function of the lane, or its inverse.
static Index reorder(const Index &x, int64_t lanes, Type real, bool isInverse) {
  int64_t run = 64 / real.getIntOrFloatBitWidth(), half = lanes / 2;
  if (isInverse)
    return x % run + x / half * run + x % half / run * (2 * run);
  return x % run + x / run % 2 * half + x / (2 * run) * run;
}

SmallVector<int64_t> library::getLaneOrder(Type real, int64_t bits) {
  int64_t lanes = bits / real.getIntOrFloatBitWidth();
  return llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
    return reorder(lane, lanes, real, /*isInverse=*/false).offset();
  });
}

static Value cloneFormula(OpBuilder &builder, Value formula) {
  IRMapping mapping;
  Block *block = formula.getParentBlock();
  for (Operation &op : *block)
    if (isa<OperatorOpInterface, TableOp>(op))
      builder.clone(op, mapping);
  return mapping.lookup(formula);
}

/// A module whose one function applies `formula` to a tensor.
static OwningOpRef<ModuleOp> applyInModule(const Formula &formula, Type real) {
  OpBuilder builder(real.getContext());
  Location loc = builder.getUnknownLoc();
  Block body;
  builder.setInsertionPointToEnd(&body);
  Value built = formula.build({builder, loc, real});
  auto tensorOf = [](Port port) -> Type {
    return RankedTensorType::get(port.size.value(), port.element);
  };
  Type result = tensorOf(typeOf(built).getOutput());
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(module->getBody());
  auto function = func::FuncOp::create(
      builder, loc, "kernel",
      builder.getFunctionType(tensorOf(typeOf(built).getInput()), result));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  function.front().getOperations().splice(function.front().end(),
                                          body.getOperations());
  auto apply = ApplyOp::create(builder, loc, result, built,
                               function.getArguments(), ValueRange());
  func::ReturnOp::create(builder, loc, apply.getResults());
  return module;
}

namespace {
class Generator {
public:
  Generator(const Closure &closure, int64_t bits)
      : closure(closure), real(closure.real), context(real.getContext()),
        bits(bits) {}

  /// Its `function` is null if a vector has too few lanes.
  FailureOr<BaseCase> build(const Variant &variant);

private:
  FailureOr<SmallVector<Value>> getKernels(const Variant &variant);
  FailureOr<Value> lowerKernel(const Formula &formula);
  Value buildDiagonal(OpBuilder &builder, BaseCase &base, Port port,
                      IndexScope &scope, const Index &lane);
  Index getAddress(const BaseCase &base, bool isOutput, Port port,
                   IndexScope &scope, const Index &lane);
  void buildRun(BaseCase &base, ArrayRef<Value> kernels, bool isPaired);
  FailureOr<BaseCase> lower(BaseCase base);

  const Closure &closure;
  Type real;
  MLIRContext *context;
  int64_t bits;
  /// The kernels in `sigma`, by step and size, and the modules that hold them.
  std::map<std::pair<size_t, int64_t>, SmallVector<Value>> lowered;
  std::vector<OwningOpRef<ModuleOp>> modules;
};
} // namespace

FailureOr<Value> Generator::lowerKernel(const Formula &formula) {
  ModuleOp module =
      *modules.emplace_back(applyInModule(unrolled(formula), real));
  PassManager pm(context);
  buildToSigmaPipeline(pm, {});
  if (failed(pm.run(module)))
    return failure();
  // An identity leaves no application.
  Value kernel;
  module.walk([&](ApplyOp apply) { kernel = apply.getFormula(); });
  return kernel;
}

/// The factors of a variant, the first to act first. Null stands for the
/// diagonal.
FailureOr<SmallVector<Value>> Generator::getKernels(const Variant &variant) {
  auto [known, isNew] = lowered.try_emplace({variant.step, variant.size});
  SmallVector<Value> &kernels = known->second;
  if (!isNew)
    return kernels;
  const Signature &signature = closure.steps[variant.step].signature;
  auto add = [&](const Formula &formula) {
    FailureOr<Value> kernel = lowerKernel(formula);
    if (succeeded(kernel) && *kernel)
      kernels.push_back(*kernel);
    return succeeded(kernel);
  };
  if (!signature.transform.empty()) {
    kernels.append(signature.from ? 1 : 0, Value());
    if (!add(*getInstance(signature.transform, variant.size)))
      return failure();
  }
  for (Value kernel : signature.kernels)
    if (!kernel)
      kernels.emplace_back();
    else if (!add(Formula([&](const Formula::Site &site) {
               return cloneFormula(site.builder, kernel);
             })))
      return failure();
  return kernels;
}

Value Generator::buildDiagonal(OpBuilder &builder, BaseCase &base, Port port,
                               IndexScope &scope, const Index &lane) {
  int64_t from = *closure.steps[base.variant.step].signature.from;
  base.entries = port.size.value() - from;
  int64_t each = base.form == TableForm::Rotations ? 2 : 1;
  int64_t vector = each * (base.variant.hasVectorTable ? base.lanes : 1);
  Index re = (Index(positionIn(port.size.value())) - from) * (2 * vector) +
             (base.variant.hasVectorTable ? lane * each : 0) + (each - 1);
  Table table = Table::stored(
      base.function.getArgument(BaseCase::Table).getAsOpaquePointer(), re);
  table.indices.push_back(re + vector);
  return DiagonalOp::create(builder, builder.getUnknownLoc(),
                            OperatorType::get(port, port), table, scope);
}

Index Generator::getAddress(const BaseCase &base, bool isOutput, Port port,
                            IndexScope &scope, const Index &lane) {
  const Side &side = isOutput ? base.variant.out : base.variant.in;
  func::FuncOp function = base.function;
  auto strideOf = [&](std::optional<int64_t> known, unsigned argument) {
    return known ? *known
                 : Index(scope.variable(function.getArgument(argument)));
  };
  Index stride = strideOf(side.stride, isOutput && !base.variant.hasOneStride
                                           ? BaseCase::OutStride
                                           : BaseCase::InStride);
  Index step =
      strideOf(side.lane, isOutput ? BaseCase::OutLane : BaseCase::InLane);
  Index i = positionIn(port.size.value()),
        part = Variable{partId, port.parts()};
  Index j = base.reordersLanes ? reorder(lane, base.lanes, real, false) : lane;
  if (side.block == 1)
    return Index::product(i, stride) + Index::product(j, step) +
           Index::product(i, j) * side.shear + part;
  // A block lies along the lanes, or else along the elements.
  if (side.lane)
    return Index::product(i, stride) + part * side.block + lane;
  return Index::product(j, step) + (i / side.block * 2 + part) * side.block +
         reorder(i % side.block, side.block, real, /*isInverse=*/true);
}

void Generator::buildRun(BaseCase &base, ArrayRef<Value> kernels,
                         bool isPaired) {
  const Signature &signature = closure.steps[base.variant.step].signature;
  OpBuilder builder(context);
  Location loc = builder.getUnknownLoc();
  base.module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(base.module->getBody());
  SmallVector<Type> arguments(3, MemRefType::get(ShapedType::kDynamic, real));
  arguments.append(4, builder.getIndexType());
  base.function = func::FuncOp::create(builder, loc, "base",
                                       builder.getFunctionType(arguments, {}));
  builder.setInsertionPointToEnd(base.function.addEntryBlock());
  builder.setInsertionPoint(func::ReturnOp::create(builder, loc));
  auto factors = llvm::map_to_vector(kernels, [&](Value kernel) {
    return kernel ? cloneFormula(builder, kernel) : kernel;
  });

  IndexScope scope;
  Index lane;
  if (isPaired || base.lanes > 1) {
    auto loop = sigma::LoopOp::create(builder, loc, base.lanes,
                                      isPaired ? sigma::Mapping::Pair
                                               : sigma::Mapping::Lane);
    lane = scope.variable(loop.getVariable());
    builder.setInsertionPointToEnd(loop.getBody());
  }
  Port in{signature.isComplexIn ? ComplexType::get(real) : real, base.columns};
  Port out = in;
  for (Value &factor : factors) {
    factor = factor ? factor : buildDiagonal(builder, base, out, scope, lane);
    out = typeOf(factor).getOutput();
  }
  Formula product = factors.empty() ? I(in.size) : factors.front();
  for (Value factor : llvm::drop_begin(factors, factors.empty() ? 0 : 1))
    product = factor * product;
  base.rows = out.size.value();
  auto [indices, symbols] = scope.pack(
      context, {getAddress(base, /*isOutput=*/true, out, scope, lane),
                getAddress(base, /*isOutput=*/false, in, scope, lane)});
  sigma::RunOp::create(builder, loc, product.build({builder, loc, in.element}),
                       base.function.getArgument(BaseCase::Out),
                       base.function.getArgument(BaseCase::In), indices,
                       symbols);
}

/// Cycles on a core with about three vector pipes, of which two multiply, with
/// two loads and a store. Measured on Zen 3, single cases are off by up to a
/// fifth.
static double estimateCycles(const BaseCase &base, int64_t bits,
                             const icode::Statistics::Instructions &counts) {
  const Variant &variant = base.variant;
  int64_t constants = llvm::isPowerOf2_64(base.rows) ? 0 : base.rows / 2;
  int64_t live = variant.isKernel
                     ? 0
                     : base.rows * (variant.splitsParts ? 2 : 1) + constants;
  double spills = std::max<int64_t>(live - (bits == 512 ? 28 : 12), 0);
  double arithmetic =
      counts.additions + counts.multiplications + counts.shuffles;
  double busiest =
      std::max({arithmetic / 3, counts.multiplications / 1.7,
                (counts.loads + spills) / 2, counts.stores + spills});
  double cycles = 2 + 0.6 * busiest + 0.1 * (counts.loads + counts.stores) +
                  0.2 * (arithmetic + spills);
  if (variant.isKernel)
    cycles *= 0.72 + base.rows / 4000.0;
  else if (variant.splitsParts && base.rows > 4)
    cycles *= base.rows > 16 ? 1.35 : 1.15;
  else if (base.rows > 16)
    cycles *= 1.15;
  cycles += variant.prefetches ? 0.3 * base.columns : 0;
  return cycles * (bits == 512 ? 1.25 : bits == 128 ? 1.15 : 1);
}

FailureOr<BaseCase> Generator::lower(BaseCase base) {
  PassManager pm(context);
  if (base.variant.isKernel) {
    pm.addPass(createVectorize({bits / real.getIntOrFloatBitWidth()}));
    buildToICodePipeline(pm, {.hasFMA = bits > 128,
                              .vectorBits = static_cast<unsigned>(bits),
                              .asKernel = true});
  } else {
    pm.addPass(createSigmaToICode());
    pm.addPass(createCanonicalizerPass());
    pm.addPass(createCSEPass());
    pm.addPass(icode::createSimplify());
    // The baseline of other processors than x86 has them.
    pm.addPass(icode::createFormFMA());
  }
  // C's vector extensions have no masks.
  pm.addPass(icode::createSplitMasks());
  pm.addPass(createCanonicalizerPass());
  if (failed(pm.run(*base.module)))
    return failure();
  base.function = *base.module->getOps<func::FuncOp>().begin();
  FailureOr<icode::Statistics> counts = icode::Statistics::count(base.function);
  if (failed(counts))
    return failure();
  base.cycles = estimateCycles(base, bits, counts->instructions);
  if (base.variant.isKernel)
    base.scratch = KernelInterface(base.function).scratchBytes * 8 /
                   real.getIntOrFloatBitWidth();
  base.flops = counts->adds + counts->muls;
  return base;
}

FailureOr<BaseCase> Generator::build(const Variant &variant) {
  const Signature &signature = closure.steps[variant.step].signature;
  BaseCase base{variant};
  base.columns = signature.columns;
  if (!signature.transform.empty()) {
    FamilyType type =
        family::getTransformType(context, signature.transform, variant.size);
    base.columns = *type.getColumns().asConstant();
    base.rows = *type.getRows().asConstant();
  }
  if (variant.isKernel) {
    base.module =
        applyInModule(*getInstance(signature.transform, variant.size), real);
    return lower(std::move(base));
  }

  FailureOr<SmallVector<Value>> kernels = getKernels(variant);
  if (failed(kernels))
    return failure();
  bool isComplex = signature.isComplexIn && signature.isComplexOut;
  bool isPaired = isComplex && !variant.splitsParts &&
                  llvm::all_of(*kernels, [](Value kernel) {
                    return !kernel || sigma::canPair(kernel);
                  });
  if (variant.hasLanes)
    base.lanes = bits / real.getIntOrFloatBitWidth() / (isPaired ? 2 : 1);
  if (variant.hasLanes && base.lanes == 1)
    return base;
  base.reordersLanes = isComplex && !isPaired && base.lanes > 1;
  if (signature.from)
    base.form = isPaired ? TableForm::Rotations : TableForm::Parts;
  if (signature.looksUpIn || signature.looksUpOut) {
    base.form = TableForm::Positions;
    base.entries = 1;
  }
  buildRun(base, *kernels, isPaired);
  return lower(std::move(base));
}

FailureOr<std::vector<BaseCase>>
library::buildBaseCases(const Closure &closure, ArrayRef<Variant> variants,
                        int64_t bits) {
  closure.real.getContext()->loadDialect<sigma::SigmaDialect>();
  Generator generator(closure, bits);
  std::vector<BaseCase> cases;
  for (const Variant &variant : variants) {
    FailureOr<BaseCase> base = generator.build(variant);
    if (failed(base))
      return failure();
    if (base->function)
      cases.push_back(std::move(*base));
  }
  return cases;
}
