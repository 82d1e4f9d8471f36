//===- RemoteTuning.cpp - Tuning through a folder -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The folder has a launcher for each candidate, `runner.c`, and `run.sh`, which
// writes `timings.txt`. `candidates.json` says what they were made from.
//
//===----------------------------------------------------------------------===//

#include "Derivation.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Choices.h"
#include "Execution/Programs.h"
#include "Execution/Reference.h"
#include "Search/Strategies.h"
#include "Support/Files.h"
#include "Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::search;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
namespace json = llvm::json;

constexpr int64_t folderVersion = 1;

constexpr const char *script = R"sh(#!/bin/sh
# Times the candidates. It needs only a C compiler and the GPU's driver.
cd "$(dirname "$0")" || exit 1
rm -f first.bin timings.txt
for candidate in {0}; do
  if "${{CC:-cc}" -O1 -pthread -DKERNEL="\"$candidate\"" runner.c -o runner \
    -ldl -lm && result=$(./runner time first.bin); then
    echo "$candidate $result" >> timings.txt
  elif [ -e timings.txt ]; then
    echo "$candidate failed" >> timings.txt
  else
    # The others are compared with the first.
    exit 1
  fi
done
rm -f first.bin runner
)sh";

namespace {
/// A candidate, and the name of its file, which includes a hash of its
/// contents.
struct Entry {
  std::string file;
  Candidate choices;
  double seconds = INFINITY;
};

class RemoteTuner {
public:
  RemoteTuner(ModuleOp input, const CommandLine &line, const Backend &backend,
              Compilation &sample)
      : input(input), line(line), backend(backend), sample(sample),
        module(input.clone()), kernel(*prepareKernel(*module, line.options)),
        key(ol::getWisdomKey(kernel,
                             getRequest(line.options, backend, timeMetric))),
        space(kernel, {}, ol::ChosenBy::Time) {}

  Expected<Tuned> run();

private:
  json::Object describeProblem() const;
  Expected<size_t> write(StringRef folder);
  Expected<std::vector<Entry>> readCandidates(const std::string &path) const;
  Error readTimings(const std::string &path,
                    MutableArrayRef<Entry> entries) const;
  Expected<Tuned> choose(StringRef folder);

  ModuleOp input;
  const CommandLine &line;
  const Backend &backend;
  Compilation &sample;
  OwningOpRef<ModuleOp> module;
  func::FuncOp kernel;
  WisdomKey key;
  ol::FunctionSpace space;
};
} // namespace

json::Object RemoteTuner::describeProblem() const {
  return json::Object{{"problem", key.problem},
                      {"type", key.type},
                      {"tags", key.tags},
                      {"cpu", key.cpu}};
}

