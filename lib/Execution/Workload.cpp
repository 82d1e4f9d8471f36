//===- Workload.cpp - Arrays on which to run any kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Workload.h"

#include "Arrays.h"

#include <random>

using namespace spiral;
using Array = KernelInterface::Array;

static int64_t countReals(const Array &array) {
  return (array.layout.upperBound() + 1) * (array.isComplex ? 2 : 1);
}

template <typename Visit>
static void forEachReal(const Array &array, void *pointer, Visit visit) {
  withCType(array.real, [&]<typename T>(T) {
    llvm::for_each(
        MutableArrayRef(static_cast<T *>(pointer), countReals(array)), visit);
  });
}

Workload::Workload(const KernelInterface &interface) : interface(interface) {
  for (const Array &array : interface.arrays) {
    uint64_t bytes = countReals(array) * array.realBytes();
    pointers.push_back(
        memory.emplace_back(llvm::divideCeil(bytes, sizeof(Line))).data());
  }
  if (interface.isInPlace)
    pointers[0] = pointers[1] = pointers[memory[1].size() > memory[0].size()];
}

void Workload::randomize() {
  std::mt19937_64 random(pointers.size());
  // Such a program names its arrays.
  bool isMatrixProgram = !interface.arrays.front().meaning.empty();
  for (auto [array, pointer] : llvm::zip_equal(interface.arrays, pointers))
    forEachReal(array, pointer, [&]<typename T>(T &real) {
      if constexpr (std::is_integral_v<T>)
        real = random() % std::max<int64_t>(interface.modulus, 3);
      else
        real = std::uniform_real_distribution<float>(-0.5, 0.5)(random);
    });
  if (isMatrixProgram)
    for (auto [array, pointer] : llvm::zip_equal(interface.arrays, pointers))
      if (auto n = std::llround(std::sqrt(array.elements));
          n * n == array.elements)
        forEachReal(array, pointer,
                    [n, i = int64_t{0}]<typename T>(T &real) mutable {
                      real = static_cast<T>(real / n + (i++ % (n + 1) == 0));
                    });
}

ol::Signal Workload::getOutputs() const {
  std::vector<long double> reals;
  for (auto [array, pointer] : llvm::zip_equal(interface.arrays, pointers))
    if (!array.isInput)
      forEachReal(array, pointer,
                  [&](long double real) { reals.push_back(real); });
  ol::Signal outputs(std::ssize(reals), 1);
  llvm::copy(reals, outputs.data().begin());
  return outputs;
}
