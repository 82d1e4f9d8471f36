//===- spiral-opt.cpp - The opt tool, with our passes and upstream's ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLDialect.h"
#include "Driver/Compilation.h"
#include "Embedding/Passes.h"
#include "Support/Files.h"
#include "Target/SPL/RuleFiles.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace spiral;

namespace {
/// Fails a pass that reports an error and goes on, as some of upstream's do.
class FailOnError : public PassInstrumentation {
public:
  explicit FailOnError(MLIRContext *context)
      : handler(context, [this](Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
            sawError = true;
          return failure();
        }) {}

  void runAfterPass(Pass *pass, Operation *) override {
    if (sawError)
      signalPassFailure(pass);
  }

private:
  std::atomic<bool> sawError = false;
  ScopedDiagnosticHandler handler;
};
} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  static llvm::cl::list<std::string> ruleFiles(
      "rules", llvm::cl::desc("Load transforms and rules from this file"));
  DialectRegistry registry;
  registerEverything(registry);
  registerAllPasses();
  spiral::registerPasses();
  registerEmbeddingPasses();
  // Each chunk of the input has a context of its own.
  registry.addExtension(+[](MLIRContext *context, ol::OLDialect *) {
    if (failed(loadRuleFiles(ruleFiles, context)))
      llvm::sys::Process::Exit(1, /*NoCleanup=*/true);
  });
  auto [input, output] =
      registerAndParseCLIOptions(argc, argv, "Spiral on MLIR", registry);
  auto config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));

  config.setPassPipelineSetupFn([given = config](PassManager &pm) {
    pm.addInstrumentation(std::make_unique<FailOnError>(pm.getContext()));
    return given.setupPassPipeline(pm);
  });

  llvm::ExitOnError orExit("spiral-opt: error: ");
  auto source = orExit(readSource(input, /*limitsNesting=*/true));
  std::string result;
  llvm::raw_string_ostream os(result);
  if (failed(MlirOptMain(os, std::move(source), registry, config))) {
    // With --split-input-file, the chunks that succeeded are still of use.
    llvm::outs() << (output == "-" ? result : "");
    return 1;
  }
  orExit(llvm::writeToOutput(output, [&](raw_ostream &file) {
    file << result;
    return llvm::Error::success();
  }));
  return 0;
}
