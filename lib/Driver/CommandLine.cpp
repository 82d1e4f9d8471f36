//===- CommandLine.cpp - Parsing the flags of spiral-compile --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"

#include "Target/SPL/Import.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Path.h"

using namespace spiral;
using namespace llvm::opt;
using llvm::createStringError;
using llvm::Error;

// libLLVM registers `--stats` and `--threads` itself, which rules out cl::opt.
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

constexpr OptTable::Info flags[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct FlagTable : GenericOptTable {
  FlagTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, flags) {}
};
} // namespace

static Error invalid(const Arg *flag, const Twine &expected) {
  return createStringError("invalid value '" + Twine(flag->getValue()) +
                           "' for " + flag->getSpelling().rtrim('=') + ": " +
                           expected);
}

static Error parseOutput(const Arg *flag, CommandLine &line) {
  line.output = flag->getValue();
  if (line.output == "-") {
    line.output.clear();
    return Error::success();
  }
  auto artifact = llvm::StringSwitch<std::optional<Artifact>>(
                      llvm::sys::path::extension(line.output))
                      .CaseLower(".so", Artifact::SharedLibrary)
                      .CaseLower(".o", Artifact::Object)
                      .CaseLower(".c", Artifact::C)
                      .CaseLower(".mlir", Artifact::Formula)
                      .CaseLower(".ll", Artifact::LLVMIR)
                      .CaseLower(".s", Artifact::Assembly)
                      .CasesLower({".ptx", ".cl"}, Artifact::DeviceCode)
                      .CasesLower({".sv", ".v"}, Artifact::Verilog)
                      .Default(std::nullopt);
  if (StringRef(line.output).ends_with_insensitive(".circt.mlir"))
    artifact = Artifact::CIRCT;
  if (!artifact)
    return invalid(flag, "expected a file that ends in .so, .o, .c, .mlir, "
                         ".ll, .s, .ptx, .cl, .sv or .v");
  line.artifact = *artifact;
  return Error::success();
}

static Error parseMetric(const Arg *flag, StringRef text, std::string &metric) {
  metric = text.trim().lower();
  if (llvm::is_contained({"time", "flops", "accuracy", "size", "command"},
                         metric))
    return Error::success();
  return invalid(flag, "expected time, flops, accuracy, size or command");
}

static Error parseSeconds(const Arg *flag, double &seconds) {
  StringRef text = flag->getValue();
  text.consume_back("s");
  if (llvm::to_float(text, seconds) && seconds > 0 && seconds <= 1e9)
    return Error::success();
  return invalid(flag, "expected a positive number of seconds");
}

static Error parseText(const Arg *flag, std::string &text) {
  text = flag->getValue();
  return text.empty() ? invalid(flag, "it is empty") : Error::success();
}

static Error parseCount(const Arg *flag, int64_t most,
                        std::optional<int64_t> &count, int64_t least = 1) {
  if (!StringRef(flag->getValue()).trim().getAsInteger(10, count.emplace()) &&
      count >= least && count <= most)
    return Error::success();
  return invalid(flag, "expected a whole number from " + Twine(least) + " to " +
                           Twine(most));
}

static Error parseGrid(const Arg *flag, CompileOptions &options) {
  constexpr int64_t most = ol::MpiAttr::maxRanks;
  std::string text = StringRef(flag->getValue()).lower();
  auto [first, second] = StringRef(text).split('x');
  uint32_t rows = 0, columns = 1;
  if (first.trim().getAsInteger(10, rows) ||
      (StringRef(text).contains('x') &&
       second.trim().getAsInteger(10, columns)) ||
      rows == 0 || columns == 0 || rows > most / columns)
    return invalid(flag, "expected from 1 to " + Twine(most) +
                             " ranks, as in 4 or 2x3");
  options.ranks = int64_t{rows} * columns;
  options.rankColumns = columns;
  return Error::success();
}

