//===- CoreCompilation.cpp - From a module to a core and its model --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/CoreCompilation.h"

#include "Derivation.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/OL/Transforms/RuleTrees.h"
#include "Dialect/RTL/Transforms/Passes.h"
#include "Dialect/RTL/Transforms/Resources.h"
#include "Execution/Reference.h"
#include "Reporting.h"
#include "Shapes.h"
#include "Target/C/Model.h"
#include "Target/Hardware/Export.h"

#include <numbers>
#include <random>

using namespace spiral;
using namespace spiral::ol;

bool spiral::isFixedPoint(ModuleOp module) {
  return llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
    return function->hasAttr(OLDialect::fixedName);
  });
}

/// The tag that `function` has been stored with, or else the default.
static StreamAttr getStoredTag(func::FuncOp function) {
  auto tag = StreamAttr::get(function.getContext(), 1, StreamAttr::defaultRadix,
                             false);
  function.walk([&](Operation *op) {
    if (auto unit = dyn_cast<StreamedOp>(op))
      tag = unit.getTag();
    if (auto tagged = dyn_cast<TaggedOp>(op))
      if (auto own = findTag<StreamAttr>(tagged.getTags()))
        tag = own;
  });
  return tag;
}

/// Expands the formula of `function` under the tag that the options ask for.
static LogicalResult deriveStream(ModuleOp module, func::FuncOp function,
                                  const CompileOptions &options,
                                  const CoreOptions &core) {
  StreamAttr stored = getStoredTag(function);
  auto tag = StreamAttr::get(module.getContext(),
                             core.width.value_or(stored.getWidth()),
                             core.radix.value_or(stored.getRadix()),
                             core.iterative.value_or(stored.getIterative()));
  if (failed(fixed::checkStreamable(function, tag.getWidth())))
    return failure();
  OpOperand &root = getSoleApplication(function).getFormulaMutable();
  // A stored derivation stays, so that its bits never change.
  if (!containsOp(root.get(), llvm::IsaPred<StreamedOp>) ||
      tag.getRadix() != stored.getRadix() ||
      tag.getIterative() != stored.getIterative())
    forgetExpansions(root);
  tagForHardware(root, tag);
  eraseUnusedFormulas(module);
  function->setAttr(OLDialect::fixedName, FixedAttr::of(function));
  module->setAttr(OLDialect::versionName,
                  Builder(module).getI64IntegerAttr(OLDialect::version));
  PassManager pm(module.getContext());
  pm.addPass(createExpandOL({.checkRules = options.checksRules}));
  return failure(failed(followFlags(module, function, options)) ||
                 failed(pm.run(module)));
}

FailureOr<CoreCompilation> CoreCompilation::create(OwningOpRef<ModuleOp> module,
                                                   CompileOptions options,
                                                   const CoreOptions &core) {
  if (failed(checkFormulas(*module)))
    return failure();
  CoreCompilation result;
  result.shapes = findShapes(*module);
  options.fuses = false;
  FailureOr<func::FuncOp> function = prepareKernel(*module, options);
  if (failed(function) ||
      failed(deriveStream(*module, *function, options, core)))
    return failure();
  FailureOr<fixed::Datapath> datapath = fixed::Datapath::derive(*function);
  if (failed(datapath))
    return failure();
  result.interface =
      getModelInterface(*datapath, function->getName(),
                        getSoleApplication(*function).getInPlace());
  result.datapath = std::move(*datapath);
  result.expanded = std::move(module);
  result.function = *function;
  result.isForHost = core.isForHost;
  if (core.isHardware && failed(result.buildCore()))
    return failure();
  return result;
}

LogicalResult CoreCompilation::buildCore() {
  MLIRContext *context = function.getContext();
  context->loadDialect<rtl::RTLDialect>();
  design = ModuleOp::create(function.getLoc());
  OpBuilder builder(design->getBodyRegion());
  FailureOr<fixed::Core> built =
      fixed::Core::build(builder, function.getLoc(), interface.name, datapath);
  PassManager pm(context);
  pm.addPass(rtl::createPipeline());
  if (failed(built) || failed(checkVerilogNames(*design)) ||
      failed(pm.run(*design)))
    return failure();
  core = std::move(*built);
  core.top.setPurpose(
      llvm::formatv(
          "{0}\nA frame takes {1} cycles, and its result follows after {2}.",
          *core.top.getPurpose(), core.getCyclesPerFrame(), core.getLatency())
          .str());
  return success();
}

std::vector<std::vector<int64_t>>
CoreCompilation::makeFrames(int64_t count, double modulus) const {
  std::mt19937_64 random(count);
  auto uniform = [&] { return std::ldexp(random() >> 11, -53); };
  double limit = std::ldexp(1, datapath.bits - 1);
  std::vector<std::vector<int64_t>> frames(count);
  for (std::vector<int64_t> &frame : frames)
    while (std::ssize(frame) < datapath.size * datapath.parts) {
      double radius = modulus * std::sqrt(uniform());
      std::complex<double> x =
          std::polar(radius, 2 * std::numbers::pi * uniform());
      for (int64_t part : llvm::seq(datapath.parts))
        frame.push_back(
            std::clamp(part ? x.imag() : x.real(), -limit, limit - 1));
    }
  return frames;
}

