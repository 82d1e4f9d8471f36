//===- CoreCompilation.h - From a module to a core and its model ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DRIVER_CORECOMPILATION_H
#define SPIRAL_DRIVER_CORECOMPILATION_H

#include "Conversion/Core.h"
#include "Driver/Compilation.h"

namespace spiral {

struct CoreOptions {
  /// The parameters of the stream tag; by default those of a stored formula.
  std::optional<int64_t> width, radix;
  std::optional<bool> iterative;
  /// Whether a core is wanted, and not only its model.
  bool isHardware = false;
  /// Whether this machine's C compiler can make the model's object file.
  bool isForHost = true;
};

/// Whether a function of `module` has a fixed-point format.
bool isFixedPoint(ModuleOp module);

/// One formula in fixed point. Every failure has had its diagnostic.
class CoreCompilation {
public:
  static FailureOr<CoreCompilation> create(OwningOpRef<ModuleOp> module,
                                           CompileOptions options,
                                           const CoreOptions &core);

  FailureOr<std::string> get(Artifact artifact);
  /// Operation counts, the error bound and the rule tree; for a core also its
  /// timing and what it is made of.
  FailureOr<llvm::json::Object> getStatistics();
  /// Compares the datapath with the definition on random input, and says by how
  /// much they differ.
  FailureOr<std::string> verify();

  const fixed::Datapath &getDatapath() const { return datapath; }
  const fixed::Core &getCore() const { return core; }

private:
  CoreCompilation() = default;
  LogicalResult buildCore();
  /// Random frames with elements up to this modulus.
  std::vector<std::vector<int64_t>> makeFrames(int64_t count,
                                               double modulus) const;

  OwningOpRef<ModuleOp> expanded, design;
  func::FuncOp function;
  fixed::Datapath datapath;
  fixed::Core core;
  KernelInterface interface;
  SmallVector<SmallVector<int64_t>> shapes;
  bool isForHost = true;
};

} // namespace spiral

#endif // SPIRAL_DRIVER_CORECOMPILATION_H
