//===- Tuning.cpp - The search of spiral-tune -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tuning.h"

#include "Derivation.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Choices.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Problems.h"
#include "Explanation.h"
#include "KernelEvaluator.h"
#include "Search/Console.h"
#include "Search/WisdomKeeper.h"
#include "Support/Files.h"

#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/ScopeExit.h"

using namespace spiral;
using namespace spiral::search;
using llvm::Error;

/// The lanes to choose from. It leaves `module` as yet unexpanded.
static SmallVector<int64_t> listWidths(ModuleOp module,
                                       const CompileOptions &options,
                                       const Backend &backend) {
  for (OpOperand *root : ol::getRoots(module))
    ol::forgetExpansions(*root);
  ol::eraseUnusedFormulas(module);
  if (options.lanes)
    return {*options.lanes};
  // Idle lanes only add operations.
  if (options.metric == ol::ChosenBy::Flops)
    return {};
  SmallVector<int64_t> widths;
  for (int64_t lanes = chooseLanes(module, backend).value_or(0); lanes;
       lanes /= 2)
    widths.push_back(lanes);
  return widths;
}

/// Offers fewer and more threads than the untuned kernel has, and likewise
/// bytes of cache, wherever those matter.
static void offerTags(ol::FunctionSpace &space, func::FuncOp kernel,
                      const CompileOptions &options) {
  int64_t bytes = 0;
  for (OpOperand *root : ol::getApplications(kernel))
    bytes = std::max(bytes, ol::getLocalBytes(*root));
  SetVector<int64_t> threads, caches;
  if (int64_t most = options.threads.value_or(1); most > 1) {
    int64_t usual = ol::limitThreads(most, bytes);
    threads.insert(usual);
    // A given rule tree is one for the usual tags.
    if (options.ruleTrees.empty())
      threads.insert_range(
          std::array{ol::limitThreads(most, bytes, ol::defaultGrain / 8),
                     (usual + 1) / 2});
  }
  int64_t cache = options.cacheBytes.value_or(ol::defaultCacheBytes);
  bool isFixed = options.cacheBytes || !options.ruleTrees.empty();
  if (options.metric != ol::ChosenBy::Flops &&
      !ol::fitsCache(bytes, cache / 4)) {
    caches.insert(cache);
    if (!isFixed)
      caches.insert_range(std::array{cache / 4, cache * 4});
  }
  space.offer(threads.getArrayRef(), caches.getArrayRef());
}

static std::string nameFitted(Operation *fitted) {
  OwningOpRef<Operation *> copy = fitted->clone();
  PassManager pm(copy->getName());
  pm.addPass(createCanonicalizerPass());
  return failed(pm.run(*copy)) ? "" : ol::getFittedName(*copy);
}

static LogicalResult checkMetrics(const TuningOptions &options,
                                  Compilation &sample) {
  auto uses = [&](StringRef metric) { return options.uses(metric); };
  if (uses("accuracy") && !sample.getDefinition())
    return sample.getExpanded().emitError(
        "only a function that returns one ol formula, applied to its "
        "arguments, has an accuracy");
  return failure(failed(sample.checkRunnable("tune")) ||
                 (uses("flops") && failed(sample.getStatistics())));
}

FailureOr<Tuned> spiral::tune(ModuleOp input, const CommandLine &line,
                              const Backend &backend) {
  auto report = [&](Error error) -> LogicalResult {
    return error ? emitError(UnknownLoc::get(input.getContext()),
                             llvm::toString(std::move(error)))
                 : success();
  };
  // This reports what is wrong with the input, or with its entry in the wisdom.
  CompileOptions options = line.options;

  FailureOr<Compilation> sample =
      Compilation::create(input.clone(), options, backend);
  if (failed(sample) || failed(checkMetrics(line.tuning, *sample)))
    return failure();

  OwningOpRef<ModuleOp> module = input.clone();
  func::FuncOp kernel = *prepareKernel(*module, options);
  WisdomKey key = ol::getWisdomKey(
      kernel, getRequest(options, backend, line.tuning.metric));
  ol::FunctionSpace space(kernel, listWidths(*module, options, backend),
                          options.metric.value_or(ol::ChosenBy::Time));
  space.fix(options.ruleTrees, options.settings);
  offerTags(space, kernel, options);

  KernelEvaluator evaluator(input, options, backend, *sample);
  evaluator.times = line.tuning.uses(timeMetric);
  evaluator.command = line.command;
  SmallString<128> folder;
  if (!line.command.empty())
    if (std::error_code code =
            llvm::sys::fs::createUniqueDirectory("spiral", folder))
      return report(llvm::createFileError("a temporary folder", code));
  evaluator.folder = folder.str();
  llvm::scope_exit remove([&] {
    if (!folder.empty())
      std::ignore = llvm::sys::fs::remove_directories(folder);
  });

  WisdomKeeper keeper(options.wisdom, key, [&](const Candidate &choices) {
    return nameFitted(space.getFitted(choices));
  });
  Console console("spiral-tune");
  TuningOptions tuning = line.tuning;
  tuning.isInterrupted = Console::isInterrupted;
  Tuner tuner(std::ref(space), evaluator, tuning, keeper.recall());
  Report results{
      tuner,
      key,
      {{"flops", "flops"}, {"size", "bytes"}, {"accuracy", "epsilons"}},
      countOperations(*sample)};
  Error outcome = tuner.run([&](const Trial &trial) {
    console.show(results, trial);
    return keeper.checkpoint(tuner);
  });
  console.clear();
  if (failed(report(std::move(outcome))) ||
      failed(report(keeper.finish(tuner))))
    return failure();

  Tuned tuned{tuner.getBest().candidate};
  llvm::raw_string_ostream os(tuned.summary);
  results.printSummary(os);
  auto getLog = [&] {
    return llvm::formatv("{0:2}\n", llvm::json::Value(results.getLog())).str();
  };
  auto getPage = [&] {
    options.choices = tuned.choices;
    return results.getPage(explain(
        Compilation::create(input.clone(), options, backend)->getExpanded()));
  };
  if (failed(report(writeIfNamed(line.log, getLog))) ||
      failed(report(writeIfNamed(line.report, getPage))))
    return failure();
  return tuned;
}
