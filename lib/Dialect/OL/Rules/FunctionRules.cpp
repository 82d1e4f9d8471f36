//===- FunctionRules.cpp - Identities and tags for maps and folds ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These rules take every formula that is not linear, so the other rules of a
// tag see only its linear parts.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;
using RightSide = std::optional<Formula>;

static int64_t countInputs(Value formula) {
  return std::ssize(typeOf(formula).getInputs());
}

//===----------------------------------------------------------------------===//
// Tiling
//===----------------------------------------------------------------------===//

static Choices tilingsOfMap(MapOp op) { return factorPairs(rowsOf(op)); }

/// Map(mn) = I(m) ⊗ Map(n)
static Formula tileMap(MapOp op, const Choice &sizes) {
  return tensor(I(sizes[0]),
                map(sizes[1], countInputs(op), functionOf(*op.getBody())));
}

static std::optional<Reduction> asReduction(FoldOp op) {
  return op && rowsOf(op) == 1 && !op.getScan() ? Reduction::of(*op.getBody())
                                                : std::nullopt;
}

static Choices tilingsOfFold(FoldOp op) {
  return asReduction(op) ? factorPairs(columnsOf(op)) : Choices();
}

static Scalar largestMagnitude(ArrayRef<Scalar> x) {
  return Scalar::apply(ScalarKind::Max, {x[0], abs(x[1])});
}

/// With f = a ⊕ g(x), n = pq + r, and `repeat` either I(p) ⊗ · or · ⊗ I(p):
///   Fold(n, f) = Fold(p + r, ⊕)·(repeat(Fold(q, f)) ⊕ Map(r, g))
static Formula splitFold(FoldOp op, int64_t p,
                         function_ref<Formula(Formula)> repeat) {
  auto [plus, element] = *asReduction(op);
  int64_t n = columnsOf(op), r = n % p, inputs = countInputs(op);
  Formula parts = repeat(
      fold(n / p, inputs, *getIdentity(plus), functionOf(*op.getBody())));
  // The maximum of magnitudes is cheaper, and the partial results are such.
  bool hasMagnitudes =
      plus == ScalarKind::Max &&
      llvm::any_of(
          op.getBody()->back().getOperand(0).getDefiningOp()->getOperands(),
          [](Value x) {
            return x.getDefiningOp<ScalarOp>() &&
                   x.getDefiningOp<ScalarOp>().getKind() == ScalarKind::Abs;
          });
  return fold(p + r, 1, op.getStart().convertToDouble(),
              hasMagnitudes ? largestMagnitude : functionOf(plus)) *
         (r == 0 ? parts : directSum({parts, map(r, inputs, element)}));
}

static Formula tileFold(FoldOp op, const Choice &sizes) {
  return splitFold(op, sizes[0], [&](Formula part) {
    return tensor(I(sizes[0]), std::move(part));
  });
}

//===----------------------------------------------------------------------===//
// Merging
//===----------------------------------------------------------------------===//

/// Map(f)·Map(g) = Map(f∘g)    Fold(f)·Map(g) = Fold(f(a, g(x)))
static RightSide mergeMap(ComposeOp op) {
  Operation *left = op.getFactors().front().getDefiningOp();
  auto right = op.getFactors().back().getDefiningOp<MapOp>();
  if (op.getFactors().size() != 2 || !right || !isa<MapOp, FoldOp>(left))
    return std::nullopt;
  ScalarFunction f = functionOf(left->getRegion(0).front()),
                 g = functionOf(*right.getBody());
  auto sum = dyn_cast<FoldOp>(left);
  if (!sum)
    return map(rowsOf(op), countInputs(op),
               [=](ArrayRef<Scalar> x) { return f(g(x)); });
  auto step = [=](ArrayRef<Scalar> x) { return f({x[0], g(x.drop_front())}); };
  double start = sum.getStart().convertToDouble();
  return sum.getScan() ? scan(rowsOf(op), countInputs(op), start, step)
                       : fold(sum.getLength(), countInputs(op), start, step,
                              sum.getWays());
}

/// P·Map(f) = Map(f)·(P × ... × P), for a permutation P
static RightSide permuteFirst(ComposeOp op) {
  Value p = op.getFactors().front(), f = op.getFactors().back();
  if (op.getFactors().size() != 2 || !f.getDefiningOp<MapOp>() ||
      !isPermutationMatrix(p))
    return std::nullopt;
  Formula all = p;
  for (int64_t n = 1; n < countInputs(f); ++n)
    all = cartesian(all, p);
  return f * all;
}

