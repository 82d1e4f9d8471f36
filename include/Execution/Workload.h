//===- Workload.h - Arrays on which to run any kernel -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_WORKLOAD_H
#define SPIRAL_EXECUTION_WORKLOAD_H

#include "Conversion/KernelABI.h"
#include "Dialect/OL/IR/Evaluation.h"

namespace spiral {

/// The arguments of a kernel. Each begins on a cache line and holds zeros,
/// which a linear kernel keeps however often it runs in place.
class Workload {
public:
  explicit Workload(const KernelInterface &interface);

  ArrayRef<void *> getPointers() const { return pointers; }

  /// Fills every array, outputs too, with the same random numbers each time.
  /// The square matrices of a linear algebra program lie near the identity, so
  /// that it can factor and invert them.
  void randomize();
  /// All the reals of the arrays that the kernel writes.
  ol::Signal getOutputs() const;

private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  KernelInterface interface;
  std::vector<std::vector<Line>> memory;
  SmallVector<void *> pointers;
};

} // namespace spiral

#endif // SPIRAL_EXECUTION_WORKLOAD_H
