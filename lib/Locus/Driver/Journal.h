//===- Journal.h - What a search has found so far ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_JOURNAL_H
#define SPIRAL_LIB_LOCUS_DRIVER_JOURNAL_H

#include "Bench.h"
#include "Project.h"

namespace spiral::locus {

/// Its calls and settings.
llvm::json::Value toJSON(const Variant &variant);

/// The file from which a search resumes.
struct Journal {
  static constexpr int64_t version = 1;

  struct Entry {
    Result result;
    /// If it was timed.
    Variant variant;
  };

  /// A missing file has no entries, nor has one from another search.
  static llvm::Expected<Journal> read(StringRef path, const Project &project,
                                      const CommandLine &line);
  /// Replaces the file atomically.
  llvm::Error write() const;

  std::string path;
  /// Of all that the entries depend on, besides their keys.
  std::string fingerprint, commands;
  /// By the key of their build.
  std::map<std::string, Entry> entries;
  /// The limits of a search that did not end, and how much of them it used.
  std::string limits;
  uint64_t trials = 0;
  double seconds = 0;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_JOURNAL_H
