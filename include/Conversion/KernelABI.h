//===- KernelABI.h - The C interface of a generated kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_KERNELABI_H
#define SPIRAL_CONVERSION_KERNELABI_H

#include "Algebra/Index.h"
#include "Support/LLVM.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace spiral {

/// Makes one function of `module` its only public one, and names it `name`
/// unless that is empty. That is the function called `name`, or else the only
/// public one with a body. Its arguments and results must be static arrays.
FailureOr<func::FuncOp> selectKernel(ModuleOp module, StringRef name);

/// Why `name` cannot be the C symbol of a kernel, if it cannot.
std::optional<std::string> checkKernelName(StringRef name);

/// The interface of a kernel after the passes `spiral-kernel-arguments` and
/// `spiral-kernel-scratch`:
///   void NAME(T *out, const T *in);
///   void NAME_with_scratch(T *out, const T *in, void *scratch);
/// The function in the IR is the second if it needs scratch, and else the
/// first.
struct KernelInterface {
  struct Array {
    std::string name;
    FloatType real;
    int64_t elements;
    bool isComplex, isInput;
    /// Where element `i` lies from the pointer, counted in elements.
    Index layout;

    int64_t reals() const { return elements * (isComplex ? 2 : 1); }
  };

  explicit KernelInterface(func::FuncOp kernel);

  std::string name;
  SmallVector<Array> arrays;
  int64_t scratchBytes = 0;
  /// Whether the first output and the first input are one array.
  bool isInPlace = false;
};

/// Marks the argument that an application in place overwrites.
constexpr StringRef overwrittenName = "ol.overwritten";

/// How many scratch buffers a kernel keeps for its next calls.
constexpr int scratchPoolSlots = 64;

} // namespace spiral

#endif // SPIRAL_CONVERSION_KERNELABI_H
