//===- Compilation.cpp - From a module to a kernel's files ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Compilation.h"

#include "Dialect/ICode/Transforms/Statistics.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Execution/LoadedKernel.h"
#include "Execution/Reference.h"
#include "RuleTrees.h"
#include "Target/C/Export.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/IR/Module.h"

using namespace spiral;
using namespace spiral::ol;

void spiral::registerEverything(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerDialects(registry);
}

/// Turns an error without a place into a diagnostic at `op`.
template <typename T>
static FailureOr<T> report(Operation *op, llvm::Expected<T> result) {
  if (!result)
    return emitError(op->getLoc(), llvm::toString(result.takeError()));
  return std::move(*result);
}

//===----------------------------------------------------------------------===//
// Lowering
//===----------------------------------------------------------------------===//

static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  build(pm);
  return pm.run(module);
}

/// The lanes to vectorise for, or 1 to leave the formulas as they are.
static int64_t chooseLanes(ModuleOp module, const Backend &backend) {
  // A formula that is already fitted to some width keeps it.
  unsigned bits = 0;
  for (OpOperand *root : getRoots(module)) {
    if (containsOp(root->get(),
                   [](Operation *op) {
                     return isa<TaggedOp, VectorTensorOp, SimdOp>(op) ||
                            isa<sigma::SigmaDialect>(op->getDialect());
                   }) ||
        isa<sigma::RunOp>(root->getOwner()))
      return 1;
    bits = std::max(bits, typeOf(root->get()).getRealType().getWidth());
  }
  return bits ? std::max(1U, backend.getVectorBits() / bits) : 1;
}

FailureOr<Compilation> Compilation::create(OwningOpRef<ModuleOp> module,
                                           const CompileOptions &options,
                                           const Backend &backend) {
  FailureOr<func::FuncOp> kernel = selectKernel(*module, options.name);
  if (failed(kernel) || failed(checkFormulas(*module)))
    return failure();
  std::string name = kernel->getName().str();
  auto stored = (*module)->getAttrOfType<StringAttr>(OLDialect::metricName);
  ChosenBy metric = options.metric.value_or(
      stored && stored == "flops" ? ChosenBy::Flops : ChosenBy::Time);
  int64_t lanes =
      stored || metric == ChosenBy::Flops ? 1 : chooseLanes(*module, backend);
  Builder builder(*kernel);
  (*module)->setAttr(OLDialect::versionName,
                     builder.getI64IntegerAttr(OLDialect::version));
  (*module)->setAttr(OLDialect::metricName,
                     builder.getStringAttr(stringifyChosenBy(metric)));
  if (failed(runPasses(*module,
                       [](OpPassManager &pm) {
                         pm.addPass(createSymbolDCEPass());
                         pm.addPass(createCanonicalizerPass());
                       })) ||
      (!options.ruleTrees.empty() &&
       failed(pinRuleTrees(*module, options.ruleTrees))) ||
      failed(runPasses(*module, [&](OpPassManager &pm) {
        if (options.lanes || lanes > 1)
          pm.addPass(createVectorize({.width = options.lanes.value_or(lanes)}));
        pm.addPass(createExpandOL({.metric = metric}));
      })))
    return failure();

  OwningOpRef<ModuleOp> lowered = module->clone();
  if (failed(runPasses(*lowered, [&](OpPassManager &pm) {
        buildToICodePipeline(
            pm,
            {.metric = metric, .hasFMA = backend.hasFMA(), .asKernel = true});
      })))
    return failure();
  return Compilation(std::move(module), std::move(lowered), name, backend);
}

Compilation::Compilation(OwningOpRef<ModuleOp> expanded,
                         OwningOpRef<ModuleOp> lowered, StringRef name,
                         const Backend &backend)
    : expanded(std::move(expanded)), lowered(std::move(lowered)),
      kernel(this->lowered->lookupSymbol<func::FuncOp>(name)),
      interface(kernel), backend(&backend) {}

