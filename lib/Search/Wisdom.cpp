//===- Wisdom.cpp - The results of searches, in a file --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Wisdom.h"
#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLTraits.h"

#include <sys/file.h>
#include <unistd.h>

using namespace spiral;
using namespace spiral::search;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace yaml = llvm::yaml;

using Scores = std::map<uint32_t, double>;

LLVM_YAML_IS_STRING_MAP(std::string)
LLVM_YAML_IS_SEQUENCE_VECTOR(WisdomEntry)

/// One line of `hash=score`, as nobody reads these.
template <>
struct yaml::ScalarTraits<Scores> {
  static void output(const Scores &scores, void *, llvm::raw_ostream &os) {
    llvm::ListSeparator space(" ");
    for (auto [hash, score] : scores)
      os << space << llvm::format("%08x=%.7g", hash, score);
  }

  static StringRef input(StringRef text, void *, Scores &scores) {
    for (StringRef word : llvm::split(text, ' ')) {
      auto [key, value] = word.split('=');
      if (uint32_t hash = 0;
          key.getAsInteger(16, hash) || !llvm::to_float(value, scores[hash]))
        return "expected words of the form hash=score";
    }
    return {};
  }

  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <>
struct yaml::MappingTraits<WisdomEntry> {
  static void mapping(IO &io, WisdomEntry &entry) {
    if (!io.outputting()) {
      StringRef text = *static_cast<StringRef *>(io.getContext());
      const Node *node = static_cast<Input &>(io).getCurrentNode();
      entry.line =
          1 + std::count(text.begin(),
                         node->getSourceRange().Start.getPointer(), '\n');
    }
    io.mapRequired("problem", entry.key.problem);
    io.mapRequired("type", entry.key.type);
    io.mapOptional("tags", entry.key.tags, "");
    io.mapRequired("cpu", entry.key.cpu);
    io.mapRequired("metric", entry.key.metric);
    io.mapRequired("score", entry.score);
    io.mapRequired("choices", entry.choices);
    io.mapOptional("fitted", entry.fitted, "");
    io.mapOptional("tried", entry.tried, Scores());
  }
};

template <>
struct yaml::MappingTraits<Wisdom> {
  static void mapping(IO &io, Wisdom &wisdom) {
    int64_t version = Wisdom::version;
    io.mapRequired("spiral_wisdom", version);
    if (version != Wisdom::version)
      return io.setError(llvm::formatv(
          "this file has version {0}, but this release reads version {1}",
          version, Wisdom::version));
    io.mapRequired("entries", wisdom.entries);
  }
};

Expected<Wisdom> Wisdom::read(StringRef path) {
  auto file = readSource(path, /*limitsNesting=*/true);
  if (!file)
    return file.takeError();
  Wisdom wisdom{.path = path.str()};
  StringRef text = (*file)->getBuffer();
  if (text.trim().empty())
    return wisdom;

  std::string error;
  yaml::Input input(
      (*file)->getMemBufferRef(), &text,
      [](const llvm::SMDiagnostic &diagnostic, void *first) {
        if (auto &message = *static_cast<std::string *>(first); message.empty())
          message = llvm::formatv("{0}:{1}: {2}", diagnostic.getLineNo(),
                                  diagnostic.getColumnNo() + 1,
                                  diagnostic.getMessage());
      },
      &error);
  // Two files that were joined are as good as one.
  for (; input.setCurrentDocument() && !input.error(); input.nextDocument()) {
    Wisdom part;
    yaml::EmptyContext none;
    yamlize(input, part, true, none);
    llvm::append_range(wisdom.entries, part.entries);
  }
  // YAML that is cut short is mostly still YAML.
  StringRef last = text.rtrim();
  if (error.empty() && !last.ends_with("\n..."))
    error = llvm::formatv("{0}:1: the file ends early; its last line should "
                          "be '...'",
                          last.count('\n') + 1);
  if (!error.empty())
    return createStringError(path + ":" + error + " (in wisdom)");
  return wisdom;
}

WisdomEntry *Wisdom::find(const WisdomKey &key) {
  auto entry = std::ranges::find(entries, key, &WisdomEntry::key);
  return entry == entries.end() ? nullptr : &*entry;
}

/// Opens and locks the file that `path` names once the lock is held.
static Expected<int> lock(StringRef path) {
  for (int descriptor = -1;; close(descriptor)) {
    fs::file_status held, named;
    std::error_code code = fs::openFileForReadWrite(
        path, descriptor, fs::CD_OpenAlways, fs::OF_None);
    // Unlike LLVM's lock, this one outlasts other descriptors of the file.
    if (!code && llvm::sys::RetryAfterSignal(-1, flock, descriptor, LOCK_EX))
      code = llvm::errnoAsErrorCode();
    if (!code)
      code = fs::status(descriptor, held);
    if (code)
      return createStringError("cannot write '" + path +
                               "': " + code.message());
    if (!fs::status(path, named) && held.getUniqueID() == named.getUniqueID())
      return descriptor;
  }
}

Error Wisdom::update(StringRef path,
                     llvm::function_ref<void(Wisdom &)> change) {
  OutputFiles files;
  if (Error error = files.add(path))
    return error;
  Expected<int> descriptor = lock(path);
  if (!descriptor)
    return descriptor.takeError();
  llvm::scope_exit unlock([&] { close(*descriptor); });

  Expected<Wisdom> wisdom = read(path);
  if (!wisdom)
    return wisdom.takeError();
  change(*wisdom);
  std::string text;
  llvm::raw_string_ostream os(text);
  yaml::Output output(os);
  output << *wisdom;
  return files.commit(text);
}
