//===- Tuner.cpp - A search within a budget -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Tuner.h"
#include "Search/Isolation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::search;
using llvm::Expected;
namespace json = llvm::json;

double Trial::get(llvm::StringRef metric) const {
  auto value = values.find(metric);
  return value == values.end() ? INFINITY : value->second;
}

//===----------------------------------------------------------------------===//
// One candidate
//===----------------------------------------------------------------------===//

/// A line of JSON, and then the artifact.
static std::string encode(const Measurement &measurement) {
  json::Object values;
  for (const auto &[metric, value] : measurement.values)
    values[metric] = value;
  return llvm::formatv("{0}\n", json::Value(std::move(values))).str() +
         measurement.artifact;
}

static Expected<Measurement> decode(Expected<std::string> text) {
  if (!text)
    return text.takeError();
  auto [line, artifact] = llvm::StringRef(*text).split('\n');
  auto values = json::parse<std::map<std::string, double>>(line);
  if (!values)
    return values.takeError();
  return Measurement{{values->begin(), values->end()}, artifact.str()};
}

uint32_t Tuner::hash(const Candidate &candidate) const {
  std::string text = std::to_string(llvm::xxh3_64bits(trials[0].artifact));
  for (llvm::StringRef value : llvm::make_second_range(candidate))
    (text += '\n') += value;
  return llvm::xxh3_64bits(text);
}

bool Tuner::isOver() const {
  return options.clock.seconds() >= deadline || options.isInterrupted() ||
         !fault.empty();
}

/// The trial of `candidate`, or null if the search ended first.
const Trial *Tuner::evaluate(const Candidate &candidate) {
  if (auto known = byCandidate.find(candidate); known != byCandidate.end())
    return known->second;

  Stopwatch watch;
  Expected<Measurement> result = decode(runIsolated(
      [&]() -> Expected<std::string> {
        Expected<Measurement> measurement =
            evaluator.measure(candidate, best ? &trials[0] : nullptr, best);
        if (!measurement)
          return measurement.takeError();
        return encode(*measurement);
      },
      [&] { return isOver() || watch.seconds() > timeout; }));
  if (!result && isOver()) {
    llvm::consumeError(result.takeError());
    return nullptr;
  }

  Trial &trial = trials.emplace_back();
  byCandidate[trial.candidate = candidate] = &trial;
  trial.seconds = options.clock.seconds();
  if (!result) {
    trial.failure = llvm::toString(result.takeError());
  } else if (auto same = byArtifact.find(result->artifact);
             same != byArtifact.end()) {
    // Or strategies would chase the noise between equal programs.
    trial.values = same->second->values;
  } else {
    static_cast<Measurement &>(trial) = std::move(*result);
    byArtifact[trial.artifact] = &trial;
  }

  if (!best && trial.values.contains(timeMetric))
    untunedSeconds = std::exchange(trial.values[timeMetric.str()], 1);
  if (trial.failure.empty()) {
    memory.scores[hash(candidate)] = trial.get(options.metric);
    if (!best || trial.get(options.metric) < best->get(options.metric))
      best = &trial;
  }
  if (best)
    fault = llvm::toString(observer(trial));
  return &trial;
}

/// The two metrics, relative to the untuned candidate's, in a weighted sum.
double Tuner::score(const Candidate &candidate, double rivalWeight) {
  if (options.rivalMetric.empty() && !byCandidate.contains(candidate))
    if (auto known = memory.scores.find(hash(candidate));
        known != memory.scores.end())
      return remembered[candidate] = known->second;

  const Trial *trial = evaluate(candidate);
  if (!trial || !trial->failure.empty())
    return INFINITY;
  if (rivalWeight == 0)
    return trial->get(options.metric);
  auto relative = [&](llvm::StringRef metric) {
    double unit = std::abs(trials[0].get(metric));
    return trial->get(metric) / (unit == 0 ? 1 : unit);
  };
  return std::lerp(relative(options.metric), relative(options.rivalMetric),
                   rivalWeight);
}

//===----------------------------------------------------------------------===//
// The search
//===----------------------------------------------------------------------===//

