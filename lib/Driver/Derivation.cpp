//===- Derivation.cpp - From a user's module to expanded formulas ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Derivation.h"

#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Choices.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/OL/Transforms/Problems.h"
#include "Dialect/OL/Transforms/RuleTrees.h"
#include "Dialect/Sigma/IR/SigmaOps.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Transforms/Passes.h"

using namespace spiral;
using namespace spiral::ol;

static LogicalResult markInPlace(func::FuncOp kernel) {
  ApplyOp apply = getSoleApplication(kernel);
  if (!apply)
    return kernel.emitError("only a function that applies one formula to its "
                            "arguments can work in place");
  apply.setInPlace(true);
  return success();
}

FailureOr<func::FuncOp> spiral::prepareKernel(ModuleOp module,
                                              const CompileOptions &options) {
  PassManager cleanUp(module.getContext());
  cleanUp.addPass(createInlinerPass());
  cleanUp.addPass(createSymbolDCEPass());
  cleanUp.addPass(createTosaToOL());
  cleanUp.addPass(createLinalgToOL());
  cleanUp.addPass(createCanonicalizerPass());
  if (options.fuses && !options.ranks) {
    cleanUp.addPass(createFuseTransforms());
    cleanUp.addPass(createCanonicalizerPass());
  }
  if (auto lowered = module.getOps<gpu::GPUModuleOp>(); !lowered.empty())
    return (*lowered.begin())
        .emitError("these kernels are already lowered for a GPU; compile the "
                   "formula that they came from");
  module.getContext()->loadDialect<OLDialect>();
  FailureOr<func::FuncOp> kernel = selectKernel(module, options.name);
  if (failed(kernel) || failed(checkFormulas(module)) ||
      failed(cleanUp.run(module)) || failed(checkFormulas(module)) ||
      (options.inPlace && failed(markInPlace(*kernel))))
    return failure();
  if (options.ranks && hasIntervals(module))
    return kernel->emitError("intervals cannot be distributed");
  // Unlike the other tags, this one is a part of the problem.
  if (options.ranks) {
    for (OpOperand *root : getApplications(*kernel)) {
      forgetExpansions(*root, /*keepsTags=*/true);
      tagWithRanks(*root,
                   MpiAttr::get(module.getContext(), options.ranks,
                                options.rankColumns, options.transposed));
    }
    if (!getSoleApplication(*kernel) && !icode::getJob(*kernel))
      return kernel->emitError("only a function that applies one formula to "
                               "one contiguous array can be distributed");
    eraseUnusedFormulas(module);
  }
  return kernel;
}

bool spiral::hasIntervals(ModuleOp module) {
  return llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
    return function->hasAttr(OLDialect::intervalName);
  });
}

std::optional<int64_t> spiral::chooseLanes(ModuleOp module,
                                           const Backend &backend) {
  auto isLowered = [](Operation *op) {
    auto tagged = dyn_cast<TaggedOp>(op);
    return (tagged && findTag<VecAttr>(tagged.getTags())) ||
           isa<sigma::SigmaDialect>(op->getDialect());
  };
  unsigned bits = 0;
  for (OpOperand *root : getRoots(module)) {
    Value formula = root->get();
    if (isVectorized(formula) || containsOp(formula, isLowered) ||
        isLowered(root->getOwner()))
      return std::nullopt;
    // No common vector unit has the high word of a product of 64 bits.
    if (typeOf(formula).getRealType().isInteger(64))
      return std::nullopt;
    bits = std::max(bits, typeOf(formula).getRealBits());
  }
  module.walk([&](icode::StoreOp store) {
    if (auto real = dyn_cast<FloatType>(store.getValue().getType()))
      bits = std::max(bits, real.getWidth());
  });
  if (bits == 0 || backend.getVectorBits() == 0)
    return std::nullopt;
  return backend.getVectorBits() / bits / (hasIntervals(module) ? 2 : 1);
}

ChosenBy spiral::getStoredMetric(ModuleOp module) {
  auto stored = module->getAttrOfType<StringAttr>(OLDialect::metricName);
  return stored && stored == "flops" ? ChosenBy::Flops : ChosenBy::Time;
}

Request spiral::getRequest(const CompileOptions &options,
                           const Backend &backend, StringRef metric) {
  return {backend.describe(), metric.str(), options.lanes,
          options.threads.value_or(1), options.cacheBytes};
}

LogicalResult spiral::checkForDevice(func::FuncOp kernel,
                                     const CompileOptions &options,
                                     const Device &device) {
  Location nowhere = UnknownLoc::get(kernel.getContext());
  if (options.lanes.value_or(1) > 1 || options.threads.value_or(1) > 1 ||
      options.ranks)
    return emitError(nowhere,
                     "--vectorize, --threads and --mpi do not apply to a GPU");
  // What an OpenCL device has is not known.
  constexpr int64_t mostOfAny = 1 << 20;
  if (int64_t most =
          device.driver == GPUDriver::OpenCL ? mostOfAny : device.sharedBytes;
      getSharedBytes(options, device) > most)
    return emitError(nowhere,
                     "--cache is the shared memory of a block, of which ")
           << device.describe() << " has at most " << most << " bytes";
  if (kernel->hasAttr(OLDialect::intervalName))
    return kernel.emitError("a GPU takes f32 and f64, but not intervals");
  if (kernel->hasAttr(OLDialect::mpiName))
    return kernel.emitError("a distributed function cannot run on a GPU");
  if (!getSoleApplication(kernel))
    return kernel.emitError("only a function that applies one formula to its "
                            "arguments can run on a GPU; it has to take each "
                            "of them once, and in their order");
  return success();
}

