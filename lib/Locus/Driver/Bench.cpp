//===- Bench.cpp - Building and running variants --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bench.h"

#include "Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using Kind = Result::Kind;
namespace fs = llvm::sys::fs;

/// The limit of a command while there is no baseline to compare with.
constexpr double firstTimeout = 600;

std::string Build::getKey() const {
  std::string text = settings.getKey();
  for (StringRef file : contents)
    text += ' ' + llvm::utohexstr(llvm::xxh3_64bits(file));
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

static Result fail(const Twine &reason) {
  return {.kind = Kind::Failed, .failure = reason.str()};
}

static Result fail(StringRef what, const Outcome &outcome) {
  if (outcome.end == Outcome::End::Stopped)
    return {Kind::Stopped};
  return fail(what + " " + outcome.describe());
}

Outcome Bench::execute(StringRef command, double mostSeconds) {
  if (command.empty())
    return {Outcome::End::Success};
  std::string folder = StringRef(mirror->locate("")).rtrim('/').str();
  std::string path =
      llvm::sys::Process::GetEnv("PATH").value_or("/usr/bin:/bin");
  return Command{.text = mirror->redirect(command),
                 .folder = folder,
                 .environment = {{"PATH", path + ":."},
                                 {"PWD", folder},
                                 {"TMPDIR", mirror->getScratch()}},
                 .mostSeconds = mostSeconds,
                 .shouldStop = shouldStop}
      .run();
}

static llvm::sys::TimePoint<> getDate(const Twine &path) {
  fs::file_status status;
  if (fs::status(path, status, /*follow=*/false) ||
      !fs::is_regular_file(status))
    return {};
  return status.getLastModificationTime();
}

Expected<Result> Bench::compile(const Build &build) {
  const Settings &settings = build.settings;
  if (!mirror)
    if (Error error = Mirror::create(line.inputs).moveInto(mirror))
      return error;
  std::vector<std::string> commands = {settings.prebuild, settings.build,
                                       settings.run, settings.check};
  for (const std::string &name : settings.outputs)
    commands.push_back('"' + name + '"');
  if (Error error = mirror->prepare(commands))
    return error;
  current.clear();
  // A build that hides its failure must not leave the last variant to be run.
  for (const std::string &product : std::exchange(products, {}))
    std::ignore = fs::remove(product);
  if (Error error = mirror->write(build.contents))
    return error;

  if (settings.prebuild != lastPrebuild) {
    Outcome outcome = execute(settings.prebuild, firstTimeout);
    if (!outcome.succeeded())
      return fail("prebuildcmd", outcome);
    lastPrebuild = settings.prebuild;
  }
  std::map<std::string, llvm::sys::TimePoint<>> dates;
  for (StringRef word : splitPaths(settings.run))
    if (std::string path = mirror->locate(unescape(word));
        !word.starts_with('/'))
      dates[path] = getDate(path);
  Outcome outcome = execute(
      settings.build,
      line.timeout.value_or(reference ? 60 + 20 * buildSeconds : firstTimeout));
  if (!outcome.succeeded())
    return fail("the build", outcome);
  for (const auto &[path, date] : dates)
    if (getDate(path) > date && fs::can_execute(path))
      products.push_back(path);
  buildSeconds = reference ? buildSeconds : outcome.seconds;
  current = build.getKey();
  return Result();
}

/// One run, whose time is the wall clock's.
Result Bench::run(const Settings &settings, bool mayCut,
                  Transcript &transcript) {
  // Or a run that writes nothing would pass with the files of the last.
  for (StringRef name : settings.outputs)
    if (!name.starts_with('/'))
      std::ignore = fs::remove(mirror->locate(name));

  double limit =
      line.timeout.value_or(reference ? 10 + 10 * firstSeconds : firstTimeout);
  double cut = mayCut ? 1 + 2 * leastSeconds : INFINITY;
  Outcome outcome = execute(settings.run, std::min(limit, cut));
  if (outcome.end == Outcome::End::Timeout && cut < limit)
    return {.kind = Kind::Slow,
            .failure =
                "the run was cut short, as it is far slower than the best"};
  if (!outcome.succeeded())
    return fail("the run", outcome);
  lastSeconds = outcome.seconds;

  transcript = {{"standard output", std::move(outcome.output)},
                {"standard error", std::move(outcome.errors)}};
  for (const std::string &name : settings.outputs)
    if (Error error = readContents(mirror->locate(name))
                          .moveInto(transcript["'" + name + "'"])) {
      llvm::consumeError(std::move(error));
      return fail("the run did not write '" + name + "'");
    }
  if (Outcome check =
          execute(settings.check, line.timeout.value_or(firstTimeout));
      !check.succeeded())
    return fail("checkcmd", check);
  return {.time = outcome.seconds};
}

Result Bench::runAndCheck(const Settings &settings, bool mayCut) {
  Transcript transcript;
  Result result = run(settings, mayCut, transcript);
  if (result.kind != Kind::Timed)
    return result;
  if (auto difference = reference->findDifference(transcript, settings)) {
    if (current != referenceKey) {
      doubted = difference->place;
      return fail("the output is wrong: " + difference->description);
    }
    warn(difference->place + " varies between runs of the baseline, and what "
                             "varies is not compared");
    reference->runs.push_back(transcript);
    findResults(settings);
  }
  if (hasReportedTime) {
    std::optional<double> time = findReportedTime(transcript, settings);
    if (!time)
      return fail("the run reported no time");
    result.time = *time;
  }
  leastSeconds = std::min(leastSeconds, lastSeconds);
  return result;
}

/// Runs the first build a second time, to learn what varies in its output.
Expected<Result> Bench::calibrate(const Settings &settings, Transcript first) {
  firstSeconds = lastSeconds;
  Transcript second;
  Result result = run(settings, /*mayCut=*/false, second);
  if (result.kind != Kind::Timed)
    return result;
  result.time = leastSeconds = std::min(firstSeconds, lastSeconds);

  double reported = std::min(findReportedTime(first, settings).value_or(0),
                             findReportedTime(second, settings).value_or(0));
  hasReportedTime = reported > 0;
  if (hasReportedTime)
    result.time = reported;
  else if (!settings.timePattern.value_or("").empty())
    return createStringError(
        "'timepattern' finds no time above 0 in the baseline's output");

  reference.emplace().runs = {std::move(first), std::move(second)};
  findResults(settings);
  return result;
}

void Bench::findResults(const Settings &settings) {
  if (!reference->findResults(settings) && settings.check.empty() &&
      !std::exchange(hasWarned, true))
    warn("the baseline prints no result that is the same in two runs, so "
         "variants are checked by little more than their exit status; print a "
         "checksum, or set 'outputs' or 'checkcmd'");
}

/// Two runs of the baseline may agree by chance, as on the minute of a date. So
/// it runs again where a variant is the first to differ. Returns whether its
/// output has turned out to vary.
Expected<bool> Bench::recheckBaseline() {
  constexpr size_t mostRuns = 12;
  std::string place = std::exchange(doubted, {});
  size_t runs = reference ? reference->runs.size() : 0;
  if (place.empty() || runs + confirmed.size() >= mostRuns ||
      confirmed.contains(place))
    return false;
  if (Error error = runAgain(referenceBuild).takeError())
    return error;
  if (reference->runs.size() > runs)
    return true;
  confirmed.insert(place);
  return false;
}

/// Fails if the commands passed over a source that the variant changes, or
/// over all sources.
Error Bench::checkUse(const Build &build) {
  auto all = llvm::seq(originals.size());
  bool readsAny =
      llvm::any_of(all, [&](size_t n) { return mirror->wasRead(n); });
  for (size_t n : all)
    if (!readsAny || (build.contents[n] != originals[n] && !mirror->wasRead(n)))
      return createStringError(
          "the commands of the Search block did not read '" + line.inputs[n] +
          "', so they would not measure its variants; they run in a copy of "
          "the working folder, and must rebuild from a path relative to that");
  return Error::success();
}

Expected<Result> Bench::measure(const Build &build,
                                const std::function<bool()> &stop) {
  shouldStop = stop;
  return withRechecks([&] { return buildAndRun(build); });
}

Expected<Result> Bench::withRechecks(function_ref<Expected<Result>()> attempt) {
  while (true) {
    Expected<Result> result = attempt();
    if (!result)
      return result;
    Expected<bool> varies = recheckBaseline();
    if (!varies)
      return varies.takeError();
    if (!*varies)
      return result;
  }
}

Expected<Result> Bench::buildAndRun(const Build &build) {
  Expected<Result> built = compile(build);
  if (!built || built->kind != Kind::Timed)
    return built;

  const Settings &settings = build.settings;
  Transcript first;
  Result best = reference ? runAndCheck(settings, /*mayCut=*/true)
                          : run(settings, /*mayCut=*/false, first);
  if (best.kind != Kind::Timed)
    return best;
  if (Error error = checkUse(build))
    return error;
  if (!reference) {
    referenceBuild = build;
    referenceKey = current;
    return calibrate(settings, std::move(first));
  }
  for (int64_t n = 1; n < settings.repeats; ++n) {
    Result next = runAndCheck(settings, /*mayCut=*/true);
    if (next.kind != Kind::Timed)
      return next;
    best.time = std::min(best.time, next.time);
  }
  return best;
}

Error Bench::keep() {
  // Without a known product, the program may well lie outside the mirror.
  if (products.empty() || !kept.insert(current).second)
    return Error::success();
  return mirror->stash(current);
}

void Bench::discard(const std::string &key) {
  if (kept.erase(key))
    mirror->discard(key);
}

Expected<Result> Bench::rerun(const Build &build) {
  shouldStop = nullptr;
  return withRechecks([&] { return runAgain(build); });
}

Expected<Result> Bench::runAgain(const Build &build) {
  std::string key = build.getKey();
  if (key != current && kept.contains(key)) {
    if (Error error = mirror->restore(current = key))
      return error;
  } else if (key != current) {
    Expected<Result> built = compile(build);
    if (!built || built->kind != Kind::Timed)
      return built;
    if (Error error = keep())
      return error;
  }
  return runAndCheck(build.settings, /*mayCut=*/false);
}