//===----------------------------------------------------------------------===//
// Tags
//===----------------------------------------------------------------------===//

/// What `tag` makes of a formula whose loops take it as they stand.
static Formula mark(Attribute tag, Value formula) {
  if (auto vec = dyn_cast<VecAttr>(tag); vec && vec.getLanes() > 1)
    return simd(formula, vec.getLanes());
  if (auto smp = dyn_cast<SmpAttr>(tag); smp && smp.getThreads() > 1)
    return parallel(formula, smp);
  return formula;
}

/// t(A·B) = t(A)·t(B), and likewise for the other combinators. A gather merges
/// into its reader, so its form stays.
static Formula distribute(Attribute tag, Operation *op) {
  return mapSubformulas(op, [=](Value part) {
    if (isIdentity(part))
      return Formula(part);
    if (isGather(part))
      return mark(tag, part);
    if (part.getDefiningOp<CartesianOp>())
      return distribute(tag, part.getDefiningOp());
    return Tagged<Attribute>{tag}.retag(part);
  });
}

/// vec(Fold(n)) keeps partial results in the lanes of several vectors,
/// which hides the latency of ⊕, and then halves those.
static RightSide vectorizeFold(Tagged<VecAttr> left) {
  auto op = left.as<FoldOp>();
  if (!asReduction(op) || left.tag.getLanes() == 1 || columnsOf(op) < 4)
    return std::nullopt;
  constexpr int64_t vectors = 8;
  int64_t p = std::min<int64_t>(vectors * left.tag.getLanes(),
                                llvm::bit_floor<uint64_t>(columnsOf(op) / 2));
  return left.retag(splitFold(
      op, p, [&](Formula part) { return tensor(std::move(part), I(p)); }));
}

/// smp(Fold(n)) has one partial result for each thread.
static RightSide shareFold(Tagged<SmpAttr> left) {
  auto op = left.as<FoldOp>();
  int64_t p = left.tag.getThreads();
  if (!asReduction(op) || p == 1 || columnsOf(op) < 2 * p * left.tag.getLine())
    return std::nullopt;
  return splitFold(op, p, [&](Formula part) {
    return parallel(tensor(I(p), std::move(part)), left.tag);
  });
}

/// Whether the outermost loop of `op` is one that `tag` takes.
static bool takes(Attribute tag, Operation *op) {
  auto smp = dyn_cast<SmpAttr>(tag);
  if (auto product = dyn_cast<TensorOp>(op))
    return isIdentity(product.getLhs())
               ? smp && rowsOf(product.getLhs()) >= smp.getThreads()
               : isIdentity(product.getRhs()) && !isa<CacheAttr>(tag);
  if (auto blocks = dyn_cast<TiledOp>(op))
    return smp && blocks.getDimension() != Dimension::Depth;
  return getSubformulas(op).empty();
}

template <typename Tag>
static RightSide pushIntoGeneral(Tagged<Tag> left) {
  Operation *op = left.input.getDefiningOp();
  if (awaitsExpansion(left.input) || !isGeneral(left.input))
    return std::nullopt;
  if (isa<std::conditional_t<std::is_same_v<Tag, VecAttr>, SimdOp, ParallelOp>>(
          op) &&
      !std::is_same_v<Tag, CacheAttr>)
    return left.retag(op->getOperand(0));
  if (auto product = dyn_cast<TensorOp>(op);
      product && !isIdentity(product.getLhs()) && !isIdentity(product.getRhs()))
    return left.retag(rowsThenColumns(product.getLhs(), product.getRhs()));
  return takes(left.tag, op) ? mark(left.tag, left.input)
                             : distribute(left.tag, op);
}

void ol::addFunctionRules(RuleSet &rules) {
  const Rule identities[] = {
      {"tile_map", tilingsOfMap, tileMap},
      {"tile_fold", tilingsOfFold, tileFold},
      {"merge_map", mergeMap},
      {"permute_first", permuteFirst},
  };
  llvm::append_range(rules.identities, identities);
  const Rule tagRules[] = {
      {"smp_fold", onFirstTag<shareFold, SmpAttr>},
      {"smp_general", onFirstTag<pushIntoGeneral<SmpAttr>, SmpAttr>},
      {"cache_general", onFirstTag<pushIntoGeneral<CacheAttr>, CacheAttr>},
      {"vec_fold", onFirstTag<vectorizeFold, VecAttr>},
      {"vec_general", onFirstTag<pushIntoGeneral<VecAttr>, VecAttr>},
  };
  llvm::append_range(rules.tagRules, tagRules);
}
