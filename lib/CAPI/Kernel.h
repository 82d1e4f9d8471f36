//===- Kernel.h - A kernel, loaded into the host --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CAPI_KERNEL_H
#define SPIRAL_LIB_CAPI_KERNEL_H

#include "CAPI/spiral.h"
#include "Compiler.h"

#include <atomic>
#include <deque>
#include <memory>

struct SpiralKernel {
  /// Loads `product`, or throws.
  SpiralKernel(const spiral::capi::Product &product, bool wasCached);
  ~SpiralKernel();

  int run(void *const *pointers, size_t count) const;

  struct Array {
    std::string type;
    std::vector<int64_t> shape;
    SpiralArray view;
  };
  std::deque<Array> arrays;
  int64_t modulus = 0;
  bool wasCached;
  SpiralFunction function = nullptr;

private:
  void readStatistics(const std::string &text);

  std::unique_ptr<void, int (*)(void *)> library;
  SpiralFunction withScratch = nullptr;
  size_t scratchBytes = 0;
  bool hasThreads = false;
  /// The scratch of the last call, for the next.
  mutable std::atomic<void *> spare = nullptr;
};

#endif // SPIRAL_LIB_CAPI_KERNEL_H
