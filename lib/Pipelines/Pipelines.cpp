//===- Pipelines.cpp - The named pass pipelines ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipelines/Pipelines.h"

#include "Conversion/Passes.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/RTL/Transforms/Passes.h"
#include "Dialect/Sigma/Transforms/Passes.h"

#include "UpstreamInterfaces.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"

using namespace spiral;

void spiral::buildToSigmaPipeline(OpPassManager &pm,
                                  const PipelineOptions &options) {
  bool countsFlops = options.metric == ol::ChosenBy::Flops;
  // Joins consecutive applications, so that their loops merge too.
  pm.addPass(createCanonicalizerPass());
  pm.addPass(ol::createFuseTransforms());
  pm.addPass(ol::createExpandOL({.metric = options.metric}));
  if (options.asKernel)
    pm.addPass(createOLToRanks());
  // Only straight-line code saves the products with 1 and i.
  pm.addPass(createOLToSigma({.unroll = countsFlops ? 128 : 16}));
  pm.addPass(sigma::createMergeLoops());
  // After merging, when it is known which entries each loop reads.
  // With narrow vectors a product costs more than a load from level 2.
  sigma::SplitTablesOptions tables{.vectorEntries =
                                       options.vectorBits < 512 ? 8192 : 2048};
  // A GPU's tables share their cache with the data.
  if (options.gpu)
    tables.scalarEntries = 4096;
  pm.addPass(sigma::createSplitTables(tables));
}

static void addBufferization(OpPassManager &pm,
                             const PipelineOptions &options) {
  using bufferization::LayoutMapOption;
  if (options.asKernel) {
    pm.addPass(createInlinerPass());
    pm.addPass(createKernelInputs());
  }
  pm.addPass(createConvertElementwiseToLinalgPass());
  pm.addPass(bufferization::createOneShotBufferizePass(
      {.allowReturnAllocsFromLoops = true,
       .bufferizeFunctionBoundaries = true,
       .functionBoundaryTypeConversion = LayoutMapOption::IdentityLayoutMap}));
  if (options.asKernel) {
    pm.addPass(bufferization::createBufferResultsToOutParamsPass(
        {.hoistStaticAllocs = true, .modifyPublicFunctions = true}));
    pm.addPass(createKernelArguments());
  }
  pm.addPass(ol::createFreeResults());
}

