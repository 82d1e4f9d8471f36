//===- Files.cpp - Whole files, for a library that is a guest -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"

#include <cstdlib>
#include <fstream>
#include <sys/resource.h>

using namespace spiral;
namespace fs = std::filesystem;

std::optional<std::string> capi::readFile(const fs::path &path) {
  std::error_code code;
  uintmax_t size = fs::file_size(path, code);
  if (code)
    return std::nullopt;
  std::string contents(size, 0);
  if (!std::ifstream(path, std::ios::binary)
           .read(contents.data(), std::ssize(contents)))
    return std::nullopt;
  return contents;
}

void capi::throwLastError(const std::string &what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void capi::writeFile(const fs::path &path, std::string_view contents) {
  // Beyond this limit a write would raise SIGXFSZ.
  if (rlimit limit{};
      getrlimit(RLIMIT_FSIZE, &limit) == 0 && contents.size() > limit.rlim_cur)
    throw std::system_error(EFBIG, std::generic_category(),
                            "cannot write " + path.string());
  if (!(std::ofstream(path, std::ios::binary) << contents << std::flush))
    throwLastError("cannot write " + path.string());
}

capi::TemporaryFolder::TemporaryFolder(const fs::path &parent) {
  std::string name = parent / "spiral-XXXXXX";
  if (!mkdtemp(name.data()))
    throwLastError("cannot create a folder in " + parent.string());
  path = name;
}

capi::TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}
