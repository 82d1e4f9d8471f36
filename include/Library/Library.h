//===- Library.h - Libraries for sizes chosen at run time -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIBRARY_LIBRARY_H
#define SPIRAL_LIBRARY_LIBRARY_H

#include "Support/LLVM.h"

#include "mlir/IR/Types.h"

#include <string>
#include <vector>

namespace spiral {

struct LibraryOptions {
  static constexpr int64_t largestRadix = 64, largestKernel = 4096;

  /// The prefix of its symbols and files.
  std::string name;
  /// Names of `ol.family.transform`.
  std::vector<std::string> transforms;
  /// The sizes of base cases in loops. 1 and 2 are always among them.
  std::vector<int64_t> radices = {2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                  12, 13, 14, 15, 16, 17, 19, 20, 25};
  /// The sizes that also get a kernel for one contiguous vector.
  std::vector<int64_t> kernels = {4,   8,   12,  16,  20,  24,  32,
                                  36,  40,  48,  60,  64,  80,  96,
                                  100, 120, 128, 256, 512, 1024};
  /// The widest vectors: 128, 256 or 512.
  int64_t vectorBits = 512;
};

/// The names of a library's files.
std::vector<std::string> listLibraryFiles(const LibraryOptions &options);

/// Their contents, for f32 or f64. The context needs `registerEverything`.
FailureOr<std::vector<std::string>>
generateLibrary(const LibraryOptions &options, Type real);

} // namespace spiral

#endif // SPIRAL_LIBRARY_LIBRARY_H
