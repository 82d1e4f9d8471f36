//===- Passes.td - Conversions between the dialects -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_PASSES_TD
#define SPIRAL_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def TosaToOL : Pass<"tosa-to-ol"> {
  let summary = "Convert the FFTs of TOSA to formulas";
  let description = [{
    `tosa.fft2d` and `tosa.rfft2d` become `ol.apply` on split arrays. The batch
    may be dynamic. An op with a dynamic height or width, or with elements other
    than `f32` and `f64`, gets a warning and is left for another lowering.
  }];
  let dependentDialects = ["::mlir::tensor::TensorDialect","::spiral::ol::OLDialect"];
}

def LinalgToOL : Pass<"linalg-to-ol"> {
  let summary = "Convert static matrix products of linalg to formulas";
  let description = [{
    `linalg.matmul` on `f32` or `f64` with static shapes becomes an `ol.apply` of
    `ol.mmm`, on tensors or on memrefs. Its operands may be transposed. The
    product is added to the output, unless that is a tensor that `linalg.fill`
    has just cleared. Other products are left for another lowering.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect", "::spiral::ol::OLDialect"];
}

def OLToStatements : Pass<"ol-to-statements"> {
  let summary = "Lower nonlinear and multi-port formulas to loops of scalar statements";
  let description = [{
    Takes each `ol.apply` on memrefs that `--ol-to-sigma` has left. Maps,
    permutations and windows merge into the loop that reads them, and each fold,
    matrix product or final map becomes loops around a `sigma.compute`. Linear
    parts become applications of their own, in merged sums.
  }];
  let dependentDialects = ["::spiral::sigma::SigmaDialect", "::spiral::icode::ICodeDialect",
                           "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect"];
}

def OLToSigma : Pass<"ol-to-sigma"> {
  let summary = "Lower fully expanded formulas to iterative sums";
  let description = [{
    Tensor products and direct sums become sums of scatter · kernel · gather,
    and permutations become gathers and scatters. `ol.unrolled` and small
    formulas become a `sigma.kernel`.
  }];
  let options = [
    Option<"unroll", "unroll", "int64_t", "16",
           "The largest size that is unrolled without being marked">
  ];
  let dependentDialects = ["::spiral::sigma::SigmaDialect"];
}

def OLToRanks : Pass<"ol-to-ranks", "::mlir::ModuleOp"> {
  let summary = "Turn distributed functions into the program of one rank";
  let description = [{
    A function with `ol.mpi` that applies one expanded formula gets memrefs for
    this rank's blocks, and a job. Its body becomes a `rank` loop of local
    applications and `icode.exchange`. Permutations next to an exchange merge
    into the local formula, which so packs and unpacks the messages.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect",
                           "::spiral::icode::ICodeDialect",
                           "::spiral::sigma::SigmaDialect"];
}

def OLToRTL : Pass<"ol-to-rtl", "::mlir::ModuleOp"> {
  let summary = "Turn streamed formulas into fixed-point hardware";
  let description = [{
    A function that applies one formula of `ol.streamed` units becomes an
    `rtl.module` of the same name with AXI4-Stream ports, and the modules that
    this instantiates. Its numbers are those of `ol.fixed`. Kernels go through
    sigma and icode. The arithmetic has no registers until `--rtl-pipeline`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect", "::spiral::icode::ICodeDialect",
                           "::spiral::rtl::RTLDialect", "::spiral::sigma::SigmaDialect"];
}

def ICodeToOpenMP : Pass<"icode-to-openmp"> {
  let summary = "Lower the threads of icode to the omp dialect";
  let description = [{
    Consecutive `icode.parallel` ops, and loops of them, become one
    `omp.parallel`. Each is an `omp.wsloop` over its threads' numbers, and so is
    right however many threads OpenMP grants.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::omp::OpenMPDialect",
                           "::mlir::scf::SCFDialect"];
}

def ICodeToGPU : Pass<"icode-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Lower the grids of icode to the gpu dialect";
  let description = [{
    Each `icode.grid` becomes a `gpu.launch_func` of a kernel with dynamic shared
    memory, in which barriers part the stages. A thread's iterations of a shared loop
    are unrolled, and guards become branches. The arithmetic stays icode. A vector in
    a kernel is loaded and stored whole, at a multiple of its length.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::gpu::GPUDialect",
                           "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect"];
}

def SigmaToICode : Pass<"sigma-to-icode"> {
  let summary = "Lower sigma statements to loops of straight-line code";
  let description = [{
    `sigma.loop` becomes `scf.for`, or the lanes of vectors. `sigma.run` becomes
    loads, the unrolled arithmetic of its kernel, and stores, with the shuffles
    that its addresses call for.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect",
                           "::spiral::icode::ICodeDialect"];
}

def KernelInputs : Pass<"spiral-kernel-inputs", "::mlir::ModuleOp"> {
  let summary = "Keep bufferization from writing the inputs of a kernel";
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect"];
}

def KernelArguments : Pass<"spiral-kernel-arguments", "::mlir::ModuleOp"> {
  let summary = "Order the arguments of public functions as a kernel's";
  let description = [{
    The memrefs that a function writes come first, and then those that it only
    reads. All are marked as not aliasing, except the two of an `ol.apply` in
    place.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def KernelScratch : Pass<"spiral-kernel-scratch", "::mlir::ModuleOp"> {
  let summary = "Move the allocations of public functions into an argument";
  let description = [{
    Allocations become views, 64 bytes apart, of a last argument of bytes, with
    one for each thread of an `icode.parallel`. One
    that is dynamic or outlives an iteration of a loop is an error.
  }];
  let dependentDialects = ["::mlir::linalg::LinalgDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::memref::MemRefDialect"];
}

def ICodeToVector : Pass<"icode-to-vector", "::mlir::ModuleOp"> {
  let summary = "Lower icode to floating-point arithmetic on vectors";
  let description = [{
    Rounds constants, turns tables into shared globals, and leaves the `vector`,
    `arith` and `memref` dialects. Only `icode.reals` remains, for
    `--convert-to-llvm`.
  }];
  let options = [
    Option<"branches", "branches", "bool", "false",
           "Mask a guarded store only if its lanes disagree">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::vector::VectorDialect"];
}

#endif // SPIRAL_CONVERSION_PASSES_TD
