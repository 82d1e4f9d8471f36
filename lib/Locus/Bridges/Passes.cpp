//===- Passes.cpp - Passes as steps of a Locus program --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedding/Passes.h"

#include "Locus/Bridges.h"
#include "MLIRDocument.h"
#include "Support/Refusal.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassRegistry.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
namespace json = llvm::json;

/// The elements of a pipeline, which commas outside any brackets separate.
static SmallVector<StringRef> splitPipeline(StringRef text) {
  SmallVector<StringRef> elements;
  size_t start = 0;
  int depth = 0;
  for (auto [n, c] : llvm::enumerate(text)) {
    depth +=
        llvm::is_contained({'(', '{'}, c) - llvm::is_contained({')', '}'}, c);
    if (c == ',' && depth == 0)
      elements.push_back(text.slice(std::exchange(start, n + 1), n).trim());
  }
  elements.push_back(text.substr(start).trim());
  return elements;
}

/// Unlike the parser of pipelines, this nests a pass where it belongs.
static LogicalResult addElement(StringRef text, PassManager &pm,
                                raw_ostream &complaints) {
  auto [name, options] = text.split('{');
  const PassRegistryEntry *entry = PassInfo::lookup(name.trim());
  entry = entry ? entry : PassPipelineInfo::lookup(name.trim());
  if (!entry || (text.contains('{') && !options.consume_back("}")))
    return parsePassPipeline(text, pm, complaints);
  return entry->addToPipeline(pm, options, [&](const Twine &message) {
    complaints << message << '\n';
    return failure();
  });
}

static Error runElement(StringRef text, Context &context, ModuleOp module) {
  PassManager pm(&context, ModuleOp::getOperationName(),
                 OpPassManager::Nesting::Implicit);
  std::string complaint;
  llvm::raw_string_ostream os(complaint);
  if (failed(addElement(text, pm, os))) {
    StringRef line = StringRef(complaint).split('\n').first;
    line = line.contains("error: ") ? line.split("error: ").second : line;
    // LLVM itself has printed what is wrong with the value of an option.
    return createStringError(line.empty() ? "invalid options in '" + text + "'"
                                          : Twine(line));
  }
  // Some passes report an error and go on.
  if (succeeded(pm.run(module)) && !context.hasError())
    return Error::success();
  // A pass for an interface does not say on which op it runs.
  if (StringRef(context.message).contains("to schedule") &&
      !text.starts_with("any(")) {
    context.message.clear();
    return runElement(("any(" + text + ")").str(), context, module);
  }
  return refuse(context.hasError() ? context.message : "the pass failed");
}

static Error runPipeline(StringRef text, Context &context, ModuleOp module) {
  for (StringRef element : splitPipeline(text)) {
    // As for an opt tool, that stands for the module at hand.
    bool isAnchored =
        element.ends_with(')') && element.consume_front("builtin.module(");
    if (Error error = isAnchored
                          ? runPipeline(element.drop_back(), context, module)
                          : runElement(element, context, module))
      return error;
  }
  return Error::success();
}

static Expected<SubjectRef> transform(const SubjectRef &subject,
                                      const std::string &pipeline) {
  if (subject->language != Subject::Language::MLIR)
    return createStringError("a pass needs a region of a .mlir file");
  return static_cast<const MLIRSubject &>(*subject).withEdit(
      std::bind_front(runPipeline, pipeline));
}

/// `value` as a pass reads it, unless it has no such spelling.
static std::optional<std::string> spell(const json::Value &value) {
  if (const json::Array *list = value.getAsArray()) {
    SmallVector<std::string> items;
    for (const json::Value &item : *list) {
      std::optional<std::string> text = spell(item);
      if (!text)
        return std::nullopt;
      items.push_back(item.getAsArray() ? "{" + *text + "}" : *text);
    }
    return llvm::join(items, ",");
  }
  if (value.getAsNumber() || value.getAsBoolean())
    return llvm::formatv("{0}", value);
  std::optional<StringRef> text = value.getAsString();
  if (!text || text->find_first_of("\"'{}") != StringRef::npos)
    return std::nullopt;
  return text->find_first_of(" \t\n") == StringRef::npos
             ? text->str()
             : "{" + text->str() + "}";
}

static Expected<SubjectRef> runPass(StringRef pass, const SubjectRef &subject,
                                    const Step &step) {
  SmallVector<std::string> options;
  for (const auto &[key, value] : step.arguments) {
    std::string name = key.str();
    llvm::replace(name, '_', '-');
    std::optional<std::string> text = spell(value);
    if (!text)
      return createStringError("'" + key.str() +
                               "' must be a number, a truth value, a string "
                               "without quotes and braces, or a list of those");
    if (!text->empty())
      options.push_back(name + "=" + *text);
  }
  llvm::sort(options);
  return transform(subject, pass.str() + "{" + llvm::join(options, " ") + "}");
}

/// The registry lists its names only as options of the command line.
static std::vector<StringRef> listPasses() {
  registerAllPasses();
  spiral::registerPasses();
  registerEmbeddingPasses();
  static PassPipelineCLParser parser("", "");
  std::vector<StringRef> names;
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (PassInfo::lookup(name) || PassPipelineInfo::lookup(name))
      names.push_back(name);
  llvm::sort(names);
  return names;
}

std::vector<locus::Operation> locus::getPassOperations() {
  std::vector<Operation> operations = {
      {.module = "MLIR",
       .name = "Pipeline",
       .parameters = {"pipeline"},
       .required = 1,
       .transform = [](const SubjectRef &subject,
                       const Step &step) -> Expected<SubjectRef> {
         if (auto text = step.arguments.getString("pipeline"))
           return transform(subject, text->str());
         return createStringError("'pipeline' must be a string");
       }}};
  static const std::vector<StringRef> passes = listPasses();
  for (StringRef pass : passes) {
    std::string name = pass.str();
    llvm::replace(name, '-', '_');
    operations.push_back({.module = "MLIR",
                          .name = name,
                          .isOpen = true,
                          .transform = std::bind_front(runPass, pass)});
  }
  return operations;
}
