//===- Tuning.cpp - The search for the best variant -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "External.h"
#include "Journal.h"
#include "Progress.h"
#include "Project.h"
#include "Support/Refusal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using search::Console;
using Kind = Result::Kind;

namespace {
/// The baseline, or one of the best variants.
struct Contender {
  /// A value that so large a `share` of its times are below.
  double getQuantile(double share) const {
    return times[std::lround(share * (times.size() - 1))];
  }

  Variant variant;
  Build build;
  /// Ascending, and empty if it does not compete.
  std::vector<double> times;
};

class Tuning {
public:
  Tuning(Project &project, const CommandLine &line, Journal journal)
      : project(project), line(line), journal(std::move(journal)),
        bench(line, project.getOriginals()), progress(line) {}

  Expected<Variant> run();

private:
  search::Candidate visit(search::Chooser &chooser);
  double score(const search::Candidate &candidate);
  Expected<double> evaluate(const Variant &variant);
  Expected<Settings> getSettings(const Variant &variant);
  Error measureBaseline();
  Error enter(Contender contender);
  void resume();
  Error explore();
  Error race();
  Variant chooseWinner();
  void skip(Error error);
  bool isOutOfTime() const;
  bool isOver() const;

  Project &project;
  const CommandLine &line;
  Journal journal;
  Bench bench;
  Progress progress;

  /// By a hash of their calls and settings.
  std::map<std::string, Variant> unscored;
  std::map<std::string, double> scores;
  Contender baseline;
  bool hasTriedBaseline = false, hasApplied = false;
  /// The best first.
  std::vector<Contender> leaders;
  /// What an earlier run has used of the budget.
  double earlierSeconds = 0;
  /// How many points in a row gave nothing to build.
  size_t idlePoints = 0;
  std::string fault;
};
} // namespace

constexpr size_t mostLeaders = 3;
constexpr int leastRounds = 3, mostRounds = 7;

bool Tuning::isOutOfTime() const {
  // The final race needs time too.
  double round = (mostLeaders + 1) * bench.getLeastSeconds();
  double reserve =
      leaders.empty() ? 0 : bench.getFirstSeconds() + leastRounds * round;
  return earlierSeconds + line.clock.seconds() >=
         line.budget - std::min(reserve, 0.3 * line.budget);
}

bool Tuning::isOver() const {
  constexpr size_t mostIdlePoints = 100000, mostMistakes = 100;

  return !fault.empty() || Console::isInterrupted() ||
         journal.trials >= line.trials || idlePoints > mostIdlePoints ||
         (!hasApplied && progress.mistaken >= mostMistakes) ||
         // However slow the baseline, one of the first points gets its chance.
         ((!journal.entries.empty() || idlePoints > 10) && isOutOfTime());
}

//===----------------------------------------------------------------------===//
// One point
//===----------------------------------------------------------------------===//

void Tuning::skip(Error error) {
  bool isRefusal = error.isA<Refusal>();
  std::string message = llvm::toString(std::move(error));
  if (!Console::isInterrupted())
    progress.showError(message, isRefusal);
}

search::Candidate Tuning::visit(search::Chooser &chooser) {
  Expected<Variant> variant = project.interpreter->run(chooser);
  if (!variant) {
    skip(variant.takeError());
    return {};
  }
  // The first point that runs says how the baseline is built.
  if (!baseline.variant.settings)
    baseline.variant.settings = variant->settings;
  std::string id = llvm::utohexstr(
      llvm::xxh3_64bits(formatv("{0}", toJSON(*variant)).str()));
  if (!scores.contains(id))
    unscored.emplace(id, std::move(*variant));
  return {{"point", id}};
}

double Tuning::score(const search::Candidate &candidate) {
  bool wasOver = isOver();
  ++idlePoints;
  if (candidate.empty() || wasOver)
    return INFINITY;
  const std::string &id = candidate.begin()->second;
  auto [known, isNew] = scores.try_emplace(id, INFINITY);
  if (isNew)
    fault = llvm::toString(
        evaluate(unscored.extract(id).mapped()).moveInto(known->second));
  return known->second;
}

Expected<Settings> Tuning::getSettings(const Variant &variant) {
  if (!variant.settings)
    return createStringError(
        "'" + line.program +
        "' has search constructs, and so needs a Search block with 'buildcmd' "
        "and 'runcmd'");
  if (scores.size() == 1 && !hasTriedBaseline)
    Settings::checkSpelling(*variant.settings);
  return Settings::parse(*variant.settings);
}

