//===- SplitTables.cpp - Factoring tables of twiddles ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Sigma/Transforms/Passes.h"

#include "mlir/IR/PatternMatch.h"

#include <cmath>

namespace spiral::sigma {
#define GEN_PASS_DEF_SPLITTABLES
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

/// Lanes and positions in a kernel are digits of up to this extent.
constexpr int64_t smallDigit = 64;

/// The limit for factors that a kernel's elements have in common, and the
/// greatest for the rest of such a table.
constexpr int64_t maxUniformEntries = 4096, maxRowEntries = 1 << 16;

/// How many entries a table needs for the digits of `indices`.
static int64_t countEntries(ArrayRef<Index> indices) {
  Size count;
  for (const Index &index : indices)
    for (const Index::Term &term : index.terms())
      count = count * term.digit.extent;
  return count.value();
}

static bool isLane(Variable variable, const IndexScope &scope) {
  auto sum = variable.id < firstLoopId
                 ? nullptr
                 : dyn_cast<SumOp>(
                       scope.loopOf(variable).getParentBlock()->getParentOp());
  return sum && sum.getMapping() == Mapping::Lane;
}

/// Where to cut `digit` so that its low part has about `wanted` values.
static int64_t chooseRadix(const Digit &digit, int64_t wanted,
                           const IndexScope &scope) {
  int64_t extent = digit.extent;
  if (wanted <= 1)
    return 1;
  if (extent <= smallDigit || wanted >= extent)
    return extent;
  // No vector may straddle the cut.
  if (digit.isPlain() && isLane(digit.variable, scope))
    return static_cast<int64_t>(
        llvm::PowerOf2Ceil(std::max<int64_t>(wanted, 16)));
  // A divisor is best, as the loop can then be split there.
  int64_t divisor = *llvm::lower_bound(divisors(extent), wanted);
  return divisor <= 2 * wanted && divisor < extent
             ? divisor
             : static_cast<int64_t>(llvm::PowerOf2Ceil(wanted));
}

/// The lowest digits of `index`, with about `wanted` values, and the rest.
static std::pair<Index, Index>
splitLowDigits(const Index &index, int64_t wanted, const IndexScope &scope) {
  SmallVector<Index::Term> terms(index.terms());
  llvm::stable_sort(terms, [](const auto &a, const auto &b) {
    return std::abs(a.stride) < std::abs(b.stride);
  });
  Index low = index.offset(), high;
  for (const auto &[digit, stride] : terms) {
    int64_t radix = chooseRadix(digit, wanted, scope);
    // The highest of several digits is not taken whole, or none would remain.
    if (radix >= digit.extent && high.isConstant() && !low.isConstant() &&
        &digit == &terms.back().digit)
      radix = 1;
    low = low + Index(digit) % radix * stride;
    high = high + Index(digit) / radix * radix * stride;
    wanted = llvm::divideCeilSigned(wanted, radix);
  }
  return {low, high};
}

static SmallVector<Table> split(const Table &table, const IndexScope &scope,
                                function_ref<int64_t(const Table &)> getLimit) {
  int64_t entries = countEntries(table.indices),
          limit = std::max<int64_t>(getLimit(table), 1);
  if (!table.isPowers() || entries <= limit)
    return {table};
  const Index *largest =
      llvm::max_element(table.indices, [](const Index &a, const Index &b) {
        return countEntries(a) < countEntries(b);
      });
  // Take off as little as suffices, and at most half of the digits.
  int64_t values = countEntries(*largest);
  auto half = static_cast<int64_t>(std::sqrt(values));
  auto [low, high] = splitLowDigits(
      *largest, std::min(llvm::divideCeilSigned(entries, limit), half), scope);
  if (countEntries(low) >= values || countEntries(high) >= values)
    return {table};
  SmallVector<Table> factors;
  for (const Index &piece : {high, low}) {
    Table factor = table;
    // Descending digits may leave a piece negative, but whole turns are free.
    int64_t turns = llvm::divideCeilSigned(
        std::max<int64_t>(-piece.lowerBound(), 0), table.order);
    factor.indices[largest - table.indices.begin()] =
        piece + turns * table.order;
    llvm::append_range(factors, split(factor, scope, getLimit));
  }
  return factors;
}

/// Takes from `table` a factor that is the same for all elements of the kernel.
/// However many factors that has in turn, they are multiplied only once.
static std::optional<Table> splitOffUniform(Table &table) {
  auto usesPosition = [](const Index &f) { return f.uses(positionId); };
  if (llvm::count_if(table.indices, usesPosition) != 1)
    return std::nullopt;
  Index &whole = *llvm::find_if(table.indices, usesPosition);
  Index own = whole.select(
            [&](const Digit &digit) { return usesPosition(digit); }),
        rest = whole - own;
  if (rest.isConstant() || own.lowerBound() < 0 || rest.lowerBound() < 0)
    return std::nullopt;
  whole = rest;
  Table uniform = table;
  whole = own;
  return uniform;
}

/// Whether `table` has O(√n) entries for each element of a kernel. A long
/// transform reads those once for each strip, so their size costs nothing.
static bool hasRowsOfFourStep(const Table &table) {
  auto isPosition = [](const Index &f) {
    return f.uses(positionId) && f.variables().size() == 1;
  };
  return table.order > 4 * maxRowEntries &&
         llvm::any_of(table.indices, isPosition) &&
         static_cast<double>(countEntries(table.indices)) <=
             16 * std::sqrt(table.order);
}

namespace {
struct SplitTablesPass : sigma::impl::SplitTablesBase<SplitTablesPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](DiagonalOp op) {
      IndexScope scope;
      Table table = op.getTable(scope);
      auto factorize = [&] {
        return split(table, scope, [&](const Table &factor) {
          return getLimit(factor, scope);
        });
      };
      SmallVector<Table> factors = factorize();
      if (factors.size() == 1)
        return;
      IRRewriter rewriter(op);
      auto build = [&](ArrayRef<Table> tables) {
        return llvm::map_to_vector(tables, [&](const Table &factor) -> Value {
          return DiagonalOp::create(rewriter, op.getLoc(), op.getType(), factor,
                                    scope);
        });
      };
      std::optional<Table> uniform = splitOffUniform(table);
      SmallVector<Value> diagonals = build(uniform ? factorize() : factors);
      if (uniform) {
        auto limit = [](const Table &) { return maxUniformEntries; };
        Value product = rewriter.createOrFold<ComposeOp>(
            op.getLoc(), build(split(*uniform, scope, limit)));
        diagonals.push_back(KernelOp::create(rewriter, op.getLoc(), product));
      }
      rewriter.replaceOpWithNewOp<ComposeOp>(op, diagonals);
    });
  }

  int64_t getLimit(const Table &table, const IndexScope &scope) {
    if (hasRowsOfFourStep(table))
      return maxRowEntries;
    for (const Index &index : table.indices)
      for (Variable variable : index.variables())
        if (isLane(variable, scope))
          return SettingsAttr::lookup(
                     scope.loopOf(variable).getParentBlock()->getParentOp())
              .getVectorEntries()
              .value_or(vectorEntries);
    return scalarEntries;
  }
};

} // namespace
