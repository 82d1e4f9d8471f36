//===- Mirror.cpp - A private copy of the user's folder -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mirror.h"

#include "CommandLine.h"
#include "Paths.h"
#include "Search/Console.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spiral;
using namespace spiral::locus;
using llvm::Error;
// Unlike LLVM's, this library reads and makes symbolic links.
namespace fs = std::filesystem;

/// Calls `visit` for the files that really are below `folder`.
static Error
forEachFile(const fs::path &folder,
            function_ref<void(const fs::path &, std::error_code &)> visit) {
  std::error_code code;
  for (fs::recursive_directory_iterator entry(folder, code), end;
       !code && entry != end; code ? entry : entry.increment(code))
    if (!entry->is_symlink(code) && entry->is_regular_file(code))
      visit(entry->path(), code);
  return code ? llvm::createFileError(folder.string(), code) : Error::success();
}

/// Copies a file with its date, in place of whatever is at `target`.
static void replace(const fs::path &source, const fs::path &target,
                    std::error_code &code) {
  fs::create_directories(target.parent_path(), code);
  fs::remove(target, code);
  if (fs::copy_file(source, target, code))
    fs::last_write_time(target, fs::last_write_time(source, code), code);
}

llvm::Expected<std::unique_ptr<Mirror>>
Mirror::create(ArrayRef<std::string> sources) {
  llvm::Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  std::unique_ptr<Mirror> mirror(new Mirror(std::move(*folder)));
  mirror->startJanitor();
  mirror->root = resolve(mirror->folder / "root");
  mirror->workingFolder = resolve(".");
  mirror->notifier = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  std::error_code code;
  fs::create_directory(mirror->getScratch(), code);
  mirror->open(mirror->workingFolder);
  for (const std::string &source : sources) {
    std::string real = mirror->sources.emplace_back(resolve(source));
    mirror->open(fs::path(real).parent_path().string());
    // The links on the way to it must lead to the mirror's copy.
    fs::path way;
    for (const fs::path &part : fs::absolute(source, code)) {
      way /= part;
      if (fs::is_symlink(way, code))
        mirror->pending.push_back(resolve(way.parent_path()) / part);
    }
  }
  return mirror;
}

/// Starts a process that removes the mirror once this one is gone, however
/// that came about.
void Mirror::startJanitor() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return;
  janitor = fork();
  if (janitor == 0) {
    llvm::sys::unregisterHandlers();
    setsid();
    for (int file : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, ends[1]})
      close(file);
    for (char byte; read(ends[0], &byte, 1) < 0 && errno == EINTR;) {
    }
    std::error_code code;
    fs::remove_all(folder / "", code);
    _exit(0);
  }
  close(ends[0]);
  lifeline = ends[1];
}

Mirror::~Mirror() {
  close(notifier);
  close(lifeline);
  if (janitor > 0)
    waitpid(janitor, nullptr, 0);
}

std::string Mirror::locate(StringRef path) const {
  if (path.starts_with('/'))
    return path.str();
  return root + workingFolder + "/" + path.str();
}

//===----------------------------------------------------------------------===//
// Copying
//===----------------------------------------------------------------------===//

/// Makes the folder `path` and those above it real, and fills them with links.
void Mirror::open(StringRef path) {
  if (!opened.insert(path).second)
    return;
  fs::path original = path.str(), own = root + path.rtrim('/').str();
  if (original.has_relative_path())
    open(original.parent_path().string());
  std::error_code code;
  // Below a folder that is still a link, all would be the user's own.
  if (!fault.empty())
    return;
  if (fs::is_symlink(own, code))
    fs::remove(own, code);
  if (!fs::create_directory(own, code)) {
    fault = own.string() + ": " + code.message();
    return;
  }
  for (const fs::path &entry : listFolder(original))
    fs::create_symlink(entry, own / entry.filename(), code);
}

/// Whether builds leave `path` alone, so that a link will do. That holds for
/// mirrors too, which the working folder may contain.
static bool isOnlyRead(const fs::path &path) {
  std::error_code code;
  return !path.has_relative_path() || path.filename() == ".git" ||
         (path.filename().string().starts_with("spiral-") &&
          fs::exists(path / "scratch", code)) ||
         llvm::is_contained(
             {"/bin", "/dev", "/etc", "/lib", "/proc", "/sys", "/usr"},
             path.string());
}