Error Tuning::measureBaseline() {
  if (std::exchange(hasTriedBaseline, true))
    return Error::success();
  Expected<Settings> settings = getSettings(baseline.variant);
  if (!settings)
    return settings.takeError();
  baseline.build = {project.getOriginals(), settings->forBaseline()};
  Expected<Result> result = bench.measure(baseline.build, nullptr);
  if (!result || result->kind == Kind::Stopped)
    return result.takeError();
  if (result->kind != Kind::Timed && settings->measuresOriginal)
    return createStringError("the baseline failed: " + result->failure);
  if (result->kind != Kind::Timed) {
    warn("the baseline failed, so outputs are compared with that of the first "
         "variant that works");
    return Error::success();
  }
  progress.usesWallClock = bench.usesWallClock();
  if (!settings->measuresOriginal)
    return Error::success();
  baseline.times = {result->time};
  progress.showBaseline(result->time);
  return bench.keep();
}

/// Makes `contender`, which has just been measured, a leader if it is one.
Error Tuning::enter(Contender contender) {
  auto place =
      std::ranges::upper_bound(leaders, contender.times, {}, &Contender::times);
  if (place - leaders.begin() == mostLeaders)
    return Error::success();
  leaders.insert(place, std::move(contender));
  if (leaders.size() > mostLeaders) {
    bench.discard(leaders.back().build.getKey());
    leaders.pop_back();
  }
  return bench.keep();
}

Expected<double> Tuning::evaluate(const Variant &variant) {
  Build build;
  if (Error error = getSettings(variant).moveInto(build.settings))
    return error;
  if (Error error = project.realize(variant).moveInto(build.contents)) {
    skip(std::move(error));
    return INFINITY;
  }
  hasApplied = true;
  if (Error error = measureBaseline())
    return error;
  std::string key = build.getKey();
  if (!baseline.times.empty() && key == baseline.build.getKey())
    return baseline.times.front();
  if (auto known = journal.entries.find(key); known != journal.entries.end())
    return known->second.result.time;

  Expected<Result> result = bench.measure(
      build, [&] { return !journal.entries.empty() && isOutOfTime(); });
  if (!result)
    return result.takeError();
  if (result->kind == Kind::Stopped)
    return INFINITY;
  bool isTimed = result->kind == Kind::Timed;
  journal.entries[key] = {*result, isTimed ? variant : Variant()};
  ++journal.trials;
  journal.seconds = earlierSeconds + line.clock.seconds();
  if (Error error = journal.write())
    return error;
  idlePoints = 0;
  progress.usesWallClock = bench.usesWallClock();
  progress.showTrial(variant, *result);
  if (isTimed)
    if (Error error = enter({variant, std::move(build), {result->time}}))
      return error;
  return result->time;
}

//===----------------------------------------------------------------------===//
// The search
//===----------------------------------------------------------------------===//

/// Takes over the leaders of an earlier run, and what it used of equal limits.
void Tuning::resume() {
  std::string limits = formatv("{0} s, {1} trials", line.budget, line.trials);
  if (std::exchange(journal.limits, limits) != limits)
    journal.seconds = journal.trials = 0;
  earlierSeconds = journal.seconds;
  if (journal.entries.empty())
    return;
  progress.say() << "resuming from '" << journal.path << "', which knows "
                 << journal.entries.size() << " of the variants\n";

  std::multimap<double, std::string> ranking;
  for (const auto &[key, entry] : journal.entries)
    if (entry.result.kind == Kind::Timed &&
        entry.variant.calls.size() == project.regions)
      ranking.emplace(entry.result.time, key);
  for (const auto &[time, key] : ranking) {
    if (leaders.size() == mostLeaders)
      break;
    const Variant &variant = journal.entries[key].variant;
    auto contents = llvm::expectedToOptional(project.realize(variant));
    auto settings = llvm::expectedToOptional(getSettings(variant));
    // A file that one of its steps reads may have changed.
    if (contents && settings && Build{*contents, *settings}.getKey() == key)
      leaders.push_back({variant, {*contents, *settings}, {time}});
  }
  hasApplied = !leaders.empty();
  progress.best = hasApplied ? leaders.front().times.front() : INFINITY;
}

