//===- Device.h - Code for a GPU --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_DEVICE_H
#define SPIRAL_EXECUTION_DEVICE_H

#include "Dialect/OL/IR/Evaluation.h"
#include "Target/C/Launcher.h"

#include "llvm/Support/Error.h"

namespace spiral {

struct Device {
  /// The driver for the target "cuda", "rocm" or "opencl".
  static std::optional<GPUDriver> findDriver(StringRef target);
  /// An empty `chip` means code for as many as possible. OpenCL takes just the
  /// limits of a chip of either maker.
  static llvm::Expected<Device> create(GPUDriver driver, StringRef chip);

  /// The target and the chip.
  std::string describe() const;

  enum class Form : uint8_t { LLVMIR, Assembly, Loadable };
  /// The kernels of `program`, which `kernel` launches. PTX and OpenCL C are
  /// loaded as text. This lowers the module of `kernel`.
  llvm::Expected<std::string>
  generate(func::FuncOp kernel, const GPUProgram &program, Form form) const;

  GPUDriver driver;
  std::string chip;
  /// The most that one block can have.
  int64_t sharedBytes, threads;
};

/// Has the C compiler make a shared library, or else an object file.
llvm::Expected<std::string> compileLauncher(StringRef source, bool isShared);

/// Runs `launcher` on this machine's GPU, in a process of its own.
llvm::Expected<ol::Signal> callOnDevice(const GPUProgram &program,
                                        StringRef launcher,
                                        ArrayRef<ol::Signal> inputs);

} // namespace spiral

#endif // SPIRAL_EXECUTION_DEVICE_H
