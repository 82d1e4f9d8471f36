//===- Generate.cpp - A generated kernel in place of C --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Context.h"
#include "KernelBlock.h"
#include "Locus/Bridges.h"
#include "Support/Refusal.h"
#include "Target/SPL/Import.h"
#include "Target/SPL/RuleFiles.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
namespace json = llvm::json;

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

namespace {
struct Request {
  std::string specification, type, wisdom;
  std::vector<std::string> inputs, outputs, ruleFiles;
  CompileOptions options;
};
} // namespace

/// Reads one string or a list of them.
static bool readList(const json::Value &value, std::vector<std::string> &list) {
  json::Path::Root root;
  return list.empty() &&
         (value.getAsString() ? fromJSON(value, list.emplace_back(), root)
                              : fromJSON(value, list, root));
}

/// Returns what `value` should have been, unless it is that.
static StringRef readArgument(StringRef name, const json::Value &value,
                              Request &request) {
  int64_t number = value.getAsInteger().value_or(0);
  if (name == "vectorize") {
    request.options.lanes = number;
    return ol::isLaneCount(number) ? "" : "a power of two from 1 to 64";
  }
  if (name == "threads") {
    request.options.threads = number;
    return number >= 1 && number <= ol::SmpAttr::maxThreads
               ? ""
               : "a number of threads";
  }
  if (name == "rules")
    return readList(value, request.ruleFiles) ? ""
                                              : "a path or a list of paths";
  if (name.starts_with("in") || name.starts_with("out"))
    return readList(value,
                    name.starts_with("in") ? request.inputs : request.outputs)
               ? ""
               : "an array's name or a list of those, and be given once";
  std::string text = value.getAsString().value_or("").str();
  if (name == "type") {
    request.type = text == "double" ? "f64" : text == "float" ? "f32" : text;
    return request.type == "f64" || request.type == "f32" ? ""
                                                          : R"("f64" or "f32")";
  }
  (name == "spec"       ? request.specification
   : name == "wisdom"   ? request.wisdom
   : name == "settings" ? request.options.settings
                        : request.options.ruleTrees) = text;
  // Tuning prints the default settings as an empty string.
  if (name == "settings" && value.getAsString())
    return "";
  return text.empty() ? "a string that is not empty" : "";
}

static Expected<Request> readRequest(const Step &step) {
  Request request;
  for (const auto &[name, value] : step.arguments)
    if (StringRef expected = readArgument(name, value, request);
        !expected.empty())
      return createStringError("'" + name.str() + "' must be " + expected);
  if (!request.wisdom.empty() &&
      !(request.options.ruleTrees.empty() && request.options.settings.empty()))
    return createStringError("'wisdom' holds rule trees and settings, and so "
                             "excludes 'rule_tree' and 'settings'");
  auto anchor = [&](std::string &path) {
    if (!path.empty() && !step.folder.empty() &&
        llvm::sys::path::is_relative(path))
      path = step.folder + "/" + path;
  };
  anchor(request.wisdom);
  llvm::for_each(request.ruleFiles, anchor);
  return request;
}

//===----------------------------------------------------------------------===//
// The user's arrays
//===----------------------------------------------------------------------===//

namespace {
struct UserVariable {
  bool isComplex() const {
    return StringRef(element).contains_insensitive("complex");
  }
  /// f64 or f32, or else nothing.
  StringRef getPrecision() const {
    StringRef name = element;
    if (!isArray || name.contains("long") || name.contains('*'))
      return "";
    return name.contains("double")  ? "f64"
           : name.contains("float") ? "f32"
                                    : "";
  }

  std::string name, type, element;
  std::optional<int64_t> count;
  bool isArray = false, isWritten = false;
};

/// One of them, or a part of it, as an array of the kernel.
struct Operand {
  UserVariable variable;
  std::string text;
  bool isInferred = false;
};
} // namespace