Error Tuning::explore() {
  search::Landscape landscape{
      .space = [&](search::Chooser &chooser) { return visit(chooser); },
      .score = [&](const search::Candidate &point) { return score(point); },
      .isOver = [&] { return isOver(); },
      .random = std::mt19937_64(line.seed)};
  // Whatever the strategy, the baseline has the settings of the first point.
  landscape.at({});
  progress.refused = progress.mistaken = 0;
  if (!line.searchCommand.empty()) {
    if (Error error = searchByCommand(line.searchCommand, line.seed, landscape))
      return error;
  } else if (line.strategy) {
    line.strategy->run(landscape);
  } else {
    search::searchDynamically(landscape);
    search::searchExhaustively(landscape);
  }
  if (!fault.empty())
    return createStringError(fault);
  if (!hasApplied && progress.mistaken)
    return createStringError("no point of '" + line.program +
                             "' could be applied");
  return Error::success();
}

/// The best of many noisy times is likely to be a lucky one, so the leaders
/// and the baseline are timed again, in turns.
Error Tuning::race() {
  if (leaders.empty() || Console::isInterrupted())
    return Error::success();
  if (!baseline.variant.settings)
    baseline.variant.settings = leaders.front().variant.settings;
  if (Error error = measureBaseline())
    return error;
  std::vector<Contender *> field;
  if (!baseline.times.empty())
    field.push_back(&baseline);
  llvm::append_range(field, llvm::make_pointer_range(leaders));

  for (int round = 0; round < mostRounds && field.size() > 1; ++round) {
    if (round >= leastRounds &&
        earlierSeconds + line.clock.seconds() > line.budget)
      break;
    double least = INFINITY;
    for (Contender *contender : field) {
      Expected<Result> result = bench.rerun(contender->build);
      if (!result || result->kind == Kind::Stopped)
        return result.takeError();
      std::vector<double> &times = contender->times;
      if (result->kind != Kind::Timed) {
        if (contender == &baseline)
          return createStringError("the baseline failed: " + result->failure);
        progress.say() << "dropped [" << contender->variant.choices
                       << "]: " << result->failure << '\n';
        times.clear();
        continue;
      }
      times.insert(llvm::upper_bound(times, result->time), result->time);
      least = std::min(least, times.front());
    }
    llvm::erase_if(field, [&](const Contender *contender) {
      return contender->times.empty() || contender->times.front() > 2 * least;
    });
  }
  return Error::success();
}

Variant Tuning::chooseWinner() {
  llvm::erase_if(leaders, [](const Contender &c) { return c.times.empty(); });
  auto best = std::ranges::min_element(
      leaders, {}, [](const Contender &c) { return c.getQuantile(0.5); });
  // Starting a process takes a varying millisecond or so.
  double jitter = bench.usesWallClock() ? 1e-3 : 0;
  if (best == leaders.end() ||
      (!baseline.times.empty() &&
       best->getQuantile(0.75) + jitter >= 0.98 * baseline.getQuantile(0.25))) {
    progress.say() << "no variant is better than the baseline, which is the "
                      "result\n";
    baseline.variant.calls.resize(project.regions);
    return baseline.variant;
  }
  double time = best->getQuantile(0.5);
  raw_ostream &os = progress.say() << "the winner is [" << best->variant.choices
                                   << "]: " << progress.format(time);
  if (!baseline.times.empty() && time > 0)
    os << formatv(", {0:f2} times as fast as the baseline",
                  baseline.getQuantile(0.5) / time);
  os << '\n';
  return best->variant;
}

Expected<Variant> Tuning::run() {
  resume();
  if (Error error = explore())
    return error;
  if (Error error = race())
    return error;
  progress.showTotals();
  if (Console::isInterrupted()) {
    progress.say() << "interrupted; the same command resumes the search\n";
    if (progress.built == 0 || leaders.empty())
      return createStringError("there is no result yet");
  } else if (!journal.entries.empty()) {
    // The next search starts with its limits unused.
    journal.limits.clear();
    if (Error error = journal.write())
      return error;
  }
  return chooseWinner();
}

Expected<Variant> locus::findWinner(Project &project, const CommandLine &line,
                                    StringRef statePath) {
  auto journal = Journal::read(statePath, project, line);
  if (!journal)
    return journal.takeError();
  return Tuning(project, line, std::move(*journal)).run();
}
