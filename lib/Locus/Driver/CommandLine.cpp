//===- CommandLine.cpp - The flags of spiral-locus ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/WithColor.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using namespace llvm::opt;
using llvm::createStringError;
using llvm::Error;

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

void locus::warn(const Twine &message) {
  llvm::WithColor::warning(llvm::errs(), toolName) << message << '\n';
}

static Error require(bool holds, const Arg *flag, const Twine &expected) {
  if (holds)
    return Error::success();
  return createStringError("invalid value '" + Twine(flag->getValue()) +
                           "' for " + flag->getSpelling().rtrim('=') +
                           ": expected " + expected);
}

static Error parseSeconds(const Arg *flag, double &seconds) {
  return require(llvm::to_float(flag->getValue(), seconds) &&
                     std::isfinite(seconds) && seconds > 0,
                 flag, "a positive number of seconds");
}

static Error parseValue(const Arg *flag, CommandLine &line) {
  StringRef value = flag->getValue();
  switch (flag->getOption().getID()) {
  case OPT_output:
    line.output = value == "-" ? "" : value;
    return require(!value.empty(), flag, "a path");
  case OPT_save:
    line.directProgram = value;
    return require(!value.empty(), flag, "a path");
  case OPT_search:
    line.strategy = search::Strategy::lookup(value);
    return require(line.strategy, flag,
                   "dp, exhaustive, random, genetic or hill");
  case OPT_search_command:
    line.searchCommand = value;
    return require(!value.empty(), flag, "a command");
  case OPT_budget:
    return parseSeconds(flag, line.budget);
  case OPT_timeout:
    return parseSeconds(flag, line.timeout.emplace());
  case OPT_trials:
    return require(!value.getAsInteger(10, line.trials) && line.trials > 0,
                   flag, "a positive whole number");
  case OPT_seed:
    return require(!value.getAsInteger(10, line.seed), flag,
                   "a whole number that is not negative");
  case OPT_INPUT:
    (line.program.empty() ? line.program : line.inputs.emplace_back()) = value;
    return Error::success();
  default:
    line.flags.push_back((flag->getSpelling() + value).str());
    return require(!value.empty(), flag, "a name");
  }
}

llvm::Expected<std::optional<CommandLine>>
CommandLine::parse(ArrayRef<const char *> arguments) {
  FlagTable table;
  unsigned missingIndex, missingCount;
  InputArgList list = table.ParseArgs(arguments, missingIndex, missingCount);
  if (missingCount)
    return createStringError(Twine(arguments[missingIndex]) + " needs a value");
  if (const Arg *unknown = list.getLastArg(OPT_UNKNOWN)) {
    std::string text = unknown->getAsString(list), nearest;
    bool isNear = table.findNearest(text, nearest) <= 2;
    return createStringError(
        "unknown flag '" + text + "'; " +
        (isNear ? "did you mean '" + nearest + "'?" : "see --help"));
  }
  if (list.hasArg(OPT_help)) {
    table.printHelp(llvm::outs(),
                    "spiral-locus PROGRAM.locus FILE... [flags] -o OUTPUT",
                    "Transforms the regions of C, C++ or MLIR files as a Locus "
                    "program says, and searches among its choices.");
    return std::nullopt;
  }
  if (list.hasArg(OPT_version)) {
    llvm::outs() << toolName
                 << " " SPIRAL_VERSION ", LLVM " LLVM_VERSION_STRING "\n";
    return std::nullopt;
  }

  CommandLine line{.counts = list.hasArg(OPT_count),
                   .isVerbose = list.hasArg(OPT_verbose)};
  if (list.hasArg(OPT_trials))
    line.budget = INFINITY;
  for (const Arg *flag : list)
    if (flag->getNumValues())
      if (Error error = parseValue(flag, line))
        return error;
  if (line.inputs.empty())
    return createStringError(
        "expected a Locus program, and then at least one source; see --help");
  if (line.strategy && !line.searchCommand.empty())
    return createStringError("--search excludes --search-command");
  if (line.inputs.size() > 1 && line.output.empty() && !line.counts)
    return createStringError("several sources need a folder: -o FOLDER");
  return line;
}
