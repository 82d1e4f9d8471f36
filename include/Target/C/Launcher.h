//===- Launcher.h - The host's side of a GPU kernel -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_C_LAUNCHER_H
#define SPIRAL_TARGET_C_LAUNCHER_H

#include "Conversion/KernelABI.h"

namespace spiral {

enum class GPUDriver : uint8_t { CUDA, HIP, OpenCL };

/// The launches of a kernel after `--icode-to-gpu`.
struct GPUProgram {
  struct Launch {
    std::string name;
    int64_t blocks, threads, sharedBytes;
    /// Its arguments. The arrays are numbered first, then the scratch, and then
    /// the tables.
    SmallVector<size_t> buffers;
    /// Whether it fills a table, and so runs only before the first call.
    bool isSetUp;
  };

  GPUProgram(func::FuncOp kernel, GPUDriver driver);
  std::string getBufferName(size_t buffer) const;
  /// Says how to launch the kernels, in comments that begin with `//`.
  void describe(raw_ostream &os) const;

  KernelInterface interface;
  GPUDriver driver;
  SmallVector<Launch, 1> launches;
  /// The size of each table that is filled at run time.
  SmallVector<int64_t> tableBytes;
  /// What the pointers must be a multiple of. For others, each kernel of CUDA
  /// and HIP has a twin whose name ends in `narrowSuffix`.
  int64_t alignment = 1;
  /// Whether every index fits 32 bits.
  bool hasShortIndices = true;

  static constexpr llvm::StringLiteral narrowSuffix = "_narrow";
};

/// Prints the kernels of the `gpu.module` that `kernel` launches.
LogicalResult exportOpenCL(func::FuncOp kernel, raw_ostream &os);

/// Prints a C file that holds `code`, and hands it to the driver.
void exportLauncher(const GPUProgram &program, StringRef code, raw_ostream &os);
void exportHeader(const GPUProgram &program, raw_ostream &os);

/// Prints a program that includes the launcher which the macro KERNEL names.
/// `apply FILE` runs it on the arrays in that file, and writes them back.
/// `time FILE` prints the seconds of a call on random data, and the relative
/// distance of the result from that in the file, which the first run creates.
void exportRunner(const GPUProgram &program, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_TARGET_C_LAUNCHER_H
