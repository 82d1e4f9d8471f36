//===- Compilation.cpp - From a module to a kernel's files ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Compilation.h"

#include "Conversion/Passes.h"
#include "Derivation.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Dialect/ICode/Transforms/Statistics.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/RuleTrees.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Execution/ExactComparison.h"
#include "Execution/LoadedKernel.h"
#include "Execution/Reference.h"
#include "Reporting.h"
#include "Shapes.h"
#include "Target/C/Export.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "llvm/IR/Module.h"

using namespace spiral;
using namespace spiral::ol;

void spiral::registerEverything(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerOpenMPDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  registerROCDLDialectTranslation(registry);
  registerDialects(registry);
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

/// A copy of `expanded` after a pipeline, or null.
static OwningOpRef<ModuleOp>
lower(ModuleOp expanded,
      void (*buildPipeline)(OpPassManager &, const PipelineOptions &),
      const PipelineOptions &options) {
  OwningOpRef<ModuleOp> lowered = expanded.clone();
  PassManager pm(expanded.getContext());
  buildPipeline(pm, options);
  return failed(pm.run(*lowered)) ? nullptr : std::move(lowered);
}

FailureOr<Compilation> Compilation::create(OwningOpRef<ModuleOp> module,
                                           const CompileOptions &options,
                                           const Backend &backend) {
  if (failed(checkFormulas(*module)))
    return failure();
  // Before rules rearrange the formula.
  auto shapes = findShapes(*module);
  FailureOr<func::FuncOp> kernel = prepareKernel(*module, options);
  if (failed(kernel) ||
      (backend.getDevice() &&
       failed(checkForDevice(*kernel, options, *backend.getDevice()))) ||
      failed(derive(*module, *kernel, options, backend)))
    return failure();

  PipelineOptions pipeline{.metric = getStoredMetric(*module),
                           .hasFMA = backend.hasFMA(),
                           .vectorBits = backend.getVectorBits(),
                           .asKernel = true};
  if (const Device *device = backend.getDevice())
    pipeline.gpu = {getSharedBytes(options, *device), device->threads};
  OwningOpRef<ModuleOp> lowered =
      lower(*module, buildToICodePipeline, pipeline);
  if (!lowered)
    return failure();
  Compilation result(std::move(module), std::move(lowered), kernel->getName(),
                     backend);
  result.shapes = std::move(shapes);
  result.pipeline = pipeline;
  return result;
}

Compilation::Compilation(OwningOpRef<ModuleOp> expanded,
                         OwningOpRef<ModuleOp> lowered, StringRef name,
                         const Backend &backend)
    : expanded(std::move(expanded)), lowered(std::move(lowered)),
      kernel(this->lowered->lookupSymbol<func::FuncOp>(name)),
      interface(kernel), backend(&backend) {}

OwningOpRef<ModuleOp> Compilation::lowerToLLVM() const {
  OwningOpRef<ModuleOp> module = lowered.get().clone();
  PassManager pm(module->getContext());
  buildICodeToLLVMPipeline(
      pm, {.vectorBits = backend->getVectorBits(), .asKernel = true});
  return failed(pm.run(*module)) ? nullptr : std::move(module);
}

/// Beside accumulators, the loads that instruction selection clusters would
/// spill, unless the scheduler parts them again.
static bool hasAccumulators(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        return isa<FoldOp, AlgebraTilesOp, sigma::ReduceOp>(op)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

FailureOr<std::string> Compilation::generateCode(Artifact artifact) {
  OwningOpRef<ModuleOp> module = lowerToLLVM();
  if (!module)
    return failure();
  llvm::LLVMContext context;
  auto code = report(kernel, backend->translate(*module, interface, context));
  if (failed(code))
    return failure();
  if (artifact == Artifact::LLVMIR) {
    std::string text;
    llvm::raw_string_ostream(text) << **code;
    return text;
  }
  return report(kernel,
                backend->emit(**code,
                              artifact == Artifact::Assembly
                                  ? llvm::CodeGenFileType::AssemblyFile
                                  : llvm::CodeGenFileType::ObjectFile,
                              SettingsAttr::lookup(kernel).getScheduled() ||
                                  hasAccumulators(*expanded)));
}

FailureOr<std::string> Compilation::getCode() {
  if (object.empty())
    object = generateCode(Artifact::Object).value_or("");
  if (object.empty())
    return failure();
  return object;
}

FailureOr<std::string> Compilation::get(Artifact artifact) {
  if (backend->getDevice() && artifact != Artifact::Formula)
    return getForDevice(artifact);
  std::string text;
  llvm::raw_string_ostream os(text);
  switch (artifact) {
  case Artifact::Formula:
    expanded->print(os);
    return text;
  case Artifact::C: {
    // C's vector extensions have no masks.
    OwningOpRef<ModuleOp> module = lowered->clone();
    PassManager pm(module->getContext());
    pm.addPass(icode::createSplitMasks());
    pm.addPass(createICodeToOpenMP());
    if (failed(pm.run(*module)) ||
        failed(exportC(module->lookupSymbol<func::FuncOp>(interface.name), os)))
      return failure();
    return text;
  }
  case Artifact::DeviceCode:
  case Artifact::Runner:
    return kernel.emitError("this kernel is for no GPU");
  case Artifact::Verilog:
  case Artifact::CIRCT:
  case Artifact::Testbench:
    return kernel.emitError("this kernel is for no FPGA");
  case Artifact::Header:
    exportHeader(interface, os);
    return text;
  case Artifact::LLVMIR:
  case Artifact::Assembly:
    return generateCode(artifact);
  case Artifact::Object:
  case Artifact::SharedLibrary:
    if (failed(getCode()))
      return failure();
    if (interface.ranks)
      exportEntryPoints(interface, os);
    else if (artifact == Artifact::Object)
      return object;
    return report(kernel, backend->link(object, interface, text,
                                        artifact == Artifact::SharedLibrary));
  }
  llvm_unreachable("all artifacts are handled");
}

//===----------------------------------------------------------------------===//
// Reports
//===----------------------------------------------------------------------===//

static llvm::json::Array describeLaunches(func::FuncOp kernel) {
  llvm::json::Array launches;
  for (auto grid : kernel.getOps<icode::GridOp>()) {
    auto stages = llvm::to_vector(grid.getOps<icode::ParallelOp>());
    int64_t bytes = 0;
    for (auto shared : grid.getOps<memref::AllocaOp>())
      bytes += llvm::alignTo(shared.getType().getNumElements() *
                                 shared.getType().getElementTypeBitWidth() / 8,
                             16);
    launches.push_back(
        llvm::json::Object{{"blocks", grid.getCount()},
                           {"threads", stages.front().getCount()},
                           {"stages", stages.size()},
                           {"shared_bytes", bytes}});
  }
  return launches;
}

FailureOr<llvm::json::Object> Compilation::getStatistics() {
  FailureOr<icode::Statistics> counts = icode::Statistics::count(kernel);
  if (failed(counts))
    return failure();
  const icode::Statistics::Instructions &issued = counts->instructions;
  int64_t reals = 1;
  for (const KernelInterface::Array &array : interface.arrays)
    reals = std::max(reals, array.reals());
  llvm::json::Object statistics{
      {"adds", counts->adds},
      {"muls", counts->muls},
      {"flops", counts->adds + counts->muls},
      {"passes", llvm::divideCeilSigned(counts->stores, reals)},
      {"instructions",
       llvm::json::Object{{"additions", issued.additions},
                          {"multiplications", issued.multiplications},
                          {"shuffles", issued.shuffles},
                          {"loads", issued.loads},
                          {"stores", issued.stores}}},
      {"table_bytes", counts->tableBytes},
      {"scratch_bytes", interface.scratchBytes},
      {"threads", interface.threads},
      {"arrays", describeArrays(interface, shapes)},
      {"rule_tree", printRuleTrees(*expanded)}};
  if (interface.modulus)
    statistics["modulus"] = interface.modulus;
  if (backend->getDevice())
    statistics["launches"] = describeLaunches(kernel);
  if (interface.ranks) {
    statistics["messages"] = counts->messages;
    statistics["bytes_sent"] = counts->bytesSent;
  }
  return statistics;
}

Value Compilation::getDefinition() const {
  ApplyOp apply = getSoleApplication(getExpanded());
  auto isLowered = [](Operation *op) {
    return !isa<OLDialect>(op->getDialect());
  };
  return apply && !containsOp(apply.getFormula(), isLowered)
             ? apply.getFormula()
             : Value();
}

LogicalResult Compilation::checkRunnable(StringRef purpose) {
  if (!backend->runsOnHost())
    return kernel.emitError("cannot ")
           << purpose << " a kernel that does not run on this machine";
  if (interface.hasIntervals)
    return kernel.emitError("cannot ")
           << purpose << " a kernel on intervals; use --type=f64";
  constexpr int64_t largest = 1 << 24;
  if (llvm::any_of(interface.arrays, [&](const KernelInterface::Array &array) {
        return std::max(array.elements * std::max<int64_t>(interface.ranks, 1),
                        array.layout.upperBound() + 1) > largest;
      }))
    return kernel.emitError("cannot ")
           << purpose << " a kernel with more than 2^24 elements";
  return success();
}

FailureOr<Signal> Compilation::call(ArrayRef<Signal> inputs) {
  const Device *device = backend->getDevice();
  FailureOr<std::string> code = device ? get(Artifact::C) : getCode();
  if (failed(code))
    return failure();
  if (device) {
    OwningOpRef<ModuleOp> owner;
    return report(kernel, callOnDevice({*lowerToGPU(owner), device->driver},
                                       *code, inputs));
  }
  FailureOr<LoadedKernel> loaded =
      report(kernel, LoadedKernel::load(*code, interface));
  if (failed(loaded))
    return failure();
  return loaded->call(inputs);
}

FailureOr<Compilation::Accuracy> Compilation::measureAccuracy() {
  Value formula = getDefinition();
  if (!formula)
    return kernel.emitError(
        "only a function that returns one ol formula, applied "
        "to its arguments, has a definition to verify against");
  if (failed(checkRunnable("verify")))
    return failure();
  Signals inputs = makeTestInputs(formula, kernel);
  FailureOr<Signal> actual = call(inputs);
  if (failed(actual))
    return failure();
  double error =
      relativeError(*actual, evaluateReference(formula, std::move(inputs)));
  return Accuracy{error / epsilonOf(typeOf(formula).getRealType()),
                  errorBound(formula)};
}

FailureOr<std::string> Compilation::compareExactly(ModuleOp specification) {
  auto formulaOf = [&](ModuleOp module) -> Value {
    ApplyOp apply =
        getSoleApplication(module.lookupSymbol<func::FuncOp>(interface.name));
    return apply ? apply.getFormula() : Value();
  };
  if (failed(selectKernel(specification, interface.name)))
    return failure();
  if (!formulaOf(specification))
    return kernel.emitError("this function is no application of one formula, "
                            "so name a specification: --exact='DFT(8)'");

  if (interface.hasIntervals || isGeneral(formulaOf(specification)) ||
      (getDefinition() && isGeneral(getDefinition())))
    return kernel.emitError(
        "--exact compares only linear formulas, without maps, folds, matrix "
        "products or intervals; use --verify");
  // A table that is computed beforehand is rounded.
  OwningOpRef<ModuleOp> exact = expanded->clone();
  exact->walk([](TableOp table) { table.setLazy(true); });
  // One process then does the work of all ranks.
  exact->walk(
      [](func::FuncOp function) { function->removeAttr(OLDialect::mpiName); });
  OwningOpRef<ModuleOp> sums = lower(*exact, buildToSigmaPipeline, pipeline);
  OwningOpRef<ModuleOp> code = lower(*exact, buildToICodePipeline, pipeline);
  if (!sums || !code)
    return failure();

  SmallVector<Implementation> levels;
  for (auto [name, module] :
       {std::pair("the formula", *exact), std::pair("its sum form", *sums)})
    if (Value formula = formulaOf(module))
      levels.push_back({.name = name, .formula = formula});
  levels.push_back(
      {.name = "the code",
       .kernel = code->lookupSymbol<func::FuncOp>(interface.name)});
  FailureOr<int64_t> prime =
      spiral::compareExactly(formulaOf(specification), levels);
  if (failed(prime))
    return failure();
  return llvm::formatv(
             "exact: {0} = the specification, mod {1}\n",
             llvm::join(
                 llvm::map_range(levels, std::mem_fn(&Implementation::name)),
                 " = "),
             *prime)
      .str();
}
