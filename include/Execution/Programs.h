//===- Programs.h - Running other programs ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_PROGRAMS_H
#define SPIRAL_EXECUTION_PROGRAMS_H

#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

namespace spiral {

/// A new folder, which goes with all that is in it.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&other) noexcept
      : path(std::exchange(other.path, {})) {}
  ~TemporaryFolder();

  std::string operator/(const Twine &name) const {
    return (path + "/" + name).str();
  }

private:
  explicit TemporaryFolder(StringRef path) : path(path) {}
  std::string path;
};

llvm::Error writeContents(StringRef path, StringRef contents);
llvm::Expected<std::string> readContents(StringRef path);

/// Runs a program, given by its path, and waits for it to succeed. With
/// `mostSeconds`, it is killed after those.
llvm::Error execute(ArrayRef<StringRef> command, unsigned mostSeconds = 0);

/// The path of the program that the environment's `variable` names, or else of
/// `usual`. The error ends in `advice`.
llvm::Expected<std::string> findProgram(StringRef variable, StringRef usual,
                                        StringRef advice);

} // namespace spiral

#endif // SPIRAL_EXECUTION_PROGRAMS_H
