//===- DiskCache.cpp - Compiled kernels, kept between processes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DiskCache.h"

#include "Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace spiral::capi;
using llvm::StringRef;
namespace fs = std::filesystem;

// A file is: this line, a line with the checksum, the statistics, a zero byte,
// and the library.
constexpr llvm::StringLiteral format = "spiral kernel 1\n";
constexpr std::string_view extension = ".kernel";

static std::string digest(StringRef text) {
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(hash.high64, true, 16) +
         llvm::utohexstr(hash.low64, true, 16);
}

/// With the identity in it, a file under another's name is damaged too.
static std::string getHeader(const std::string &identity, StringRef body) {
  return format.str() + digest(identity + digest(body)) + "\n";
}

fs::path DiskCache::getDefaultFolder() {
  if (const char *named = std::getenv("SPIRAL_CACHE_DIR"))
    return named;
  llvm::SmallString<128> caches;
  if (!llvm::sys::path::cache_directory(caches) ||
      !llvm::sys::path::is_absolute(caches))
    return {};
  return fs::path(caches.c_str()) / "spiral";
}

fs::path DiskCache::getPath(const std::string &identity) const {
  return (folder / digest(identity)) += extension;
}

std::optional<Product> DiskCache::find(const std::string &identity) const {
  fs::path path = getPath(identity);
  std::error_code code;
  if (folder.empty() || fs::file_size(path, code) > maxBytes)
    return std::nullopt;
  std::string contents = readFile(path).value_or("");
  StringRef body = StringRef(contents).split('\n').second.split('\n').second;
  if (!contents.starts_with(getHeader(identity, body)))
    return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), code);
  auto [statistics, library] = body.split('\0');
  return Product{statistics.str(), library.str()};
}

void DiskCache::evict() const {
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> byUse;
  std::error_code code;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    if (entry.path().extension() == extension &&
        entry.path().stem().string().size() == digest("").size())
      byUse.emplace(entry.last_write_time(code), entry);
  uintmax_t bytes = 0;
  for (const auto &[time, entry] : byUse) {
    uintmax_t size = entry.file_size(code);
    bytes += code ? 0 : size;
    if (bytes > maxBytes)
      fs::remove(entry, code);
  }
}

void DiskCache::store(const std::string &identity,
                      const Product &product) const {
  if (folder.empty())
    return;
  try {
    // Whoever can write the folder can have code run.
    if (fs::create_directories(folder))
      fs::permissions(folder, fs::perms::owner_all);
    std::string body = product.statistics + '\0' + product.library;
    TemporaryFolder staging(folder);
    writeFile(staging / "entry", getHeader(identity, body) + body);
    fs::rename(staging / "entry", getPath(identity));
    evict();
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): the
                                        // next process compiles again.
  }
}
