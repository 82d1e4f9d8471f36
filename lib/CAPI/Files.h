//===- Files.h - Whole files, for a library that is a guest ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CAPI_FILES_H
#define SPIRAL_LIB_CAPI_FILES_H

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// LLVM's own helpers install signal handlers, and abort on some errors.

namespace spiral::capi {

/// The contents of a regular file, if it can be read.
std::optional<std::string> readFile(const std::filesystem::path &path);

/// Throws the `std::system_error` of `errno`.
[[noreturn]] void throwLastError(const std::string &what);

/// Writes `contents` to a file, or throws.
void writeFile(const std::filesystem::path &path, std::string_view contents);

/// A new private folder in `parent`, which goes with this object.
class TemporaryFolder {
public:
  explicit TemporaryFolder(const std::filesystem::path &parent);
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(std::string_view name) const {
    return path / name;
  }

private:
  std::filesystem::path path;
};

} // namespace spiral::capi

#endif // SPIRAL_LIB_CAPI_FILES_H
