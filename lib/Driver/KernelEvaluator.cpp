//===- KernelEvaluator.cpp - Builds, checks and times kernels -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelEvaluator.h"

#include "Dialect/ICode/Transforms/Statistics.h"
#include "Dialect/OL/IR/OLOps.h"
#include "Execution/LoadedKernel.h"
#include "Execution/Reference.h"
#include "Execution/Workload.h"
#include "Search/Isolation.h"
#include "Support/Files.h"

#include "llvm/Object/ObjectFile.h"

using namespace spiral;
using namespace spiral::search;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

KernelEvaluator::KernelEvaluator(ModuleOp module, CompileOptions options,
                                 const Backend &backend, Compilation &sample)
    : module(module), options(std::move(options)), backend(backend),
      interface(sample.getInterface()), formula(sample.getDefinition()) {
  if (!formula)
    return;
  inputs = makeTestInputs(formula, sample.getLowered());
  expected.push_back(evaluateReference(formula, inputs, /*products=*/1 << 22));
}

/// The bytes of instructions and constants.
static Expected<double> measureSize(StringRef object) {
  auto file = llvm::object::ObjectFile::createObjectFile({object, "kernel"});
  if (!file)
    return file.takeError();
  uint64_t bytes = 0;
  for (llvm::object::SectionRef section : (*file)->sections())
    if (section.isBerkeleyText() || section.isBerkeleyData())
      bytes += section.getSize();
  return bytes;
}

static ol::Signal runOnce(const LoadedKernel &kernel,
                          const KernelInterface &interface) {
  Workload workload(interface);
  workload.randomize();
  kernel.repeat(workload.getPointers(), 1);
  return workload.getOutputs();
}

Error KernelEvaluator::verify(const LoadedKernel &kernel, const Trial *untuned,
                              Measurement &measurement) {
  double epsilon = 0, error = 0, bound = 100;
  for (const KernelInterface::Array &array : interface.arrays)
    epsilon = std::max(epsilon, epsilonOf(array.real));

  if (formula) {
    error = measurement.values["accuracy"] =
        ol::relativeError(kernel.call(inputs), expected.front()) / epsilon;
    // The margin is for other inputs, on which the bound must hold too.
    bound = untuned
                ? std::max(0.8 * errorBound(formula), untuned->get("accuracy"))
                : errorBound(formula);
  } else if (untuned) {
    Expected<LoadedKernel> standard =
        LoadedKernel::load(untuned->artifact, interface);
    if (!standard)
      return standard.takeError();
    error = ol::relativeError(runOnce(kernel, interface),
                              runOnce(*standard, interface)) /
            epsilon;
  }
  if (error <= bound)
    return Error::success();
  return createStringError(llvm::formatv(
      "its relative error is {0:f2} epsilons (bound {1:f2})", error, bound));
}

Error KernelEvaluator::withRace(ArrayRef<StringRef> objects,
                                function_ref<void(Race &)> run) {
  Workload workload(interface);
  std::deque<LoadedKernel> kernels;
  std::vector<Race::Contestant> contestants;
  for (StringRef object : objects) {
    Expected<LoadedKernel> kernel = LoadedKernel::load(object, interface);
    if (!kernel)
      return kernel.takeError();
    contestants.emplace_back(
        [&, &own = kernels.emplace_back(std::move(*kernel))](int64_t calls) {
          own.repeat(workload.getPointers(), calls);
        });
  }
  Race race(std::move(contestants));
  run(race);
  return Error::success();
}

Expected<double> KernelEvaluator::runCommand(Compilation &compilation) {
  // What a killed candidate leaves behind then goes with the folder.
  setenv("TMPDIR", folder.c_str(), /*overwrite=*/1);
  std::string stem = folder + "/" + interface.name;
  FailureOr<std::string> library = compilation.get(Artifact::SharedLibrary);
  if (failed(library))
    return createStringError("it does not link");
  OutputFiles files;
  if (Error error =
          llvm::joinErrors(files.add(stem + ".so"), files.add(stem + ".h")))
    return error;
  if (Error error =
          files.commit({*library, *compilation.get(Artifact::Header)}))
    return error;
  return runForNumber(command, stem + ".so");
}

Expected<Measurement> KernelEvaluator::measure(const Candidate &candidate,
                                               const Trial *untuned,
                                               const Trial *best) {
  std::string fault;
  ScopedDiagnosticHandler catcher(
      module.getContext(), [&](Diagnostic &diagnostic) {
        if (fault.empty() &&
            diagnostic.getSeverity() == DiagnosticSeverity::Error)
          fault = diagnostic.str();
      });
  options.choices = candidate;
  FailureOr<Compilation> compilation =
      Compilation::create(module.clone(), options, backend);
  FailureOr<std::string> object = failure();
  if (succeeded(compilation))
    object = compilation->getCode();
  if (failed(object))
    return createStringError("it does not compile: " + fault);

  Measurement measurement{.artifact = std::move(*object)};
  auto record = [&](const char *metric, Expected<double> value) {
    return std::move(value).moveInto(measurement.values[metric]);
  };
  if (auto counts = icode::Statistics::count(compilation->getLowered());
      succeeded(counts))
    measurement.values["flops"] =
        static_cast<double>(counts->adds + counts->muls);
  if (Error error = record("size", measureSize(measurement.artifact)))
    return error;

  Expected<LoadedKernel> kernel =
      LoadedKernel::load(measurement.artifact, interface);
  if (Error error =
          kernel ? verify(*kernel, untuned, measurement) : kernel.takeError())
    return error;
  if (!command.empty())
    if (Error error = record("command", runCommand(*compilation)))
      return error;
  if (!times)
    return measurement;

  double &time = measurement.values[timeMetric.str()];
  auto run = [&](Race &race) {
    race.run(0.008);
    // Only a contender is worth a closer look.
    if (!untuned || race.getRatio(1) < 1.04 * best->get(timeMetric))
      race.run(0.04);
    time = untuned ? race.getRatio(1) : race.getSeconds(0);
  };
  SmallVector<StringRef> objects = {measurement.artifact};
  if (untuned)
    objects.insert(objects.begin(), untuned->artifact);
  if (Error error = withRace(objects, run))
    return error;
  return measurement;
}

Expected<std::vector<double>>
KernelEvaluator::race(ArrayRef<const Trial *> trials, double duration) {
  auto objects = llvm::map_to_vector(
      trials, [](const Trial *trial) { return StringRef(trial->artifact); });
  std::vector<double> seconds;
  auto run = [&](Race &race) {
    race.run(duration);
    for (size_t n : llvm::seq(trials.size()))
      seconds.push_back(race.getRatio(n) * race.getSeconds(0));
  };
  if (Error error = withRace(objects, run))
    return error;
  return seconds;
}
