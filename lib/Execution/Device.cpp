//===- Device.cpp - Code for a GPU ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Device.h"

#include "Conversion/Passes.h"
#include "Execution/Programs.h"
#include "Optimization.h"

#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace spiral;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

//===----------------------------------------------------------------------===//
// Chips
//===----------------------------------------------------------------------===//

constexpr StringRef targetNames[] = {"cuda", "rocm", "opencl"};

std::optional<GPUDriver> Device::findDriver(StringRef target) {
  for (auto [n, name] : llvm::enumerate(targetNames))
    if (target.equals_insensitive(name))
      return static_cast<GPUDriver>(n);
  return std::nullopt;
}

static std::pair<const llvm::Target *, llvm::Triple>
getTarget(GPUDriver driver) {
  llvm::Triple triple(driver == GPUDriver::CUDA ? "nvptx64-nvidia-cuda"
                                                : "amdgcn-amd-amdhsa");
  std::string ignored;
  return {llvm::TargetRegistry::lookupTarget(triple, ignored), triple};
}

static bool isChip(GPUDriver driver, StringRef chip) {
  auto [target, triple] = getTarget(driver);
  std::unique_ptr<llvm::MCSubtargetInfo> baseline(
      target->createMCSubtargetInfo(triple, "", ""));
  // Older ones have no driver with all the functions that a launcher calls.
  unsigned number = 0;
  StringRef rest = chip;
  bool isRecent = driver == GPUDriver::CUDA
                      ? rest.consume_front("sm_") &&
                            !rest.consumeInteger(10, number) && number >= 50
                      : rest.starts_with("gfx9") || rest.starts_with("gfx1");
  return isRecent && !chip.contains("generic") &&
         baseline->isCPUStringValid(chip);
}

/// From NVIDIA's table of compute capabilities.
static int64_t getSharedKiB(StringRef chip) {
  return llvm::StringSwitch<int64_t>(chip.drop_front(3).rtrim("af"))
      .Cases({"70", "72"}, 96)
      .Case("75", 64)
      .Cases({"80", "87"}, 163)
      .Cases({"86", "89", "120", "121"}, 99)
      .Cases({"90", "100", "101", "103", "110"}, 227)
      .Default(48);
}

Expected<Device> Device::create(GPUDriver driver, StringRef name) {
  std::string chip = name.lower();
  // PTX for sm_80 runs on all later chips, of which some have less memory.
  if (chip.empty())
    return driver == GPUDriver::CUDA  ? Device{driver, "", 99 << 10, 1024}
           : driver == GPUDriver::HIP ? create(driver, "gfx90a")
                                      : Device{driver, "", 32 << 10, 256};
  if (driver != GPUDriver::HIP && isChip(GPUDriver::CUDA, chip))
    return Device{driver, chip, getSharedKiB(chip) << 10, 1024};
  if (driver != GPUDriver::CUDA && isChip(GPUDriver::HIP, chip))
    return Device{driver, chip, 64 << 10, 1024};
  return createStringError("unknown processor '" + name + "' for " +
                           targetNames[llvm::to_underlying(driver)] +
                           "; expected one such as " +
                           (driver == GPUDriver::HIP ? "gfx90a" : "sm_90"));
}

std::string Device::describe() const {
  return (targetNames[llvm::to_underlying(driver)] + " " +
          (chip.empty() ? "generic" : chip))
      .str();
}

//===----------------------------------------------------------------------===//
// Code
//===----------------------------------------------------------------------===//

