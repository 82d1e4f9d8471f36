//===- ProductRules.cpp - Rules for matrix products -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

using namespace spiral;
using namespace spiral::ol;
using enum Dimension;
using llvm::divideCeilSigned;

//===----------------------------------------------------------------------===//
// Equations
//===----------------------------------------------------------------------===//

/// c ⊕ a ⊗ b
static ScalarFunction multiplyAdd(const MatrixProduct &product) {
  return [=](ArrayRef<Scalar> v) {
    return Scalar::apply(product.plus,
                         {v[0], Scalar::apply(product.times, v.drop_front())});
  };
}

/// A tile in registers takes one outer product in each step:
///   MMM(m, k, n) = (Fold(k) ⊗ I(mn))·((I(km) ⊗ Broadcast(n))·L(mk, k) × I(k) ⊗
///   Broadcast(m) ⊗ I(n))
static Formula byOuterProducts(const MatrixProduct &tile) {
  auto [m, k, n] = tile.sizes;
  return tensor(fold(k, 2, *getIdentity(tile.plus), multiplyAdd(tile), m),
                I(n)) *
         cartesian(tensor(I(k * m), broadcast(n)) * L(m * k, k),
                   tensor(I(k), tensor(broadcast(m), I(n))));
}

/// The rows of A that a tile needs serve all the tiles beside it.
static Formula inTiles(MMMOp op, const Choice &tile) {
  return tiled(op.getProduct(), Rows, tile[0], [=](const MatrixProduct &rows) {
    return tiled(rows, Columns, tile[1], byOuterProducts);
  });
}

/// The same after a copy of B in which each panel of w columns is contiguous:
///   MMM = MMM·(I × P⁻¹·P),  P = L(kn/w, n/w) ⊗ I(w)
static Formula inPackedTiles(MMMOp op, const Choice &tile) {
  int64_t k = op.getDepth(), w = tile[1], panels = op.getColumns() / w;
  return inTiles(op, tile) *
         cartesian(I(op.getRows() * k),
                   tensor(L(k * panels, k), I(w)) *
                       isolated(tensor(L(k * panels, panels), I(w))));
}

/// MMM(m, k, 1) = (I(m) ⊗ Fold(k))·(I × Broadcast(m) ⊗ I(k))
static std::optional<Formula> byScalarProducts(MMMOp op) {
  MatrixProduct product = op.getProduct();
  auto [m, k, n] = product.sizes;
  if (n != 1)
    return std::nullopt;
  Formula dot = fold(k, 2, *getIdentity(product.plus), multiplyAdd(product));
  return m == 1 ? dot
                : tensor(I(m), dot) *
                      cartesian(I(m * k), tensor(broadcast(m), I(k)));
}

template <Dimension d>
static Formula inBlocks(MMMOp op, const Choice &block) {
  return tiled(op.getProduct(), d, block[0], mmm);
}

template <Dimension d>
static Choices blockSizes(MMMOp op) {
  // Beyond this, only multiples of it.
  constexpr int64_t fine = 1024;
  Choices sizes;
  for (int64_t b = 1; b < op.getProduct()[d] && b <= fine * fine;
       b += b < fine        ? 1
            : b < 16 * fine ? 8
                            : fine)
    sizes.push_back({b});
  return sizes;
}

static Choices listTiles(int64_t rows, int64_t columns) {
  Choices tiles;
  for (int64_t h : llvm::seq_inclusive<int64_t>(1, std::min<int64_t>(rows, 16)))
    for (int64_t w :
         llvm::seq_inclusive<int64_t>(1, std::min<int64_t>(columns, 128)))
      tiles.push_back({h, w});
  return tiles;
}

static Choices tileSizes(MMMOp op) {
  return listTiles(Size(op.getDepth()) <= Size::limit / 2048 ? op.getRows() : 0,
                   op.getColumns());
}

static Choices panelSizes(MMMOp op) {
  return llvm::filter_to_vector(tileSizes(op), [&](const Choice &tile) {
    return op.getColumns() % tile[1] == 0;
  });
}

