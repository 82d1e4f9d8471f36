//===- CompileMain.cpp - What spiral-compile does -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/CompileMain.h"

#include "CommandLine.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Driver/Files.h"
#include "Target/SPL/Import.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace spiral;
using llvm::Error;
using llvm::Expected;

static LogicalResult report(Error error) {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), "spiral-compile")
      << llvm::toString(std::move(error)) << '\n';
  return failure();
}

static bool hasExtension(StringRef input, StringRef extension) {
  // The end of a specification's comment is not an extension.
  return input.ends_with_insensitive(extension) &&
         (!input.contains('#') || llvm::sys::fs::exists(input));
}

static Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(StringRef input) {
  bool isMLIR = hasExtension(input, ".mlir");
  if (isMLIR || input == "-" || hasExtension(input, ".spl"))
    return readSource(input, isMLIR);
  return decodeText(
      llvm::MemoryBuffer::getMemBufferCopy(input, "<specification>"));
}

static OwningOpRef<ModuleOp> parseInput(const CommandLine &line,
                                        llvm::SourceMgr &source,
                                        MLIRContext &context) {
  Builder builder(&context);
  if (!hasExtension(line.input, ".mlir"))
    return importSpecification(source, line.realBits == 32U
                                           ? builder.getF32Type()
                                           : builder.getF64Type());
  auto module = parseSourceFile<ModuleOp>(source, &context);
  if (!module || !line.realBits)
    return module;
  for (OpOperand *root : ol::getRoots(*module)) {
    FloatType real = ol::typeOf(root->get()).getRealType();
    if (real.getWidth() != *line.realBits) {
      emitError(root->getOwner()->getLoc(), "this formula is in ")
          << real << ", which --type=f" << *line.realBits << " cannot change";
      return nullptr;
    }
  }
  return module;
}

/// Reserves the output, and the header that goes with it.
static Expected<SmallVector<Artifact>> reserveOutputs(const CommandLine &line,
                                                      OutputFiles &files) {
  if (line.output.empty())
    return SmallVector<Artifact>();
  if (llvm::sys::fs::equivalent(line.input, line.output))
    return llvm::createStringError("cannot write '" + line.output +
                                   "': it is the input");
  if (Error error = files.add(line.output))
    return error;
  if (!llvm::is_contained(
          {Artifact::SharedLibrary, Artifact::Object, Artifact::C},
          line.artifact))
    return SmallVector{line.artifact};
  SmallString<128> header(line.output);
  llvm::sys::path::replace_extension(header, "h");
  if (Error error = files.add(header))
    return error;
  return SmallVector{line.artifact, Artifact::Header};
}

/// The line that `--verify` prints, unless the kernel is wrong.
static FailureOr<std::string> verifyKernel(Compilation &compilation) {
  FailureOr<Compilation::Accuracy> accuracy = compilation.measureAccuracy();
  if (failed(accuracy))
    return failure();
  auto [error, bound] = *accuracy;
  std::string text = llvm::formatv(
      "relative error {0:f2} epsilons (bound {1:f2})", error, bound);
  if (error > bound)
    return report(llvm::createStringError("verification failed: " + text));
  return "verified: " + text + "\n";
}

/// The module that `--exact` compares with.
static OwningOpRef<ModuleOp> getSpecification(StringRef text, ModuleOp input) {
  if (text.empty())
    return input.clone();
  // Precision does not enter the comparison, but types must agree.
  FloatType real = Float64Type::get(input.getContext());
  for (OpOperand *root : ol::getRoots(input))
    real = ol::typeOf(root->get()).getRealType();
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(text, "<--exact>"), SMLoc());
  return importSpecification(source, real);
}

static LogicalResult produce(const CommandLine &line, Compilation &compilation,
                             ModuleOp specification,
                             ArrayRef<Artifact> artifacts, OutputFiles &files) {
  FailureOr<std::string> printed = std::string(), verdict = std::string();
  if (line.verifies)
    verdict = verifyKernel(compilation);
  if (specification && succeeded(verdict)) {
    FailureOr<std::string> exact = compilation.compareExactly(specification);
    verdict = failed(exact) ? exact : *verdict + *exact;
  }
  if (failed(verdict))
    return failure();
  if (line.printsStatistics) {
    FailureOr<llvm::json::Object> statistics = compilation.getStatistics();
    if (failed(statistics))
      return failure();
    printed =
        llvm::formatv("{0:2}\n", llvm::json::Value(std::move(*statistics)))
            .str();
  } else if (artifacts.empty()) {
    printed = compilation.get(Artifact::C);
  }
  if (failed(printed))
    return failure();

  SmallVector<std::string> contents;
  for (Artifact artifact : artifacts) {
    FailureOr<std::string> text = compilation.get(artifact);
    if (failed(text))
      return failure();
    contents.push_back(std::move(*text));
  }
  if (failed(report(files.commit(contents))))
    return failure();
  // Standard output holds C or JSON alone, if it holds either.
  (printed->empty() ? llvm::outs() : llvm::errs()) << *verdict;
  llvm::outs() << *printed;
  llvm::outs().flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  return code ? report(llvm::createFileError("standard output", code))
              : success();
}

LogicalResult spiral::compileMain(ArrayRef<const char *> arguments) {
  Expected<std::optional<CommandLine>> parsed = CommandLine::parse(arguments);
  if (!parsed || !*parsed)
    return report(parsed.takeError());
  const CommandLine &line = **parsed;

  Expected<Backend> backend = Backend::create(line.target, line.cpu);
  if (!backend)
    return report(backend.takeError());
  auto text = readInput(line.input);
  if (!text)
    return report(text.takeError());
  OutputFiles files;
  Expected<SmallVector<Artifact>> artifacts = reserveOutputs(line, files);
  if (!artifacts)
    return report(artifacts.takeError());

  DialectRegistry registry;
  registerEverything(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(std::move(*text), SMLoc());
  SourceMgrDiagnosticHandler handler(source, &context);
  OwningOpRef<ModuleOp> module = parseInput(line, source, context);
  if (!module)
    return failure();
  OwningOpRef<ModuleOp> specification;
  if (line.exactSpecification) {
    specification = getSpecification(*line.exactSpecification, *module);
    if (!specification)
      return failure();
  }
  FailureOr<Compilation> compilation =
      Compilation::create(std::move(module), line.options, *backend);
  if (failed(compilation))
    return failure();
  return produce(line, *compilation, *specification, *artifacts, files);
}
