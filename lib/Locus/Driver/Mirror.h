//===- Mirror.h - A private copy of the user's folder -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_MIRROR_H
#define SPIRAL_LIB_LOCUS_DRIVER_MIRROR_H

#include "Execution/Programs.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"

#include <deque>
#include <map>
#include <memory>

namespace spiral::locus {

/// The file system as commands see it from the working folder, rebuilt under a
/// temporary root so that `../data` means what it meant. What a build may
/// write is copied, and all else is a link to the original.
class Mirror {
public:
  static llvm::Expected<std::unique_ptr<Mirror>>
  create(ArrayRef<std::string> sources);
  ~Mirror();

  /// Where a path from the working folder is in the mirror.
  std::string locate(StringRef path) const;
  /// For the temporary files of commands, which a kill would leave behind.
  std::string getScratch() const { return folder / "scratch"; }

  /// Copies the working folder, and what `commands` and their makefiles and
  /// scripts reach by relative paths.
  llvm::Error prepare(ArrayRef<std::string> commands);
  /// `command`, with the mirror's paths where it gives the absolute ones of a
  /// source, or of a folder that a prepared command enters.
  std::string redirect(StringRef command) const;

  /// Replaces the sources, which are then newer than any other file.
  llvm::Error write(ArrayRef<std::string> contents);
  /// Whether a source has been opened since, as far as can be known.
  bool wasRead(size_t source);

  /// Sets aside under `name` all files that have changed, and puts them back.
  llvm::Error stash(StringRef name);
  llvm::Error restore(StringRef name);
  void discard(StringRef name);

private:
  explicit Mirror(TemporaryFolder folder) : folder(std::move(folder)) {}
  void startJanitor();
  void open(StringRef path);
  void copy(const std::string &path);
  void copyPending();
  void addRedirections(StringRef command);

  TemporaryFolder folder;
  /// Without links in them.
  std::string root, workingFolder;
  std::vector<std::string> sources;
  /// Absolute paths, as commands may spell them, with their place here.
  std::map<std::string, std::string> redirections;

  /// Originals: folders that are real here, and all that has been copied.
  llvm::StringSet<> opened, copied;
  /// The commands whose paths have been looked at.
  llvm::StringSet<> prepared;
  std::deque<std::string> pending;
  int64_t bytesLeft = 1 << 30, entriesLeft = 20000;
  bool hasWarned = false;
  std::string fault;
  llvm::sys::TimePoint<> creation = std::chrono::system_clock::now();

  int janitor = -1, lifeline = -1, notifier = -1;
  /// For each source, its watch, which is negative once it has been opened.
  std::vector<int> watches;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_MIRROR_H