static Error parseTuning(const Arg *flag, CommandLine &line) {
  search::TuningOptions &tuning = line.tuning;
  StringRef value = flag->getNumValues() ? flag->getValue() : "";
  switch (flag->getOption().getID()) {
  case OPT_search:
    tuning.strategy = search::Strategy::lookup(value);
    if (!tuning.strategy)
      return invalid(flag, "expected dp, exhaustive, random, genetic or hill");
    break;
  case OPT_budget:
    return parseSeconds(flag, tuning.budget);
  case OPT_timeout:
    return parseSeconds(flag, tuning.timeout.emplace());
  case OPT_seed:
    if (value.getAsInteger(10, tuning.seed))
      return invalid(flag, "expected a whole number that is not negative");
    break;
  case OPT_pareto_with:
    if (auto [first, second] = value.split(','); value.contains(','))
      return llvm::joinErrors(
          parseMetric(flag, first, line.options.wisdomMetric),
          parseMetric(flag, second, tuning.rivalMetric));
    return parseMetric(flag, value, tuning.rivalMetric);
  case OPT_command:
    return parseText(flag, line.command);
  case OPT_export_to:
    return parseText(flag, line.exportFolder);
  case OPT_import_from:
    return parseText(flag, line.importFolder);
  case OPT_candidates:
    return parseCount(flag, 10000, line.candidates);
  case OPT_log:
    return parseText(flag, line.log);
  case OPT_report:
    return parseText(flag, line.report);
  default:
    break;
  }
  return Error::success();
}

static Error parseHardware(const Arg *flag, CommandLine &line) {
  StringRef value = flag->getValue();
  line.fixedFlag = flag->getSpelling().rtrim('=');
  switch (flag->getOption().getID()) {
  case OPT_width:
    return parseCount(flag, ol::StreamAttr::maxWidth, line.core.width);
  case OPT_radix:
    return parseCount(flag, ol::StreamAttr::maxKernel, line.core.radix,
                      /*least=*/2);
  case OPT_reuse:
    line.core.iterative = value.equals_insensitive("iterative");
    if (!*line.core.iterative && !value.equals_insensitive("streaming"))
      return invalid(flag, "expected streaming or iterative");
    return Error::success();
  default:
    return parseText(flag, line.testbench);
  }
}

/// Settles whether the target is an FPGA, and notes what fixed point rules out.
static Error chooseHardware(const InputArgList &list, CommandLine &line) {
  bool isImplied =
      llvm::is_contained({Artifact::Verilog, Artifact::CIRCT}, line.artifact) ||
      !line.testbench.empty();
  line.core.isHardware = StringRef(line.target).equals_insensitive("fpga");
  if (isImplied && !line.core.isHardware && list.hasArg(OPT_target))
    return createStringError("a core and its test bench need --target=fpga");
  line.core.isHardware |= isImplied;
  line.core.isForHost =
      line.core.isHardware || StringRef(line.target).equals_insensitive("host");
  if (line.core.isHardware && !line.type.empty() && !isFixedType(line.type))
    return createStringError("a core computes in fixed point; give a type such "
                             "as --type=fixed:16.14");
  if (line.core.isHardware && line.output.empty())
    line.artifact = Artifact::Verilog;

  for (const Arg *flag : list.filtered(
           OPT_vectorize, OPT_threads, OPT_cache, OPT_mpi, OPT_cpu, OPT_metric,
           OPT_wisdom, OPT_settings, OPT_exact, OPT_exact_with, OPT_search,
           OPT_seed, OPT_timeout, OPT_command, OPT_pareto_with))
    if (!flag->getOption().matches(OPT_vectorize) || line.options.lanes > 1)
      line.floatingFlag = flag->getSpelling().rtrim('=');
  if (Device::findDriver(line.target))
    line.floatingFlag = "--target=" + line.target;
  return Error::success();
}

/// Settles the metrics, which several flags have a say in.
static Error chooseMetrics(const InputArgList &list, bool tunes,
                           CommandLine &line) {
  std::string &metric = line.options.wisdomMetric,
              &rival = line.tuning.rivalMetric;
  if (tunes && metric.empty())
    metric = line.command.empty() || rival == search::commandMetric
                 ? search::timeMetric
                 : search::commandMetric;
  if (list.hasArg(OPT_pareto) && rival.empty())
    rival = metric == "time" ? "size" : "time";
  line.tuning.metric = metric;
  if (!metric.empty())
    line.options.metric =
        metric == "flops" ? ol::ChosenBy::Flops : ol::ChosenBy::Time;

  if (!tunes && line.wisdom.empty() && !metric.empty() && metric != "time" &&
      metric != "flops")
    return createStringError(
        "--metric=" + metric +
        " needs a search: use spiral-tune, or its --wisdom");
  if (tunes && metric == rival)
    return createStringError(
        "--pareto needs two different metrics, but both are " + metric);
  if (tunes && line.tuning.uses(search::commandMetric) == line.command.empty())
    return createStringError("--command and the metric 'command' go together");
  return Error::success();
}

