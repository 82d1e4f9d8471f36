//===- Layout.cpp - Vectors in strided memrefs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Layout.h"

#include "Dialect/OL/IR/IndexScope.h"

using namespace spiral;
using namespace spiral::ol;

std::optional<Index> ol::getLayout(MemRefType array) {
  constexpr int64_t farthest = int64_t{1} << 48;
  auto isModerate = [](int64_t n) { return n > -farthest && n < farthest; };
  SmallVector<int64_t> strides;
  int64_t offset;
  if (!array.hasStaticShape() || array.getMemorySpace() ||
      failed(array.getStridesAndOffset(strides, offset)) ||
      !llvm::all_of(strides, isModerate))
    return std::nullopt;
  offset = ShapedType::isDynamic(offset) ? 0 : offset;
  if (!isModerate(offset))
    return std::nullopt;
  if (array.getNumElements() == 0)
    return Index(-1);

  Index layout = offset, rest = positionIn(array.getNumElements());
  for (auto [extent, stride] :
       llvm::reverse(llvm::zip_equal(array.getShape(), strides))) {
    if (Size(std::abs(stride)) * extent >= farthest)
      return std::nullopt;
    layout = layout + rest % extent * stride;
    rest = rest / extent;
  }
  if (layout.lowerBound() < 0)
    return std::nullopt;
  return layout;
}

std::optional<int64_t> ol::getSpan(MemRefType array) {
  std::optional<Index> layout = getLayout(array);
  return layout ? std::optional(layout->upperBound() + 1) : std::nullopt;
}

bool ol::isInjective(MemRefType array) {
  // Usually each stride clears all the smaller ones.
  Index layout = *getLayout(array);
  SmallVector<Index::Term> terms(layout.terms());
  llvm::sort(terms, [](const Index::Term &a, const Index::Term &b) {
    return std::abs(a.stride) < std::abs(b.stride);
  });
  int64_t span = 1, count = 1;
  bool areNested = true;
  for (const auto &[digit, stride] : terms) {
    areNested &= std::abs(stride) >= span;
    span += std::abs(stride) * (digit.extent - 1);
    count *= digit.extent;
  }
  if (count != array.getNumElements() || count > span)
    return false;
  if (areNested)
    return true;

  // Otherwise dimensions interleave, which is checked up to 2^22 elements.
  DenseSet<int64_t> seen;
  return count <= (1 << 22) && llvm::all_of(llvm::seq(count), [&](int64_t i) {
           return seen.insert(layout.evaluate(i)).second;
         });
}
