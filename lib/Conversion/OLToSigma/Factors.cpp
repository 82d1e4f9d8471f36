//===- Factors.cpp - A formula as a flat product --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Factors.h"

#include "Dialect/OL/IR/Traversal.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

/// A direct sum of permutations and diagonals of up to this size is tabulated.
constexpr int64_t maxTabulatedSize = 4096;

/// Whether `formula` only moves and scales, and so needs no pass of its own.
bool Flattener::isFree(Value formula) {
  if (auto known = knownFree.find(formula); known != knownFree.end())
    return known->second;
  Operation *op = formula.getDefiningOp();
  bool free = !isa<ButterflyOp, MatrixOp, PointwiseOp>(op) &&
              llvm::all_of(getSubformulas(op),
                           [&](OpOperand &use) { return isFree(use.get()); });
  if (free && isa<DirectSumOp>(op))
    free = rowsOf(formula) <= maxTabulatedSize &&
           !containsOp(formula, [](Operation *inner) {
             auto diagonal = dyn_cast<DiagonalOp>(inner);
             return diagonal && !diagonal.getLoops().empty();
           });
  return knownFree[formula] = free;
}

bool Flattener::isKernel(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (isa<UnrolledOp, ButterflyOp, MatrixOp>(op))
    return true;
  // A tensor product stays a loop, around a smaller kernel.
  return isa<ComposeOp, DirectSumOp>(op) &&
         !containsOp(formula, [&](Operation *inner) {
           Value part = inner->getResult(0);
           return isa<VectorTensorOp, SimdOp>(inner) ||
                  std::max(rowsOf(part), columnsOf(part)) > unroll;
         });
}

/// The position within one of the repeats of an operator on `size` elements.
static Index localPosition(int64_t size, Repeat repeat) {
  return Index(positionIn(repeat.outer * size * repeat.inner)) / repeat.inner %
         size;
}

/// I ⊗ P ⊗ I, where `permute(i, inverse)` describes P.
static Factor
repeatPermutation(int64_t size, Repeat repeat,
                  function_ref<Index(const Index &, bool)> permute) {
  int64_t block = size * repeat.inner;
  Index i = positionIn(repeat.outer * block);
  Index around = i / block * block + i % repeat.inner;
  Index local = localPosition(size, repeat);
  return {Permutation{around + permute(local, false) * repeat.inner,
                      around + permute(local, true) * repeat.inner},
          repeat.outer * block};
}

void Flattener::appendDiagonal(Operation *op, Repeat repeat, Product &product) {
  int64_t size = rowsOf(op->getResult(0));
  Index local = localPosition(size, repeat);
  Table table;
  if (auto twiddle = dyn_cast<TwiddleOp>(op)) {
    table = twiddle.getTable(local);
  } else if (auto scale = dyn_cast<ScaleOp>(op)) {
    table = Table::list(scale.getFactor().getValues(), 0);
  } else {
    table =
        cast<DiagonalOp>(op).getTable(scope).mapIndices([&](const Index &f) {
          return f.substitute([&](Variable variable) {
            return variable.id == positionId
                       ? local
                       : bindings.lookup_or(scope.loopOf(variable),
                                            Index(variable));
          });
        });
  }
  product.factors.push_back({table, repeat.outer * size * repeat.inner});
}

/// (P·D·...) ⊕ (P'·D'·...) = (P ⊕ P')·(D ⊕ D')·..., each factor as one list.
void Flattener::appendFreeDirectSum(DirectSumOp op, Repeat repeat,
                                    Product &product) {
  auto blocks = llvm::map_to_vector(op.getBlocks(), [&](Value block) {
    std::vector<Factor> factors = flatten(block, {}, /*inKernel=*/true);
    std::ranges::reverse(factors);
    return factors;
  });
  int64_t size = rowsOf(op);
  while (llvm::any_of(blocks, [](const auto &f) { return !f.empty(); })) {
    std::vector<int64_t> sources, targets(size);
    std::vector<Constant> entries;
    for (auto [block, factors] : llvm::zip_equal(op.getBlocks(), blocks)) {
      auto takeFront = [&]<typename Kind>(Kind none) {
        if (factors.empty() ||
            !std::holds_alternative<Kind>(factors.back().kind))
          return none;
        Kind front = std::get<Kind>(factors.back().kind);
        factors.pop_back();
        return front;
      };
      Index source = takeFront(Permutation{positionIn(rowsOf(block))}).source;
      Table table = takeFront(Table());
      for (int64_t i = 0, start = std::ssize(sources); i < rowsOf(block); ++i) {
        targets[sources.emplace_back(start + source.evaluate(i))] = start + i;
        entries.push_back(table.at(i));
      }
    }
    if (!llvm::is_sorted(sources))
      product.factors.push_back(
          repeatPermutation(size, repeat, [&](const Index &i, bool inverse) {
            return Index::lookup(inverse ? targets : sources, i);
          }));
    if (llvm::count(entries, Constant(1)) != size)
      product.factors.push_back(
          {Table::list(std::move(entries), localPosition(size, repeat)),
           repeat.outer * size * repeat.inner});
  }
}