/// Puts a copy in place of the link to `path`. What it holds or leads to
/// becomes pending, so that the nearest files come first.
void Mirror::copy(const std::string &path) {
  std::error_code code;
  fs::path original = path, own = root + path;
  fs::file_status status = fs::symlink_status(original, code);
  if (code || isOnlyRead(original) || !copied.insert(path).second ||
      (access(path.c_str(), R_OK) != 0 && !fs::is_symlink(status)))
    return;
  int64_t bytes =
      fs::is_regular_file(status) ? fs::file_size(original, code) : 0;
  if (bytes > bytesLeft || --entriesLeft < 0) {
    if (!std::exchange(hasWarned, true))
      warn("there is too much to copy, so commands get the original of '" +
           path + "' and perhaps of more, and must not write to those");
    return;
  }
  bytesLeft -= bytes;
  open(original.parent_path().string());
  if (fs::is_directory(status)) {
    open(path);
    llvm::append_range(pending, listFolder(original));
  } else if (!fault.empty() || !fs::is_symlink(own, code)) {
    return;
  } else if (fs::is_symlink(status)) {
    std::string target =
        resolve(original.parent_path() / fs::read_symlink(original, code));
    if (target.empty() ||
        (isWithin(target, "/usr") && !isWithin(workingFolder, "/usr")))
      return;
    open(fs::path(target).parent_path().string());
    fs::remove(own, code);
    fs::create_symlink(root + target, own, code);
    pending.push_back(target);
  } else if (fs::is_regular_file(status)) {
    replace(original, own, code);
    // A product from the future would never be rebuilt.
    if (!code &&
        fs::last_write_time(own, code) > fs::file_time_type::clock::now())
      fs::last_write_time(own, fs::file_time_type::clock::now(), code);
  }
  if (code && code != std::errc::no_such_file_or_directory)
    fault = path + ": " + code.message();
}

void Mirror::copyPending() {
  for (; !pending.empty() && fault.empty() && !search::Console::isInterrupted();
       pending.pop_front())
    copy(pending.front());
}

void Mirror::addRedirections(StringRef command) {
  for (StringRef word : splitPaths(command)) {
    std::string real = word.starts_with('/') ? resolve(unescape(word)) : "";
    auto leadsTo = [&](StringRef source) {
      return source == real ||
             (followsEntry(command, word) && isWithin(source, real));
    };
    if (real.size() > 1 && llvm::any_of(sources, leadsTo)) {
      std::string own = root + real;
      if (word.contains('\\'))
        own = llvm::join(llvm::split(own, ' '), "\\ ");
      redirections.emplace(word.rtrim('/'), own);
      pending.push_back(real);
    }
  }
}

Error Mirror::prepare(ArrayRef<std::string> commands) {
  if (!copied.contains(workingFolder)) {
    pending.push_front(workingFolder);
    for (const std::string &source : sources)
      pending.push_back(fs::path(source).parent_path());
  }
  for (StringRef command : commands)
    if (prepared.insert(command).second) {
      addRedirections(command);
      llvm::append_range(pending, findMentions(command, workingFolder));
    }
  copyPending();
  if (!fault.empty())
    return llvm::createStringError("cannot copy the working folder: " + fault);
  return Error::success();
}

std::string Mirror::redirect(StringRef command) const {
  // The root stands in the command unquoted, or in any quotes.
  if (!llvm::all_of(root, [](char c) {
        return llvm::isAlnum(c) || StringRef("/._-+").contains(c);
      }))
    return command.str();
  std::string result;
  const char *done = command.begin();
  for (StringRef word : splitPaths(command))
    for (const auto &[from, to] : redirections)
      if (word.begin() >= done && isWithin(word, from)) {
        result.append(done, word.begin()).append(to);
        done = word.begin() + from.size();
        break;
      }
  return result.append(done, command.end());
}

//===----------------------------------------------------------------------===//
// Variants
//===----------------------------------------------------------------------===//

Error Mirror::write(ArrayRef<std::string> contents) {
  watches.clear();
  for (auto [source, text] : llvm::zip_equal(sources, contents)) {
    // This replaces a link, and never follows it.
    std::string own = root + source;
    std::error_code code;
    fs::remove(own, code);
    if (Error error = writeContents(own, text))
      return error;
    // The file system's own clock is coarse enough to tie with the last build.
    fs::last_write_time(own, fs::file_time_type::clock::now(), code);
    watches.push_back(
        inotify_add_watch(notifier, own.c_str(), IN_OPEN | IN_ONESHOT));
  }
  return Error::success();
}

bool Mirror::wasRead(size_t source) {
  // Events of watched files have no names, and so are of one size.
  for (inotify_event event; read(notifier, &event, sizeof(event)) > 0;)
    if (event.mask & IN_OPEN)
      llvm::replace(watches, event.wd, -1);
  return watches[source] < 0;
}

Error Mirror::stash(StringRef name) {
  std::string stash = folder / name;
  return forEachFile(root, [&](const fs::path &path, std::error_code &code) {
    if (std::chrono::file_clock::to_sys(fs::last_write_time(path, code)) >=
        creation)
      replace(path, stash + path.string().substr(root.size()), code);
  });
}

Error Mirror::restore(StringRef name) {
  std::string stash = folder / name;
  return forEachFile(stash, [&](const fs::path &path, std::error_code &code) {
    replace(path, root + path.string().substr(stash.size()), code);
  });
}

void Mirror::discard(StringRef name) {
  std::error_code code;
  fs::remove_all(folder / name, code);
}
