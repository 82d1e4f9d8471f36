//===- SharedList.h - An immutable list that is cheap to copy -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_ALGEBRA_SHAREDLIST_H
#define SPIRAL_ALGEBRA_SHAREDLIST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"

#include <memory>
#include <vector>

namespace spiral {

/// A user's table can have a million entries and passes through every rewrite,
/// so copies share the entries and their hash.
template <typename T>
class SharedList {
public:
  SharedList() = default;
  SharedList(std::vector<T> entries)
      : hash(llvm::hash_combine_range(entries)),
        shared(std::make_shared<const std::vector<T>>(std::move(entries))) {}

  llvm::ArrayRef<T> entries() const {
    return shared ? llvm::ArrayRef<T>(*shared) : llvm::ArrayRef<T>();
  }
  const T *begin() const { return entries().begin(); }
  const T *end() const { return entries().end(); }
  int64_t size() const { return entries().size(); }
  bool empty() const { return entries().empty(); }
  const T &operator[](int64_t position) const { return entries()[position]; }

  friend bool operator==(const SharedList &a, const SharedList &b) {
    return a.shared == b.shared ||
           (a.hash == b.hash && a.entries() == b.entries());
  }
  friend llvm::hash_code hash_value(const SharedList &list) {
    return list.hash;
  }

private:
  llvm::hash_code hash = 0;
  std::shared_ptr<const std::vector<T>> shared;
};

} // namespace spiral

#endif // SPIRAL_ALGEBRA_SHAREDLIST_H
