//===- Wisdom.h - The results of searches, in a file ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_WISDOM_H
#define SPIRAL_SEARCH_WISDOM_H

#include "Search/Space.h"

#include "llvm/Support/Error.h"

namespace spiral::search {

struct WisdomKey {
  std::string problem, type, tags, cpu, metric;

  friend bool operator==(const WisdomKey &, const WisdomKey &) = default;
};

struct WisdomEntry {
  WisdomKey key;
  /// The problem in the form that it takes once the choices have fitted it to
  /// the hardware.
  std::string fitted;
  Candidate choices;
  double score = 0;
  /// The scores of the other candidates, as in `Memory`.
  std::map<uint32_t, double> tried;
  /// Where it was read.
  unsigned line = 0;
};

struct Wisdom {
  static constexpr int64_t version = 1;

  /// An empty file has no entries. The error for a damaged one gives the line.
  static llvm::Expected<Wisdom> read(llvm::StringRef path);

  /// Reads the file, has `change` edit it and replaces it atomically, all under
  /// a lock. A missing file is created, and a damaged one is left alone.
  static llvm::Error update(llvm::StringRef path,
                            llvm::function_ref<void(Wisdom &)> change);

  /// The entry for `key`, or null.
  WisdomEntry *find(const WisdomKey &key);

  std::string path;
  std::vector<WisdomEntry> entries;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_WISDOM_H