FailureOr<std::string> CoreCompilation::get(Artifact artifact) {
  std::string text;
  llvm::raw_string_ostream os(text);
  switch (artifact) {
  case Artifact::Formula:
    expanded->print(os);
    return text;
  case Artifact::Header:
    exportModelHeader(datapath, interface, os);
    return text;
  case Artifact::C:
    exportModel(datapath, interface, os);
    return text;
  case Artifact::Object:
  case Artifact::SharedLibrary:
    if (!isForHost)
      break;
    exportModel(datapath, interface, os);
    return report(function,
                  compileLauncher(text, artifact == Artifact::SharedLibrary));
  case Artifact::Verilog:
  case Artifact::CIRCT:
    if (failed((artifact == Artifact::Verilog ? exportVerilog
                                              : exportCIRCT)(*design, os)))
      return failure();
    return text;
  case Artifact::Testbench: {
    // The last frame has any bits, and so may saturate.
    auto frames = makeFrames(3, datapath.amplitude);
    frames.push_back(makeFrames(1, std::ldexp(1, datapath.bits)).front());
    exportTestbench(core, datapath, frames, os);
    return text;
  }
  default:
    break;
  }
  return emitError(
      UnknownLoc::get(function.getContext()),
      "a fixed-point kernel is C; write a .c, or for this machine a .o or .so");
}

/// The additions and multiplications of the model.
static std::pair<int64_t, int64_t>
countOperations(const fixed::Datapath &datapath) {
  int64_t adds = 0, muls = 0;
  for (const fixed::Stage &stage : datapath.stages) {
    for (const fixed::Kernel::Step &step : stage.kernel.steps)
      (step.kind == fixed::Kernel::Step::Scale ? muls : adds) +=
          datapath.size / stage.kernel.size;
    muls += std::ssize(stage.factors) * datapath.parts * datapath.parts;
    adds += std::ssize(stage.factors) * (datapath.parts - 1) * 2;
  }
  return {adds, muls};
}

FailureOr<llvm::json::Object> CoreCompilation::getStatistics() {
  auto [adds, muls] = countOperations(datapath);
  int64_t tableBytes = 2 * datapath.size;
  for (const fixed::Stage &stage : datapath.stages)
    tableBytes +=
        2 * datapath.size + 8 * datapath.parts * std::ssize(stage.factors);
  llvm::json::Object statistics{
      {"adds", adds},
      {"muls", muls},
      {"flops", adds + muls},
      {"passes", datapath.stages.size() + 1},
      {"table_bytes", tableBytes},
      {"scratch_bytes", interface.scratchBytes},
      {"threads", 1},
      {"arrays", describeArrays(interface, shapes)},
      {"rule_tree", printRuleTrees(*expanded)},
      {"safe_modulus", static_cast<int64_t>(datapath.amplitude)},
      {"error_bound",
       std::ceil(16 * static_cast<double>(datapath.error)) / 16}};
  if (!design)
    return statistics;
  auto parts = rtl::Resources::count(core.top);
  for (auto [name, value] : {std::pair("width", datapath.tag.getWidth()),
                             {"latency", core.getLatency()},
                             {"cycles_per_frame", core.getCyclesPerFrame()},
                             {"multipliers", parts.multipliers},
                             {"adders", parts.adders},
                             {"ram_bits", parts.ramBits},
                             {"ram_words", parts.ramWords},
                             {"rom_bits", parts.romBits},
                             {"register_bits", parts.registerBits}})
    statistics[name] = value;
  return statistics;
}

FailureOr<std::string> CoreCompilation::verify() {
  Value formula = getSoleApplication(function).getFormula();
  if (datapath.amplitude < 2)
    return emitError(UnknownLoc::get(function.getContext()),
                     "cannot verify: in ")
           << datapath.bits
           << " bits even the smallest inputs may saturate; add bits, or a "
              "Scale";
  long double worst = 0;
  for (const std::vector<int64_t> &frame : makeFrames(2, datapath.amplitude)) {
    auto toSignal = [&](ArrayRef<int64_t> words) {
      Signal x(std::ssize(words), 1);
      llvm::copy(words, x.data().begin());
      return datapath.parts == 2 ? x.asComplex() : x;
    };
    Signal exact = evaluateReference(formula, {toSignal(frame)}),
           actual = toSignal(datapath.apply(frame));
    for (auto [a, b] : llvm::zip_equal(actual.data(), exact.data()))
      worst = std::max(worst, std::abs(a - b));
  }
  std::string text = llvm::formatv(
      "error {0:f2} units in the last place (bound {1:f2})",
      static_cast<double>(worst), static_cast<double>(datapath.error));
  // The reference itself is rounded.
  if (worst > datapath.error + 1e-6)
    return emitError(UnknownLoc::get(function.getContext()),
                     "verification failed: ")
           << text;
  return "verified: " + text + "\n";
}