//===----------------------------------------------------------------------===//
// A model of the machine
//===----------------------------------------------------------------------===//

namespace {
struct Machine {
  Machine(Operation *op, Situation situation)
      : lanes(situation.lanes),
        realBytes(typeOf(op->getResult(0)).getRealBits() / 8),
        registers(lanes * realBytes >= 64 ? 32 : 16) {}

  /// The most rows of a tile so wide. Beside its sums it needs a row of B, an
  /// entry of A, and without a multiply-add a product.
  int64_t getHeight(int64_t width, bool isFused = true) const {
    int64_t vectors = divideCeilSigned(width, lanes);
    return std::clamp<int64_t>(
        (registers - (isFused ? 1 : 2) - vectors) / vectors, vectors <= 8, 12);
  }
  /// That of the tile with the fewest loads that leaves a register free.
  int64_t getWidth() const {
    return std::min<int64_t>(lanes * registers / 8, 128);
  }
  /// A tile's rows of A fill half of level 1, and a block of B half of level 2.
  int64_t getDepth() const { return (2 << 10) / realBytes; }
  int64_t getColumns(int64_t depth) const {
    return std::max<int64_t>((256 << 10) / realBytes / depth / getWidth(), 1) *
           getWidth();
  }

  int64_t lanes, realBytes, registers;
};

/// One rule, and its choice.
struct Step {
  std::optional<Dimension> cut;
  Choice choice;
};
} // namespace

/// The block that cuts `size` most evenly into multiples of `unit` up to
/// `most`.
static int64_t balance(int64_t size, int64_t most, int64_t unit) {
  return llvm::alignTo(divideCeilSigned(size, divideCeilSigned(size, most)),
                       unit);
}

/// How threads and caches want a product cut. A small one is left to its price.
static Step chooseStep(MMMOp op, Situation situation) {
  Machine machine(op, situation);
  auto [m, k, n] = op.getProduct().sizes;
  int64_t p = situation.threads, w = std::min(machine.getWidth(), n);
  int64_t h =
      std::min(machine.getHeight(w, op.getPlus() == ScalarKind::Add), m);
  auto share = [&](Dimension d, int64_t size, int64_t unit) {
    int64_t block = llvm::alignTo(divideCeilSigned(size, p), unit);
    Choices sizes = d == Rows ? blockSizes<Rows>(op) : blockSizes<Columns>(op);
    const Choice *least = llvm::lower_bound(sizes, Choice{block});
    return Step{d, least == sizes.end() ? sizes.back() : *least};
  };
  if (n == 1)
    return {};
  if (p > 1 && std::max(m / h, n / w) >= p)
    return m / h >= std::min(n / w, 16 * p) ? share(Rows, m, h)
                                            : share(Columns, n, w);
  bool packs = m >= 64 && k >= 32;
  if (!packs && k * n * machine.realBytes <= 40 << 10)
    return {};
  // Where B is read only a few times, it is read in place, a few rows at once.
  packs |= m >= 3 * h;
  if (int64_t depth = packs ? machine.getDepth() : 32; k > depth + depth / 4)
    return {Depth, {balance(k, depth, 8)}};
  if (!packs)
    return {};
  if (int64_t columns = std::min<int64_t>(machine.getColumns(k), 1024);
      n > columns)
    return {Columns, {balance(n, columns, w)}};
  if (n % w != 0)
    return {Columns, {n - n % w}};
  return {std::nullopt, {h, w}};
}

template <Dimension... d>
static Choices ifChosen(Operation *op, Situation situation) {
  auto product = dyn_cast<MMMOp>(op);
  Step step = product ? chooseStep(product, situation) : Step();
  return Choices(!step.choice.empty() &&
                     step.cut == std::optional<Dimension>(d...),
                 step.choice);
}

