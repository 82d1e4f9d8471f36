//===- Destination.cpp - The files that spiral-locus writes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Destination.h"

#include "Execution/Programs.h"
#include "Support/Files.h"

#include "llvm/Support/Path.h"

#include <filesystem>
#include <set>

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static std::string normalize(StringRef name) {
  SmallString<128> whole(name);
  std::ignore = fs::make_absolute(whole);
  path::remove_dots(whole, /*remove_dot_dot=*/true);
  return whole.str().str();
}

static bool isSameFile(StringRef a, StringRef b) {
  return fs::equivalent(a, b) || normalize(a) == normalize(b);
}

/// Tells a direct program that may be replaced from one of the user's own.
constexpr llvm::StringLiteral signature = "# Saved by spiral-locus.\n";

/// The names of `inputs`, with as many of their folders as tell them apart.
static std::vector<std::string> getShortNames(ArrayRef<std::string> inputs) {
  std::vector<std::string> names;
  for (size_t depth = 1; names.empty(); ++depth) {
    for (StringRef input : inputs) {
      std::string whole = normalize(input);
      StringRef above = whole;
      for (size_t n = 0; n < depth; ++n)
        above = above.take_front(above.rfind('/'));
      names.push_back(whole.substr(above.size()));
    }
    if (std::set(names.begin(), names.end()).size() < names.size())
      names.clear();
  }
  return names;
}

Destination::Destination(const CommandLine &line)
    : line(line), stem(line.output),
      isFolder(line.inputs.size() > 1 || line.output.ends_with('/') ||
               fs::is_directory(line.output)) {
  if (isFolder) {
    for (const std::string &name : getShortNames(line.inputs))
      outputs.push_back(StringRef(line.output).rtrim('/').str() + name);
    path::append(stem, path::filename(line.program));
  } else if (line.output.empty()) {
    stem = path::filename(line.inputs.front());
  } else {
    outputs = {line.output};
  }
  path::replace_extension(stem, "");
}

Destination::~Destination() {
  // This fails for those that have got their files.
  for (const std::string &folder : llvm::reverse(newFolders))
    std::ignore = fs::remove(folder);
}

Error Destination::addSearch() {
  state = (stem + ".locus-state").str();
  directProgram = line.directProgram;
  for (StringRef ending : {".locus", ".best.locus"}) {
    std::string name = (stem + ending).str();
    std::optional<std::string> old =
        llvm::expectedToOptional(readContents(name));
    if (directProgram.empty() && !isSameFile(name, line.program) &&
        (!old || old->starts_with(signature)))
      directProgram = name;
  }
  if (directProgram.empty())
    return createStringError("saving the winner would replace '" + stem +
                             ".best.locus'; name another file with --save");
  return Error::success();
}

Error Destination::prepare() {
  std::vector<std::pair<StringRef, StringRef>> taken = {
      {line.program, "the program"}};
  for (StringRef input : line.inputs)
    taken.emplace_back(input, "a source");
  std::vector<StringRef> names(outputs.begin(), outputs.end());
  if (!state.empty())
    llvm::append_values(names, directProgram, state);

  OutputFiles trial;
  for (StringRef name : names) {
    for (auto [other, role] : taken)
      if (isSameFile(name, other))
        return createStringError("cannot write '" + name + "': it is " + role);
    taken.emplace_back(name, "another output");
    if (isFolder && name != line.directProgram)
      for (size_t end = 0; (end = name.find('/', end + 1)) != StringRef::npos;)
        if (!fs::create_directory(name.take_front(end),
                                  /*IgnoreExisting=*/false))
          newFolders.emplace_back(name.take_front(end));
    if (Error error = trial.add(name))
      return error;
  }
  return Error::success();
}

Error locus::print(StringRef text) {
  (llvm::outs() << text).flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  return code ? llvm::createFileError("standard output", code)
              : Error::success();
}

/// Makes a path from the folder `from`, or a list of them, one from `to`.
static void rebase(llvm::json::Value &value, const std::string &from,
                   const std::string &to) {
  if (llvm::json::Array *list = value.getAsArray())
    for (llvm::json::Value &item : *list)
      rebase(item, from, to);
  std::error_code code;
  if (auto name = value.getAsString(); name && path::is_relative(*name))
    value = std::filesystem::proximate(
                std::filesystem::absolute(from.empty() ? "." : from, code) /
                    name->str(),
                to, code)
                .string();
}

/// `variant`, with the paths of its kernels' files as seen from `folder`.
static Variant relocate(Variant variant, const std::string &folder) {
  for (std::vector<Variant::Call> &calls : variant.calls)
    for (Variant::Call &call : calls)
      for (auto &[name, value] : call.step.arguments)
        if (call.step.name == "Generate" &&
            (name == "rules" || name == "wisdom"))
          rebase(value, call.step.folder, folder);
  return variant;
}

Error Destination::write(std::vector<std::string> contents,
                         const Variant &variant,
                         const Interpreter &interpreter) {
  std::vector<std::string> names = outputs;
  if (names.empty()) {
    if (Error error = print(contents.front()))
      return error;
    contents.clear();
  }
  if (!directProgram.empty()) {
    names.push_back(directProgram);
    std::string folder = path::parent_path(normalize(directProgram)).str();
    contents.push_back(
        signature.str() +
        interpreter.getDirectProgram(relocate(variant, folder), folder));
  }
  OutputFiles files;
  for (StringRef name : names)
    if (Error error = files.add(name))
      return error;
  return files.commit(contents);
}
