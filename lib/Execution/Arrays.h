//===- Arrays.h - Signals as the arrays of a kernel -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_EXECUTION_ARRAYS_H
#define SPIRAL_LIB_EXECUTION_ARRAYS_H

#include "Conversion/KernelABI.h"
#include "Dialect/OL/IR/Evaluation.h"

namespace spiral {

/// Calls `use` with a value of the C++ type for `real`.
template <typename Use>
auto withCType(Type real, Use use) {
  if (real.isInteger())
    return real.isInteger(32) ? use(uint32_t{}) : use(uint64_t{});
  return real.isF32() ? use(float{}) : use(double{});
}

/// Lays `inputs` out as `interface` says, has `call` run the kernel on the
/// arrays, and returns its outputs, one after the other. What it leaves
/// unwritten shows as NaN.
template <typename T>
ol::Signal callOnArrays(const KernelInterface &interface,
                        ArrayRef<ol::Signal> inputs,
                        function_ref<void(ArrayRef<MutableArrayRef<T>>)> call) {
  auto addressOf = [](const KernelInterface::Array &array, int64_t i) {
    return array.layout.evaluate(i) * (array.isComplex ? 2 : 1);
  };
  std::vector<std::vector<T>> memory(interface.arrays.size());
  SmallVector<MutableArrayRef<T>> arrays;
  for (auto [reals, array] : llvm::zip_equal(memory, interface.arrays)) {
    reals.resize((array.layout.upperBound() + 1) * (array.isComplex ? 2 : 1),
                 std::is_integral_v<T> ? std::numeric_limits<T>::max()
                                       : std::numeric_limits<T>::quiet_NaN());
    arrays.push_back(reals);
  }
  if (interface.isInPlace)
    arrays[0] = arrays[1] = arrays[arrays[1].size() > arrays[0].size()];

  size_t outputs = arrays.size() - inputs.size();
  for (auto [input, array, reals] :
       llvm::zip_equal(inputs, llvm::drop_begin(interface.arrays, outputs),
                       llvm::drop_begin(arrays, outputs))) {
    for (int64_t i = 0; i < array.elements; ++i) {
      T *element = &reals[addressOf(array, i)];
      element[0] = static_cast<T>(input.data()[i].real());
      if (array.isComplex)
        element[1] = static_cast<T>(input.data()[i].imag());
    }
  }
  call(arrays);

  ol::Signals results;
  for (auto [array, reals] :
       llvm::zip(ArrayRef(interface.arrays).take_front(outputs), arrays)) {
    ol::Signal &result = results.emplace_back(array.elements, 1);
    for (int64_t i = 0; i < array.elements; ++i) {
      const T *element = &reals[addressOf(array, i)];
      result.data()[i] =
          WideComplex(element[0], array.isComplex ? element[1] : 0);
    }
  }
  return ol::concatenate(std::move(results));
}

} // namespace spiral

#endif // SPIRAL_LIB_EXECUTION_ARRAYS_H
