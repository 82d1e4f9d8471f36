//===- Settings.cpp - The Search block ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Settings.h"

#include "CommandLine.h"
#include "Support/Spelling.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
namespace json = llvm::json;

constexpr StringRef keys[] = {
    "buildcmd", "runcmd",      "prebuildcmd", "checkcmd",    "buildorig",
    "runorig",  "measureorig", "repeats",     "timepattern", "ignore",
    "outputs",  "tolerance",   "abstolerance"};

namespace {
/// Reads the variables that are set, and keeps the first complaint.
struct Reader {
  template <typename T>
  void read(StringRef key, T &result, StringRef expected) {
    const json::Value *value = block.get(key);
    json::Path::Root root;
    if (value && !value->getAsNull())
      require(fromJSON(*value, result, root), key, expected);
  }
  void readList(StringRef key, std::vector<std::string> &result) {
    if (std::optional<StringRef> only = block.getString(key))
      result = {only->str()};
    else
      read(key, result, "a string or a list of strings");
  }
  void require(bool holds, StringRef key, const Twine &expected) {
    if (!holds && fault.empty())
      fault = ("'" + key + "' in the Search block must be " + expected).str();
  }
  void requirePattern(StringRef key, StringRef pattern, unsigned groups) {
    llvm::Regex regex(pattern);
    std::string reason;
    bool isValid = regex.isValid(reason);
    require(isValid, key, "a regular expression: " + reason);
    require(!isValid || regex.getNumMatches() >= groups, key,
            "a regular expression with the number in parentheses");
  }

  const json::Object &block;
  std::string fault;
};
} // namespace

llvm::Expected<Settings> Settings::parse(const json::Object &block) {
  Settings settings;
  Reader reader{block};
  for (auto [key, command] : {std::pair("prebuildcmd", &settings.prebuild),
                              {"buildcmd", &settings.build},
                              {"runcmd", &settings.run},
                              {"checkcmd", &settings.check},
                              {"buildorig", &settings.buildOriginal},
                              {"runorig", &settings.runOriginal}})
    reader.read(key, *command, "a string");
  reader.require(!settings.run.empty(), "runcmd",
                 "set to the command that runs a variant");
  reader.read("measureorig", settings.measuresOriginal, "True or False");
  reader.read("repeats", settings.repeats, "a whole number");
  reader.require(settings.repeats >= 1 && settings.repeats <= 1000, "repeats",
                 "from 1 to 1000");
  for (auto [key, bound] : {std::pair("tolerance", &settings.tolerance),
                            {"abstolerance", &settings.absoluteTolerance}}) {
    reader.read(key, *bound, "a number");
    reader.require(bound->value_or(0) >= 0, key, "at least 0");
  }
  reader.read("timepattern", settings.timePattern, "a string");
  if (!settings.timePattern.value_or("").empty())
    reader.requirePattern("timepattern", *settings.timePattern, 1);
  reader.readList("ignore", settings.ignored);
  for (StringRef pattern : settings.ignored)
    reader.requirePattern("ignore", pattern, 0);
  reader.readList("outputs", settings.outputs);
  if (!reader.fault.empty())
    return createStringError(reader.fault);
  return settings;
}

void Settings::checkSpelling(const json::Object &block) {
  auto names = llvm::to_vector_of<StringRef>(llvm::make_first_range(block));
  llvm::sort(names);
  for (StringRef name : names)
    if (!llvm::is_contained(keys, name) &&
        llvm::any_of(keys, [&](StringRef key) {
          return name.edit_distance_insensitive(key) <= key.size() / 3;
        }))
      warn("'" + name + "' in the Search block is no setting" +
           suggestSpelling(name, keys));
}

Settings Settings::forBaseline() const {
  Settings result = *this;
  result.build = buildOriginal.empty() ? build : buildOriginal;
  result.run = runOriginal.empty() ? run : runOriginal;
  return result;
}

std::string Settings::getKey() const {
  return llvm::formatv("{0}", json::Value{prebuild, build, run, check, repeats,
                                          timePattern, ignored, outputs,
                                          tolerance, absoluteTolerance});
}
