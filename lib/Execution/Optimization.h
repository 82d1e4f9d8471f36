//===- Optimization.h - Running LLVM's passes -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EXECUTION_OPTIMIZATION_H
#define SPIRAL_LIB_EXECUTION_OPTIMIZATION_H

#include "llvm/Passes/PassBuilder.h"

namespace spiral {

/// Runs a `pipeline` in the notation of `opt`.
inline llvm::Error runPasses(llvm::Module &module, llvm::TargetMachine &machine,
                             llvm::StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

} // namespace spiral

#endif // SPIRAL_LIB_EXECUTION_OPTIMIZATION_H
