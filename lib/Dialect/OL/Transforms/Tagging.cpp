//===- Tagging.cpp - Asks for code for some hardware ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Tagging.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Passes.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace spiral::ol {
#define GEN_PASS_DEF_DISTRIBUTE
#define GEN_PASS_DEF_FITCACHE
#define GEN_PASS_DEF_OFFLOAD
#define GEN_PASS_DEF_PARALLELIZE
#define GEN_PASS_DEF_STREAMOL
#define GEN_PASS_DEF_VECTORIZE
#include "Dialect/OL/Transforms/Passes.h.inc"
} // namespace spiral::ol

using namespace spiral;
using namespace spiral::ol;

static void tag(OpOperand &root, Attribute attribute) {
  OpBuilder builder(root.getOwner());
  root.set(tagged(builder.getArrayAttr(attribute), root.get())
               .buildLike(builder, root.get().getDefiningOp()));
}

static Operation *getFunction(OpOperand &root) {
  return root.getOwner()->getParentOfType<FunctionOpInterface>();
}

void ol::allowLanes(Operation *function, int64_t lanes) {
  if (lanes > lookupLanes(function))
    function->setAttr(OLDialect::lanesName,
                      Builder(function).getI64IntegerAttr(lanes));
}

void ol::tagWithLanes(OpOperand &root, int64_t lanes) {
  if (Operation *function = getFunction(root))
    allowLanes(function, lanes);
  tag(root, VecAttr::get(root.get().getContext(), lanes));
}

void ol::tagWithCache(OpOperand &root, int64_t bytes) {
  if (!fitsCache(bytesOf(root.get()), bytes))
    tag(root, CacheAttr::get(root.get().getContext(), bytes));
}

int64_t ol::getLocalBytes(OpOperand &root) {
  Operation *function = getFunction(root);
  auto mpi =
      function ? function->getAttrOfType<MpiAttr>(OLDialect::mpiName) : nullptr;
  return bytesOf(root.get()) / (mpi ? mpi.getRanks() : 1);
}

void ol::tagWithThreads(OpOperand &root, int64_t threads) {
  if (!isa<ApplyOp>(root.getOwner()))
    return;
  int64_t line = cacheLineBytes / typeOf(root.get()).getOutput().elementBytes();
  tag(root, SmpAttr::get(root.get().getContext(), threads, line));
}

void ol::tagForGPU(OpOperand &root, int64_t sharedBytes) {
  if (!isa<ApplyOp>(root.getOwner()))
    return;
  // Layouts need some padding, and between passes the data are in registers.
  constexpr int64_t mostInRegisters = 146 << 10;
  int64_t bytes = std::min(sharedBytes - sharedBytes / 8, mostInRegisters);
  tag(root, GpuAttr::get(root.get().getContext(), bytes,
                         cacheLineBytes /
                             typeOf(root.get()).getOutput().elementBytes()));
}

void ol::tagForHardware(OpOperand &root, StreamAttr stream) {
  if (isa<ApplyOp>(root.getOwner()))
    tag(root, stream);
}

void ol::tagWithRanks(OpOperand &root, MpiAttr mpi) {
  if (!isa<ApplyOp>(root.getOwner()))
    return;
  if (Operation *function = getFunction(root))
    function->setAttr(OLDialect::mpiName, mpi);
  tag(root, mpi);
}

namespace {

/// A pass that tags each formula, and has the cost model choose again.
template <typename Generated>
struct TaggingPass : Generated {
  using Generated::Generated;

  /// Reads a bare value as that of the pass's main option.
  LogicalResult initializeOptions(
      StringRef options,
      function_ref<LogicalResult(const Twine &)> emitError) override {
    options = options.trim();
    if (options.empty() || options.contains('='))
      return Pass::initializeOptions(options, emitError);
    return Pass::initializeOptions((getMainOption() + "=" + options).str(),
                                   emitError);
  }

  void runOnOperation() override {
    if (failed(run(this->getOperation())))
      this->signalPassFailure();
  }

  LogicalResult run(Operation *scope) {
    if (failed(verify([&] { return emitError(scope->getLoc()); })) ||
        failed(checkFormulas(scope)))
      return failure();
    std::optional<ChosenBy> metric;
    for (OpOperand *root : getRoots(scope))
      if (std::optional<ChosenBy> own =
              forgetExpansions(*root, /*keepsTags=*/true))
        metric = own;
    eraseUnusedFormulas(scope);
    for (OpOperand *root : getRoots(scope))
      addTag(*root);

    const RuleSet &rules = RuleSet::of(&this->getContext());
    RewriteChecker checker, *observer = this->checkRules ? &checker : nullptr;
    return metric ? expand(scope, *metric, rules, observer)
                  : pushDown(scope, rules, observer);
  }

  virtual StringRef getMainOption() const = 0;
  virtual LogicalResult
  verify(function_ref<InFlightDiagnostic()> emitError) = 0;
  virtual void addTag(OpOperand &root) = 0;
};

using EmitError = function_ref<InFlightDiagnostic()>;

struct VectorizePass : TaggingPass<ol::impl::VectorizeBase<VectorizePass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "width"; }
  LogicalResult verify(EmitError emitError) override {
    return verifyLanes(emitError, width);
  }
  void addTag(OpOperand &root) override { tagWithLanes(root, width); }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      return signalPassFailure();
    getOperation()->walk([&](FunctionOpInterface function) {
      if (hasICode(function))
        allowLanes(function, width);
    });
  }
};

struct FitCachePass : TaggingPass<ol::impl::FitCacheBase<FitCachePass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "bytes"; }
  LogicalResult verify(EmitError emitError) override {
    return CacheAttr::verify(emitError, bytes);
  }
  void addTag(OpOperand &root) override { tagWithCache(root, bytes); }
};

struct ParallelizePass
    : TaggingPass<ol::impl::ParallelizeBase<ParallelizePass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "threads"; }
  LogicalResult verify(EmitError emitError) override {
    return SmpAttr::verify(emitError, threads, /*line=*/1);
  }
  void addTag(OpOperand &root) override {
    tagWithThreads(root, limitThreads(threads, getLocalBytes(root), grain));
  }
};

struct OffloadPass : TaggingPass<ol::impl::OffloadBase<OffloadPass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "shared-bytes"; }
  LogicalResult verify(EmitError emitError) override {
    return GpuAttr::verify(emitError, sharedBytes, /*run=*/1);
  }
  void addTag(OpOperand &root) override { tagForGPU(root, sharedBytes); }
};

struct StreamPass : TaggingPass<ol::impl::StreamOLBase<StreamPass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "width"; }
  LogicalResult verify(EmitError emitError) override {
    return StreamAttr::verify(emitError, width, radix, iterative);
  }
  void addTag(OpOperand &root) override {
    tagForHardware(root,
                   StreamAttr::get(&getContext(), width, radix, iterative));
  }
};

struct DistributePass : TaggingPass<ol::impl::DistributeBase<DistributePass>> {
  using TaggingPass::TaggingPass;
  StringRef getMainOption() const override { return "ranks"; }
  LogicalResult verify(EmitError emitError) override {
    return MpiAttr::verify(emitError, ranks, columns, transposed);
  }
  void addTag(OpOperand &root) override {
    tagWithRanks(root, MpiAttr::get(&getContext(), ranks, columns, transposed));
  }
};

} // namespace