llvm::Error Tuner::run(Observer observe) {
  observer = observe;
  Landscape landscape{.space = space,
                      .isOver = [&] { return isOver(); },
                      .random = std::mt19937_64(options.seed)};

  // Without a candidate to compare with, only the budget tells a hang.
  timeout = options.timeout.value_or(std::max(options.budget, 600.0));
  Stopwatch watch;
  const Trial *untuned = evaluate(landscape.at({}).candidate);
  if (!best)
    return llvm::createStringError(
        untuned ? "the untuned candidate failed: " + untuned->failure
                : "interrupted before the first candidate");
  timeout = options.timeout.value_or(std::max(3.0, 10 * watch.seconds()));

  // However short the budget, a search must not lose what the last one found.
  const Trial *previous = memory.winner ? evaluate(*memory.winner) : nullptr;

  // The final race and building the winner again need time too.
  bool isTimed = options.uses(timeMetric);
  double start = options.clock.seconds();
  double end = options.budget - watch.seconds() -
               (isTimed ? std::min(0.07 * options.budget, 5.0) : 0);
  int phases = options.rivalMetric.empty() ? 1 : 3;
  for (int phase = 0; phase < phases; ++phase) {
    deadline = std::lerp(start, end, (phase + 1.0) / phases);
    landscape.score = [=, this](const Candidate &candidate) {
      return score(candidate, phase / 2.0);
    };
    options.strategy->run(landscape);
  }
  deadline = INFINITY;
  if (!fault.empty())
    return llvm::createStringError(fault);
  if (isTimed)
    raceFinalists(previous);
  return llvm::Error::success();
}

/// The best of many noisy scores is likely to be a lucky one, so the leaders
/// are timed again, for longer and side by side.
void Tuner::raceFinalists(const Trial *previous) {
  constexpr size_t mostLeaders = 8;
  std::vector<const Trial *> leaders;
  for (const Trial &trial : trials)
    if (!trial.artifact.empty())
      leaders.push_back(&trial);
  std::ranges::stable_sort(leaders, {}, [&](const Trial *trial) {
    return trial->get(options.metric);
  });
  leaders.resize(std::min(leaders.size(), mostLeaders));

  llvm::SetVector<const Trial *> field;
  field.insert(&trials[0]);
  if (previous && !previous->artifact.empty())
    field.insert(previous);
  field.insert_range(leaders);
  double duration =
      isOver() ? 0.1 : std::clamp(0.05 * options.budget, 0.02, 4.0);
  Stopwatch watch;
  Expected<std::string> text = runIsolated(
      [&]() -> Expected<std::string> {
        auto seconds = evaluator.race(field.getArrayRef(), duration);
        if (!seconds)
          return seconds.takeError();
        return llvm::formatv("{0}", json::Value(*seconds)).str();
      },
      [&] { return watch.seconds() > duration + field.size() * timeout; });
  auto seconds = text ? json::parse<std::vector<double>>(*text)
                      : Expected<std::vector<double>>(text.takeError());
  // The scores of the search then stand.
  if (!seconds)
    return llvm::consumeError(seconds.takeError());

  finalists.assign(field.begin(), field.end());
  untunedSeconds = seconds->front();
  for (auto [trial, own] : llvm::zip_equal(field, *seconds))
    byCandidate[trial->candidate]->values[timeMetric.str()] =
        own / untunedSeconds;
  if (options.metric == timeMetric)
    best = field[llvm::min_element(*seconds) - seconds->begin()];
}

std::vector<const Trial *> Tuner::getParetoFront() const {
  std::vector<const Trial *> sorted, front;
  for (const Trial &trial : trials)
    if (!trial.artifact.empty())
      sorted.push_back(&trial);
  std::ranges::stable_sort(sorted, {}, [&](const Trial *trial) {
    return std::pair(trial->get(options.metric),
                     trial->get(options.rivalMetric));
  });
  for (const Trial *trial : sorted)
    if (front.empty() || trial->get(options.rivalMetric) <
                             front.back()->get(options.rivalMetric))
      front.push_back(trial);
  return front;
}
