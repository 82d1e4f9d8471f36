//===- Shell.h - Running the user's commands --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_SHELL_H
#define SPIRAL_LIB_LOCUS_DRIVER_SHELL_H

#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

#include <functional>
#include <map>

namespace spiral::locus {

struct Outcome {
  enum class End : uint8_t { Success, Failure, Timeout, Stopped };

  bool succeeded() const { return end == End::Success; }
  /// How it went wrong, as in "exited with status 1", and its last words.
  std::string describe() const;

  End end = End::Failure;
  int status = -1;
  std::string reason, output, errors;
  double seconds = 0;
};

/// A line for /bin/sh. Nothing that it starts outlives it, or this process.
struct Command {
  Outcome run() const;

  std::string text, folder, input;
  /// In addition to that of this process.
  std::map<std::string, std::string> environment;
  double mostSeconds = 60;
  /// Kills it once it holds, as Ctrl-C does.
  std::function<bool()> shouldStop;
};

/// A command that is talked to in lines, on its standard input and output.
class Conversation {
public:
  explicit Conversation(const std::string &command);
  Conversation(const Conversation &) = delete;
  Conversation &operator=(const Conversation &) = delete;
  ~Conversation() { finish(); }

  /// Sends `line` and returns the answer, unless the command closes its output
  /// or `shouldStop` holds first.
  std::optional<std::string> ask(const std::string &line,
                                 function_ref<bool()> shouldStop);
  /// Closes its input and gives it a moment to end. Returns false if it failed
  /// by itself.
  bool finish();

private:
  int process = -1, socket = -1;
  std::string unsent, received;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_SHELL_H
