//===- DirectProgram.cpp - One point, stored as a program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A direct program is plain Locus, with two kinds of record in its comments:
//   # @locus version 1
//   # @locus hash matmul 00c0ffee00c0ffee
// The second has a hash for each region of that name. Users keep these files,
// so every later release must read them.

#include "Program.h"

#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::Error;
using llvm::formatv;
namespace json = llvm::json;

static constexpr StringRef recordMark = "# @locus ";
static constexpr unsigned formatVersion = 1;

/// Bare if it can be, and otherwise in quotes.
static std::string spellName(StringRef name) {
  auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  return !name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, isPlain)
             ? name.str()
             : quote(name);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

static Error checkVersion(Program &program, SMLoc loc, StringRef text) {
  uint64_t version;
  if (text.getAsInteger(10, version) || version == 0)
    return program.sources.error(loc, "expected the number of a version");
  if (version > formatVersion)
    return program.sources.error(
        loc, formatv("this program has version {0}, and this release reads "
                     "versions up to {1}",
                     version, formatVersion));
  return Error::success();
}

static Error checkHashes(Program &program, SMLoc loc, StringRef text) {
  // Hashes have no quotes, so a quoted name ends at the last one.
  StringRef name = text.take_front(text.starts_with('"') ? text.rfind('"') + 1
                                                         : text.find(' '));
  SmallVector<StringRef> words;
  llvm::SplitString(text.drop_front(name.size()), words);
  SmallVector<uint64_t> hashes(words.size());
  if (words.empty() || llvm::any_of(llvm::zip(words, hashes), [](auto pair) {
        return std::get<0>(pair).getAsInteger(16, std::get<1>(pair));
      }))
    return program.sources.error(
        loc, "expected the name of a region and its hexadecimal hash");

  auto named = llvm::find_if(program.regions, [&](const locus::Region &region) {
    return spellName(region.name) == name;
  });
  // Its CodeReg reports a region that is gone.
  if (named == program.regions.end())
    return Error::success();
  std::vector<size_t> regions = program.findRegions(named->name);
  auto warn = [&](const Twine &message) {
    program.warnings.push_back(program.sources.formatWarning(loc, message));
  };
  if (regions.size() != hashes.size()) {
    warn(
        formatv("the number of regions '{0}' has changed from {1} to {2} since "
                "this program was tuned",
                named->name, hashes.size(), regions.size()));
    return Error::success();
  }
  for (auto [position, hash] : llvm::zip_equal(regions, hashes))
    if (const locus::Region &region = program.regions[position];
        region.hash != hash)
      warn(formatv(
          "region '{0}' at {1} has changed since this program was tuned",
          region.name, region.place));
  return Error::success();
}

Error language::readRecords(Program &program, StringRef text) {
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    SMLoc loc = SMLoc::getFromPointer(line.begin());
    if (!line.consume_front(recordMark))
      continue;
    if (line.consume_front("version ")) {
      if (Error error = checkVersion(program, loc, line.ltrim()))
        return error;
    } else if (line.consume_front("hash ")) {
      if (Error error = checkHashes(program, loc, line.ltrim()))
        return error;
    }
  }
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

static std::string spell(const json::Value &value) {
  std::vector<std::string> parts;
  if (const json::Array *array = value.getAsArray()) {
    for (const json::Value &item : *array)
      parts.push_back(spell(item));
    return "[" + llvm::join(parts, ", ") + "]";
  }
  if (const json::Object *object = value.getAsObject()) {
    for (const auto *entry : json::sortedElements(*object))
      parts.push_back(quote(entry->first) + ": " + spell(entry->second));
    return "{" + llvm::join(parts, ", ") + "}";
  }
  if (std::optional<StringRef> text = value.getAsString())
    return quote(*text);
  if (std::optional<bool> truth = value.getAsBoolean())
    return *truth ? "True" : "False";
  std::optional<double> number = value.getAsNumber();
  if (!number)
    return "None";
  std::optional<int64_t> integer = value.getAsInteger();
  if (!integer || double(*integer) != *number)
    return spellFloat(*number);
  // No literal is the negation of the least integer.
  return *integer == INT64_MIN ? std::to_string(*integer + 1) + " - 1"
                               : std::to_string(*integer);
}

