//===- GenerateKernels.cpp - Applications become calls --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedding/Passes.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Driver/Compilation.h"
#include "Linking.h"
#include "Outlining.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringMap.h"

namespace spiral {
#define GEN_PASS_DEF_GENERATEKERNELS
#include "Embedding/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;

namespace {
/// The kernels of one symbol table.
class Kernels {
public:
  Kernels(Operation *host, const CompileOptions &options,
          const Backend &backend)
      : symbols(host), options(options), backend(backend) {}

  LogicalResult replace(ApplyOp apply);

private:
  FailureOr<func::FuncOp> compile(OwningOpRef<ModuleOp> module, ApplyOp apply);

  SymbolTable symbols;
  const CompileOptions &options;
  const Backend &backend;
  /// By the text of the outlined module, and the types of the arrays.
  llvm::StringMap<func::FuncOp> known;
};
} // namespace

FailureOr<func::FuncOp> Kernels::compile(OwningOpRef<ModuleOp> module,
                                         ApplyOp apply) {
  FailureOr<Compilation> compilation =
      Compilation::create(std::move(module), options, backend);
  OwningOpRef<ModuleOp> code =
      failed(compilation) ? nullptr : compilation->lowerToLLVM();
  if (!code)
    return failure();
  // Even a private function gets a public C wrapper on request, so the name
  // should not recur in another module.
  auto caller = apply->getParentOfType<FunctionOpInterface>();
  return linkKernel(
      symbols, *code, compilation->getInterface(),
      TypeRange(getKernelArrays(apply)),
      ("spiral_kernel_" + (caller ? caller.getName() : "")).str());
}

LogicalResult Kernels::replace(ApplyOp apply) {
  if (ApplyOp blocks = peelBlocks(apply); blocks && failed(replace(blocks)))
    return failure();
  PatternRewriter rewriter(apply.getContext());
  rewriter.setInsertionPoint(apply);
  // A static batch joins the formula.
  if (!apply.getOutputs().empty())
    (void)ApplyOp::canonicalize(apply, rewriter);
  if (failed(makeArraysStatic(apply)))
    return failure();
  OwningOpRef<ModuleOp> module = outline(apply);
  if (!module)
    return failure();

  SmallVector<Value> arrays = getKernelArrays(apply);
  std::string key;
  llvm::raw_string_ostream os(key);
  llvm::interleaveComma(TypeRange(arrays), os);
  module->print(os,
                OpPrintingFlags().enableDebugInfo(false).printGenericOpForm());
  func::FuncOp &kernel = known[key];
  if (!kernel)
    kernel = compile(std::move(module), apply).value_or(nullptr);
  if (!kernel)
    return failure();
  rewriter.setInsertionPoint(apply);
  rewriter.replaceOpWithNewOp<func::CallOp>(apply, kernel, arrays);
  return success();
}

namespace {
struct GenerateKernelsPass
    : spiral::impl::GenerateKernelsBase<GenerateKernelsPass> {
  using Base::Base;

  // No dialect may be loaded while passes run.
  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager pm(ModuleOp::getOperationName());
    buildToICodePipeline(pm, {.asKernel = true});
    buildICodeToLLVMPipeline(pm, {.asKernel = true});
    pm.getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }

  LogicalResult run(ModuleOp module) {
    auto emitError = [&] { return mlir::emitError(module.getLoc()); };
    for (auto function : module.getOps<func::FuncOp>())
      if (function->hasAttr(OLDialect::intervalName))
        return function.emitError(
            "a function on intervals needs spiral-compile");
    CompileOptions options;
    if (lanes != 0 &&
        failed(verifyLanes(emitError, options.lanes.emplace(lanes))))
      return failure();
    if (threads != 0 &&
        failed(SmpAttr::verify(emitError, options.threads.emplace(threads),
                               /*line=*/1)))
      return failure();
    search::Wisdom wisdom;
    if (!wisdomPath.empty()) {
      if (llvm::Error error = search::Wisdom::read(wisdomPath).moveInto(wisdom))
        return emitError() << llvm::toString(std::move(error));
      options.wisdom = &wisdom;
    }
    llvm::Expected<Backend> backend = Backend::create(target, cpu);
    if (!backend)
      return emitError() << llvm::toString(backend.takeError());
    if (backend->getDevice())
      return emitError() << "this pass makes kernels for a CPU; for " << target
                         << ", use --spiral-to-gpu";
    if (failed(checkFormulas(module)))
      return failure();

    SmallVector<ApplyOp> applications;
    module.walk([&](ApplyOp apply) { applications.push_back(apply); });
    std::map<Operation *, Kernels> kernels;
    for (ApplyOp apply : applications) {
      Operation *host = SymbolTable::getNearestSymbolTable(apply);
      if (!host || !isa<ModuleOp>(host))
        return apply.emitError(
            "a kernel needs a builtin.module as its symbol table");
      if (failed(kernels.try_emplace(host, host, options, *backend)
                     .first->second.replace(apply)))
        return failure();
    }
    eraseUnusedFormulas(module);
    module.walk([](FunctionOpInterface function) {
      for (StringRef name :
           {OLDialect::lanesName, OLDialect::settingsName, OLDialect::mpiName})
        function->removeAttr(name);
    });
    return success();
  }
};
} // namespace
