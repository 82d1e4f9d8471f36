//===- Main.cpp - The command line of spiral-stml -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "STML/Main.h"
#include "STML/Rewriter.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/WithColor.h"

using namespace spiral;
using namespace spiral::stml;
using namespace llvm::opt;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace {
enum Id : uint8_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE

#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info infos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct FlagTable : GenericOptTable {
  FlagTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, infos) {}
};
} // namespace

static Error invalid(const Arg *flag, const Twine &expected) {
  return createStringError("invalid value '" + Twine(flag->getValue()) +
                           "' for " + flag->getSpelling().rtrim('=') +
                           ": expected " + expected);
}

static Expected<Options> parseOptions(const InputArgList &flags) {
  constexpr unsigned deepest = 8;
  Options options = {.rules = flags.getAllArgValues(OPT_rules),
                     .target = flags.getLastArgValue(OPT_target, "cpu").str()};
  for (const Arg *flag : flags.filtered(OPT_weight)) {
    auto [name, text] = StringRef(flag->getValue()).split('=');
    double &weight = options.weights[name.trim().lower()];
    if (!llvm::to_float(text.trim(), weight) || !(weight >= 0 && weight < 1e15))
      return invalid(flag, "a metric and a weight from 0, as in size=10");
  }
  if (const Arg *flag = flags.getLastArg(OPT_search)) {
    options.strategy = search::Strategy::lookup(flag->getValue());
    if (!options.strategy)
      return invalid(flag, "dp, exhaustive, random, genetic or hill");
  }
  if (const Arg *flag = flags.getLastArg(OPT_seed))
    if (!llvm::to_integer(flag->getValue(), options.seed, 10))
      return invalid(flag, "a whole number that is not negative");
  if (const Arg *flag = flags.getLastArg(OPT_depth))
    if (!llvm::to_integer(flag->getValue(), options.depth, 10) ||
        options.depth > deepest)
      return invalid(flag, "a whole number from 0 to " + Twine(deepest));
  return options;
}

static Expected<std::unique_ptr<c::File>>
parse(StringRef path, std::string text, const InputArgList &flags) {
  std::vector<std::string> forClang;
  for (const Arg *flag : flags.filtered(OPT_include_folder, OPT_define,
                                        OPT_undefine, OPT_standard))
    forClang.push_back((flag->getSpelling() + flag->getValue()).str());
  auto file = c::File::parse(path, std::move(text), forClang);
  if (file && !(*file)->undeclared.empty())
    return createStringError((*file)->undeclared.begin()->second);
  return file;
}

/// Returns whether there is code to write.
static Expected<bool> follow(Rewriter &rewriter, const InputArgList &flags) {
  bool asks = flags.hasArg(OPT_list_steps, OPT_why);
  for (const std::string &choice : flags.getAllArgValues(OPT_apply))
    if (Error error = rewriter.apply(choice))
      return error;
  if (!asks && !flags.hasArg(OPT_apply))
    rewriter.optimize();
  if (flags.hasArg(OPT_list_steps))
    rewriter.list(llvm::outs());
  for (const std::string &choice : flags.getAllArgValues(OPT_why))
    if (Error error = rewriter.explain(choice, llvm::outs()))
      return error;
  return !asks || flags.hasArg(OPT_output);
}

static Error rewrite(StringRef path, const InputArgList &flags) {
  Expected<Options> options = parseOptions(flags);
  if (!options)
    return options.takeError();
  StringRef output = flags.getLastArgValue(OPT_output, "-");
  OutputFiles files;
  for (StringRef input :
       llvm::concat<StringRef>(ArrayRef(path), options->rules))
    if (llvm::sys::fs::equivalent(input, output))
      return createStringError("the output '" + output + "' is also an input");
  if (Error error = output == "-" ? Error::success() : files.add(output))
    return error;
  // Standard output holds the code alone, if it holds that.
  if (flags.hasArg(OPT_trace))
    options->trace = output == "-" ? &llvm::errs() : &llvm::outs();

  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  auto file = parse(path, (*buffer)->getBuffer().str(), flags);
  if (!file)
    return file.takeError();
  auto rewriter = Rewriter::create(**file, *options);
  if (!rewriter)
    return rewriter.takeError();
  Expected<bool> writes = follow(**rewriter, flags);
  for (StringRef warning : (*rewriter)->warnings)
    llvm::errs() << warning << '\n';
  if (!writes || !*writes)
    return writes.takeError();

  std::string text = (*rewriter)->getText();
  if (Error error = parse(path, text, flags).takeError())
    return createStringError(
        "the rules give code that does not compile; --trace shows the steps\n" +
        toString(std::move(error)));
  if (output != "-")
    return files.commit(text);
  llvm::outs() << text;
  return Error::success();
}

static Error run(ArrayRef<const char *> arguments) {
  FlagTable table;
  unsigned missing = 0, count = 0;
  InputArgList flags = table.ParseArgs(arguments, missing, count);
  if (count > 0)
    return createStringError(Twine(arguments[missing]) + " needs a value");
  if (const Arg *flag = flags.getLastArg(OPT_UNKNOWN)) {
    std::string nearest;
    bool isNear = table.findNearest(flag->getSpelling(), nearest) <= 2;
    return createStringError(
        "unknown flag '" + flag->getSpelling() + "'" +
        (isNear ? "; did you mean '" + nearest + "'?" : ""));
  }
  std::vector<std::string> inputs = flags.getAllArgValues(OPT_INPUT);
  if (flags.hasArg(OPT_help))
    table.printHelp(llvm::outs(), "spiral-stml FILE.c [flags]",
                    "Rewrites C by rules, for a target");
  else if (flags.hasArg(OPT_version))
    llvm::outs() << "spiral-stml " SPIRAL_VERSION "\n";
  else if (flags.hasArg(OPT_print_rules))
    llvm::outs() << getStandardRules();
  else if (inputs.size() != 1)
    return createStringError("expected one C file; see --help");
  else
    return rewrite(inputs[0], flags);
  return Error::success();
}

LogicalResult stml::stmlMain(ArrayRef<const char *> arguments) {
  std::string message = toString(run(arguments));
  // A message with a place says itself that it is an error.
  if (StringRef(message).split('\n').first.contains(": error: "))
    llvm::errs() << message << '\n';
  else if (!message.empty())
    llvm::WithColor::error(llvm::errs(), "spiral-stml") << message << '\n';
  return success(message.empty());
}
