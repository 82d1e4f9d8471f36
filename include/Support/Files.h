//===- Files.h - Reading inputs and writing outputs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SUPPORT_FILES_H
#define SPIRAL_SUPPORT_FILES_H

#include "Support/LLVM.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace spiral {

/// The text of `buffer` as UTF-8 without a byte-order mark.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
decodeText(std::unique_ptr<llvm::MemoryBuffer> buffer);

/// Refuses MLIR text whose brackets nest more than 512 deep, which would
/// overflow the stack of upstream's parser.
llvm::Error checkNesting(llvm::MemoryBufferRef text);

/// Reads and decodes a file, or standard input for "-". With `limitsNesting`,
/// also checks its nesting.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readSource(StringRef path, bool limitsNesting);

/// Files that appear together and complete, or not at all. Each is written
/// under a temporary name in its own folder, and then renamed.
class OutputFiles {
public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;
  ~OutputFiles();

  /// Reserves `path`, failing at once if it cannot be written.
  llvm::Error add(StringRef path);
  /// Writes `contents` to the files, in the order in which they were added.
  llvm::Error commit(ArrayRef<std::string> contents);

private:
  std::vector<std::pair<std::string, llvm::sys::fs::TempFile>> files;
};

/// Writes one such file, unless `path` is empty.
llvm::Error writeIfNamed(StringRef path, function_ref<std::string()> contents);

} // namespace spiral

#endif // SPIRAL_SUPPORT_FILES_H
