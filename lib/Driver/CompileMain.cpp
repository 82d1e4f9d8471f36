//===- CompileMain.cpp - What spiral-compile does -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/CompileMain.h"

#include "Catalogue.h"
#include "CommandLine.h"
#include "Dialect/OL/IR/Traversal.h"
#include "LibraryCommand.h"
#include "Search/Console.h"
#include "Support/Files.h"
#include "Target/LA/Import.h"
#include "Target/SPL/Import.h"
#include "Target/SPL/RuleFiles.h"
#include "Tuning.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace spiral;
using llvm::Error;
using llvm::Expected;

namespace {
/// One run of either program.
class Program {
public:
  explicit Program(bool tunes) : tunes(tunes) {}

  LogicalResult run(ArrayRef<const char *> arguments);

private:
  LogicalResult report(Error error) const;
  FailureOr<std::string> verifyKernel(Compilation &compilation) const;
  LogicalResult produce(Compilation &compilation, ModuleOp specification);
  template <typename AnyCompilation>
  LogicalResult write(AnyCompilation &compilation);
  LogicalResult compileFixed(OwningOpRef<ModuleOp> module);
  Error readWisdom();
  LogicalResult compile(OwningOpRef<ModuleOp> module, const Backend &backend);

  bool tunes;
  CommandLine line;
  search::Wisdom wisdom;
  /// What is to be said besides the output.
  std::string verdict;
};
} // namespace

LogicalResult Program::report(Error error) const {
  if (!error)
    return success();
  llvm::WithColor::error(llvm::errs(), CommandLine::getProgram(tunes))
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
  if (isMLIR || input == "-" || hasExtension(input, ".spl") ||
      hasExtension(input, ".la"))
    return readSource(input, isMLIR);
  return decodeText(
      llvm::MemoryBuffer::getMemBufferCopy(input, "<specification>"));
}

static OwningOpRef<ModuleOp> parseInput(const CommandLine &line,
                                        llvm::SourceMgr &source,
                                        MLIRContext &context) {
  std::string type = line.type.empty() ? "f64" : line.type;
  if (hasExtension(line.input, ".la"))
    return importProgram(source, type, &context);
  if (!hasExtension(line.input, ".mlir"))
    return importSpecification(source, type, &context);
  auto module = parseSourceFile<ModuleOp>(source, &context);
  if (!module || line.type.empty())
    return module;
  setNumbers(*module, type);
  if (isFixedType(type))
    return module;
  Type given = getFormulaType(type, &context);
  for (OpOperand *root : ol::getRoots(*module)) {
    Type real = ol::typeOf(root->get()).getBaseType();
    if (real != given) {
      emitError(root->getOwner()->getLoc(), "this formula is in ")
          << real << ", which --type cannot change to " << given;
      return nullptr;
    }
  }
  return module;
}

/// The output, the header that goes with it, and the test bench.
static SmallVector<std::pair<std::string, Artifact>>
listOutputs(const CommandLine &line) {
  SmallVector<std::pair<std::string, Artifact>> outputs;
  if (!line.testbench.empty())
    outputs.emplace_back(line.testbench, Artifact::Testbench);
  if (line.output.empty())
    return outputs;
  outputs.emplace_back(line.output, line.artifact);
  SmallString<128> header(line.output);
  llvm::sys::path::replace_extension(header, "h");
  if (llvm::is_contained(
          {Artifact::SharedLibrary, Artifact::Object, Artifact::C},
          line.artifact))
    outputs.emplace_back(header, Artifact::Header);
  return outputs;
}

static bool isSameFile(StringRef a, StringRef b) {
  auto normalize = [](StringRef path) {
    SmallString<128> whole(path);
    std::ignore = llvm::sys::fs::make_absolute(whole);
    llvm::sys::path::remove_dots(whole, /*remove_dot_dot=*/true);
    return whole;
  };
  return llvm::sys::fs::equivalent(a, b) || normalize(a) == normalize(b);
}

