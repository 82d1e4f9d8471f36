//===- Shell.cpp - Running the user's commands ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shell.h"

#include "Search/Console.h"
#include "Search/Isolation.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spiral;
using namespace spiral::locus;
using llvm::formatv;

/// A command that prints more is taken to be in an endless loop.
constexpr int64_t mostBytes = 1 << 29;

namespace {
/// A file without a name. Unlike a pipe, it never makes a timed program wait.
class Capture {
public:
  explicit Capture(StringRef contents = "")
      : file(memfd_create("spiral", MFD_CLOEXEC)) {
    std::ignore = pwrite(file, contents.data(), contents.size(), 0);
    fcntl(file, F_SETFL, O_APPEND);
  }
  Capture(const Capture &) = delete;
  Capture &operator=(const Capture &) = delete;
  ~Capture() { close(file); }

  int64_t size() const {
    llvm::sys::fs::file_status status;
    return llvm::sys::fs::status(file, status) ? 0 : status.getSize();
  }
  std::string read() const {
    std::string text(std::min(size(), mostBytes), 0);
    text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
    return text;
  }

  const int file;
};

/// What the process that waits for a command hands back.
struct Exit {
  int group, status;
  double seconds;
};
} // namespace

/// Runs `command` from the isolated process, whose streams are in place.
static llvm::Expected<std::string> supervise(const Command &command) {
  if (!command.folder.empty() && chdir(command.folder.c_str()) != 0)
    return llvm::createFileError(command.folder, llvm::errnoAsErrorCode());
  for (const auto &[name, value] : command.environment)
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  search::Stopwatch watch;
  int status = llvm::sys::ExecuteAndWait("/bin/sh", {"sh", "-c", command.text});
  Exit exit{getpid(), status, watch.seconds()};
  return std::string(reinterpret_cast<char *>(&exit), sizeof(exit));
}

static std::string describeStatus(int status) {
  if (status < 0)
    return status == -1 ? "could not start a program" : "crashed";
  // So the shell reports a signal.
  if (status > 128 && status < 128 + SIGSYS)
    return formatv("crashed ({0})", strsignal(status - 128));
  return formatv("exited with status {0}", status);
}

Outcome Command::run() const {
  Capture in(input), out, err;
  Outcome outcome;
  search::Stopwatch watch;
  auto isOver = [&] {
    if (search::Console::isInterrupted() || (shouldStop && shouldStop()))
      outcome = {.end = Outcome::End::Stopped, .reason = "was stopped"};
    else if (watch.seconds() > mostSeconds)
      outcome = {.end = Outcome::End::Timeout,
                 .reason = formatv("timed out after {0:f1} s", mostSeconds)};
    else if (out.size() + err.size() > mostBytes)
      outcome.reason = formatv("printed more than {0} MiB", mostBytes >> 20);
    return !outcome.reason.empty();
  };
  llvm::Expected<std::string> result = search::runIsolated(
      [&] {
        dup2(in.file, STDIN_FILENO);
        dup2(out.file, STDOUT_FILENO);
        dup2(err.file, STDERR_FILENO);
        return supervise(*this);
      },
      isOver);
  if (!result) {
    std::string message = llvm::toString(result.takeError());
    if (outcome.reason.empty())
      outcome.reason = "failed: " + message;
    return outcome;
  }

  Exit exit;
  std::memcpy(&exit, result->data(), sizeof(exit));
  // What it left in the background would disturb the next measurement.
  kill(-exit.group, SIGKILL);
  return {exit.status ? Outcome::End::Failure : Outcome::End::Success,
          exit.status,
          describeStatus(exit.status),
          out.read(),
          err.read(),
          exit.seconds};
}

std::string Outcome::describe() const {
  constexpr size_t mostLines = 6, mostColumns = 200;
  SmallVector<StringRef> lines;
  StringRef(errors.empty() ? output : errors)
      .take_back(1 << 20)
      .split(lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  // A compiler's first error says the most.
  ArrayRef<StringRef> shown = ArrayRef(lines).drop_until(
      [](StringRef line) { return line.contains_insensitive("error"); });
  shown = shown.empty() ? ArrayRef(lines).take_back(mostLines)
                        : shown.take_front(mostLines);
  std::string text = reason;
  for (StringRef line : shown)
    (text += "\n  ") += line.take_front(mostColumns);
  return text;
}

Conversation::Conversation(const std::string &command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return;
  process = fork();
  if (process == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  close(ends[1]);
  socket = ends[0];
}

std::optional<std::string> Conversation::ask(const std::string &line,
                                             function_ref<bool()> shouldStop) {
  unsent += line + '\n';
  for (char buffer[1 << 14]; socket >= 0 && !shouldStop();) {
    ssize_t count =
        send(socket, unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    unsent.erase(0, std::max<ssize_t>(count, 0));
    if (size_t end = received.find('\n'); end != std::string::npos) {
      std::string answer = received.substr(0, end);
      received.erase(0, end + 1);
      return answer;
    }
    pollfd request = {.fd = socket, .events = POLLIN};
    if (poll(&request, 1, /*timeout=*/20) <= 0)
      continue;
    count = read(socket, buffer, sizeof(buffer));
    // What is left without a line break is a last line.
    if (count <= 0 || received.size() > (1 << 24))
      return received.empty() ? std::nullopt
                              : std::optional(std::exchange(received, {}));
    received.append(buffer, count);
  }
  return std::nullopt;
}

bool Conversation::finish() {
  if (process < 0)
    return false;
  shutdown(socket, SHUT_WR);
  int status = 0;
  search::Stopwatch watch;
  while (waitpid(process, &status, WNOHANG) == 0 && watch.seconds() < 2)
    usleep(5000);
  kill(-process, SIGKILL);
  waitpid(std::exchange(process, -1), nullptr, 0);
  close(std::exchange(socket, -1));
  return status == 0;
}
