//===- CoreTuning.cpp - Exploring the designs of a core -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tuning.h"

#include "CoreReport.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Execution/Synthesis.h"
#include "Search/Console.h"
#include "Support/Files.h"

#include "llvm/Support/WithColor.h"

#include <set>

using namespace spiral;
using search::Console;

/// Beyond this a bus is wider than most devices can feed.
constexpr int64_t widestExplored = 32;

/// The questions that the flags leave open, the cheapest answers first.
static search::Space getSpace(const CoreOptions &given, int64_t size) {
  auto widths = llvm::filter_to_vector(
      divisors(size), [](int64_t w) { return w <= widestExplored; });
  return [=](search::Chooser &chooser) {
    int64_t width =
        given.width ? *given.width : chooser.pick<int64_t>("width", widths);
    int64_t radix = given.radix ? *given.radix
                                : chooser.pick<int64_t>("radix", {4, 2, 8, 16});
    bool iterative =
        given.iterative ? *given.iterative : chooser.decide({"iterative", 2});
    return search::Candidate{{"width", std::to_string(width)},
                             {"radix", std::to_string(radix)},
                             {"iterative", iterative ? "true" : "false"}};
  };
}

static CoreOptions getOptions(const Design &design) {
  return {design.width, design.radix, design.iterative, /*isHardware=*/true};
}

namespace {
class Explorer {
public:
  Explorer(ModuleOp input, const CommandLine &line)
      : input(input), line(line) {}

  LogicalResult enumerate();
  void measure();

  CoreReport report;

private:
  double getSecondsLeft() const {
    return Console::isInterrupted()
               ? 0
               : line.tuning.budget - line.tuning.clock.seconds();
  }
  FailureOr<CoreCompilation> compile(const CoreOptions &core) {
    return CoreCompilation::create(input.clone(), line.options, core);
  }
  void add(const CoreOptions &core);
  void calibrate();

  ModuleOp input;
  const CommandLine &line;
  /// Radices that lead to one rule tree are one design.
  std::set<std::tuple<int64_t, bool, std::string>> seen;
};
} // namespace

void Explorer::add(const CoreOptions &options) {
  FailureOr<CoreCompilation> compilation = compile(options);
  if (failed(compilation))
    return;
  ol::StreamAttr tag = compilation->getDatapath().tag;
  std::string tree =
      compilation->getStatistics()->getString("rule_tree")->str();
  if (!seen.emplace(tag.getWidth(), tag.getIterative(), tree).second)
    return;
  const fixed::Core &core = compilation->getCore();
  auto resources = rtl::Resources::count(core.top);
  report.designs.push_back({compilation->getDatapath().size, tag.getWidth(),
                            tag.getRadix(), tag.getIterative(),
                            core.getLatency(), core.getCyclesPerFrame(),
                            resources, resources.estimate});
}

LogicalResult Explorer::enumerate() {
  // The model reports what is wrong with the input, whatever the design.
  CoreOptions model = line.core;
  model.isHardware = false;
  FailureOr<CoreCompilation> sample = compile(model);
  if (failed(sample))
    return failure();
  const fixed::Datapath &datapath = sample->getDatapath();
  report.type =
      llvm::formatv("fixed:{0}.{1}", datapath.bits, datapath.fraction);

  search::Landscape landscape{
      getSpace(line.core, datapath.size),
      [&](const search::Candidate &point) {
        // Not every radix has stages to reuse.
        ScopedDiagnosticHandler quiet(input.getContext(), [](Diagnostic &) {});
        add({std::stol(point.at("width")), std::stol(point.at("radix")),
             point.at("iterative") == "true", true});
        return 0.0;
      },
      [&] { return getSecondsLeft() <= 0 && !report.designs.empty(); },
      std::mt19937_64(line.tuning.seed)};
  search::searchExhaustively(landscape);
  if (getSecondsLeft() <= 0)
    llvm::WithColor::warning(llvm::errs(), "spiral-tune")
        << "the time ran out before all designs were listed; raise --budget\n";
  if (report.designs.empty())
    add(line.core);
  std::ranges::sort(report.designs, {}, [](const Design &design) {
    return std::tuple(design.width, design.radix, design.iterative);
  });
  return failure(report.designs.empty());
}

/// Scales the other estimates by how far those of the measured designs were
/// off.
void Explorer::calibrate() {
  for (auto cells : {&rtl::Area::luts, &rtl::Area::flipFlops}) {
    double measured = 1, estimated = 1;
    for (const Design &design : report.designs)
      if (design.isMeasured) {
        measured += design.area.*cells;
        estimated += design.resources.estimate.*cells;
      }
    for (Design &design : report.designs)
      if (!design.isMeasured)
        design.area.*cells = std::llround(design.resources.estimate.*cells *
                                          measured / estimated);
  }
}

/// Synthesises the Pareto front and then the rest, the smallest designs first.
void Explorer::measure() {
  auto warn = [](llvm::Error error) {
    llvm::WithColor::warning(llvm::errs(), "spiral-tune")
        << "areas are estimated, as " << llvm::toString(std::move(error))
        << '\n';
  };
  llvm::Expected<std::string> yosys = findYosys();
  if (!yosys)
    return warn(yosys.takeError());
  while (getSecondsLeft() >= 1) {
    std::vector<const Design *> front = report.getParetoFront();
    Design &next = *std::ranges::min_element(
        report.designs, {}, [&](const Design &design) {
          return std::tuple(design.isMeasured,
                            !llvm::is_contained(front, &design),
                            design.area.getSlices());
        });
    if (next.isMeasured)
      return;
    FailureOr<CoreCompilation> compilation = compile(getOptions(next));
    rtl::RTLModuleOp top = compilation->getCore().top;
    llvm::Expected<rtl::Area> area =
        synthesize(*yosys, *compilation->get(Artifact::Verilog), top.getName(),
                   std::max(std::ceil(getSecondsLeft()), 1.0));
    if (!area)
      return getSecondsLeft() > 0 ? warn(area.takeError())
                                  : llvm::consumeError(area.takeError());
    next.area = *area;
    next.isMeasured = true;
    calibrate();
  }
}

LogicalResult spiral::tuneCore(ModuleOp input, CommandLine &line,
                               std::string &summary) {
  Console console("spiral-tune");
  Explorer explorer(input, line);
  if (failed(explorer.enumerate()))
    return failure();
  explorer.measure();
  CoreReport &report = explorer.report;
  report.problem = llvm::json::fixUTF8(line.input);
  if (llvm::Error error = llvm::joinErrors(
          writeIfNamed(line.log,
                       [&] {
                         return llvm::formatv("{0:2}\n", llvm::json::Value(
                                                             report.getLog()))
                             .str();
                       }),
          writeIfNamed(line.report, [&] { return report.getPage(); })))
    return emitError(UnknownLoc::get(input.getContext()),
                     llvm::toString(std::move(error)));
  summary = report.getSummary();
  line.core = getOptions(report.getBest());
  return success();
}
