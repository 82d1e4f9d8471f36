//===- Compiler.cpp - Running spiral-compile ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"

#include "Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <set>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spiral;
using namespace spiral::capi;
using llvm::StringRef;
namespace fs = std::filesystem;

static fs::path findCompiler() noexcept {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(&findCompiler), &library);
  std::error_code ignored;
  return fs::canonical(library.dli_fname, ignored).parent_path().parent_path() /
         "bin" / "spiral-compile";
}

// Found on loading, as the library's path may be relative.
static const fs::path compiler = findCompiler();

void Request::addFlag(std::string_view flag) {
  constexpr llvm::StringLiteral allowed[] = {
      "--type=",   "--vectorize=", "--threads=",  "--cache=",    "--metric=",
      "--wisdom=", "--rules=",     "--settings=", "--rule-tree="};
  if (flag != "--in-place" && llvm::none_of(allowed, [&](StringRef name) {
        return flag.starts_with(name);
      }))
    throw std::invalid_argument("unknown option '" + std::string(flag) +
                                "'; expected " +
                                llvm::join(llvm::ArrayRef(allowed), ", ") +
                                ", --in-place or --cache-dir=");
  flags.emplace_back(flag);
}

static std::string describeProcessor() {
  std::set<std::string> features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    if (isPresent)
      features.emplace(name);
  return llvm::sys::getHostCPUName().str() + " " + llvm::join(features, ",");
}

std::string Request::identify() const {
  std::string text;
  auto add = [&](const std::string &field) {
    text += std::to_string(field.size()) + ":" + field;
  };
  add(std::to_string(fs::file_size(compiler)));
  add(std::to_string(fs::last_write_time(compiler).time_since_epoch().count()));
  add(describeProcessor());
  add(specification);
  for (StringRef flag : flags) {
    add(flag.str());
    if (!flag.consume_front("--wisdom=") && !flag.consume_front("--rules="))
      continue;
    std::optional<std::string> contents = readFile(flag.str());
    if (!contents)
      throw std::runtime_error("cannot read '" + flag.str() +
                               "' as a regular file");
    add(*contents);
  }
  return text;
}

/// Runs `command` with the files in, out and err of `folder` as its standard
/// streams. Returns its status, or 0 if the host has reaped it.
static int execute(std::vector<std::string> command,
                   const TemporaryFolder &folder) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  llvm::scope_exit destroy([&] {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  });
  for (auto [stream, name] : llvm::enumerate(std::array{"in", "out", "err"}))
    posix_spawn_file_actions_addopen(&files, stream, (folder / name).c_str(),
                                     O_RDWR | O_CREAT, 0600);
  // The host may ignore SIGCHLD, but the compiler has to wait for its linker.
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &children);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string &argument : command)
    arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (int code = posix_spawn(&child, arguments.front(), &files, &attributes,
                             arguments.data(), environ))
    throw std::system_error(code, std::generic_category(),
                            "cannot run " + command.front());
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status;
}

Product capi::compile(const Request &request) {
  TemporaryFolder folder(fs::temp_directory_path());
  // On standard input, a specification is never taken for a flag or a path.
  writeFile(folder / "in", request.specification);
  std::vector<std::string> command = {compiler,  "-",  "--name=kernel",
                                      "--stats", "-o", folder / "kernel.so"};
  llvm::append_range(command, request.flags);
  int status = execute(std::move(command), folder);

  Product product{readFile(folder / "out").value_or(""),
                  readFile(folder / "kernel.so").value_or("")};
  if (status == 0 && !product.statistics.empty() && !product.library.empty())
    return product;
  std::string diagnostics = readFile(folder / "err").value_or("");
  if (WIFSIGNALED(status))
    diagnostics = "the compiler was ended by signal " +
                  std::to_string(WTERMSIG(status)) + "\n" + diagnostics;
  throw std::runtime_error(diagnostics.empty()
                               ? "the compiler gave no result"
                               : StringRef(diagnostics).rtrim().str());
}
