//===- Report.cpp - What a search tells its user --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::search;
using llvm::formatv;
using llvm::StringRef;
namespace json = llvm::json;

static std::string formatSeconds(double seconds) {
  const char *const units[] = {"ns", "µs", "ms", "s"};
  double amount = seconds * 1e9;
  const auto *unit = std::begin(units);
  for (; amount >= 1000 && unit + 1 != std::end(units); ++unit)
    amount /= 1000;
  return formatv("{0} {1}", llvm::format("%.3g", amount), *unit);
}

std::string Report::format(StringRef metric, double value) const {
  if (metric == timeMetric)
    return formatSeconds(value * tuner.getUntunedSeconds());
  auto unit = units.find(metric);
  return formatv("{0}{1}",
                 llvm::format(std::abs(value) >= 1000 ? "%.0f" : "%.4g", value),
                 unit == units.end() ? "" : " " + unit->second);
}

std::string Report::describeBest() const {
  StringRef metric = tuner.getOptions().metric;
  double best = tuner.getBest().get(metric);
  if (metric != timeMetric)
    return formatv("{0} (untuned {1})", format(metric, best),
                   format(metric, tuner.getTrials()[0].get(metric)));
  return formatv("{0}, {1:f1} Gflop/s, {2:f2}x untuned", format(metric, best),
                 operations / (best * tuner.getUntunedSeconds()) / 1e9,
                 1 / best);
}

static size_t countFailures(const Tuner &tuner) {
  return llvm::count_if(tuner.getTrials(), [](const Trial &trial) {
    return !trial.failure.empty();
  });
}

std::string Report::describeEffort() const {
  std::string text = formatv(
      "{0} candidates in {1:f1} s by {2}", tuner.getTrials().size(),
      tuner.getOptions().clock.seconds(), tuner.getOptions().strategy->name);
  if (size_t failures = countFailures(tuner))
    text += formatv(", {0} failed", failures);
  if (size_t remembered = tuner.countRemembered())
    text += formatv(", and {0} known from wisdom", remembered);
  return text;
}

std::string Report::getProgress() const {
  const TuningOptions &options = tuner.getOptions();
  return formatv("{0} candidates, best {1}, {2:f0} s left",
                 tuner.getTrials().size(), describeBest(),
                 std::max(options.budget - options.clock.seconds(), 0.0));
}

void Report::printSummary(llvm::raw_ostream &os) const {
  auto printChoices = [&](const Trial &trial, unsigned indent) {
    for (const auto &[name, value] : trial.candidate)
      if (!value.empty())
        os.indent(indent) << name << ": " << value << '\n';
  };
  os << formatv("{0}, {1}, {2}: {3}\n", key.problem, key.type, key.cpu,
                describeEffort())
     << "best: " << describeBest() << '\n';
  printChoices(tuner.getBest(), 2);

  const TuningOptions &options = tuner.getOptions();
  if (options.rivalMetric.empty())
    return;
  os << formatv("Pareto front of {0} and {1}:\n", options.metric,
                options.rivalMetric);
  for (const Trial *trial : tuner.getParetoFront()) {
    os << formatv("  {0}, {1}\n",
                  format(options.metric, trial->get(options.metric)),
                  format(options.rivalMetric, trial->get(options.rivalMetric)));
    printChoices(*trial, 4);
  }
}

static json::Object getRecord(const Trial &trial, const Tuner &tuner) {
  json::Object object{{"at", trial.seconds}};
  for (const auto &[name, value] : trial.candidate)
    object[name] = value;
  for (const auto &[metric, value] : trial.values)
    object[metric] =
        metric == timeMetric ? value * tuner.getUntunedSeconds() : value;
  if (!trial.failure.empty())
    object["failure"] = json::fixUTF8(trial.failure);
  return object;
}

json::Object Report::getLog() const {
  auto describeAll = [&](auto &&trials) {
    json::Array array;
    for (const Trial &trial : trials)
      array.push_back(getRecord(trial, tuner));
    return array;
  };
  const TuningOptions &options = tuner.getOptions();
  json::Object log{{"version", 1},
                   {"problem", key.problem},
                   {"type", key.type},
                   {"tags", key.tags},
                   {"cpu", key.cpu},
                   {"metric", options.metric},
                   {"search", options.strategy->name},
                   {"seed", options.seed},
                   {"budget", options.budget},
                   {"seconds", options.clock.seconds()},
                   {"remembered", tuner.countRemembered()},
                   {"candidates", describeAll(tuner.getTrials())},
                   {"finalists", describeAll(llvm::make_pointee_range(
                                     tuner.getFinalists()))},
                   {"best", getRecord(tuner.getBest(), tuner)}};
  if (!options.rivalMetric.empty()) {
    std::vector<const Trial *> front = tuner.getParetoFront();
    log["pareto"] = describeAll(llvm::make_pointee_range(front));
  }
  return log;
}
