//===- Backend.h - From the LLVM dialect to machine code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_BACKEND_H
#define SPIRAL_EXECUTION_BACKEND_H

#include "Conversion/KernelABI.h"
#include "Execution/Device.h"

#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace spiral {

/// Generates code for one processor.
class Backend {
public:
  /// `target` is "host", an LLVM triple, or one of a `Device`. An empty `cpu`
  /// means this machine's for the host, and the baseline otherwise.
  static llvm::Expected<Backend> create(StringRef target, StringRef cpu);
  Backend(Backend &&) noexcept;
  ~Backend();

  /// The GPU, or null. With one, `translate`, `emit` and `link` are for its
  /// host.
  const Device *getDevice() const { return device ? &*device : nullptr; }

  /// The width of the widest SIMD registers, or 0 if none are known.
  unsigned getVectorBits() const;
  bool hasFMA() const;

  /// The processor's name, after the triple if that is not this machine's.
  std::string describe() const;
  /// Whether this machine can run the code.
  bool runsOnHost() const;

  /// Translates `module`, adds the kernel's other entry point, and optimises.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  translate(ModuleOp module, const KernelInterface &kernel,
            llvm::LLVMContext &context) const;
  /// An object file, or assembly. With `schedules`, LLVM reorders instructions.
  llvm::Expected<std::string>
  emit(llvm::Module &module, llvm::CodeGenFileType type, bool schedules) const;
  /// Links an object file to a shared library, or else to an object file. For a
  /// distributed kernel, the MPI compiler adds its `entryPoints`, which are C.
  llvm::Expected<std::string> link(StringRef object,
                                   const KernelInterface &kernel,
                                   StringRef entryPoints, bool isShared) const;

private:
  bool isHostSystem() const;
  explicit Backend(std::unique_ptr<llvm::TargetMachine> machine);

  std::unique_ptr<llvm::TargetMachine> machine;
  std::optional<Device> device;
};

} // namespace spiral

#endif // SPIRAL_EXECUTION_BACKEND_H
