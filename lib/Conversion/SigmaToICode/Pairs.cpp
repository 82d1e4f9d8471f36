//===- Pairs.cpp - Arithmetic on interleaved vectors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pairs.h"

using namespace spiral;
using namespace spiral::icode;

Scaled Pairs::swapParts(const Scaled &x) {
  if (x.factor.isZero())
    return x;
  Value &known = swapped[x.value];
  if (!known)
    known = ShuffleOp::create(
        builder, x.value, x.value,
        llvm::map_to_vector(llvm::seq(lanesOf(vector)),
                            [](int64_t lane) { return lane ^ 1; }));
  return {known, x.factor};
}

/// (-c, c, -c, c, ...)
Value Pairs::alternate(const Real &magnitude) {
  Value &known = alternating[RealAttr::get(builder.getContext(), magnitude)];
  if (known)
    return known;
  SmallVector<Value> lanes;
  for (const Real &c : {-magnitude, magnitude})
    lanes.push_back(ConstantOp::create(builder, getElementTypeOrSelf(vector),
                                       RealAttr::get(builder.getContext(), c)));
  while (std::ssize(lanes) < lanesOf(vector))
    lanes.append({lanes[0], lanes[1]});
  return known = PackOp::create(builder, vector, lanes);
}

Scaled Pairs::join(const Scaled &a, const Scaled &b) {
  if (b.factor.isZero())
    return a;
  Scaled signs(alternate(b.factor.abs()), b.factor.isNegative() ? -1 : 1);
  Scaled turned = arithmetic.multiplyLater(swapParts(b.value), signs);
  return a.factor.isZero() ? arithmetic.multiply(turned, Real(1))
                           : arithmetic.add(turned, a);
}

Scaled Pairs::multiply(const Scaled &x, const Scaled &re, const Scaled &im) {
  Scaled straight = arithmetic.multiply(x, re);
  return arithmetic.add(straight, arithmetic.multiply(swapParts(x), im));
}

Scaled Pairs::multiply(const Scaled &x, const Scaled &w) {
  if (x.factor.isZero() || w.factor.isZero())
    return {};
  auto times = [&](int64_t part) {
    Value twice = ShuffleOp::create(
        builder, w.value, w.value,
        llvm::map_to_vector(llvm::seq(lanesOf(vector)),
                            [&](int64_t lane) { return lane / 2 * 2 + part; }));
    return arithmetic.multiply(x, {twice, w.factor});
  };
  Scaled straight = times(0);
  return join(straight, times(1));
}