/// Tags a formula, unless it has been stored as derived for a GPU.
static void offload(OpOperand &root, int64_t sharedBytes, bool isFinal) {
  if (isFinal && containsOp(root.get(), [](Operation *op) {
        auto derived = dyn_cast<DerivedOp>(op);
        return derived && (findTag<GpuAttr>(derived.getTagsAttr()) ||
                           findTag<BlockAttr>(derived.getTagsAttr()));
      }))
    return;
  forgetExpansions(root);
  tagForGPU(root, sharedBytes);
}

/// Follows the choices of a search, or of wisdom.
static FailureOr<Replay> followChoices(func::FuncOp kernel,
                                       const CompileOptions &options,
                                       const Backend &backend) {
  if (!options.choices)
    return options.wisdom ? replayWisdom(kernel, *options.wisdom,
                                         getRequest(options, backend,
                                                    options.wisdomMetric))
                          : Replay();
  SmallVector<OpOperand *> roots = getApplications(kernel);
  if (failed(follow(kernel, roots, *options.choices,
                    UnknownLoc::get(kernel.getContext()))))
    return failure();
  return Replay{
      {llvm::from_range, roots},
      stringifyChosenBy(options.metric.value_or(ChosenBy::Time)).str()};
}

LogicalResult spiral::followFlags(ModuleOp module, func::FuncOp kernel,
                                  const CompileOptions &options) {
  Location nowhere = UnknownLoc::get(module.getContext());
  if (!options.settings.empty() &&
      failed(follow(kernel, {}, {{"settings", options.settings}}, nowhere)))
    return failure();
  if (options.ruleTrees.empty())
    return success();
  // Tags and transpositions first, as they repeat and reorder non-terminals.
  auto trees = parseRuleTrees(options.ruleTrees, module.getContext());
  if (failed(trees) ||
      failed(pushDown(module, RuleSet::of(module.getContext()))))
    return failure();
  return pinRuleTrees(getTransforms(getApplications(module)), *trees, nowhere);
}

/// Tags the formulas that are not `tuned`. With `fitsCache`, that includes a
/// typical cache.
static void tagForCPU(ModuleOp module, const Replay &tuned,
                      const CompileOptions &options,
                      std::optional<int64_t> lanes, bool fitsCache) {
  if (lanes || options.threads || options.cacheBytes) {
    for (OpOperand *root : getRoots(module))
      forgetExpansions(*root, /*keepsTags=*/true);
    eraseUnusedFormulas(module);
  }
  for (OpOperand *root : getRoots(module)) {
    if (tuned.roots.contains(root))
      continue;
    if (options.threads)
      tagWithThreads(*root,
                     limitThreads(*options.threads, getLocalBytes(*root)));
    if (options.cacheBytes || fitsCache)
      tagWithCache(*root, options.cacheBytes.value_or(defaultCacheBytes));
    if (lanes)
      tagWithLanes(*root, *lanes);
  }
}

LogicalResult spiral::derive(ModuleOp module, func::FuncOp kernel,
                             const CompileOptions &options,
                             const Backend &backend) {
  bool isFinal = module->hasAttr(OLDialect::metricName);
  std::optional<int64_t> widest =
      isFinal ? std::nullopt : chooseLanes(module, backend);
  ChosenBy metric = options.metric.value_or(getStoredMetric(module));
  FailureOr<Replay> tuned = followChoices(kernel, options, backend);
  if (failed(tuned))
    return failure();
  if (!tuned->metric.empty())
    metric = tuned->metric == "flops" ? ChosenBy::Flops : ChosenBy::Time;

  if (const Device *device = backend.getDevice()) {
    if (tuned->roots.empty())
      offload(getSoleApplication(kernel).getFormulaMutable(),
              getSharedBytes(options, *device), isFinal && !options.cacheBytes);
    eraseUnusedFormulas(module);
  } else {
    std::optional<int64_t> lanes =
        options.lanes || metric == ChosenBy::Flops ? options.lanes : widest;
    tagForCPU(module, *tuned, options, lanes,
              /*fitsCache=*/!isFinal && metric != ChosenBy::Flops);
    if (lanes && tuned->metric.empty() && hasICode(kernel))
      allowLanes(kernel, *lanes);
  }
  if (!options.choices && failed(followFlags(module, kernel, options)))
    return failure();

  Builder builder(module);
  module->setAttr(OLDialect::versionName,
                  builder.getI64IntegerAttr(OLDialect::version));
  module->setAttr(OLDialect::metricName,
                  builder.getStringAttr(stringifyChosenBy(metric)));
  PassManager pm(module.getContext());
  pm.addPass(
      createExpandOL({.metric = metric, .checkRules = options.checksRules}));
  return pm.run(module);
}
