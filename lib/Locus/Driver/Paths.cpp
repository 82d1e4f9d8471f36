//===- Paths.cpp - The files that commands name ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Paths.h"

#include "CommandLine.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace spiral;
using namespace spiral::locus;
namespace fs = std::filesystem;

constexpr StringRef separators = " \t\r\n;&|<>()\"'`=,:";

SmallVector<StringRef> locus::splitPaths(StringRef command) {
  SmallVector<StringRef> words;
  for (size_t start = 0, end = 0; (start = command.find_first_not_of(
                                       separators, end)) != StringRef::npos;) {
    end = command.find_first_of(separators, start);
    while (end < command.size() && command.substr(end - 1).starts_with("\\ "))
      end = command.find_first_of(separators, end + 1);
    if (start > 0 && StringRef("\"'").contains(command[start - 1]))
      if (size_t close = command.find(command[start - 1], start);
          close > end && close < command.find('\n', start))
        words.push_back(command.slice(start, close));
    words.push_back(command.slice(start, end));
  }
  for (StringRef &word : words)
    std::ignore = word.consume_front("-I") || word.consume_front("-L") ||
                  word.consume_front("-o") || word.consume_front("-C");
  return words;
}

std::string locus::unescape(StringRef word) {
  return llvm::join(llvm::split(word, "\\ "), " ");
}

static bool follows(StringRef text, StringRef word, ArrayRef<StringRef> marks) {
  StringRef before =
      text.take_front(word.begin() - text.begin()).rtrim(" \t\"'");
  return llvm::any_of(marks,
                      [&](StringRef mark) { return before.ends_with(mark); });
}

bool locus::followsEntry(StringRef text, StringRef word) {
  return follows(text, word, {"cd", "-C"});
}

std::string locus::resolve(const fs::path &path) {
  std::error_code code;
  std::string result = fs::weakly_canonical(fs::absolute(path, code), code);
  return result == "/" ? result : StringRef(result).rtrim('/').str();
}

bool locus::isWithin(StringRef path, StringRef folder) {
  return path.consume_front(folder.rtrim('/')) &&
         (path.empty() || path.front() == '/');
}

std::vector<fs::path> locus::listFolder(const fs::path &folder) {
  std::vector<fs::path> entries;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    entries.push_back(entry->path());
  llvm::sort(entries);
  return entries;
}

namespace {
struct Mentions {
  void read(StringRef text, const fs::path &start);
  void readScript(const fs::path &path, const fs::path &start);
  void enter(const fs::path &folder);
  void add(const fs::path &start, StringRef word, bool isBase);

  std::string workingFolder;
  std::set<std::pair<fs::path, fs::path>> scripts;
  std::vector<std::string> paths;
};
} // namespace

static bool namesScript(StringRef name) {
  return name.substr(name.rfind('/') + 1).contains_insensitive("makefile") ||
         name.ends_with(".mk") || name.ends_with(".sh");
}

void Mentions::readScript(const fs::path &path, const fs::path &start) {
  constexpr size_t mostScripts = 1000;
  std::error_code code;
  if (scripts.size() < mostScripts && fs::is_regular_file(path, code) &&
      scripts.emplace(resolve(path), start).second)
    read(llvm::expectedToOptional(readContents(path.string())).value_or(""),
         start);
}

void Mentions::enter(const fs::path &folder) {
  for (const fs::path &path : listFolder(folder))
    if (namesScript(path.native()))
      readScript(path, folder);
}

/// Adds the path `word`. A base is one from which other paths start.
void Mentions::add(const fs::path &start, StringRef word, bool isBase) {
  // What does not exist yet will be written into a folder that does.
  std::error_code code;
  fs::path path = resolve(start / word.str());
  isBase &= fs::exists(path, code);
  while (path.has_relative_path() && !fs::exists(path, code))
    path = path.parent_path();
  // A folder above this one may hold far more than the project.
  if (isBase || !isWithin(workingFolder, path.string()))
    paths.push_back(path);
  // Its first step may be a link.
  fs::path way = start;
  while (word.consume_front("../"))
    way = way.parent_path();
  way /= word.split('/').first.str();
  if (fs::is_symlink(way, code))
    paths.push_back(way);
}

void Mentions::read(StringRef text, const fs::path &start) {
  constexpr size_t mostFolders = 16;
  // A path may be meant from any folder that has been entered before it.
  std::vector<fs::path> folders = {start};
  for (StringRef part : splitPaths(text)) {
    std::string whole = unescape(part);
    StringRef word = whole;
    // In $(CURDIR)/../bin, the variable is taken for the current folder.
    if (word.starts_with('$') ||
        (word.starts_with('/') && follows(text, part, {")"})))
      word = word.split('/').second;
    bool isEntered = followsEntry(text, part);
    for (const fs::path &folder : std::vector(folders)) {
      if (llvm::is_contained(llvm::split(word, '/'), "..") &&
          !word.starts_with('/'))
        add(folder, word,
            isEntered || follows(text, part, {"=", "abspath", "realpath"}));
      if (namesScript(word))
        readScript(folder / word.str(), folder);
      if (!isEntered || folders.size() == mostFolders)
        continue;
      std::error_code code;
      if (fs::path next = resolve(folder / word.str());
          fs::is_directory(next, code) && !llvm::is_contained(folders, next))
        enter(folders.emplace_back(next));
    }
  }
}

std::vector<std::string> locus::findMentions(StringRef command,
                                             const std::string &workingFolder) {
  Mentions mentions{workingFolder};
  if (command.empty())
    return {};
  mentions.read(command, workingFolder);
  mentions.enter(workingFolder);
  return mentions.paths;
}
