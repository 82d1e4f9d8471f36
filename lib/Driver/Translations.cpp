//===- Translations.cpp - The translations of spiral-translate ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Translations.h"

#include "Conversion/Passes.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Driver/CoreCompilation.h"
#include "Support/Files.h"
#include "Target/C/Export.h"
#include "Target/Hardware/Export.h"
#include "Target/LA/Import.h"
#include "Target/Notation/DataFlow.h"
#include "Target/Notation/Typesetting.h"
#include "Target/SPL/Import.h"
#include "Target/SPL/RuleFiles.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
namespace cl = llvm::cl;

static std::vector<std::string> ruleFiles;

/// Runs `translate` on the decoded text, to which diagnostics then refer.
static LogicalResult
withDecoded(const llvm::SourceMgr &raw, MLIRContext *context, bool isMLIR,
            function_ref<LogicalResult(llvm::SourceMgr &)> translate) {
  auto text = decodeText(llvm::MemoryBuffer::getMemBuffer(
      raw.getMemoryBuffer(raw.getMainFileID())->getMemBufferRef()));
  llvm::Error error = text && isMLIR ? checkNesting(**text) : text.takeError();
  if (error)
    return emitError(UnknownLoc::get(context),
                     llvm::toString(std::move(error)));
  DialectRegistry registry;
  registerEverything(registry);
  context->appendDialectRegistry(registry);
  context->printOpOnDiagnostic(false);
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(std::move(*text), SMLoc());
  return failed(loadRuleFiles(ruleFiles, context)) ? failure()
                                                   : translate(source);
}

/// Prints modules of the rtl dialect as they are, and a formula as a core.
static LogicalResult exportFixed(ModuleOp module, StringRef name,
                                 Artifact artifact, raw_ostream &os) {
  bool isHardware = artifact != Artifact::C;
  if (isHardware && !module.getOps<rtl::RTLModuleOp>().empty()) {
    if (!name.empty())
      return module.emitError(
          "--name cannot rename modules of the rtl dialect");
    return (artifact == Artifact::Verilog ? exportVerilog : exportCIRCT)(module,
                                                                         os);
  }
  FailureOr<CoreCompilation> core = CoreCompilation::create(
      module.clone(), {.name = name.str()}, {.isHardware = isHardware});
  if (failed(core))
    return failure();
  FailureOr<std::string> text = core->get(artifact);
  os << text.value_or("");
  return text;
}

/// Takes a module at any stage the rest of the way to icode, and prints it.
static LogicalResult lowerAndExport(ModuleOp module, StringRef name,
                                    raw_ostream &os) {
  if (isFixedPoint(module))
    return exportFixed(module, name, Artifact::C, os);
  FailureOr<func::FuncOp> kernel = selectKernel(module, name);
  if (failed(kernel))
    return failure();
  PassManager pm(module.getContext());
  buildToICodePipeline(pm, {.asKernel = true});
  pm.addPass(icode::createSplitMasks());
  pm.addPass(createICodeToOpenMP());
  return failed(pm.run(module)) ? failure() : exportC(*kernel, os);
}

static void
registerExport(StringRef flag, StringRef description,
               std::function<LogicalResult(ModuleOp, raw_ostream &)> print) {
  TranslateRegistration(
      flag, description,
      [print = std::move(print)](const std::shared_ptr<llvm::SourceMgr> &raw,
                                 raw_ostream &os, MLIRContext *context) {
        return withDecoded(*raw, context, true, [&](llvm::SourceMgr &source) {
          auto module = parseSourceFile<ModuleOp>(source, context);
          return module ? print(*module, os) : failure();
        });
      });
}

static void
registerImport(StringRef flag, StringRef description, const std::string &type,
               OwningOpRef<ModuleOp> (*import)(const llvm::SourceMgr &,
                                               StringRef, MLIRContext *)) {
  TranslateRegistration(
      flag, description,
      [import, &type](const std::shared_ptr<llvm::SourceMgr> &raw,
                      raw_ostream &os, MLIRContext *context) {
        return withDecoded(*raw, context, false, [&](llvm::SourceMgr &source) {
          llvm::Expected<std::string> spelling = parseTypeFlag(type);
          if (!spelling)
            return LogicalResult(emitError(UnknownLoc::get(context),
                                           "invalid value for --type: ")
                                 << llvm::toString(spelling.takeError()));
          OwningOpRef<ModuleOp> module = import(source, *spelling, context);
          if (module)
            module->print(os);
          return success(static_cast<bool>(module));
        });
      });
}

void spiral::registerTranslations() {
  static cl::opt<std::string> type(
      "type",
      cl::desc("f64 (the default), f32, interval, mod:P or fixed:W.F, for an "
               "import"),
      cl::init("f64"));
  static cl::list<std::string, std::vector<std::string>> rules(
      "rules", cl::desc("Load transforms and rules from this file"),
      cl::location(ruleFiles));
  static cl::opt<std::string> name(
      "name",
      cl::desc("The function to print, or its new name, for C and hardware"));

  registerImport("import-spl", "Translate a specification to the ol dialect",
                 type, importSpecification);
  registerImport("import-la",
                 "Translate a program of linear algebra to the ol dialect",
                 type, importProgram);
  registerExport("export-c", "Print a function, at any stage, as a kernel in C",
                 [](ModuleOp module, raw_ostream &os) {
                   return lowerAndExport(module, name, os);
                 });
  registerExport("export-verilog", "Print a core, at any stage, as Verilog",
                 [](ModuleOp module, raw_ostream &os) {
                   return exportFixed(module, name, Artifact::Verilog, os);
                 });
  registerExport("export-circt",
                 "Print it in CIRCT's dialects hw, comb and seq",
                 [](ModuleOp module, raw_ostream &os) {
                   return exportFixed(module, name, Artifact::CIRCT, os);
                 });
  registerExport("export-dot", "Draw the data flow, for Graphviz", exportDot);
  registerExport("export-latex", "Typeset the formulas, as a LaTeX document",
                 exportLaTeX);
}
