//===- LoadedKernel.cpp - Running a kernel in this process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/LoadedKernel.h"

#include "Arrays.h"
#include "SimulatedRanks.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/DynamicLibrary.h"

#include <thread>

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
  if (interface.ranks > SimulatedRanks::maxCount)
    return llvm::createStringError("cannot run a kernel of more than " +
                                   Twine(SimulatedRanks::maxCount) +
                                   " ranks in one process");
  // For good, as its threads outlive the kernel.
  if (std::string reason;
      interface.threads > 1 &&
      llvm::sys::DynamicLibrary::LoadLibraryPermanently(SPIRAL_OPENMP, &reason))
    return llvm::createStringError("cannot load OpenMP: " + reason);
  auto jit = llvm::orc::LLJITBuilder().create();
  if (!jit)
    return jit.takeError();
  if (llvm::Error error =
          (*jit)->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)))
    return error;
  if (llvm::Error error =
          (*jit)->getMainJITDylib().define(llvm::orc::absoluteSymbols(
              {{(*jit)->mangleAndIntern(interface.name + "_exchange"),
                llvm::orc::ExecutorSymbolDef::fromPtr(
                    &SimulatedJob::exchange,
                    llvm::JITSymbolFlags::Exported)}})))
    return error;
  auto address = (*jit)->lookup(interface.ranks ? interface.getBodyName()
                                                : interface.name);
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

static int64_t getRealBytes(const KernelInterface &interface) {
  return interface.arrays.front().realBytes();
}

/// The first cache line in `memory`, after which it then has room for `bytes`.
static void *getScratch(std::vector<std::byte> &memory, int64_t bytes) {
  memory.resize(bytes + ol::cacheLineBytes);
  return memory.data() + llvm::offsetToAlignedAddr(
                             memory.data(), llvm::Align(ol::cacheLineBytes));
}

void LoadedKernel::repeat(ArrayRef<void *> arrays, int64_t calls) const {
  SimulatedJob job{.realBytes = getRealBytes(interface)};
  SmallVector<void *> arguments(arrays);
  if (interface.ranks)
    arguments.append({&job, getScratch(scratch, interface.scratchBytes)});
  repeatWith(entry, calls, arguments);
}

/// Calls the entry with arrays for `inputs`, and then the `rest`.
Signal LoadedKernel::callOnRank(ArrayRef<Signal> inputs,
                                ArrayRef<void *> rest) const {
  auto run = [&](auto arrays) {
    auto arguments = llvm::map_to_vector(
        arrays, [](auto array) -> void * { return array.data(); });
    llvm::append_range(arguments, rest);
    repeatWith(entry, 1, arguments);
  };
  return withCType(interface.arrays.front().real, [&]<typename T>(T) {
    return callOnArrays<T>(interface, inputs, run);
  });
}

Signal LoadedKernel::callOnRanks(const Signal &input) const {
  const KernelInterface::Array &out = interface.arrays.front(),
                               &in = interface.arrays.back();
  Signal output(out.elements * interface.ranks, 1);
  SimulatedRanks all(interface.ranks);
  auto run = [&](int64_t rank) {
    SimulatedJob job{rank, getRealBytes(interface), &all};
    std::vector<std::byte> memory;
    Signal block = callOnRank(
        input.gather(in.elements,
                     [&](int64_t i) { return in.held.evaluate({i, 0, rank}); }),
        {&job, getScratch(memory, interface.scratchBytes)});
    for (int64_t i : llvm::seq(out.elements))
      output.data()[out.held.evaluate({i, 0, rank})] = block.data()[i];
  };
  std::vector<std::thread> threads;
  for (int64_t rank : llvm::seq(interface.ranks))
    threads.emplace_back(run, rank);
  llvm::for_each(threads, std::mem_fn(&std::thread::join));
  return output;
}

Signal LoadedKernel::call(ArrayRef<Signal> inputs) const {
  return interface.ranks ? callOnRanks(inputs.front()) : callOnRank(inputs, {});
}
