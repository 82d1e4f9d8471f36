//===- Compiler.h - Running spiral-compile --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CAPI_COMPILER_H
#define SPIRAL_LIB_CAPI_COMPILER_H

#include <filesystem>
#include <string>
#include <vector>

namespace spiral::capi {

/// A specification, and flags of spiral-compile.
struct Request {
  /// Adds `flag`, or throws if the kernel might then not suit this process.
  void addFlag(std::string_view flag);

  /// A text that differs whenever the result may: it holds the request, the
  /// files that it names, and which compiler and processor there are.
  std::string identify() const;

  std::string specification;
  std::vector<std::string> flags;
};

/// The statistics of a kernel, as JSON, and its shared library.
struct Product {
  std::string statistics, library;
};

/// Runs the compiler that was installed beside this library, in another process
/// so that nothing can take the host down with it. Throws its diagnostics.
Product compile(const Request &request);

} // namespace spiral::capi

#endif // SPIRAL_LIB_CAPI_COMPILER_H
