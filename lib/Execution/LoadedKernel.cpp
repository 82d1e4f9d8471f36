//===- LoadedKernel.cpp - Running a kernel in this process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/LoadedKernel.h"

#include "Arrays.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace spiral;
using ol::Signal;

LoadedKernel::LoadedKernel(std::unique_ptr<llvm::orc::LLJIT> jit, void *entry,
                           KernelInterface interface)
    : jit(std::move(jit)), entry(entry), interface(std::move(interface)) {}
LoadedKernel::LoadedKernel(LoadedKernel &&) noexcept = default;
LoadedKernel::~LoadedKernel() = default;

llvm::Expected<LoadedKernel>
LoadedKernel::load(StringRef object, const KernelInterface &interface) {
  auto jit = llvm::orc::LLJITBuilder().create();
  if (!jit)
    return jit.takeError();
  if (llvm::Error error =
          (*jit)->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)))
    return error;
  auto address = (*jit)->lookup(interface.name);
  if (!address)
    return address.takeError();
  return LoadedKernel(std::move(*jit), address->toPtr<void *>(), interface);
}

template <typename T>
static Signal callAs(void *entry, const KernelInterface &interface,
                     ArrayRef<Signal> inputs) {
  return callOnArrays<T>(
      interface, inputs, [&](ArrayRef<MutableArrayRef<T>> arrays) {
        if (inputs.size() == 1)
          return reinterpret_cast<void (*)(T *, const T *)>(entry)(
              arrays[0].data(), arrays[1].data());
        reinterpret_cast<void (*)(T *, const T *, const T *)>(entry)(
            arrays[0].data(), arrays[1].data(), arrays[2].data());
      });
}

Signal LoadedKernel::call(ArrayRef<Signal> inputs) const {
  assert(inputs.size() + 1 == interface.arrays.size() && inputs.size() <= 2);
  return interface.arrays.front().real.isF32()
             ? callAs<float>(entry, interface, inputs)
             : callAs<double>(entry, interface, inputs);
}