/// Settles the target, which the output may imply, and checks what depends on
/// it.
static Error chooseTarget(const InputArgList &list, bool tunes,
                          CommandLine &line) {
  if (line.artifact == Artifact::DeviceCode) {
    StringRef extension = llvm::sys::path::extension(line.output);
    StringRef needed = extension.equals_insensitive(".ptx") ? "cuda" : "opencl";
    if (list.hasArg(OPT_target) && !needed.equals_insensitive(line.target))
      return createStringError("a " + extension + " needs --target=" + needed);
    line.target = needed;
  }
  std::optional<GPUDriver> driver = Device::findDriver(line.target);
  if (driver == GPUDriver::OpenCL &&
      llvm::is_contained({Artifact::LLVMIR, Artifact::Assembly}, line.artifact))
    return createStringError("OpenCL has no .ll or .s; write a .cl instead");
  if (const Arg *flag =
          list.getLastArg(OPT_export_to, OPT_import_from, OPT_candidates);
      flag && !driver)
    return createStringError(flag->getSpelling().rtrim('=') +
                             " needs --target=cuda, rocm or opencl");
  if (!driver || !tunes)
    return Error::success();
  if (const Arg *flag =
          list.getLastArg(OPT_search, OPT_seed, OPT_timeout, OPT_command,
                          OPT_pareto, OPT_pareto_with, OPT_log, OPT_report))
    return createStringError(flag->getSpelling().rtrim('=') +
                             " does not apply to a GPU, whose candidates are "
                             "chosen before any is timed");
  if (line.tuning.metric != search::timeMetric)
    return createStringError("a GPU is tuned for time only");
  if (list.hasArg(OPT_export_to) && list.hasArg(OPT_import_from, OPT_output))
    return createStringError(
        "--export chooses no kernel yet, and so excludes --import and -o");
  return Error::success();
}

static Error parseValue(const Arg *flag, CommandLine &line) {
  StringRef value = flag->getNumValues() ? flag->getValue() : "";
  int64_t lanes = 0;
  switch (flag->getOption().getID()) {
  case OPT_output:
    return parseOutput(flag, line);
  case OPT_type:
    if (llvm::Expected<std::string> type = parseTypeFlag(value))
      line.type = *type;
    else
      return invalid(flag, llvm::toString(type.takeError()));
    break;
  case OPT_exact:
  case OPT_exact_with:
    line.exactSpecification = value;
    break;
  case OPT_name:
    if (std::optional<std::string> reason = checkKernelName(value))
      return invalid(flag, *reason);
    line.options.name = value;
    break;
  case OPT_vectorize:
    if (value.getAsInteger(10, lanes) || !ol::isLaneCount(lanes))
      return invalid(flag, "expected a power of two from 1 to 64");
    line.options.lanes = lanes;
    break;
  case OPT_threads:
    return parseCount(flag, ol::SmpAttr::maxThreads, line.options.threads);
  case OPT_cache:
    return parseCount(flag, Size::limit, line.options.cacheBytes);
  case OPT_mpi:
    return parseGrid(flag, line.options);
  case OPT_transposed:
  case OPT_transposed_with:
    if (flag->getNumValues() && !value.equals_insensitive("in") &&
        !value.equals_insensitive("out"))
      return invalid(flag, "expected out or in");
    line.options.transposed = value.equals_insensitive("in")
                                  ? ol::Transposed::In
                                  : ol::Transposed::Out;
    break;
  case OPT_metric:
    return parseMetric(flag, value, line.options.wisdomMetric);
  case OPT_wisdom:
    return parseText(flag, line.wisdom);
  case OPT_settings:
    line.options.settings = value;
    break;
  default:
    break;
  }
  return Error::success();
}

static Error parseSizes(const Arg *flag, int64_t most,
                        std::vector<int64_t> &sizes) {
  sizes.clear();
  StringRef text = StringRef(flag->getValue()).trim();
  if (text.equals_insensitive("none"))
    return Error::success();
  for (StringRef word : llvm::split(text, ','))
    if (word.trim().getAsInteger(10, sizes.emplace_back()) ||
        sizes.back() < 2 || sizes.back() > most)
      return invalid(flag, "expected sizes from 2 to " + Twine(most) +
                               " with commas between them, or none");
  return Error::success();
}

