//===- CAPI.cpp - The functions of spiral.h -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CAPI/spiral.h"

#include "DiskCache.h"
#include "Kernel.h"

#include <cstdlib>
#include <cstring>

using namespace spiral::capi;

static SpiralKernel *compileOrThrow(const char *specification,
                                    const char *const *options) {
  if (!specification)
    throw std::invalid_argument("the specification is null");
  Request request{specification};
  std::filesystem::path folder = DiskCache::getDefaultFolder();
  for (; options && *options; ++options) {
    constexpr std::string_view folderFlag = "--cache-dir=";
    if (std::string_view option = *options; option.starts_with(folderFlag))
      folder = option.substr(folderFlag.size());
    else
      request.addFlag(option);
  }

  DiskCache cache(folder);
  std::string identity = request.identify();
  if (std::optional<Product> product = cache.find(identity))
    return new SpiralKernel(*product, /*wasCached=*/true);
  Product product = compile(request);
  // Unless one of its files has changed meanwhile.
  if (request.identify() == identity)
    cache.store(identity, product);
  return new SpiralKernel(product, /*wasCached=*/false);
}

SpiralKernel *spiralCompile(const char *specification,
                            const char *const *options, char **error) {
  if (error)
    *error = nullptr;
  try {
    return compileOrThrow(specification, options);
  } catch (const std::exception &exception) {
    if (error)
      *error = strdup(exception.what());
    return nullptr;
  }
}

void spiralFreeKernel(SpiralKernel *kernel) { delete kernel; }

void spiralFreeMessage(char *message) { std::free(message); }

SpiralFunction spiralGetFunction(const SpiralKernel *kernel) {
  return kernel->function;
}

int spiralRun(const SpiralKernel *kernel, void *const *arrays, size_t count) {
  return kernel->run(arrays, count);
}

const SpiralArray *spiralGetArray(const SpiralKernel *kernel, size_t n) {
  return n < kernel->arrays.size() ? &kernel->arrays[n].view : nullptr;
}

int64_t spiralGetModulus(const SpiralKernel *kernel) { return kernel->modulus; }

int spiralWasCached(const SpiralKernel *kernel) { return kernel->wasCached; }
