//===- IndexTable.cpp - Tabulated index functions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/IndexTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace spiral;

IndexTable::IndexTable(std::vector<int64_t> entries)
    : SharedList(std::move(entries)),
      entryBound(*llvm::max_element(*this) + 1) {}

IndexTable IndexTable::powers(int64_t g, int64_t p, bool inverse) {
  std::vector<int64_t> entries(p);
  for (int64_t exponent = 1, power = 1; exponent < p; ++exponent) {
    power = power * g % p;
    entries[inverse ? power : exponent] = inverse ? exponent : power;
  }
  IndexTable table(std::move(entries));
  table.generator = g;
  table.isInverse = inverse;
  return table;
}

llvm::raw_ostream &spiral::operator<<(llvm::raw_ostream &os,
                                      const IndexTable &table) {
  if (table.generator != 0)
    return os << (table.isInverse ? "log[" : "pow[") << table.generator << ", "
              << table.size() << ']';
  os << "table[";
  llvm::interleaveComma(table, os);
  return os << ']';
}
