//===- Backend.cpp - From the LLVM dialect to machine code ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Backend.h"

#include "EntryPoints.h"
#include "Optimization.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Expected;

Backend::Backend(std::unique_ptr<llvm::TargetMachine> machine)
    : machine(std::move(machine)) {}
Backend::Backend(Backend &&) noexcept = default;
Backend::~Backend() = default;

/// Sorted, so that the same machine always gives the same bytes.
static std::string getHostFeatures() {
  SmallVector<std::string> features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features, std::greater());
  return llvm::join(features, ",");
}

Expected<Backend> Backend::create(StringRef target, StringRef cpu) {
  [[maybe_unused]] static const bool initialized = [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    return true;
  }();

  if (std::optional<GPUDriver> driver = Device::findDriver(target)) {
    Expected<Backend> host = create("host", "");
    if (host)
      if (llvm::Error error =
              Device::create(*driver, cpu).moveInto(host->device))
        return error;
    return host;
  }

  bool isHost = target == "host";
  llvm::Triple triple(isHost ? llvm::sys::getProcessTriple()
                             : llvm::Triple::normalize(target));
  std::string ignored, features;
  const llvm::Target *description =
      llvm::TargetRegistry::lookupTarget(triple, ignored);
  if (!description || !triple.isArch64Bit() || triple.isGPU() || triple.isBPF())
    return createStringError(
        "unknown target '" + target +
        "'; expected host, cuda, rocm, opencl or the LLVM triple of a 64-bit "
        "processor, such as aarch64-linux-gnu");
  if (isHost && (cpu.empty() || cpu == "native")) {
    cpu = llvm::sys::getHostCPUName();
    features = getHostFeatures();
  }
  std::unique_ptr<llvm::MCSubtargetInfo> baseline(
      description->createMCSubtargetInfo(triple, "", ""));
  if (!cpu.empty() && !baseline->isCPUStringValid(cpu))
    return createStringError("unknown processor '" + cpu + "' for " +
                             triple.str());

  llvm::TargetOptions options;
  options.UseInitArray = true;
  Backend backend(std::unique_ptr<llvm::TargetMachine>(
      description->createTargetMachine(triple, cpu, features, options,
                                       llvm::Reloc::PIC_, std::nullopt,
                                       llvm::CodeGenOptLevel::Default)));
  if (triple.isX86() && !cpu.empty() &&
      !backend.machine->getMCSubtargetInfo()->checkFeatures("+64bit"))
    return createStringError("processor '" + cpu + "' has no 64-bit mode");
  return backend;
}

unsigned Backend::getVectorBits() const {
  if (device)
    return 0;
  const llvm::Triple &triple = machine->getTargetTriple();
  if (!triple.isX86())
    return triple.isAArch64() ? 128 : 0;
  const llvm::MCSubtargetInfo &cpu = *machine->getMCSubtargetInfo();
  return cpu.checkFeatures("+avx512f") ? 512
         : cpu.checkFeatures("+avx")   ? 256
                                       : 128;
}

bool Backend::hasFMA() const {
  return !machine->getTargetTriple().isX86() ||
         machine->getMCSubtargetInfo()->checkFeatures("+fma");
}

bool Backend::isHostSystem() const {
  const llvm::Triple &triple = machine->getTargetTriple();
  llvm::Triple host(llvm::sys::getProcessTriple());
  return triple.getArch() == host.getArch() && triple.getOS() == host.getOS();
}

std::string Backend::describe() const {
  if (device)
    return device->describe();
  const llvm::Triple &triple = machine->getTargetTriple();
  StringRef cpu = machine->getTargetCPU();
  return (isHostSystem() ? "" : triple.str() + " ") +
         (cpu.empty() ? "generic" : cpu.str());
}

bool Backend::runsOnHost() const {
  if (!isHostSystem())
    return false;
  // Only the extensions that kernels can use count.
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  return llvm::none_of(
      machine->getMCSubtargetInfo()->getEnabledProcessorFeatures(),
      [&](const llvm::SubtargetFeatureKV &feature) {
        StringRef name = feature.Key;
        return (name.starts_with("avx") || name.contains("sse") ||
                name.starts_with("fma") || name.starts_with("sve")) &&
               present.contains(name) && !present.at(name);
      });
}

/// Kernels arrive unrolled, vectorised and simplified. What is left for LLVM is
/// address arithmetic, and then instruction selection and register allocation.
static llvm::Error optimize(llvm::Module &module,
                            llvm::TargetMachine &machine) {
  return runPasses(module, machine,
                   "function(instsimplify,early-cse,simplifycfg,loop(loop-"
                   "rotate),simplifycfg),globaldce");
}

Expected<std::unique_ptr<llvm::Module>>
Backend::translate(ModuleOp module, const KernelInterface &kernel,
                   llvm::LLVMContext &context) const {
  std::unique_ptr<llvm::Module> result =
      translateModuleToLLVMIR(module, context, kernel.name);
  if (!result)
    return createStringError("the module does not translate to LLVM IR");
  result->setTargetTriple(machine->getTargetTriple());
  result->setDataLayout(machine->createDataLayout());
  addEntryPoints(*result, kernel);
  for (llvm::Function &function : *result) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    // Otherwise LLVM 22 joins narrow stores, and with AVX-512 may do so
    // wrongly.
    function.addFnAttr(llvm::Attribute::NoImplicitFloat);
    if (!machine->getTargetCPU().empty())
      function.addFnAttr("target-cpu", machine->getTargetCPU());
    if (!machine->getTargetFeatureString().empty())
      function.addFnAttr("target-features", machine->getTargetFeatureString());
  }
  if (llvm::Error error = optimize(*result, *machine))
    return error;
  return result;
}

Expected<std::string> Backend::emit(llvm::Module &module,
                                    llvm::CodeGenFileType type,
                                    bool schedules) const {
  SmallString<0> bytes;
  llvm::raw_svector_ostream os(bytes);
  // These are the steps of `addPassesToEmitFile`, less the machine scheduler.
  // It would hoist the loads of a kernel above its arithmetic and then spill,
  // which costs kernels that fill the registers up to 25%.
  llvm::legacy::PassManager passes;
  auto *functions = new llvm::MachineModuleInfoWrapperPass(machine.get());
  llvm::TargetPassConfig *config = machine->createPassConfig(passes);
  if (!schedules)
    config->disablePass(&llvm::MachineSchedulerID);
  config->setDisableVerify(true);
  passes.add(llvm::createTargetTransformInfoWrapperPass(
      machine->getTargetIRAnalysis()));
  passes.add(config);
  passes.add(functions);
  bool failed = config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();
  if (failed || machine->addAsmPrinter(passes, os, nullptr, type,
                                       functions->getMMI().getContext()))
    return createStringError("LLVM cannot write this kind of file for " +
                             machine->getTargetTriple().str());
  passes.run(module);
  return bytes.str().str();
}