/// The variables that the region uses.
static Expected<std::vector<UserVariable>>
getVariables(const SubjectRef &subject) {
  std::vector<locus::Operation> operations = getLoopOperations();
  const locus::Operation &operation =
      *std::ranges::find(operations, "Variables", &locus::Operation::name);
  Expected<json::Value> list =
      operation.query(subject, {operation.module, operation.name});
  if (!list)
    return list.takeError();
  std::vector<UserVariable> variables;
  for (const json::Value &item : *list->getAsArray()) {
    const json::Object &entry = *item.getAsObject();
    variables.push_back(
        {entry.getString("name")->str(), entry.getString("type")->str(),
         entry.getString("element").value_or("").str(),
         entry.getInteger("count"), *entry.getBoolean("isArray"),
         *entry.getBoolean("isWritten")});
  }
  return variables;
}

/// Looks up the variable of an address such as `x`, `x + 2 * n` or `&x[i][0]`.
static Expected<Operand> findOperand(const SubjectRef &subject,
                                     StringRef text) {
  auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  StringRef name = text.ltrim("& ").take_while(isInName);
  int depth = 0;
  bool isAddress = !name.empty() && llvm::all_of(text, [&](char c) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    return depth >= 0 && (isInName(c) || StringRef(" &+-*%()[]").contains(c));
  });
  if (!isAddress || depth != 0)
    return createStringError("'" + text +
                             "' is neither an array nor an address in one");
  // The region need not use it yet.
  if (auto probe = llvm::expectedToOptional(
          subject->withText(("{ (void)" + name + "[0]; }").str())))
    if (auto found = llvm::expectedToOptional(getVariables(*probe));
        found && found->size() == 1)
      return Operand{found->front(), text.trim().str()};
  return createStringError("there is no array '" + name + "' at this region");
}

/// The arrays with these `names`, or else those that the region writes or only
/// reads.
static Expected<std::vector<Operand>>
findOperands(const SubjectRef &subject, ArrayRef<UserVariable> variables,
             ArrayRef<std::string> names, bool areWritten) {
  std::vector<Operand> operands;
  for (StringRef name : names)
    if (Error error =
            findOperand(subject, name).moveInto(operands.emplace_back()))
      return error;
  for (const UserVariable &variable : variables)
    if (names.empty() && variable.isArray && variable.isWritten == areWritten)
      operands.push_back({variable, variable.name, /*isInferred=*/true});
  // A table of indices, say, is no candidate if there are better ones.
  auto isReal = [](const Operand &o) {
    return !o.variable.getPrecision().empty();
  };
  if (names.empty() && llvm::any_of(operands, isReal))
    llvm::erase_if(operands, std::not_fn(isReal));
  return operands;
}

static Error checkOperand(const Operand &operand,
                          const KernelInterface::Array &array) {
  const UserVariable &variable = operand.variable;
  StringRef real = array.real.isF32() ? "float" : "double";
  if (variable.getPrecision() != (array.real.isF32() ? "f32" : "f64") ||
      (variable.isComplex() && !array.isComplex))
    return refuse(formatv(
        "'{0}' has the type '{1}', and the kernel needs an array of {2}",
        variable.name, variable.type, real));
  if (!array.isInput && StringRef(variable.type).starts_with("const "))
    return refuse("the output '" + variable.name + "' is const");
  if (!variable.count)
    return Error::success();
  int64_t needed = array.spannedBytes() / array.realBytes(),
          held = *variable.count * (variable.isComplex() ? 2 : 1);
  if (held < needed || (held > needed && operand.isInferred))
    return refuse(
        formatv("'{0}' holds {1} numbers, and the kernel {2} {3}{4}",
                variable.name, held, array.isInput ? "reads" : "writes", needed,
                held < needed ? "" : "; name it if its start is meant"));
  return Error::success();
}

