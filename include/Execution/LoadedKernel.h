//===- LoadedKernel.h - Running a kernel in this process ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_LOADEDKERNEL_H
#define SPIRAL_EXECUTION_LOADEDKERNEL_H

#include "Conversion/KernelABI.h"
#include "Dialect/OL/IR/Evaluation.h"

#include "llvm/Support/Error.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace spiral {

/// An object file, linked into this process.
class LoadedKernel {
public:
  static llvm::Expected<LoadedKernel> load(StringRef object,
                                           const KernelInterface &interface);
  LoadedKernel(LoadedKernel &&) noexcept;
  ~LoadedKernel();

  /// The address of the function NAME, or of a distributed kernel's body.
  void *getEntry() const { return entry; }

  static constexpr size_t maxArrays = 32;

  /// Calls the kernel so many times, with one pointer for each of its arrays.
  /// Of a distributed kernel, that is the work of one rank.
  void repeat(ArrayRef<void *> arrays, int64_t calls) const;

  /// Calls the kernel, and returns its outputs one after the other. Each signal
  /// is one vector, whose values the kernel's type holds exactly. A distributed
  /// kernel gets whole vectors, and runs on one thread for each rank.
  ol::Signal call(ArrayRef<ol::Signal> inputs) const;

private:
  LoadedKernel(std::unique_ptr<llvm::orc::LLJIT> jit, void *entry,
               KernelInterface interface);

  ol::Signal callOnRank(ArrayRef<ol::Signal> inputs,
                        ArrayRef<void *> rest) const;
  ol::Signal callOnRanks(const ol::Signal &input) const;

  std::unique_ptr<llvm::orc::LLJIT> jit;
  void *entry;
  KernelInterface interface;
  /// For repeating the body of a distributed kernel.
  mutable std::vector<std::byte> scratch;
};

} // namespace spiral

#endif // SPIRAL_EXECUTION_LOADEDKERNEL_H
