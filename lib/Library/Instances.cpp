//===- Instances.cpp - The transforms of a library, at constant sizes -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rules.h"

using namespace spiral;
using namespace spiral::ol;

static Formula weighted(library::Trig form, int64_t n) {
  Formula plain =
      trig(*symbolizeTrigKind(form.type + (form.isSine ? 8 : 0)), n);
  if (form.weight == 1)
    return plain;
  std::vector<Constant> weights(n, form.weight);
  if (!form.isSine && (form.type == 1 || form.type == 3))
    weights.front() = 1;
  if (form.type == (form.isSine ? 3 : 1))
    weights.back() = 1;
  return plain * diagonal(weights);
}

/// Which part of half a spectrum each real is: the real parts up, and then the
/// imaginary parts down.
static Formula halfComplex(int64_t n) {
  return matrix(n, n / 2 * 2 + 2, [=](int64_t row, int64_t part) -> Constant {
    return part == (row <= n / 2 ? 2 * row : 2 * (n - row) + 1);
  });
}

std::optional<Formula> library::getInstance(StringRef name, int64_t n) {
  if (std::optional<Trig> form = Trig::named(name)) {
    if (n == 1 && form->type == 1 && !form->isSine)
      return std::nullopt;
    return weighted(*form, n);
  }
  if (name == "WHT")
    return llvm::isPowerOf2_64(n) ? std::optional(trig(TrigKind::WHT, n))
                                  : std::nullopt;
  if (name == "DHT")
    return trig(TrigKind::DHT, n);
  if (name == "R2HC")
    return halfComplex(n) * toReals(n / 2 + 1) * PRDFT(n);
  if (name == "HC2R")
    return IPRDFT(n) * toComplex(n / 2 + 1) * transpose(halfComplex(n));
  if (name == "PRDFT" || name == "IPRDFT")
    return name == "PRDFT" ? PRDFT(n) : IPRDFT(n);
  return DFT(n, name == "DFT" ? -1 : 1).onComplex();
}
