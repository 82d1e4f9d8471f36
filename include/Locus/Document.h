//===- Document.h - A file with regions -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOCUS_DOCUMENT_H
#define SPIRAL_LOCUS_DOCUMENT_H

#include "Locus/Modules.h"

namespace spiral::locus {

struct Region {
  std::string name;
  /// As in `gemm.c:12`.
  std::string place;
  /// Of its code, without regard to layout and comments.
  uint64_t hash = 0;
  SubjectRef original;
};

/// One of the user's files, which is only ever read.
class Document {
public:
  virtual ~Document() = default;

  /// The bytes of the file with `subjects` in place of its regions, one each.
  /// With the originals, they are `contents`.
  virtual llvm::Expected<std::string>
  assemble(ArrayRef<SubjectRef> subjects) const = 0;

  std::string path, contents;
  std::vector<Region> regions;
};

/// Reads C, or C++ if the extension says so. `flags` go to Clang, as `-I` and
/// `-D` do. The error starts with `file:line:column: error: `.
llvm::Expected<std::unique_ptr<Document>> openC(StringRef path,
                                                ArrayRef<std::string> flags);

} // namespace spiral::locus

#endif // SPIRAL_LOCUS_DOCUMENT_H
