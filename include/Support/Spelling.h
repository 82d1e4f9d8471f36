//===- Spelling.h - Suggestions for misspelt names ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SUPPORT_SPELLING_H
#define SPIRAL_SUPPORT_SPELLING_H

#include "Support/LLVM.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace spiral {

/// "; did you mean 'X'?" for the one of `names` that is nearest to `unknown`.
inline std::string suggestSpelling(StringRef unknown,
                                   ArrayRef<StringRef> names) {
  auto distance = [&](StringRef name) {
    // Between equally near names, one of the same length is likelier.
    return std::pair(unknown.take_front(64).edit_distance_insensitive(name),
                     name.size() != unknown.size());
  };
  StringRef nearest = *llvm::min_element(names, [&](StringRef a, StringRef b) {
    return distance(a) < distance(b);
  });
  return "; did you mean '" + nearest.str() + "'?";
}

} // namespace spiral

#endif // SPIRAL_SUPPORT_SPELLING_H