/// Fails, before any long work, if a file cannot be written.
static Error checkOutputs(const CommandLine &line, bool tunes) {
  SmallVector<std::pair<std::string, StringRef>> files = {
      {line.input, "input"},
      {line.wisdom, "wisdom"},
      {line.log, "log"},
      {line.report, "report"}};
  for (const auto &[path, artifact] : listOutputs(line))
    files.emplace_back(path, artifact == Artifact::Testbench ? "test bench"
                                                             : "output");
  for (const auto &[path, role] : ArrayRef(files).drop_front())
    if (llvm::any_of(line.ruleFiles, std::bind_front(isSameFile, path)))
      return llvm::createStringError("'" + path +
                                     "' is both a rule file and the " + role);
  OutputFiles trial;
  for (size_t n = tunes ? 1 : 2; n < files.size(); ++n) {
    StringRef path = files[n].first;
    if (path.empty())
      continue;
    for (const auto &[other, role] : ArrayRef(files).take_front(n))
      if (!other.empty() && isSameFile(path, other))
        return llvm::createStringError("cannot write '" + path +
                                       "': it is the " + role);
    if (Error error = trial.add(path))
      return error;
  }
  return Error::success();
}

/// The line that `--verify` prints, unless the kernel is wrong.
FailureOr<std::string> Program::verifyKernel(Compilation &compilation) const {
  FailureOr<Compilation::Accuracy> accuracy = compilation.measureAccuracy();
  if (failed(accuracy))
    return failure();
  auto [error, bound] = *accuracy;
  if (compilation.getInterface().arrays.front().real.isInteger()) {
    if (error != 0)
      return report(
          llvm::createStringError("verification failed: the residues differ"));
    return std::string("verified: equal residues\n");
  }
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
  Type real = Float64Type::get(input.getContext());
  for (OpOperand *root : ol::getRoots(input))
    real = ol::typeOf(root->get()).getBaseType();
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(text, "<--exact>"), SMLoc());
  return importSpecification(source, real);
}

LogicalResult Program::produce(Compilation &compilation,
                               ModuleOp specification) {
  auto say = [&](const FailureOr<std::string> &text) {
    verdict += text.value_or("");
    return succeeded(text);
  };
  if ((line.verifies && !say(verifyKernel(compilation))) ||
      (specification && !say(compilation.compareExactly(specification))))
    return failure();
  return write(compilation);
}

/// Writes the files, and then the verdict and what goes to standard output.
template <typename AnyCompilation>
LogicalResult Program::write(AnyCompilation &compilation) {
  FailureOr<std::string> printed = std::string();
  if (line.printsStatistics) {
    FailureOr<llvm::json::Object> statistics = compilation.getStatistics();
    if (failed(statistics))
      return failure();
    printed =
        llvm::formatv("{0:2}\n", llvm::json::Value(std::move(*statistics)))
            .str();
  } else if (line.output.empty()) {
    printed = compilation.get(line.artifact);
  }
  if (failed(printed))
    return failure();

  SmallVector<std::string> contents;
  OutputFiles files;
  for (const auto &[path, artifact] : listOutputs(line)) {
    FailureOr<std::string> text = compilation.get(artifact);
    if (failed(text) || failed(report(files.add(path))))
      return failure();
    contents.push_back(std::move(*text));
  }
  if (failed(report(files.commit(contents))))
    return failure();
  // Standard output holds code or JSON alone, if it holds either.
  (printed->empty() ? llvm::outs() : llvm::errs()) << verdict;
  llvm::outs() << *printed;
  llvm::outs().flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  return code ? report(llvm::createFileError("standard output", code))
              : success();
}

Error Program::readWisdom() {
  if (line.wisdom.empty())
    return Error::success();
  line.options.wisdom = &wisdom;
  wisdom.path = line.wisdom;
  if (tunes && !llvm::sys::fs::exists(line.wisdom))
    return Error::success();
  return search::Wisdom::read(line.wisdom).moveInto(wisdom);
}

