//===- DiskCache.h - Compiled kernels, kept between processes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CAPI_DISKCACHE_H
#define SPIRAL_LIB_CAPI_DISKCACHE_H

#include "Compiler.h"

#include <optional>

namespace spiral::capi {

/// A folder with one file for each kernel. A file appears whole, by renaming,
/// and carries a checksum, so there are no locks. Whatever goes wrong with the
/// folder only makes for a miss.
class DiskCache {
public:
  /// An empty `folder` keeps nothing.
  explicit DiskCache(std::filesystem::path folder)
      : folder(std::move(folder)) {}

  /// $SPIRAL_CACHE_DIR, or else `spiral` in the user's cache folder.
  static std::filesystem::path getDefaultFolder();

  std::optional<Product> find(const std::string &identity) const;
  void store(const std::string &identity, const Product &product) const;

  /// Beyond this, the kernels that were used longest ago are removed.
  static constexpr uintmax_t maxBytes = uintmax_t{1} << 30;

private:
  std::filesystem::path getPath(const std::string &identity) const;
  void evict() const;

  std::filesystem::path folder;
};

} // namespace spiral::capi

#endif // SPIRAL_LIB_CAPI_DISKCACHE_H