/// Leaves only the kernels of `module`, in the LLVM dialect.
static LogicalResult lowerKernels(ModuleOp module, const Device &device,
                                  const GPUProgram &program) {
  for (auto host : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    host.erase();
  PassManager pm(module.getContext());
  pm.addPass(createICodeToVector());
  OpPassManager &kernels = pm.nest<gpu::GPUModuleOp>();
  kernels.addPass(createSCFToControlFlowPass());
  unsigned bits = program.hasShortIndices ? 32 : 64;
  if (device.driver == GPUDriver::CUDA)
    kernels.addPass(createConvertGpuOpsToNVVMOps(
        {.indexBitwidth = bits, .useBarePtrCallConv = true}));
  else
    kernels.addPass(
        createConvertGpuOpsToROCDLOps({.chipset = device.chip,
                                       .indexBitwidth = bits,
                                       .useBarePtrCallConv = true}));
  kernels.addPass(createReconcileUnrealizedCastsPass());
  return pm.run(module);
}

/// Adds the twin of `kernel` for pointers that have only their elements'
/// alignment.
static void addNarrowTwin(llvm::Function &kernel) {
  llvm::ValueToValueMapTy mapping;
  llvm::Function *twin = llvm::CloneFunction(&kernel, mapping);
  twin->setName(kernel.getName() + GPUProgram::narrowSuffix);
  for (llvm::Instruction &access : llvm::instructions(twin))
    if (llvm::Value *pointer = llvm::getLoadStorePointerOperand(&access);
        pointer && isa<llvm::Argument>(
                       llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0)))
      llvm::setLoadStoreAlignment(
          &access,
          llvm::Align(llvm::getLoadStoreType(&access)->getScalarSizeInBits() /
                      8));
}

/// LLVM is left the address arithmetic, and the driver's assembler the
/// schedule.
static Error optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  return runPasses(module, machine,
                   "function(instcombine<no-verify-fixpoint>,correlated-"
                   "propagation,early-cse,simplifycfg,"
                   "instcombine<no-verify-fixpoint>),globaldce");
}

static Expected<std::string> emit(llvm::Module &module,
                                  llvm::TargetMachine &machine,
                                  llvm::CodeGenFileType type) {
  SmallString<0> bytes;
  llvm::raw_svector_ostream os(bytes);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, os, nullptr, type))
    return createStringError("LLVM cannot write this kind of file");
  passes.run(module);
  return bytes.str().str();
}

/// AMD's driver loads a shared object.
static Expected<std::string> linkCodeObject(StringRef object) {
  Expected<TemporaryFolder> folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  std::string input = *folder / "kernels.o", output = *folder / "kernels.hsaco";
  if (Error error = writeContents(input, object))
    return error;
  if (Error error = execute(
          {SPIRAL_LINKER, "-shared", "--threads=1", input, "-o", output}))
    return error;
  return readContents(output);
}

Expected<std::string> Device::generate(func::FuncOp kernel,
                                       const GPUProgram &program,
                                       Form form) const {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (driver == GPUDriver::OpenCL)
    return failed(exportOpenCL(kernel, os))
               ? createStringError("cannot print OpenCL C")
               : Expected<std::string>(text);
  for (const GPUProgram::Launch &launch : program.launches)
    if (driver == GPUDriver::HIP && launch.blocks * launch.threads > UINT32_MAX)
      return createStringError("this takes " +
                               Twine(launch.blocks * launch.threads) +
                               " threads, but a launch has fewer than 2^32");

  auto module = kernel->getParentOfType<ModuleOp>();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code;
  if (succeeded(lowerKernels(module, *this, program)))
    code = translateModuleToLLVMIR(*module.getOps<gpu::GPUModuleOp>().begin(),
                                   context, program.interface.name);
  if (!code)
    return createStringError("the kernels do not translate to LLVM IR");
  auto [target, triple] = getTarget(driver);
  std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      triple, chip.empty() ? "sm_80" : chip, "", {}, llvm::Reloc::PIC_));
  code->setTargetTriple(triple);
  code->setDataLayout(machine->createDataLayout());
  // Upstream defines dynamic shared memory as an empty array of bytes, but the
  // assemblers know it by being external.
  for (llvm::GlobalVariable &global : code->globals())
    if (!global.isConstant()) {
      global.setInitializer(nullptr);
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
      global.setAlignment(llvm::Align(16));
    }
  if (Error error = optimize(*code, *machine))
    return error;
  if (program.alignment > 1)
    for (const GPUProgram::Launch &launch : program.launches)
      addNarrowTwin(*code->getFunction(launch.name));

  if (form == Form::LLVMIR) {
    os << *code;
    return text;
  }
  bool isBinary = driver == GPUDriver::HIP && form == Form::Loadable;
  Expected<std::string> emitted =
      emit(*code, *machine,
           isBinary ? llvm::CodeGenFileType::ObjectFile
                    : llvm::CodeGenFileType::AssemblyFile);
  if (!emitted || isBinary)
    return emitted ? linkCodeObject(*emitted) : emitted.takeError();
  program.describe(os);
  return text + *emitted;
}