LogicalResult Program::compileFixed(OwningOpRef<ModuleOp> module) {
  if (!line.floatingFlag.empty())
    return report(llvm::createStringError(
        line.floatingFlag + " does not apply to " +
        (line.core.isHardware ? "an FPGA" : "fixed point")));
  if (tunes && !line.core.isHardware)
    return report(
        llvm::createStringError("fixed point is tuned for --target=fpga only"));
  if (tunes && failed(tuneCore(*module, line, verdict)))
    return failure();
  FailureOr<CoreCompilation> compilation =
      CoreCompilation::create(std::move(module), line.options, line.core);
  if (failed(compilation))
    return failure();
  FailureOr<std::string> verified =
      line.verifies ? compilation->verify() : std::string();
  verdict += verified.value_or("");
  return failed(verified) ? failure() : write(*compilation);
}

LogicalResult Program::compile(OwningOpRef<ModuleOp> module,
                               const Backend &backend) {
  if (line.core.isHardware || isFixedPoint(*module))
    return compileFixed(std::move(module));
  if (!line.fixedFlag.empty())
    return report(llvm::createStringError(
        line.fixedFlag + " needs --target=fpga or --type=fixed:W.F"));
  OwningOpRef<ModuleOp> specification;
  if (line.exactSpecification) {
    specification = getSpecification(*line.exactSpecification, *module);
    if (!specification)
      return failure();
  }
  if (tunes) {
    FailureOr<Tuned> tuned =
        (backend.getDevice() ? tuneRemotely : tune)(*module, line, backend);
    if (failed(tuned))
      return failure();
    if (!line.exportFolder.empty()) {
      llvm::outs() << tuned->summary;
      return success();
    }
    line.options.choices = std::move(tuned->choices);
    verdict = std::move(tuned->summary);
  }
  FailureOr<Compilation> compilation =
      Compilation::create(std::move(module), line.options, backend);
  return failed(compilation) ? failure()
                             : produce(*compilation, *specification);
}

LogicalResult Program::run(ArrayRef<const char *> arguments) {
  Expected<std::optional<CommandLine>> parsed =
      CommandLine::parse(arguments, tunes);
  if (!parsed || !*parsed)
    return report(parsed.takeError());
  line = std::move(**parsed);

  DialectRegistry registry;
  registerEverything(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr source;

  SourceMgrDiagnosticHandler handler(source, &context);
  ScopedDiagnosticHandler placeless(&context, [&](Diagnostic &diagnostic) {
    return success(isa<UnknownLoc>(diagnostic.getLocation()) &&
                   diagnostic.getSeverity() == DiagnosticSeverity::Error &&
                   failed(report(llvm::createStringError(diagnostic.str()))));
  });
  if (line.lists) {
    if (failed(loadRuleFiles(line.ruleFiles, &context)))
      return failure();
    printCatalogue(llvm::outs(), context);
    return success();
  }

  Expected<Backend> backend = line.core.isHardware
                                  ? Backend::create("host", "")
                                  : Backend::create(line.target, line.cpu);
  if (!backend)
    return report(backend.takeError());
  auto text = readInput(line.input);
  if (!text)
    return report(text.takeError());
  source.AddNewSourceBuffer(std::move(*text), SMLoc());
  if (line.library)
    return writeLibraries(line, source, context);
  if (failed(report(checkOutputs(line, tunes))) ||
      failed(report(readWisdom())) ||
      failed(loadRuleFiles(line.ruleFiles, &context)))
    return failure();
  OwningOpRef<ModuleOp> module = parseInput(line, source, context);
  if (module)
    return compile(std::move(module), *backend);
  if (!hasExtension(line.input, ".mlir") && namesFamilies(source, context))
    llvm::WithColor::note()
        << "for sizes that are chosen at run time, add --library\n";
  return failure();
}

LogicalResult spiral::compileMain(ArrayRef<const char *> arguments) {
  return Program(/*tunes=*/false).run(arguments);
}

int spiral::tuneMain(ArrayRef<const char *> arguments) {
  bool hasFailed = failed(Program(/*tunes=*/true).run(arguments));
  int signal = search::Console::getSignal();
  return signal ? 128 + signal : hasFailed;
}