void Flattener::append(Value formula, Repeat repeat, Product &product) {
  Operation *op = formula.getDefiningOp();
  auto [outer, inner, lanes] = repeat;
  bool free = isFree(formula);
  auto appendStage = [&] {
    product.factors.push_back(
        {Stage{formula, repeat}, outer * rowsOf(formula) * inner});
  };
  if (!free && (outer > 1 || (!product.inKernel && isKernel(formula))))
    return appendStage();
  product.lanes = std::max(product.lanes, lanes.width);

  TypeSwitch<Operation *>(op)
      .Case([](IdentityOp) {})
      .Case<ReverseOp, StrideOp, PermutationOp, GoodMapOp>([&](auto) {
        product.factors.push_back(repeatPermutation(
            rowsOf(formula), repeat, [&](const Index &i, bool inverse) {
              return permute(op, i, inverse);
            }));
      })
      .Case<TwiddleOp, DiagonalOp>(
          [&](auto) { appendDiagonal(op, repeat, product); })
      .Case([&](ScaleOp scale) {
        appendDiagonal(op, repeat, product);
        append(scale.getInput(), repeat, product);
      })
      .Case<ComposeOp, DerivedOp, UnrolledOp>([&](auto) {
        for (OpOperand &use : getSubformulas(op))
          append(use.get(), repeat, product);
      })
      .Case([&](TensorOp tensor) {
        Value a = tensor.getLhs(), b = tensor.getRhs();
        append(a, {outer, inner * rowsOf(b), lanes}, product);
        append(b, {outer * columnsOf(a), inner, lanes}, product);
      })
      .Case([&](VectorTensorOp vector) {
        if (!product.inKernel)
          lanes = {vector.getCount(), vector.getLanes()};
        append(vector.getInput(), {outer, inner * vector.getCount(), lanes},
               product);
      })
      .Case([&](SimdOp simd) {
        append(simd.getInput(), repeat, product);
        int64_t nu = simd.getLanes();
        product.lanes = std::max(product.lanes, nu);
        if (simd.getInput().getDefiningOp<StrideOp>() &&
            rowsOf(simd) == nu * nu)
          std::get<Permutation>(product.factors.back().kind).tile = nu;
      })
      .Case([&](DirectSumOp sum) {
        free ? appendFreeDirectSum(sum, repeat, product) : appendStage();
      })
      .Case([&](IndexedSumOp sum) {
        if (!free)
          return appendStage();
        int64_t count = sum.getCount();
        bindings[sum.getVariable()] =
            localPosition(count, {outer, inner * rowsOf(sum.getYielded())});
        append(sum.getYielded(), {outer * count, inner, lanes}, product);
      })
      .Default([&](Operation *) { appendStage(); });
}

static Factor copyStage(int64_t size, int64_t block, int64_t lanes) {
  int64_t count = size % (block * lanes) == 0 ? lanes : size / block;
  return {
      Stage{nullptr, {size / (block * count), count, {count, lanes}}, block},
      size};
}

/// Digits that do not dissolve double with each further permutation, so a long
/// run of those is cut by copies.
static void cutTangledRuns(std::vector<Factor> &factors) {
  constexpr int64_t maxComplexity = 64;
  std::optional<Index> run;
  for (auto factor = factors.begin(); factor != factors.end(); ++factor) {
    if (std::holds_alternative<Stage>(factor->kind))
      run.reset();
    const auto *permutation = std::get_if<Permutation>(&factor->kind);
    if (!permutation)
      continue;
    run = run ? permutation->source.substitute(positionId, *run)
              : permutation->source;
    if (run->complexity() > maxComplexity) {
      factor = factors.insert(factor + 1, copyStage(factor->size, 1, 1));
      run.reset();
    }
  }
}

std::vector<Factor> Flattener::flatten(Value formula, Repeat repeat,
                                       bool inKernel) {
  Product product{.inKernel = inKernel};
  append(formula, repeat, product);
  std::vector<Factor> &factors = product.factors;
  if (inKernel)
    return factors;

  if (isFree(formula)) {
    // With no loop to merge into, it needs one that copies. Around a
    // transposition in registers, that moves one block at a time.
    int64_t size = repeat.outer * rowsOf(formula) * repeat.inner;
    auto tileOf = [](const Factor &factor) {
      const auto *permutation = std::get_if<Permutation>(&factor.kind);
      return permutation ? permutation->tile : 1;
    };
    auto tiled = llvm::find_if(
        factors, [&](const Factor &factor) { return tileOf(factor) > 1; });
    if (tiled == factors.end())
      factors.insert(factors.begin(), copyStage(size, 1, product.lanes));
    else
      factors.insert(tiled, copyStage(size, tileOf(*tiled), tileOf(*tiled)));
  }
  cutTangledRuns(factors);
  return factors;
}
