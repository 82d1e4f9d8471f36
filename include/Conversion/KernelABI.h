//===- KernelABI.h - The C interface of a generated kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_KERNELABI_H
#define SPIRAL_CONVERSION_KERNELABI_H

#include "Algebra/Index.h"
#include "Dialect/OL/IR/OLOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// Makes one function of `module` its only public one, and names it `name`
/// unless that is empty. That is the function called `name`, or else the only
/// public one with a body. Its arguments and results must be static arrays.
FailureOr<func::FuncOp> selectKernel(ModuleOp module, StringRef name);

/// Why `name` cannot be the C symbol of a kernel, if it cannot.
std::optional<std::string> checkKernelName(StringRef name);

/// The `ol.apply` from the arguments of `function` to its result or its other
/// argument, if it does nothing else.
ol::ApplyOp getSoleApplication(func::FuncOp function);

/// The interface of a kernel after the passes `spiral-kernel-arguments` and
/// `spiral-kernel-scratch`:
///   void NAME(T *out, const T *in);
///   void NAME_with_scratch(T *out, const T *in, void *scratch);
/// The function in the IR is the second if it needs scratch, and else the
/// first. A distributed kernel's is neither, but NAME_on_rank, which takes a
/// job after its arrays and calls NAME_exchange.
struct KernelInterface {
  struct Array {
    std::string name;
    Type real;
    int64_t elements;
    bool isComplex, isInput;
    /// Where element `i` lies from the pointer, counted in elements.
    Index layout;
    /// Which element of the whole vector that is, on rank `firstLoopId`.
    Index held;
    /// What its location calls it.
    std::string meaning;

    int64_t realBytes() const { return real.getIntOrFloatBitWidth() / 8; }
    int64_t reals() const { return elements * (isComplex ? 2 : 1); }
    /// From the pointer to the end of the last element.
    int64_t spannedBytes() const {
      return (layout.upperBound() + 1) * (isComplex ? 2 : 1) * realBytes();
    }
  };

  KernelInterface() = default;
  explicit KernelInterface(func::FuncOp kernel);

  std::string name;
  SmallVector<Array> arrays;
  int64_t scratchBytes = 0;
  /// Whether the first output and the first input are one array.
  bool isInPlace = false;
  /// Whether its reals are lower and upper bounds, and whether it returns an
  /// `int`.
  bool hasIntervals = false, hasStatus = false;
  /// The prime of its arithmetic on residues, or else 0.
  int64_t modulus = 0;
  /// The most threads that it asks OpenMP for.
  int64_t threads = 1;
  /// The ranks of a distributed kernel, or else 0.
  int64_t ranks = 0;
  /// Whether those exchange at all, and whether some do apart from the others.
  bool communicates = false, hasGroups = false;

  std::string getBodyName() const {
    return name + (ranks ? "_on_rank" : scratchBytes ? "_with_scratch" : "");
  }
};

/// Marks the argument that an application in place overwrites.
constexpr StringRef overwrittenName = "ol.overwritten";

/// How many scratch buffers a kernel keeps for its next calls.
constexpr int scratchPoolSlots = 64;

} // namespace spiral

#endif // SPIRAL_CONVERSION_KERNELABI_H
