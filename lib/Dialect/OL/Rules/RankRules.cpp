//===- RankRules.cpp - Rules for the tag mpi(p) ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula is distributed when it is a product of exchanges, and of direct
// sums with one block on each rank. No rule drops this tag from anything else.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"
#include "Dialect/OL/IR/IndexScope.h"

using namespace spiral;
using namespace spiral::ol;

using Left = Tagged<MpiAttr>;

/// L(mp, p) ⊗ I(n/p): of an m × n matrix, each rank trades its rows for
/// columns.
static Formula toColumns(int64_t m, int64_t n, int64_t p) {
  return exchange(m * n, p, p, 1, n / p, m / p * (n / p));
}

static Formula toRows(int64_t m, int64_t n, int64_t p) {
  return exchange(m * n, p, p, 1, m / p * (n / p), n / p);
}

//===----------------------------------------------------------------------===//
// Tag rules
//===----------------------------------------------------------------------===//

/// mpi(A) = A, where that is distributed.
static std::optional<Formula> dropIfDistributed(Left left) {
  int64_t p = left.tag.getRanks();
  auto sum = left.as<IndexedSumOp>();
  auto exchange = left.as<ExchangeOp>();
  if ((sum && sum.getRanks() && sum.getCount() == p) ||
      (exchange && exchange.getRanks() == p) || left.is<DealOp>())
    return left.input;
  if (p == 1 && typeOf(left.input).isRepeatable())
    return onRanks(1, left.input);
  return std::nullopt;
}

/// mpi(A·B) = mpi(A)·mpi(B), and likewise for wrappers.
static std::optional<Formula> distribute(Left left) {
  if (auto earlier = left.as<ParallelOp>()) {
    Builder builder(earlier);
    auto smp =
        builder.getAttr<SmpAttr>(earlier.getThreads(), earlier.getLine());
    return tagged(builder.getArrayAttr({left.tag, smp}), earlier.getInput());
  }
  if (auto earlier = left.as<SimdOp>()) {
    Builder builder(earlier);
    auto vec = builder.getAttr<VecAttr>(earlier.getLanes());
    return tagged(builder.getArrayAttr({left.tag, vec}), earlier.getInput());
  }
  if (!left.is<ComposeOp, ScaleOp, DerivedOp>())
    return undoVectorTensor(left.input, left.tag);
  return tagSubformulas(left.input.getDefiningOp(), left.tag);
}

/// mpi(I(m) ⊗ A) = I(p) ⊗ (I(m/p) ⊗ A)
static std::optional<Formula> keepBlocks(Left left) {
  int64_t p = left.tag.getRanks();
  if (isIdentity(left.input) && rowsOf(left.input) % p == 0)
    return onRanks(p, I(rowsOf(left.input) / p));
  auto blocks = Repetition::ofBlocks(left.input);
  if (!blocks || blocks->count % p != 0)
    return std::nullopt;
  return onRanks(p, tensor(I(blocks->count / p), blocks->a));
}

/// One exchange with the longest messages there can be, and local moves:
///   mpi(L(mn, n) ⊗ I(w)) = (I(p) ⊗ L(mn/p, n/p) ⊗ I(w))·(L(mp, p) ⊗ I(nw/p))
static std::optional<Formula> exchangeStride(Left left) {
  auto [a, w] =
      Repetition::ofColumns(left.input).value_or(Repetition{left.input, 1});
  auto stride = a.getDefiningOp<StrideOp>();
  if (!stride)
    return std::nullopt;
  int64_t p = left.tag.getRanks(), n = stride.getStride(),
          m = stride.getSize() / n;
  if (m % p != 0 || n % p != 0)
    return std::nullopt;
  return onRanks(p, tensor(L(m * n / p, n / p), I(w))) * toColumns(m, n * w, p);
}

/// mpi(A ⊗ I(n)) is I(p) ⊗ (A ⊗ I(n/p)) between two exchanges. Zeros fill up
/// the columns if p does not divide them.
static std::optional<Formula> exchangeColumns(Left left) {
  auto repetition = Repetition::ofColumns(left.input);
  if (!repetition)
    return std::nullopt;
  auto [a, n] = *repetition;
  int64_t p = left.tag.getRanks(), rows = rowsOf(a), columns = columnsOf(a);
  Type output = typeOf(a).getOutput().element;
  auto padded = static_cast<int64_t>(llvm::alignTo(n, p));
  if (rows % p != 0 || columns % p != 0 || !typeOf(a).isUnary() ||
      !(Size(std::max(rows, columns)) * padded).isValid())
    return std::nullopt;
  Formula product = toRows(rows, padded, p).on(output) *
                    onRanks(p, tensor(a, I(padded / p))) *
                    toColumns(columns, padded, p);
  if (padded == n)
    return product;
  return onRanks(p, tensor(I(rows / p), resize(padded, n))).on(output) *
         product * onRanks(p, tensor(I(columns / p), resize(n, padded)));
}

