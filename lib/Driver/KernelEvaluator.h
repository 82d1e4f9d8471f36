//===- KernelEvaluator.h - Builds, checks and times kernels -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_KERNELEVALUATOR_H
#define SPIRAL_LIB_DRIVER_KERNELEVALUATOR_H

#include "Dialect/OL/IR/Evaluation.h"
#include "Driver/Compilation.h"
#include "Search/Tuner.h"

namespace spiral {

class LoadedKernel;

/// Measures `flops`, `size` and, where there is a definition, `accuracy` of
/// every candidate, and `time` and `command` on request.
class KernelEvaluator : public search::Evaluator {
public:
  /// `sample` is some compilation of `module`. All must outlive the evaluator.
  KernelEvaluator(ModuleOp module, CompileOptions options,
                  const Backend &backend, Compilation &sample);

  /// Has the evaluator time kernels.
  bool times = false;
  /// Has it run this on each, as a library in `folder`.
  std::string command, folder;

  llvm::Expected<search::Measurement>
  measure(const search::Candidate &candidate, const search::Trial *untuned,
          const search::Trial *best) override;
  llvm::Expected<std::vector<double>>
  race(ArrayRef<const search::Trial *> trials, double duration) override;

private:
  llvm::Error verify(const LoadedKernel &kernel, const search::Trial *untuned,
                     search::Measurement &measurement);
  llvm::Expected<double> runCommand(Compilation &compilation);
  llvm::Error withRace(ArrayRef<StringRef> objects,
                       function_ref<void(search::Race &)> run);

  ModuleOp module;
  CompileOptions options;
  const Backend &backend;
  KernelInterface interface;
  /// The definition, if there is one, and what it makes of some inputs.
  Value formula;
  ol::Signals inputs, expected;
};

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_KERNELEVALUATOR_H
