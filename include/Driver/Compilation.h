//===- Compilation.h - From a module to a kernel's files ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DRIVER_COMPILATION_H
#define SPIRAL_DRIVER_COMPILATION_H

#include "Execution/Backend.h"
#include "Pipelines/Pipelines.h"
#include "Search/Wisdom.h"

#include "llvm/Support/JSON.h"

namespace spiral {

/// Registers our dialects and upstream's, with all that lowering them needs.
void registerEverything(DialectRegistry &registry);

struct CompileOptions {
  /// The kernel's C symbol; by default the name of its function.
  std::string name;
  /// The most SIMD lanes; by default as many as the target has.
  std::optional<int64_t> lanes;
  /// The most threads.
  std::optional<int64_t> threads;
  /// The size of the pieces of long vectors; by default a typical cache's, or
  /// the
  /// shared memory of a GPU.
  std::optional<int64_t> cacheBytes;
  /// The parameters of an mpi tag, unless there are no ranks.
  int64_t ranks = 0, rankColumns = 1;
  ol::Transposed transposed = ol::Transposed::None;
  /// By default that of a stored formula, or else time.
  std::optional<ol::ChosenBy> metric;
  /// Rule trees for the non-terminals from left to right, separated by commas.
  std::string ruleTrees;
  /// The contents of an `#ol.settings`.
  std::string settings;
  /// What a search has chosen, in place of the lanes, trees and settings.
  std::optional<search::Candidate> choices;
  /// Where to look for choices, and the metric of those if it matters.
  const search::Wisdom *wisdom = nullptr;
  std::string wisdomMetric;
  bool checksRules = false;
  /// Whether the kernel is called with `out == in`.
  bool inPlace = false;
  /// Whether the transforms of a convolution may become one.
  bool fuses = true;
};

/// Brings `module` to the form in which choices apply to it, and returns its
/// kernel: canonical, with its calls inlined, and marked if it works in place.
FailureOr<func::FuncOp> prepareKernel(ModuleOp module,
                                      const CompileOptions &options);

/// The target's lanes, unless the formulas are already fitted to some width.
std::optional<int64_t> chooseLanes(ModuleOp module, const Backend &backend);

/// What a kernel can be written as.
enum class Artifact : uint8_t {
  Formula,
  C,
  Header,
  LLVMIR,
  Assembly,
  Object,
  SharedLibrary,
  /// PTX or OpenCL C.
  DeviceCode,
  /// The C of a program that runs and times a kernel on a GPU.
  Runner,
  /// The forms of a core.
  Verilog,
  CIRCT,
  Testbench,
};

/// One kernel, lowered as far as icode. Every failure has had its diagnostic.
class Compilation {
public:
  /// `backend` must outlive the result.
  static FailureOr<Compilation> create(OwningOpRef<ModuleOp> module,
                                       const CompileOptions &options,
                                       const Backend &backend);

  FailureOr<std::string> get(Artifact artifact);
  /// The kernel in the LLVM dialect, on bare pointers. Null after a diagnostic.
  OwningOpRef<ModuleOp> lowerToLLVM() const;
  /// The object file that a `LoadedKernel` takes, which needs no MPI.
  FailureOr<std::string> getCode();
  const KernelInterface &getInterface() const { return interface; }
  /// The kernel with its formulas expanded, and in icode.
  func::FuncOp getExpanded() const {
    return expanded.get().lookupSymbol<func::FuncOp>(interface.name);
  }
  func::FuncOp getLowered() const { return kernel; }

  /// The one `ol` formula that the kernel applies to its arguments, or null.
  Value getDefinition() const;

  /// Reports why this machine cannot `purpose` the kernel, if it cannot.
  LogicalResult checkRunnable(StringRef purpose);

  /// Operation counts, memory, the arrays and the rule tree.
  FailureOr<llvm::json::Object> getStatistics();
  /// A relative error and the most that it should be, in machine epsilons.
  struct Accuracy {
    double error, bound;
  };
  /// Runs the machine code on random input, against the definition.
  FailureOr<Accuracy> measureAccuracy();
  /// Compares the formula, its sums and its icode with the one function of
  /// `specification` over a finite field, and says what was compared.
  FailureOr<std::string> compareExactly(ModuleOp specification);

private:
  Compilation(OwningOpRef<ModuleOp> expanded, OwningOpRef<ModuleOp> lowered,
              StringRef name, const Backend &backend);
  FailureOr<std::string> generateCode(Artifact artifact);
  FailureOr<std::string> getForDevice(Artifact artifact);
  FailureOr<ol::Signal> call(ArrayRef<ol::Signal> inputs);
  /// The kernel in the gpu dialect, in a module that `owner` gets.
  FailureOr<func::FuncOp> lowerToGPU(OwningOpRef<ModuleOp> &owner) const;

  OwningOpRef<ModuleOp> expanded, lowered;
  func::FuncOp kernel;
  KernelInterface interface;
  const Backend *backend;
  PipelineOptions pipeline;
  std::string object;
  /// The dimensions of each array, if the formula gives it any.
  SmallVector<SmallVector<int64_t>> shapes;
};

} // namespace spiral

#endif // SPIRAL_DRIVER_COMPILATION_H
