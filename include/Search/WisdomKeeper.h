//===- WisdomKeeper.h - Keeps a search's results in wisdom ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_WISDOMKEEPER_H
#define SPIRAL_SEARCH_WISDOMKEEPER_H

#include "Search/Tuner.h"
#include "Search/Wisdom.h"

namespace spiral::search {

/// Writes one entry while a search runs, so that a kill loses little.
class WisdomKeeper {
public:
  using Namer = std::function<std::string(const Candidate &)>;

  /// `wisdom` is the file as it was read, or null to keep nothing.
  WisdomKeeper(const Wisdom *wisdom, WisdomKey key, Namer getFitted);

  /// What earlier searches have left.
  Memory recall() const { return memory; }

  /// Writes if there is a new best candidate, or else about once a second.
  llvm::Error checkpoint(const Tuner &tuner);
  llvm::Error finish(const Tuner &tuner);

private:
  llvm::Error write(const Tuner &tuner, bool isFinal);

  std::string path;
  WisdomKey key;
  Namer getFitted;
  /// Its winner is the last that this keeper read or wrote.
  Memory memory;
  const Trial *lastBest = nullptr;
  Stopwatch sinceWriting;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_WISDOMKEEPER_H
