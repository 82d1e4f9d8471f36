//===- LoadedKernel.cpp - Running a kernel in this process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/LoadedKernel.h"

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
static Signal callAs(void *entry, const KernelInterface::Array &result,
                     ArrayRef<Signal> inputs) {
  SmallVector<std::vector<T>> in;
  for (const Signal &input : inputs) {
    std::vector<T> &reals = in.emplace_back();
    for (WideComplex element : input.data()) {
      reals.push_back(static_cast<T>(element.real()));
      if (result.isComplex)
        reals.push_back(static_cast<T>(element.imag()));
    }
  }
  // An element that the kernel leaves unwritten shows as NaN.
  std::vector<T> out(result.reals(), std::numeric_limits<T>::quiet_NaN());
  if (in.size() == 1)
    reinterpret_cast<void (*)(T *, const T *)>(entry)(out.data(), in[0].data());
  else
    reinterpret_cast<void (*)(T *, const T *, const T *)>(entry)(
        out.data(), in[0].data(), in[1].data());

  Signal output(result.elements, 1);
  for (auto [i, element] : llvm::enumerate(output.data()))
    element = result.isComplex ? WideComplex(out[2 * i], out[2 * i + 1])
                               : WideComplex(out[i]);
  return output;
}

Signal LoadedKernel::call(ArrayRef<Signal> inputs) const {
  assert(inputs.size() + 1 == interface.arrays.size() && inputs.size() <= 2);
  const KernelInterface::Array &result = interface.arrays.front();
  return result.real.isF32() ? callAs<float>(entry, result, inputs)
                             : callAs<double>(entry, result, inputs);
}
