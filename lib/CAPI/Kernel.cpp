//===- Kernel.cpp - A kernel, loaded into the host ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <cstdlib>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace spiral::capi;

/// Loads a library from memory, where no other process can change or remove it.
static void *loadLibrary(const std::string &bytes) {
  int file = memfd_create("spiral-kernel", MFD_CLOEXEC);
  if (file < 0)
    throwLastError("cannot load the kernel");
  llvm::scope_exit release([&] { close(file); });

  // dlopen takes a path that it has seen for the same library, and numbers of
  // files recur. So the path also spells out a count of the loads, in "/" and
  // "./".
  static std::atomic<uint64_t> loads = 0;
  std::string path = "/proc/thread-self/fd/";
  for (uint64_t bits = ++loads; bits != 0; bits /= 2)
    path += bits % 2 ? "./" : "/";
  path += std::to_string(file);
  writeFile(path, bytes);
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw std::runtime_error(std::string("cannot load the kernel: ") +
                             dlerror());
  return library;
}

void SpiralKernel::readStatistics(const std::string &text) {
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed)
    throw std::runtime_error("cannot read the compiler's statistics: " +
                             llvm::toString(parsed.takeError()));
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper statistics(*parsed, root);
  int64_t scratch = 0, threads = 1;
  bool isValid = statistics && statistics.map("scratch_bytes", scratch) &&
                 statistics.map("threads", threads) &&
                 statistics.mapOptional("modulus", modulus);
  const llvm::json::Array *list =
      isValid ? parsed->getAsObject()->getArray("arrays") : nullptr;
  if (!list || list->size() < 2)
    throw std::runtime_error(
        "the compiler's statistics are not of this version");
  if (list->size() > SPIRAL_MAX_ARRAYS)
    throw std::runtime_error("error: the library calls kernels with at most " +
                             std::to_string(SPIRAL_MAX_ARRAYS - 1) +
                             " inputs; use spiral-compile");
  scratchBytes = scratch;
  hasThreads = threads > 1;

  for (const llvm::json::Value &entry : *list) {
    Array &array = arrays.emplace_back();
    llvm::json::ObjectMapper fields(entry, root);
    size_t bits = 0;
    std::string name;
    if (!fields || !fields.map("name", name) ||
        !fields.map("type", array.type) || !fields.map("shape", array.shape) ||
        llvm::StringRef(array.type)
            .drop_while(llvm::isAlpha)
            .getAsInteger(10, bits))
      throw std::runtime_error(
          "the compiler's statistics are not of this version");
    if (name == "out2")
      throw std::runtime_error("error: the library calls kernels with one "
                               "output; use spiral-compile");
    array.view = {array.type.c_str(), array.shape.data(), array.shape.size(),
                  llvm::product_of(array.shape, bits / 8)};
  }
}

SpiralKernel::SpiralKernel(const Product &product, bool wasCached)
    : wasCached(wasCached), library(loadLibrary(product.library), dlclose) {
  readStatistics(product.statistics);
  function = reinterpret_cast<SpiralFunction>(dlsym(library.get(), "kernel"));
  withScratch = reinterpret_cast<SpiralFunction>(
      dlsym(library.get(), "kernel_with_scratch"));
  // OpenMP stays for good, as its threads outlive the kernel.
  if (Dl_info openMP{};
      hasThreads &&
      dladdr(dlsym(library.get(), "omp_get_max_threads"), &openMP))
    dlopen(openMP.dli_fname, RTLD_NOW | RTLD_NODELETE);
}

SpiralKernel::~SpiralKernel() { std::free(spare); }

/// Calls `function` with at(0), ..., at(count - 1) and `scratch`.
template <typename At, typename... Pointers>
static void callWith(SpiralFunction function, size_t count, At at,
                     void *scratch, Pointers... first) {
  if constexpr (sizeof...(first) < SPIRAL_MAX_ARRAYS)
    if (sizeof...(first) < count)
      return callWith(function, count, at, scratch, first...,
                      at(sizeof...(first)));
  reinterpret_cast<void (*)(Pointers..., void *)>(function)(first..., scratch);
}

int SpiralKernel::run(void *const *pointers, size_t count) const {
  constexpr size_t cacheLine = 64;
  void *scratch = scratchBytes ? spare.exchange(nullptr) : nullptr;
  if (scratchBytes && !scratch &&
      posix_memalign(&scratch, cacheLine, scratchBytes) != 0)
    return ENOMEM;
  for (size_t vector = 0; vector < count; ++vector) {
    auto at = [&](size_t n) -> void * {
      return static_cast<char *>(pointers[n]) + vector * arrays[n].view.bytes;
    };
    callWith(withScratch, arrays.size(), at, scratch);
  }
  if (scratch)
    std::free(spare.exchange(scratch));
  return 0;
}
