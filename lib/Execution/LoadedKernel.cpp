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
  if (interface.arrays.size() > maxArrays)
    return llvm::createStringError("cannot run a kernel with more than " +
                                   Twine(maxArrays) + " arrays");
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

/// Moves pointers from `rest` to the arguments, and then makes the calls.
template <typename... Pointers>
static void repeatWith(void *entry, int64_t calls, ArrayRef<void *> rest,
                       Pointers... arguments) {
  if constexpr (sizeof...(Pointers) < LoadedKernel::maxArrays)
    if (!rest.empty())
      return repeatWith(entry, calls, rest.drop_front(), arguments...,
                        rest.front());
  while (calls-- > 0)
    reinterpret_cast<void (*)(Pointers...)>(entry)(arguments...);
}

void LoadedKernel::repeat(ArrayRef<void *> arrays, int64_t calls) const {
  repeatWith(entry, calls, arrays);
}

Signal LoadedKernel::call(ArrayRef<Signal> inputs) const {
  auto run = [&](auto arrays) {
    repeat(llvm::map_to_vector(
               arrays, [](auto array) -> void * { return array.data(); }),
           1);
  };
  return interface.arrays.front().real.isF32()
             ? callOnArrays<float>(interface, inputs, run)
             : callOnArrays<double>(interface, inputs, run);
}