static void addGrids(OpPassManager &pm, const PipelineOptions &options) {
  pm.addPass(sigma::createAssignBlocks(
      {options.gpu->sharedBytes, options.gpu->threads}));
  pm.addPass(createSigmaToICode());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
  pm.addPass(icode::createSimplify());
  pm.addPass(icode::createFormFMA(
      {.keepFlops = options.metric == ol::ChosenBy::Flops}));
  // After the arithmetic, which has shown which loads are needed.
  pm.addPass(icode::createJoinAccesses());
  if (options.asKernel)
    pm.addPass(createKernelScratch());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

void spiral::buildICodeToGPUPipeline(OpPassManager &pm) {
  pm.addPass(createICodeToGPU());
  pm.addPass(createCSEPass());
}

void spiral::buildToICodePipeline(OpPassManager &pm,
                                  const PipelineOptions &options) {
  buildToSigmaPipeline(pm, options);
  addBufferization(pm, options);
  if (options.gpu)
    return addGrids(pm, options);
  // Before the formulas become loops too.
  pm.addPass(icode::createVectorizeLoops());
  pm.addPass(createOLToStatements());
  // Pairs of lanes turn additions into multiply-adds.
  pm.addPass(sigma::createAssignBuffers(
      {.pairs = options.metric != ol::ChosenBy::Flops}));
  pm.addPass(sigma::createStream());
  // After placement, which moves digit reversals into the first pass.
  pm.addPass(sigma::createSplitLoops());
  pm.addPass(createSigmaToICode());
  pm.addPass(icode::createUnroll());
  // Makes the addresses of unrolled iterations comparable.
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
  pm.addPass(icode::createScalarize());
  pm.addPass(icode::createSimplify());
  if (options.hasFMA)
    pm.addPass(icode::createFormFMA(
        {.keepFlops = options.metric == ol::ChosenBy::Flops}));
  // It changes the types of a function, which only a kernel's entry points
  // know.
  if (options.asKernel)
    pm.addPass(icode::createIntervals());
  if (options.vectorBits < 512)
    pm.addPass(icode::createSplitMasks({.loads = options.vectorBits < 256}));
  // Last, when the scratch that registers replace is gone.
  if (options.asKernel)
    pm.addPass(createKernelScratch());
  pm.addPass(createCanonicalizerPass());
  pm.addPass(createCSEPass());
}

void spiral::buildICodeToLLVMPipeline(OpPassManager &pm,
                                      const PipelineOptions &options) {
  pm.addPass(createICodeToOpenMP());
  pm.addPass(createICodeToVector({.branches = options.vectorBits == 256}));
  pm.addPass(createConvertLinalgToLoopsPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  pm.addPass(createConvertVectorToSCFPass());
  pm.addPass(createConvertComplexToStandardPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(createConvertMathToLLVMPass());
  pm.addPass(createConvertMathToLibmPass());
  pm.addPass(
      createConvertFuncToLLVMPass({.useBarePtrCallConv = options.asKernel}));
  pm.addPass(createConvertToLLVMPass());
  pm.addPass(createConvertOpenMPToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
}

void spiral::registerDialects(DialectRegistry &registry) {
  registry.insert<ol::OLDialect, sigma::SigmaDialect, icode::ICodeDialect,
                  rtl::RTLDialect>();
  ol::registerBufferizationModels(registry);
  registerICodeToLLVMInterface(registry);
  registerUpstreamInterfaces(registry);
}

/// Registers a pipeline that has passes on modules.
template <typename Options = EmptyPipelineOptions, typename Build>
static void registerModulePipeline(StringRef name, StringRef summary,
                                   Build build) {
  registerPassPipeline(
      name, summary,
      [=](OpPassManager &pm, StringRef options,
          function_ref<LogicalResult(const Twine &)> emitError) {
        if (std::is_same_v<Options, EmptyPipelineOptions> &&
            !options.trim().empty())
          return emitError(name + " has no options");
        Options parsed;
        if (failed(parsed.parseFromString(options.trim())))
          return emitError("invalid options for " + name);
        if (pm.getOpName().value_or(ModuleOp::getOperationName()) !=
            ModuleOp::getOperationName())
          return emitError(name + " runs on builtin.module, not on " +
                           *pm.getOpName());
        build(pm, parsed);
        return success();
      },
      [](auto describe) { describe(Options()); });
}

namespace {
struct GPUPipelineOptions : PassPipelineOptions<GPUPipelineOptions> {
  Option<int64_t> sharedBytes{
      *this, "shared-bytes",
      llvm::cl::desc("The most shared memory of a block"),
      llvm::cl::init(48 << 10)};
  Option<int64_t> threads{*this, "threads",
                          llvm::cl::desc("The most threads of a block"),
                          llvm::cl::init(1024)};
};

struct RTLPipelineOptions : PassPipelineOptions<RTLPipelineOptions> {
  Option<int64_t> width{*this, "width",
                        llvm::cl::desc("The elements in each clock cycle"),
                        llvm::cl::init(1)};
  Option<int64_t> radix{*this, "radix",
                        llvm::cl::desc("The largest kernel of a transform"),
                        llvm::cl::init(ol::StreamAttr::defaultRadix)};
  Option<bool> iterative{*this, "iterative",
                         llvm::cl::desc("Fold equal stages into one")};
};
} // namespace

static void buildToRTLPipeline(OpPassManager &pm,
                               const RTLPipelineOptions &options) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(
      ol::createStreamOL({options.width, options.radix, options.iterative}));
  pm.addPass(ol::createExpandOL());
  pm.addPass(createOLToRTL());
  pm.addPass(rtl::createPipeline());
}

static void buildToGPUPipeline(OpPassManager &pm,
                               const GPUPipelineOptions &options) {
  pm.addPass(createCanonicalizerPass());
  pm.addPass(ol::createFuseTransforms());
  pm.addPass(ol::createOffload({.sharedBytes = options.sharedBytes}));
  buildToICodePipeline(pm, {.gpu = {{options.sharedBytes, options.threads}}});
  buildICodeToGPUPipeline(pm);
}

void spiral::registerPasses() {
  ol::registerOLPasses();
  sigma::registerSigmaPasses();
  icode::registerICodePasses();
  rtl::registerRTLPasses();
  spiral::registerConversionPasses();
  PassPipelineRegistration<>(
      "spiral-to-sigma", "Lower formulas to merged sums",
      [](OpPassManager &pm) { buildToSigmaPipeline(pm, {}); });
  registerModulePipeline(
      "spiral-to-icode", "Lower formulas to loops of straight-line code",
      [](OpPassManager &pm, const auto &) { buildToICodePipeline(pm, {}); });
  registerModulePipeline<GPUPipelineOptions>(
      "spiral-to-gpu",
      "Lower formulas to launches and kernels of the gpu dialect",
      buildToGPUPipeline);
  registerModulePipeline<RTLPipelineOptions>(
      "spiral-to-rtl", "Lower formulas to pipelined streaming cores",
      buildToRTLPipeline);
  registerModulePipeline("spiral-to-llvm",
                         "Lower formulas, at any stage, to the LLVM dialect",
                         [](OpPassManager &pm, const auto &) {
                           buildToICodePipeline(pm, {});
                           buildICodeToLLVMPipeline(pm, {});
                         });
}