/// Writes the candidates in the order in which the cost model expects them.
Expected<size_t> RemoteTuner::write(StringRef folder) {
  if (std::error_code code = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, code);
  OutputFiles files;
  SmallVector<std::string> contents, names;
  std::string fault;
  auto add = [&](const Twine &name, std::string text) {
    fault = fault.empty()
                ? llvm::toString(files.add((folder + "/" + name).str()))
                : fault;
    contents.push_back(std::move(text));
  };

  json::Array listed;
  DenseSet<uint64_t> hashes;
  auto addCandidate = [&](const Candidate &candidate) {
    // Any but the untuned one may fail to compile.
    ScopedDiagnosticHandler quiet(input.getContext(), [&](Diagnostic &) {
      return success(!names.empty());
    });
    CompileOptions options = line.options;
    options.choices = candidate;
    FailureOr<Compilation> compilation =
        Compilation::create(input.clone(), options, backend);
    std::string code =
        failed(compilation) ? "" : compilation->get(Artifact::C).value_or("");
    if (uint64_t hash = llvm::xxh3_64bits(code);
        !code.empty() && hashes.insert(hash).second) {
      names.push_back(formatv("{0:D4}-{1:x-8}.c", names.size(),
                              static_cast<uint32_t>(hash)));
      add(names.back(), std::move(code));
      json::Object choices;
      for (const auto &[name, text] : candidate)
        choices[name] = text;
      listed.push_back(json::Object{{"file", names.back()},
                                    {"choices", std::move(choices)}});
    }
    if (names.empty())
      fault = "the untuned kernel does not compile";
    return 0;
  };
  auto isOver = [&] {
    return !fault.empty() ||
           std::ssize(names) >= line.candidates.value_or(64) ||
           (!names.empty() && line.tuning.clock.seconds() > line.tuning.budget);
  };
  Landscape landscape{std::ref(space), addCandidate, isOver,
                      std::mt19937_64(line.tuning.seed)};
  searchExhaustively(landscape);

  json::Value manifest = json::Object{{"version", folderVersion},
                                      {"key", describeProblem()},
                                      {"candidates", std::move(listed)}};
  add("candidates.json", formatv("{0:2}\n", manifest));
  add("runner.c", sample.get(Artifact::Runner).value_or(""));
  add("run.sh", formatv(script, llvm::join(names, " \\\n  ")));
  if (Error error =
          fault.empty() ? files.commit(contents) : createStringError(fault))
    return error;
  return names.size();
}

Expected<std::vector<Entry>>
RemoteTuner::readCandidates(const std::string &path) const {
  auto text = readSource(path, /*limitsNesting=*/true);
  if (!text)
    return text.takeError();
  Expected<json::Value> manifest = json::parse((*text)->getBuffer());
  if (!manifest)
    return llvm::createFileError(path, manifest.takeError());
  const json::Object *fields = manifest->getAsObject();
  const json::Array *listed = fields ? fields->getArray("candidates") : nullptr;
  if (!listed || listed->empty() || !fields->getObject("key") ||
      fields->getInteger("version") != folderVersion)
    return createStringError("'" + path +
                             "' is no list of candidates of version " +
                             Twine(folderVersion));
  if (*fields->getObject("key") != describeProblem())
    return createStringError(formatv("'{0}' is for {1}, but this is {2}", path,
                                     *fields->get("key"),
                                     json::Value(describeProblem())));

  std::vector<Entry> entries;
  for (const json::Value &value : *listed) {
    json::Path::Root root("a candidate");
    json::ObjectMapper mapper(value, root);
    Entry &entry = entries.emplace_back();
    if (!mapper || !mapper.map("file", entry.file) ||
        !mapper.map("choices", entry.choices))
      return llvm::createFileError(path, root.getError());
  }
  return entries;
}

/// Gives their times to the entries that agree with the first.
Error RemoteTuner::readTimings(const std::string &path,
                               MutableArrayRef<Entry> entries) const {
  if (!llvm::sys::fs::exists(path))
    return createStringError(
        "there is no '" + path +
        "'; run.sh writes it, on the machine with the GPU");
  auto text = readSource(path, /*limitsNesting=*/false);
  if (!text)
    return text.takeError();
  // Each of the two results may be that far from the truth.
  Value formula = sample.getDefinition();
  double bound = (formula ? 2 * errorBound(formula) : 100) *
                 epsilonOf(sample.getInterface().arrays.front().real);
  for (llvm::line_iterator row(**text); !row.is_at_end(); ++row) {
    SmallVector<StringRef> words;
    llvm::SplitString(*row, words);
    if (words.empty())
      continue;
    Entry *entry = std::ranges::find(entries, words.front(), &Entry::file);
    auto refuse = [&](const Twine &reason) {
      return llvm::createFileError(path, row.line_number(),
                                   createStringError(reason));
    };
    if (entry == entries.end())
      return refuse("'" + words.front() +
                    "' is no candidate of this folder; run run.sh again");
    if (words.size() == 2 && words[1] == "failed")
      continue;
    double seconds = 0, distance = 0;
    if (words.size() != 3 || !llvm::to_float(words[1], seconds) ||
        !llvm::to_float(words[2], distance) || !(seconds > 0))
      return refuse("expected a file, its seconds and its distance from the "
                    "first result");
    if (distance <= bound)
      entry->seconds = seconds;
  }
  if (!std::isfinite(entries.front().seconds))
    return createStringError("'" + path +
                             "' has no time for the untuned kernel, " +
                             entries.front().file);
  return Error::success();
}