static Error parseLibraryFlag(const Arg *flag, CommandLine &line) {
  switch (flag->getOption().getID()) {
  case OPT_INPUT:
  case OPT_library:
    return Error::success();
  case OPT_name:
  case OPT_vectorize:
    return parseValue(flag, line);
  case OPT_output:
    return parseText(flag, line.output);
  case OPT_radices:
    return parseSizes(flag, LibraryOptions::largestRadix,
                      line.library->radices);
  case OPT_kernels:
    return parseSizes(flag, LibraryOptions::largestKernel,
                      line.library->kernels);
  case OPT_type:
    line.precisions.clear();
    for (StringRef word : llvm::split(flag->getValue(), ',')) {
      std::string type = word.trim().lower();
      if ((type != "f64" && type != "f32") ||
          llvm::is_contained(line.precisions, type))
        return invalid(flag, "a library takes f64, f32 or f64,f32");
      line.precisions.push_back(type);
    }
    return Error::success();
  default:
    return createStringError(flag->getSpelling().rtrim('=') +
                             " does not apply to a library");
  }
}

static Error parseLibrary(const InputArgList &list, bool tunes,
                          CommandLine &line) {
  if (tunes)
    return createStringError(
        "a library tunes itself when it plans; generate it "
        "with spiral-compile");
  line.library.emplace();
  line.precisions = {"f64"};
  for (const Arg *flag : list)
    if (Error error = parseLibraryFlag(flag, line))
      return error;
  if (line.output.empty() || line.output == "-")
    return createStringError(
        "--library needs a folder for its files: -o FOLDER");
  return Error::success();
}

llvm::Expected<std::optional<CommandLine>>
CommandLine::parse(ArrayRef<const char *> arguments, bool tunes) {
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
    table.printHelp(
        llvm::outs(),
        (getProgram(tunes) + " INPUT [flags] -o FILE").str().c_str(),
        "Generates a kernel. INPUT is a specification such as "
        "'DFT(1024)', or a .spl or .mlir file.");
    return std::nullopt;
  }
  if (list.hasArg(OPT_list_)) {
    return CommandLine{.ruleFiles = list.getAllArgValues(OPT_rules),
                       .lists = true};
  }
  if (list.hasArg(OPT_version)) {
    llvm::outs() << getProgram(tunes)
                 << " " SPIRAL_VERSION ", LLVM " LLVM_VERSION_STRING "\n";
    return std::nullopt;
  }

  std::vector<std::string> inputs = list.getAllArgValues(OPT_INPUT);
  if (inputs.size() != 1)
    return createStringError(
        "expected one input, such as 'DFT(1024)' in quotes, "
        "but found " +
        Twine(inputs.size()));
  CommandLine line{.input = inputs.front(),
                   .target = list.getLastArgValue(OPT_target, "host").str(),
                   .cpu = list.getLastArgValue(OPT_cpu).str(),
                   .printsStatistics = list.hasArg(OPT_stats),
                   .verifies = list.hasArg(OPT_verify)};
  if (list.hasArg(OPT_library)) {
    if (Error error = parseLibrary(list, tunes, line))
      return error;
    return line;
  }
  if (const Arg *flag = list.getLastArg(OPT_library_group))
    return createStringError(flag->getSpelling().rtrim('=') +
                             " needs --library");
  line.ruleFiles = list.getAllArgValues(OPT_rules);
  line.options.inPlace = list.hasArg(OPT_in_place);
  line.options.checksRules = list.hasArg(OPT_check_rules);
  line.options.ruleTrees = list.getLastArgValue(OPT_rule_tree);
  for (const Arg *flag : list) {
    bool isTuning = flag->getOption().matches(OPT_tuning);
    if (isTuning && !tunes)
      return createStringError(flag->getSpelling().rtrim('=') +
                               " is a flag of spiral-tune");
    if (Error error = isTuning ? parseTuning(flag, line)
                      : flag->getOption().matches(OPT_hardware)
                          ? parseHardware(flag, line)
                          : parseValue(flag, line))
      return error;
  }
  if (line.options.transposed != ol::Transposed::None && !line.options.ranks)
    return createStringError("--transposed needs --mpi");
  // An entry stands for a search of the whole space.
  if (!line.wisdom.empty() && list.hasArg(OPT_rule_tree, OPT_settings))
    return createStringError("--wisdom holds rule trees and settings, and so "
                             "excludes --rule-tree and --settings");
  if (Error error = chooseMetrics(list, tunes, line))
    return error;
  if (Error error = chooseTarget(list, tunes, line))
    return error;
  if (Error error = chooseHardware(list, line))
    return error;
  return line;
}