FailureOr<std::string> Compilation::generateCode(Artifact artifact) {
  OwningOpRef<ModuleOp> module = lowered->clone();
  if (failed(runPasses(*module, [](OpPassManager &pm) {
        buildICodeToLLVMPipeline(pm, {.asKernel = true});
      })))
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
                backend->emit(**code, artifact == Artifact::Assembly
                                          ? llvm::CodeGenFileType::AssemblyFile
                                          : llvm::CodeGenFileType::ObjectFile));
}

FailureOr<std::string> Compilation::get(Artifact artifact) {
  std::string text;
  llvm::raw_string_ostream os(text);
  switch (artifact) {
  case Artifact::Formula:
    expanded->print(os);
    return text;
  case Artifact::C:
    if (failed(exportC(kernel, os)))
      return failure();
    return text;
  case Artifact::Header:
    exportHeader(interface, os);
    return text;
  case Artifact::LLVMIR:
  case Artifact::Assembly:
    return generateCode(artifact);
  case Artifact::Object:
  case Artifact::SharedLibrary:
    if (object.empty())
      object = generateCode(Artifact::Object).value_or("");
    if (object.empty())
      return failure();
    return artifact == Artifact::Object ? object
                                        : report(kernel, backend->link(object));
  }
  llvm_unreachable("all artifacts are handled");
}

//===----------------------------------------------------------------------===//
// Reports
//===----------------------------------------------------------------------===//

FailureOr<llvm::json::Object> Compilation::getStatistics() {
  FailureOr<icode::Statistics> counts = icode::Statistics::count(kernel);
  if (failed(counts))
    return failure();
  int64_t reals = 1;
  for (const KernelInterface::Array &array : interface.arrays)
    reals = std::max(reals, array.reals());
  return llvm::json::Object{
      {"adds", counts->adds},
      {"muls", counts->muls},
      {"flops", counts->adds + counts->muls},
      {"passes", llvm::divideCeilSigned(counts->stores, reals)},
      {"table_bytes", counts->tableBytes},
      {"scratch_bytes", interface.scratchBytes},
      {"rule_tree", printRuleTrees(*expanded)}};
}

/// The formula, if `function` just returns it applied to its arguments.
static Value getSoleFormula(func::FuncOp function) {
  Operation *terminator = function.front().getTerminator();
  auto apply = terminator->getNumOperands() == 1
                   ? terminator->getOperand(0).getDefiningOp<ApplyOp>()
                   : nullptr;
  if (!apply || !llvm::equal(apply.getInputs(), function.getArguments()))
    return nullptr;
  return apply.getFormula();
}

FailureOr<Compilation::Accuracy> Compilation::measureAccuracy() {
  Value formula =
      getSoleFormula(expanded->lookupSymbol<func::FuncOp>(interface.name));
  if (!formula || containsOp(formula, [](Operation *op) {
        return !isa<OLDialect>(op->getDialect());
      }))
    return kernel.emitError(
        "only a function that returns one ol formula, applied "
        "to its arguments, has a definition to verify against");
  if (!backend->runsOnHost())
    return kernel.emitError(
        "cannot verify a kernel that does not run on this machine");
  constexpr int64_t largest = 1 << 24;
  if (std::max(rowsOf(formula), columnsOf(formula)) > largest)
    return kernel.emitError(
        "cannot verify a kernel with more than 2^24 elements");

  FailureOr<std::string> code = get(Artifact::Object);
  if (failed(code))
    return failure();
  FailureOr<LoadedKernel> loaded =
      report(kernel, LoadedKernel::load(*code, interface));
  if (failed(loaded))
    return failure();
  Signals inputs = makeRandomInputs(typeOf(formula), /*seed=*/0);
  Signal actual = loaded->call(inputs);
  double error =
      relativeError(actual, evaluateReference(formula, std::move(inputs)));
  return Accuracy{error / epsilonOf(typeOf(formula).getRealType()),
                  errorBound(formula)};
}
