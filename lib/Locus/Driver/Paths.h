//===- Paths.h - The files that commands name -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_PATHS_H
#define SPIRAL_LIB_LOCUS_DRIVER_PATHS_H

#include "Execution/Programs.h"

#include <filesystem>

namespace spiral::locus {

/// The parts of a command that may be paths, in order. One in quotes comes
/// whole, and then word by word.
SmallVector<StringRef> splitPaths(StringRef command);
/// Such a part without the backslashes before its spaces.
std::string unescape(StringRef word);
/// Whether `word`, a part of `text`, is the folder of a `cd` or a `make -C`.
bool followsEntry(StringRef text, StringRef word);

/// Absolute and without links, as far as it exists.
std::string resolve(const std::filesystem::path &path);
bool isWithin(StringRef path, StringRef folder);
std::vector<std::filesystem::path>
listFolder(const std::filesystem::path &folder);

/// What `command`, and the makefiles and scripts that it may run, reach from
/// `workingFolder` through `..`.
std::vector<std::string> findMentions(StringRef command,
                                      const std::string &workingFolder);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_PATHS_H
