//===- Table.cpp - Constants as a function of indices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Table.h"

#include "llvm/ADT/STLExtras.h"

using namespace spiral;

int64_t Table::exponentAt(llvm::ArrayRef<int64_t> point) const {
  int64_t exponent = root;
  for (const Index &index : indices)
    exponent = mulMod(exponent, index.evaluate(point), order);
  return exponent;
}

bool Table::isReal() const {
  if (isList())
    return llvm::all_of(values, [](const Constant &c) { return c.isReal(); });
  return !array && mulMod(root, 2, order) == 0;
}

Table Table::mapIndices(llvm::function_ref<Index(const Index &)> change) const {
  Table result = *this;
  for (Index &index : result.indices)
    index = change(index);
  return result;
}

std::optional<Constant> Table::asConstant() const {
  if (array)
    return std::nullopt;
  if (llvm::all_of(indices, [](const Index &i) { return i.isConstant(); }))
    return at({});
  if (isList())
    return std::nullopt;
  int64_t known = llvm::mod(root, order);
  for (const Index &index : indices)
    if (index.isConstant())
      known = mulMod(known, index.offset(), order);
  return known == 0 ? std::optional<Constant>(1) : std::nullopt;
}

Constant Table::at(llvm::ArrayRef<int64_t> point) const {
  if (isList())
    return values[indices.front().evaluate(point)];
  return Constant::root(order, exponentAt(point));
}

WideComplex Table::evaluate(llvm::ArrayRef<int64_t> point) const {
  if (isList())
    return at(point).value();
  return rootOfUnity(order, exponentAt(point));
}