Expected<Tuned> RemoteTuner::choose(StringRef folder) {
  std::vector<Entry> entries;
  if (Error error =
          readCandidates((folder + "/candidates.json").str()).moveInto(entries))
    return error;
  if (Error error = readTimings((folder + "/timings.txt").str(), entries))
    return error;
  // A smaller gain than this is noise.
  constexpr double margin = 0.99;
  const Entry &untuned = entries.front(),
              *best = &*std::ranges::min_element(entries, {}, &Entry::seconds);
  if (best->seconds > margin * untuned.seconds)
    best = &untuned;

  CompileOptions options = line.options;
  options.choices = best->choices;
  if (failed(Compilation::create(input.clone(), options, backend)))
    return createStringError("the choices of " + best->file +
                             " do not compile");
  auto record = [&](Wisdom &wisdom) {
    WisdomEntry *entry = wisdom.find(key);
    *(entry ? entry : &wisdom.entries.emplace_back()) = {
        key, ol::getFittedName(space.getFitted(best->choices)), best->choices,
        best->seconds / untuned.seconds};
  };
  if (Error error = line.wisdom.empty() ? Error::success()
                                        : Wisdom::update(line.wisdom, record))
    return error;
  return Tuned{best->choices,
               formatv("{0} of {1} candidates ran and were right\nuntuned: "
                       "{2:f1} us\nbest: {3:f1} us, {4}\n",
                       llvm::count_if(entries,
                                      [](const Entry &entry) {
                                        return std::isfinite(entry.seconds);
                                      }),
                       entries.size(), 1e6 * untuned.seconds,
                       1e6 * best->seconds, describe(best->choices))};
}

Expected<Tuned> RemoteTuner::run() {
  int64_t bytes = getSharedBytes(line.options, *backend.getDevice());
  space.fix(line.options.ruleTrees, line.options.settings);
  // A given rule tree is one for the usual tag.
  space.offerSharedMemory(
      ArrayRef({bytes, (bytes + 1) / 2, (bytes + 3) / 4})
          .take_front(line.options.ruleTrees.empty() ? 3 : 1));
  if (!line.importFolder.empty())
    return choose(line.importFolder);

  Expected<TemporaryFolder> temporary = TemporaryFolder::create();
  if (!temporary)
    return temporary.takeError();
  std::string folder =
      line.exportFolder.empty() ? *temporary / "candidates" : line.exportFolder;
  Expected<size_t> count = write(folder);
  if (!count)
    return count.takeError();
  if (!line.exportFolder.empty())
    return Tuned{
        {},
        formatv(
            "wrote {0} candidates; on the machine with the GPU run\n  sh "
            "{1}/run.sh\n"
            "and then repeat this command with --import in place of --export\n",
            *count, folder)};
  if (llvm::errorToBool(execute({"/bin/sh", folder + "/run.sh"})))
    return createStringError("cannot time kernels on this machine; --export "
                             "writes them for another");
  return choose(folder);
}

FailureOr<Tuned> spiral::tuneRemotely(ModuleOp input, const CommandLine &line,
                                      const Backend &backend) {
  // This reports what is wrong with the input.
  FailureOr<Compilation> sample =
      Compilation::create(input.clone(), line.options, backend);
  if (failed(sample))
    return failure();
  Expected<Tuned> tuned = RemoteTuner(input, line, backend, *sample).run();
  if (!tuned)
    return emitError(UnknownLoc::get(input.getContext()),
                     llvm::toString(tuned.takeError()));
  return std::move(*tuned);
}