static Expected<std::vector<std::string>>
bindArrays(const KernelInterface &kernel, ArrayRef<Operand> inputs,
           ArrayRef<Operand> outputs) {
  for (auto [operands, isInput] : {std::pair(outputs, false), {inputs, true}}) {
    auto needed = std::ranges::count(kernel.arrays, isInput,
                                     &KernelInterface::Array::isInput);
    if (needed != std::ssize(operands))
      return createStringError(formatv(
          "the kernel has {0} {1}{2}, and the candidates are [{3}]; name the "
          "arrays with '{1}='",
          needed, isInput ? "input" : "output", needed == 1 ? "" : "s",
          llvm::join(llvm::map_range(operands, std::mem_fn(&Operand::text)),
                     ", ")));
  }
  std::vector<std::string> bindings;
  for (const KernelInterface::Array &array : kernel.arrays) {
    const Operand &operand = (array.isInput ? inputs : outputs).consume_front();
    if (Error error = checkOperand(operand, array))
      return error;
    bindings.push_back(operand.text);
  }
  return bindings;
}

//===----------------------------------------------------------------------===//
// The kernel
//===----------------------------------------------------------------------===//

static Expected<Compilation> compile(Request request, const Backend &backend,
                                     Context &context) {
  auto mistake = [&] {
    return createStringError(
        context.place + (context.place.empty() ? "" : ": ") + context.message);
  };
  search::Wisdom wisdom;
  if (!request.wisdom.empty()) {
    if (Error error = search::Wisdom::read(request.wisdom).moveInto(wisdom))
      return error;
    request.options.wisdom = &wisdom;
  }
  if (failed(loadRuleFiles(request.ruleFiles, &context)))
    return mistake();
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(request.specification, "spec"),
      SMLoc());
  OwningOpRef<ModuleOp> module =
      importSpecification(source, request.type, &context);
  if (!module)
    return mistake();
  request.options.name = "kernel";
  FailureOr<Compilation> compilation =
      Compilation::create(std::move(module), request.options, backend);
  if (failed(compilation))
    return mistake();
  if (compilation->getInterface().hasStatus)
    return createStringError(
        "this kernel can fail, which a region cannot report");
  return std::move(*compilation);
}

static Expected<SubjectRef> generate(const SubjectRef &subject,
                                     const Step &step) {
  if (subject->language != Subject::Language::C)
    return createStringError("a kernel needs a region of C or C++");
  Request request;
  std::vector<UserVariable> variables;
  std::vector<Operand> inputs, outputs;
  if (Error error = readRequest(step).moveInto(request))
    return error;
  if (Error error = getVariables(subject).moveInto(variables))
    return error;
  if (Error error = findOperands(subject, variables, request.inputs, false)
                        .moveInto(inputs))
    return error;
  if (Error error = findOperands(subject, variables, request.outputs, true)
                        .moveInto(outputs))
    return error;
  // A region with one array works in place.
  if (inputs.empty() && outputs.size() == 1)
    inputs = outputs;
  if (request.type.empty())
    request.type =
        !outputs.empty() && outputs[0].variable.getPrecision() == "f32" ? "f32"
                                                                        : "f64";

  Context context;
  Expected<Backend> backend = Backend::create("host", "");
  if (!backend)
    return backend.takeError();
  Expected<Compilation> compilation =
      compile(std::move(request), *backend, context);
  if (!compilation)
    return compilation.takeError();
  auto bindings = bindArrays(compilation->getInterface(), inputs, outputs);
  if (!bindings)
    return bindings.takeError();
  FailureOr<std::string> block = printKernelBlock(
      *compilation, *bindings,
      llvm::map_to_vector(variables,
                          [](const UserVariable &v) { return v.name; }));
  if (failed(block))
    return createStringError(context.message);
  return subject->withText(*block);
}

locus::Operation locus::getGenerateOperation() {
  return {.module = "Spiral",
          .name = "Generate",
          .parameters = {"spec", "input", "output", "in", "out", "type",
                         "vectorize", "threads", "rule_tree", "settings",
                         "rules", "wisdom"},
          .required = 1,
          .transform = generate};
}
