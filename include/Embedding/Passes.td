//===- Passes.td - Passes for other compilers --------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EMBEDDING_PASSES_TD
#define SPIRAL_EMBEDDING_PASSES_TD

include "mlir/Pass/PassBase.td"

def GenerateKernels : Pass<"spiral-generate-kernels", "::mlir::ModuleOp"> {
  let summary = "Replace each ol.apply by a call of its kernel";
  let description = [{
    Compiles each `ol.apply` on memrefs as `spiral-compile` would, in a module of
    its own, so that no other op is touched. The kernel arrives as an internal
    `llvm.func` behind a private `func.func`, under names that were free. Equal
    applications share one. Besides `llvm`, the pass leaves only `func`, `scf`,
    `memref` and `arith`, and with threads `omp`.
  }];
  let options = [
    Option<"target", "target", "std::string", "\"host\"",
           "The machine to generate for: host, or an LLVM triple">,
    Option<"cpu", "cpu", "std::string", "\"\"",
           "The processor, as LLVM names it">,
    Option<"lanes", "vectorize", "int64_t", "0",
           "The most SIMD lanes; by default as many as the target has">,
    Option<"threads", "threads", "int64_t", "0",
           "The most OpenMP threads; by default those of the formula's tags">,
    Option<"wisdomPath", "wisdom", "std::string", "\"\"",
           "A file of tuned choices">
  ];
}

#endif // SPIRAL_EMBEDDING_PASSES_TD