/// `path`, which is relative to the folder `from`, as seen from `to`.
static std::string rebase(StringRef path, StringRef from, StringRef to) {
  namespace fs = std::filesystem;
  if (fs::path(path.str()).is_absolute())
    return path.str();
  std::error_code code;
  fs::path target = fs::path(from.str()) / path.str();
  fs::path relative = fs::relative(
      target, fs::absolute(to.empty() ? "." : to.str(), code), code);
  return relative.empty() ? target : relative;
}

/// The arguments with which a program in `folder` makes `step`.
static json::Object relocate(const Step &step, StringRef folder) {
  json::Object arguments = step.arguments;
  if (std::optional<StringRef> command = arguments.getString("command")) {
    // Any word of a command may be a path, so it goes back to its own folder.
    std::string home = rebase(".", step.folder, folder);
    if (home != ".")
      arguments["command"] =
          formatv("cd '{0}{1}' || exit; {2}",
                  StringRef("./").contains(home[0]) ? "" : "./",
                  llvm::join(llvm::split(home, "'"), "'\\''"), *command)
              .str();
  } else if (std::optional<StringRef> source = arguments.getString("source")) {
    arguments["source"] = rebase(*source, step.folder, folder);
  }
  return arguments;
}

static std::string spellCall(const Program &program, const Step &step,
                             StringRef folder) {
  ArrayRef<std::string> parameters =
      program.findOperation(step.module, step.name)->parameters;
  json::Object relocated = relocate(step, folder);
  auto arguments = json::sortedElements(relocated);
  std::ranges::stable_sort(arguments, {}, [&](const auto *argument) {
    return llvm::find(parameters, StringRef(argument->first));
  });
  std::vector<std::string> parts;
  parts.reserve(arguments.size());
  for (const auto *argument : arguments)
    parts.push_back(spellName(argument->first) + "=" + spell(argument->second));
  return step.module + "." + step.name + "(" + llvm::join(parts, ", ") + ");";
}

static void writeCodeReg(raw_ostream &os, const Program &program,
                         const Target &target, const Variant &variant,
                         StringRef folder) {
  std::string name = spellName(target.codeReg->text);
  std::vector<std::vector<std::string>> bodies;
  os << '\n' << recordMark << "hash " << name;
  for (size_t region : target.regions) {
    os << ' ' << llvm::format_hex_no_prefix(program.regions[region].hash, 16);
    std::vector<std::string> &body = bodies.emplace_back();
    if (region < variant.calls.size())
      for (const Variant::Call &call : variant.calls[region])
        body.push_back(spellCall(program, call.step, folder));
  }
  os << "\nCodeReg " << name << " {\n";
  if (llvm::all_equal(bodies)) {
    for (StringRef line : bodies[0])
      os << "  " << line << '\n';
  } else {
    for (auto [instance, body] : llvm::enumerate(bodies)) {
      os << "  if (instance == " << instance << ") {\n";
      for (StringRef line : body)
        os << "    " << line << '\n';
      os << "  }\n";
    }
  }
  os << "}\n";
}

std::string language::writeDirectProgram(const Program &program,
                                         const Variant &variant,
                                         StringRef folder) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << recordMark << "version " << formatVersion << '\n';
  if (variant.settings) {
    os << "\nSearch {\n";
    for (const auto *setting : json::sortedElements(*variant.settings))
      os << "  " << StringRef(setting->first) << " = " << spell(setting->second)
         << ";\n";
    os << "}\n";
  }
  for (const Target &target : program.targets)
    writeCodeReg(os, program, target, variant, folder);
  return text;
}