/// Whole vectors or all the columns, and at least half the rows that fit.
static bool isGoodTile(Operation *op, const Choice &tile, Situation situation) {
  auto product = cast<MMMOp>(op);
  int64_t most = Machine(op, situation)
                     .getHeight(tile[1], product.getPlus() == ScalarKind::Add);
  return (tile[1] % situation.lanes == 0 || tile[1] == product.getColumns()) &&
         tile[0] <= most &&
         (2 * tile[0] > most || tile[0] == product.getRows());
}

static bool isSmallTile(Operation *op, const Choice &tile,
                        Situation situation) {
  return isGoodTile(op, tile, situation) &&
         chooseStep(cast<MMMOp>(op), situation).choice.empty();
}

static bool isOtherPanel(Operation *op, const Choice &tile,
                         Situation situation) {
  Step step = chooseStep(cast<MMMOp>(op), situation);
  return situation.isSearching && !step.cut && tile != step.choice &&
         isGoodTile(op, tile, situation) && cast<MMMOp>(op).getRows() >= 24;
}

/// The last few columns of a small product may take tiles of another height. A
/// search also tries other blocks for the caches.
template <Dimension d>
static bool isGoodBlock(Operation *op, const Choice &block,
                        Situation situation) {
  Step step = chooseStep(cast<MMMOp>(op), situation);
  int64_t b = block[0], size = cast<MMMOp>(op).getProduct()[d],
          nu = situation.lanes;
  if (step.choice.empty())
    return d == Columns && nu > 1 && size <= 16 * nu && b % nu == 0 &&
           size - b <= 3 * nu;
  return situation.isSearching && situation.threads == 1 && step.cut &&
         block != step.choice &&
         llvm::is_contained({96, 128, 192, 256, 384, 512}, b);
}

//===----------------------------------------------------------------------===//
// Linear algebra with structure
//===----------------------------------------------------------------------===//

static Choices algebraTiles(AlgebraOp) { return listTiles(16, 128); }

static Formula algebraInTiles(AlgebraOp op, const Choice &tile) {
  auto sizes =
      llvm::map_to_vector(op.getType().getInputs(), std::mem_fn(&Port::size));
  return onVectors<AlgebraTilesOp>(sizes, rowsOf(op), tile[0], tile[1],
                                   op.getAlgebra(), op.getTarget(),
                                   op.getTerms(), op.getCoefficients());
}

/// As high as a vector is wide, so that tiles meet the diagonal and transpose
/// in square blocks.
static Choices usualTile(Operation *op, Situation situation) {
  auto statement = dyn_cast<AlgebraOp>(op);
  if (!statement)
    return {};
  int64_t vectors = statement.getTarget().getRows() == 1 ? 8 : 3;
  return {{Machine(op, situation).registers / 4,
           std::min<int64_t>(vectors * situation.lanes, 128)}};
}

static bool isOtherTile(Operation *op, const Choice &tile,
                        Situation situation) {
  return situation.isSearching && tile[1] % situation.lanes == 0 &&
         tile[0] % 2 == 0 &&
         tile[0] / 2 == Machine(op, situation).getHeight(tile[1]) / 2 &&
         tile != usualTile(op, situation)[0];
}

void ol::addProductRules(RuleSet &rules) {
  const Rule productRules[] = {
      {"mmm_dot", byScalarProducts, anywhere},
      {"mmm_tiles", tileSizes, inTiles, isSmallTile},
      Rule("mmm_packed", panelSizes, inPackedTiles, isOtherPanel)
          .prescribe(ifChosen<>),
      Rule("mmm_rows", blockSizes<Rows>, inBlocks<Rows>)
          .prescribe(ifChosen<Rows>),
      Rule("mmm_depth", blockSizes<Depth>, inBlocks<Depth>, isGoodBlock<Depth>)
          .prescribe(ifChosen<Depth>),
      Rule("mmm_columns", blockSizes<Columns>, inBlocks<Columns>,
           isGoodBlock<Columns>)
          .prescribe(ifChosen<Columns>),
      Rule("algebra_tiles", algebraTiles, algebraInTiles, isOtherTile)
          .prescribe(usualTile),
  };
  llvm::append_range(rules.breakdowns, productRules);
}
