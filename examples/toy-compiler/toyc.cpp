//===- toyc.cpp - A compiler that embeds Spiral ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Runs the function `main` of a program in which toy.fft may occur.

#include "Toy.h"

#include "Dialect/OL/Rules/Formula.h"
#include "Embedding/Passes.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ExecutionEngine/Orc/Mangling.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <cstdio>

using namespace mlir;
namespace ol = spiral::ol;

/// toy.fft -> ol.apply of a DFT, with all dimensions but the last as its batch.
static LogicalResult lowerFFT(toy::FFTOp op, PatternRewriter &rewriter) {
  RankedTensorType type = op.getType();
  Value dft = ol::DFT(type.getShape().back())
                  .build({rewriter, op.getLoc(), type.getElementType()});
  auto apply = rewriter.replaceOpWithNewOp<ol::ApplyOp>(
      op, type, dft, op.getOperand(), ValueRange());
  apply.setBatch(type.getRank() - 1);
  return success();
}

static LogicalResult compile(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  patterns.add(lowerFFT);
  walkAndApplyPatterns(module, std::move(patterns));

  PassManager pm(module.getContext());
  pm.addPass(bufferization::createOneShotBufferizePass(
      {.bufferizeFunctionBoundaries = true}));
  // The one pass of Spiral's.
  pm.addPass(spiral::createGenerateKernels());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  return pm.run(module);
}

static void print(double re, double im) {
  std::printf("%.3f%+.3fi\n", re + 0.0, im + 0.0);
}

static void run(ModuleOp module) {
  llvm::ExitOnError orExit("toyc: ");
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto engine = orExit(ExecutionEngine::create(
      module, {.enableGDBNotificationListener = false,
               .enablePerfNotificationListener = false}));
  engine->registerSymbols([](llvm::orc::MangleAndInterner mangle) {
    return llvm::orc::SymbolMap{
        {mangle("print"), llvm::orc::ExecutorSymbolDef::fromPtr(
                              &print, llvm::JITSymbolFlags::Exported)}};
  });
  orExit(engine->invokePacked("main"));
}

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fputs("usage: toyc PROGRAM.mlir\n", stderr);
    return 1;
  }
  DialectRegistry registry;
  registry.insert<toy::ToyDialect, arith::ArithDialect, complex::ComplexDialect,
                  func::FuncDialect, scf::SCFDialect, tensor::TensorDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  spiral::registerDialects(registry);
  MLIRContext context(registry);
  context.loadDialect<ol::OLDialect>();

  llvm::SourceMgr source;
  SourceMgrDiagnosticHandler handler(source, &context);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(argv[1], source, &context);
  if (!module || failed(compile(*module)))
    return 1;
  run(*module);
  return 0;
}
