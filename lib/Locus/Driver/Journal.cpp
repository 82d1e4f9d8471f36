//===- Journal.cpp - What a search has found so far -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Journal.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
namespace json = llvm::json;

/// Compilers and file names are not bound to UTF-8, as JSON is.
static std::string sanitize(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

static bool readObject(const json::Value &value, StringRef key,
                       json::Object &result) {
  const json::Object *object = value.getAsObject()->getObject(key);
  if (object)
    result = *object;
  return object;
}

namespace spiral::locus {

static json::Value toJSON(const Variant::Call &call) {
  return json::Object{{"module", call.step.module},
                      {"name", call.step.name},
                      {"arguments", json::Object(call.step.arguments)},
                      {"folder", sanitize(call.step.folder)},
                      {"place", sanitize(call.place)}};
}

static bool fromJSON(const json::Value &value, Variant::Call &call,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("module", call.step.module) &&
         object.map("name", call.step.name) &&
         readObject(value, "arguments", call.step.arguments) &&
         object.map("folder", call.step.folder) &&
         object.map("place", call.place);
}

json::Value toJSON(const Variant &variant) {
  return json::Object{{"calls", variant.calls},
                      {"settings", variant.settings.value_or(json::Object())}};
}

static json::Value toJSON(const Journal::Entry &entry) {
  if (entry.result.kind != Result::Kind::Timed)
    return json::Object{{"failure", sanitize(entry.result.failure)}};
  json::Object object = *toJSON(entry.variant).getAsObject();
  object["time"] = entry.result.time;
  object["choices"] = sanitize(entry.variant.choices);
  object["printed"] = sanitize(entry.variant.printed);
  return object;
}

static bool fromJSON(const json::Value &value, Journal::Entry &entry,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  if (object && value.getAsObject()->get("failure")) {
    entry.result.kind = Result::Kind::Failed;
    return object.map("failure", entry.result.failure);
  }
  Variant &variant = entry.variant;
  return object && object.map("time", entry.result.time) &&
         object.map("calls", variant.calls) &&
         readObject(value, "settings", variant.settings.emplace()) &&
         object.map("choices", variant.choices) &&
         object.map("printed", variant.printed);
}

} // namespace spiral::locus

/// Covers what the key of a build does not: the space, and the rules of make.
static std::string getFingerprint(const Project &project,
                                  const CommandLine &line) {
  std::vector<std::string> parts = project.getOriginals();
  llvm::append_range(parts, line.flags);
  parts.push_back(llvm::formatv("{0}", line.timeout.value_or(0)));
  for (StringRef path :
       {line.program.c_str(), "GNUmakefile", "makefile", "Makefile"})
    parts.push_back(llvm::expectedToOptional(readContents(path)).value_or(""));
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(parts, "\f")),
                         /*LowerCase=*/true);
}

/// A hash of the first point's settings, which imports and the environment may
/// change. Times under other commands would not be comparable.
static std::string getCommands(Interpreter &interpreter) {
  json::Object settings;
  search::Chooser::walk(
      [&](search::Chooser &chooser) {
        if (auto first = llvm::expectedToOptional(interpreter.run(chooser)))
          settings = first->settings.value_or(json::Object());
        return search::Candidate();
      },
      [](const search::Decision &) { return 0; });
  std::string text = llvm::formatv("{0}", json::Value(std::move(settings)));
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true);
}

llvm::Expected<Journal> Journal::read(StringRef path, const Project &project,
                                      const CommandLine &line) {
  Journal fresh{path.str(), getFingerprint(project, line),
                getCommands(*project.interpreter)},
      stored = fresh;
  if (!llvm::sys::fs::exists(path))
    return fresh;
  auto damaged = [&](Error error) {
    return createStringError(
        "the state of the search in '" + path + "' is damaged: " +
        llvm::toString(std::move(error)) + "; remove the file to start again");
  };
  auto text = readSource(path, /*limitsNesting=*/true);
  if (!text)
    return damaged(text.takeError());
  llvm::Expected<json::Value> value = json::parse((*text)->getBuffer());
  if (!value)
    return damaged(value.takeError());

  json::Path::Root root;
  json::ObjectMapper object(*value, root);
  int64_t own = 0;
  if (object && object.map("version", own) && own > version)
    return createStringError(llvm::formatv(
        "'{0}' has version {1}, and this spiral-locus reads up to version {2}",
        path, own, version));
  if (own < 1 || !object.map("fingerprint", stored.fingerprint) ||
      !object.mapOptional("commands", stored.commands) ||
      !object.map("variants", stored.entries) ||
      !object.map("limits", stored.limits) ||
      !object.map("trials", stored.trials) ||
      !object.map("seconds", stored.seconds))
    return damaged(root.getError());
  if (stored.fingerprint == fresh.fingerprint &&
      stored.commands == fresh.commands)
    return stored;
  warn("starting afresh, as the program, a source or a flag has changed since "
       "'" +
       path + "' was written");
  return fresh;
}

Error Journal::write() const {
  json::Object variants;
  for (const auto &[key, entry] : entries)
    variants[key] = toJSON(entry);
  json::Value value = json::Object{{"version", version},
                                   {"fingerprint", fingerprint},
                                   {"commands", commands},
                                   {"limits", limits},
                                   {"trials", trials},
                                   {"seconds", seconds},
                                   {"variants", std::move(variants)}};
  return writeIfNamed(path,
                      [&] { return llvm::formatv("{0:1}\n", value).str(); });
}
