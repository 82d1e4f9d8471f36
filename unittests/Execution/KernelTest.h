//===- KernelTest.h - Compiles kernels and runs them ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_UNITTESTS_EXECUTION_KERNELTEST_H
#define SPIRAL_UNITTESTS_EXECUTION_KERNELTEST_H

#include "Dialect/OL/IR/Traversal.h"
#include "Execution/LoadedKernel.h"
#include "Execution/Reference.h"
#include "RandomFormulas.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

namespace spiral::test {

class KernelTest : public FormulaTest {
protected:
  /// The kernel's distance from the specification as written, in epsilons.
  double measure(StringRef specification, bool isSingle,
                 const CompileOptions &options) {
    return measure(import(specification, isSingle), options);
  }

  double measure(OwningOpRef<ModuleOp> module, const CompileOptions &options) {
    constexpr double wrong = std::numeric_limits<double>::infinity();
    if (!module)
      return wrong;
    ol::OperatorType type = ol::typeOf(getFormula(*module));
    ol::Signals x = ol::makeRandomInputs(type, /*seed=*/7);
    ol::Signal expected = ol::Evaluation().apply(getFormula(*module), x)[0];
    auto compilation = Compilation::create(std::move(module), options, backend);
    if (failed(compilation))
      return wrong;
    auto kernel = llvm::cantFail(LoadedKernel::load(
        compilation->getCode().value_or(""), compilation->getInterface()));
    return ol::relativeError(kernel.call(x), expected) /
           epsilonOf(type.getRealType());
  }

  /// The seeds of a property test. SPIRAL_TEST_ROUND=n gives the n-th set.
  static auto getSeeds(unsigned count) {
    unsigned round = std::stoul(
        llvm::sys::Process::GetEnv("SPIRAL_TEST_ROUND").value_or("0"));
    return llvm::seq(round * count, (round + 1) * count);
  }

  static std::string getSettings(unsigned seed) {
    const char *settings[] = {
        "",
        "interleaved = true",
        "prefetched_bytes = 1, streamed_bytes = 1",
        "split = true, fused = true",
        "interleaved = true, buffered = true",
        "unroll = 2, scheduled = true",
        "vector_entries = 16, loop_ops = 1, function_ops = 1"};
    return settings[seed % std::size(settings)];
  }

  Backend backend = llvm::cantFail(Backend::create("host", ""));
};

} // namespace spiral::test

#endif // SPIRAL_UNITTESTS_EXECUTION_KERNELTEST_H
