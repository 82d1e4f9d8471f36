//===- Isolation.cpp - Work that may crash or hang ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Isolation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spiral;
using llvm::createStringError;
using llvm::Expected;

/// The statuses of a child that has written its result, or its error.
constexpr int resultStatus = 0, errorStatus = 100;

[[noreturn]] static void
runChild(llvm::function_ref<Expected<std::string>()> work, int pipe) {
  // LLVM's handlers would remove the parent's files.
  llvm::sys::unregisterHandlers();
  // In a group of its own, the child takes along the programs that it starts.
  setpgid(0, 0);
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const rlimit noCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);

  Expected<std::string> result = work();
  int status = result ? resultStatus : errorStatus;
  llvm::raw_fd_ostream(pipe, /*shouldClose=*/true)
      << (result ? *result : llvm::toString(result.takeError()));
  _exit(status);
}

/// All that comes through `pipe`, unless `shouldStop` holds first.
static std::optional<std::string>
readAll(int pipe, llvm::function_ref<bool()> shouldStop) {
  std::string text;
  for (char buffer[1 << 14]; !shouldStop();) {
    pollfd request = {.fd = pipe, .events = POLLIN};
    if (poll(&request, 1, /*timeout=*/20) <= 0)
      continue;
    ssize_t count = read(pipe, buffer, sizeof(buffer));
    if (count == 0)
      return text;
    text.append(buffer, std::max<ssize_t>(count, 0));
  }
  return std::nullopt;
}

Expected<std::string>
search::runIsolated(llvm::function_ref<Expected<std::string>()> work,
                    llvm::function_ref<bool()> shouldStop) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  pid_t child = fork();
  if (child == 0)
    runChild(work, ends[1]);
  std::error_code forking = llvm::errnoAsErrorCode();
  close(ends[1]);
  std::optional<std::string> text = readAll(ends[0], shouldStop);
  close(ends[0]);
  if (child < 0)
    return llvm::errorCodeToError(forking);

  if (!text) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
  }
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (!text)
    return createStringError("it did not finish in time");
  if (WIFSIGNALED(status))
    return createStringError(llvm::Twine("it crashed: ") +
                             strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == resultStatus)
    return *text;
  return createStringError(WEXITSTATUS(status) == errorStatus
                               ? *text
                               : "it exited with status " +
                                     std::to_string(WEXITSTATUS(status)));
}

Expected<double> search::runForNumber(llvm::StringRef command,
                                      llvm::StringRef argument) {
  llvm::SmallString<128> path;
  if (std::error_code code =
          llvm::sys::fs::createTemporaryFile("spiral", "txt", path))
    return llvm::createFileError("a temporary file", code);
  llvm::FileRemover remover(path);
  if (int status = llvm::sys::ExecuteAndWait(
          "/bin/sh", {"sh", "-c", command, "sh", argument}, std::nullopt,
          {llvm::StringRef(), path.str(), std::nullopt}))
    return createStringError(status < 0 ? "the command crashed"
                                        : "the command exited with status " +
                                              std::to_string(status));
  auto output = llvm::MemoryBuffer::getFile(path);
  if (!output)
    return llvm::createFileError(path, output.getError());

  // Digits within a name, as in f64, are no number.
  llvm::Regex number(
      "(^|[^[:alnum:]_.+-])([-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE]"
      "[-+]?[0-9]+)?)");
  llvm::StringRef last;
  llvm::SmallVector<llvm::StringRef> groups;
  for (llvm::StringRef rest = (*output)->getBuffer();
       number.match(rest, &groups);) {
    last = groups[2];
    rest = rest.drop_front(last.end() - rest.begin()).drop_while([](char c) {
      return llvm::isAlnum(c) || c == '_' || c == '.';
    });
  }
  if (double value = 0;
      !last.empty() && llvm::to_float(last, value) && std::isfinite(value))
    return value;
  return createStringError("the command printed no number");
}
