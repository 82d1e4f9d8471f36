//===- Pipelines.h - The named pass pipelines -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_PIPELINES_PIPELINES_H
#define SPIRAL_PIPELINES_PIPELINES_H

#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/Pass/PassManager.h"

namespace spiral {

/// Every stage leaves alone what is already past it, so a pipeline takes a
/// module at any stage.
struct PipelineOptions {
  ol::ChosenBy metric = ol::ChosenBy::Time;
  /// Whether the target has fused multiply-adds.
  bool hasFMA = true;
  /// Its widest vectors. Those of 512 bits are taken to have fast masks, those
  /// of
  /// 256 to have them for loads, and narrower ones to have none.
  unsigned vectorBits = 512;
  /// Whether public functions get the C interface of a kernel, in place of
  /// upstream's memref descriptors.
  bool asKernel = false;
  /// For a GPU, the most shared memory and threads of a block.
  struct BlockLimits {
    int64_t sharedBytes, threads;
  };
  std::optional<BlockLimits> gpu;
};

/// Expands formulas, and lowers them to merged sums.
void buildToSigmaPipeline(OpPassManager &pm, const PipelineOptions &options);
/// Goes on to loops of optimised straight-line code on memrefs.
void buildToICodePipeline(OpPassManager &pm, const PipelineOptions &options);
/// Lowers icode, and the upstream dialects around it, to the LLVM dialect.
void buildICodeToLLVMPipeline(OpPassManager &pm,
                              const PipelineOptions &options);

/// Lowers the grids of icode to kernels of the gpu dialect.
void buildICodeToGPUPipeline(OpPassManager &pm);

/// Registers our dialects, and the interfaces that the pipelines need of
/// them and of the upstream dialects that they lower to.
void registerDialects(DialectRegistry &registry);
/// Registers the passes, and `--spiral-to-sigma`, `-icode`, `-gpu`, `-rtl` and
/// `-llvm`.
void registerPasses();

} // namespace spiral

#endif // SPIRAL_PIPELINES_PIPELINES_H
