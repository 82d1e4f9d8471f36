//===- Offloading.cpp - A GPU kernel's files ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Compilation.h"
#include "Reporting.h"

using namespace spiral;

FailureOr<func::FuncOp>
Compilation::lowerToGPU(OwningOpRef<ModuleOp> &owner) const {
  owner = lowered.get().clone();
  PassManager pm(owner->getContext());
  buildICodeToGPUPipeline(pm);
  if (failed(pm.run(*owner)))
    return failure();
  return owner->lookupSymbol<func::FuncOp>(interface.name);
}

FailureOr<std::string> Compilation::getForDevice(Artifact artifact) {
  OwningOpRef<ModuleOp> module;
  FailureOr<func::FuncOp> host = lowerToGPU(module);
  if (failed(host))
    return failure();
  const Device &device = *backend->getDevice();
  GPUProgram program(*host, device.driver);
  auto generate = [&](Device::Form form) {
    return report(kernel, device.generate(*host, program, form));
  };

  std::string text;
  llvm::raw_string_ostream os(text);
  switch (artifact) {
  case Artifact::Header:
    exportHeader(program, os);
    return text;
  case Artifact::Runner:
    exportRunner(program, os);
    return text;
  case Artifact::LLVMIR:
    return generate(Device::Form::LLVMIR);
  case Artifact::Assembly:
  case Artifact::DeviceCode:
    return generate(Device::Form::Assembly);
  default:
    FailureOr<std::string> code = generate(Device::Form::Loadable);
    if (failed(code))
      return failure();
    exportLauncher(program, *code, os);
    return artifact == Artifact::C
               ? text
               : report(kernel, compileLauncher(
                                    text, artifact == Artifact::SharedLibrary));
  }
}