/// mpi(A ⊗ B) = mpi((A ⊗ I)(I ⊗ B)), with the columns at the transposed end.
static std::optional<Formula> splitTensorByRanks(Left left) {
  auto product = left.as<TensorOp>();
  if (!product || isIdentity(product.getLhs()) || isIdentity(product.getRhs()))
    return std::nullopt;
  Value a = product.getLhs(), b = product.getRhs();
  if (left.tag.getTransposed() != Transposed::In)
    return left.retag(rowsThenColumns(a, b));
  return left.retag(tensor(I(rowsOf(a)), b) * tensor(a, I(columnsOf(b))));
}

/// mpi(D) = D(0) ⊕ ... ⊕ D(p - 1)
static std::optional<Formula> sliceDiagonal(Left left) {
  int64_t p = left.tag.getRanks(), n = rowsOf(left.input);
  if (!left.is<TwiddleOp, DiagonalOp>() || n % p != 0)
    return std::nullopt;
  return sumOverRanks(p, [=](Value rank) {
    return diagonal(n / p, [=](const Index &i, IndexScope &scope) {
      Index position = Index(scope.variable(rank)) * (n / p) + i;
      if (auto twiddle = left.as<TwiddleOp>())
        return twiddle.getTable(position);
      return left.as<DiagonalOp>().getTable(scope).mapIndices(
          [&](const Index &f) { return f.substitute(positionId, position); });
    });
  });
}

//===----------------------------------------------------------------------===//
// Breakdown rules
//===----------------------------------------------------------------------===//

int64_t ol::chooseDistributedColumns(DFTOp op, Situation situation) {
  int64_t n = op.getSize(), p = situation.ranks;
  if (n % (p * p) != 0 || situation.rankColumns > 1)
    return 0;
  int64_t rest = n / (p * p), fewer = 1;
  for (int64_t divisor : divisors(rest))
    if (divisor <= rest / divisor)
      fewer = divisor;
  return p * (situation.transposed == Transposed::In ? rest / fewer : fewer);
}

/// The grids of ranks that cut an array into equal pencils along each of its
/// first two dimensions and along the rest, in either direction.
static Choices grids(MDDFTOp op) {
  ArrayRef<int64_t> n = op.getSizes();
  Choices choices;
  if (n.size() < 3)
    return choices;
  for (int64_t p : divisors(std::gcd(n[0], n[1])))
    for (int64_t q : divisors(std::gcd(n[1], rowsOf(op) / n[0] / n[1])))
      if (q > 1 && p * q <= MpiAttr::maxRanks)
        choices.append({{p, q, 0}, {p, q, 1}});
  return choices;
}

/// On a p × q grid, a rank holds a/p × b/q × c elements, then a/p × b × c/q,
/// and then a × b/p × c/q. Each exchange is within a row or a column of the
/// grid.
static Formula pencils(MDDFTOp op, const Choice &grid) {
  ArrayRef<int64_t> sizes = op.getSizes();
  int64_t n = rowsOf(op), a = sizes[0], b = sizes[1], c = n / a / b;
  int64_t p = grid[0], q = grid[1], ranks = p * q, r = op.getRoot();
  Formula last = sizes.size() == 3 ? DFT(c, r) : MDDFT(sizes.drop_front(2), r);
  Formula alongC = onRanks(ranks, tensor(I(a / p * (b / q)), last));
  Formula alongB =
      onRanks(ranks, tensor(I(a / p), tensor(DFT(b, r), I(c / q))));
  Formula alongA = onRanks(ranks, tensor(DFT(a, r), I(b / p * (c / q))));

  int64_t runs[] = {c / q, b / q * (c / q), b / p * (c / q),
                    a / p * (b / p) * (c / q)};
  Formula inRows = exchange(n, ranks, q, 1, runs[0], runs[1]);
  Formula backInRows = exchange(n, ranks, q, 1, runs[1], runs[0]);
  Formula inColumns = exchange(n, ranks, p, q, runs[2], runs[3]);
  Formula backInColumns = exchange(n, ranks, p, q, runs[3], runs[2]);
  Formula steps = grid[2] ? alongC * backInRows * alongB * backInColumns *
                                alongA * inColumns * inRows
                          : backInRows * backInColumns * alongA * inColumns *
                                alongB * inRows * alongC;
  return deal(n, a / p, q, b / q * c, /*inverse=*/true) * steps *
         deal(n, a / p, q, b / q * c);
}

static bool onItsGrid(Operation *, const Choice &grid, Situation situation) {
  return grid[0] * grid[1] == situation.ranks &&
         grid[1] == situation.rankColumns &&
         grid[2] == (situation.transposed == Transposed::In);
}

void ol::addRankRules(RuleSet &rules) {
  rules.breakdowns.emplace_back("pencils", grids, pencils, onItsGrid);
  const Rule rankRules[] = {
      {"mpi_drop", onFirstTag<dropIfDistributed, MpiAttr>},
      {"mpi_distribute", onFirstTag<distribute, MpiAttr>},
      {"mpi_blocks", onFirstTag<keepBlocks, MpiAttr>},
      {"mpi_stride", onFirstTag<exchangeStride, MpiAttr>},
      {"mpi_columns", onFirstTag<exchangeColumns, MpiAttr>},
      {"mpi_tensor", onFirstTag<splitTensorByRanks, MpiAttr>},
      {"mpi_diagonal", onFirstTag<sliceDiagonal, MpiAttr>},
  };
  llvm::append_range(rules.tagRules, rankRules);
}
