//===- Indices.cpp - Index functions at run time --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace spiral;

Value IndexBuilder::buildLookup(const Index &function,
                                ArrayRef<Variable> domain, Value rank) {
  Index stored = function.substitute([&](Variable variable) -> Index {
    unsigned axis = llvm::find(domain, variable) - domain.begin();
    return Variable{ol::firstLoopId + axis, variable.extent};
  });
  auto extents =
      llvm::map_to_vector(domain, [](Variable axis) { return axis.extent; });
  return icode::LookupOp::create(
      builder, ol::IndicesAttr::get(builder.getContext(), {stored}), extents,
      rank);
}

Value IndexBuilder::buildDigit(const Digit &digit) {
  Value value = digit.isPlain() ? scope.loopOf(digit.variable)
                                : buildIndex(*digit.nested);
  // A symbol stands for itself.
  if (digit.isPlain() && ol::isLoopVariable(value))
    value = loops.at(value);
  if (digit.cofactor)
    value = arith::MulIOp::create(builder, value, buildIndex(*digit.cofactor));
  if (!digit.table.empty()) {
    Variable position = ol::positionIn(digit.table.size());
    const auto *own = llvm::find_if(
        tabulated, [&](const Tabulated &t) { return t.values == digit.table; });
    value = own != tabulated.end()
                ? buildLookup(own->function, own->domain, value)
                : buildLookup(Index::lookup(digit.table, position), position,
                              value);
  }
  auto constant = [&](int64_t n) {
    return arith::ConstantIndexOp::create(builder, n);
  };
  if (digit.divisor != 1)
    value = arith::DivUIOp::create(builder, value, constant(digit.divisor));
  if (digit.wraps())
    value = arith::RemUIOp::create(builder, value, constant(digit.extent));
  return value;
}

/// Whether the values of `function`, less the least, fit a table's entries.
static bool isNarrow(const Index &function) {
  return function.upperBound() - function.lowerBound() < Index::maxFactor;
}

Value IndexBuilder::buildIndex(const Index &index) {
  SmallVector<Value> summands;
  Index remaining = index;
  Index tangled = index.select([&](const Digit &digit) {
    return (!digit.isPlain() || digit.divisor != 1 || digit.wraps()) &&
           llvm::none_of(tabulated, [&](const Tabulated &t) {
             return t.values == digit.table;
           });
  });
  SmallVector<Variable> domain = tangled.variables();
  if (int64_t entries = countPoints(domain);
      !servesThreads && !domain.empty() &&
      entries <= std::min(maxTabulated, tableBudget) && isNarrow(tangled)) {
    tableBudget -= entries;
    tangled = tangled - tangled.lowerBound();
    summands.push_back(
        buildLookup(tangled, domain, buildIndex(linearize(domain))));
    remaining = index - tangled;
  }

  for (const auto &[digit, stride] : remaining.terms())
    summands.push_back(builder.createOrFold<arith::MulIOp>(
        buildDigit(digit), arith::ConstantIndexOp::create(builder, stride)));
  if (remaining.offset() != 0 || summands.empty())
    summands.push_back(
        arith::ConstantIndexOp::create(builder, remaining.offset()));
  return llvm::accumulate(llvm::drop_begin(summands), summands.front(),
                          [&](Value sum, Value summand) -> Value {
                            return arith::AddIOp::create(builder, sum, summand);
                          });
}

std::pair<unsigned, int64_t> IndexBuilder::split(const Index &index) {
  Index base = index - index.offset();
  auto *known = llvm::find_if(
      bases, [&](const auto &entry) { return entry.first == base; });
  if (known == bases.end())
    known = &bases.emplace_back(base,
                                base.isConstant() ? nullptr : buildIndex(base));
  return {known - bases.begin(), index.offset()};
}

Value IndexBuilder::getBase(unsigned number) { return bases[number].second; }

Index IndexBuilder::tabulate(const Index &function, ArrayRef<Variable> inner) {
  auto isInner = [&](Variable v) { return llvm::is_contained(inner, v); };
  Index irregular = function.select([&](const Digit &digit) {
    SmallVector<Variable> used = Index(digit).variables();
    return !digit.table.empty() && llvm::any_of(used, isInner) &&
           !llvm::all_of(used, isInner);
  });
  SmallVector<Variable> used = irregular.variables();
  auto domain = llvm::filter_to_vector(used, std::not_fn(isInner));
  llvm::append_range(domain, llvm::make_filter_range(inner, [&](Variable v) {
                       return llvm::is_contained(used, v);
                     }));
  if (servesThreads)
    std::ranges::stable_partition(domain, isInner);
  if (domain.empty() || countPoints(domain) > IndexTable::maxPrime ||
      !isNarrow(irregular))
    return function;

  irregular = irregular - irregular.lowerBound();
  std::vector<int64_t> values;
  forEachPoint(domain, [&](ArrayRef<int64_t> point) {
    values.push_back(irregular.evaluate(point));
  });
  IndexTable table(std::move(values));
  tabulated.push_back({table, irregular, domain});
  return function - irregular + Index::lookup(table, linearize(domain));
}
