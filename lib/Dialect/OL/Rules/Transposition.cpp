//===- Transposition.cpp - Moves a transposition to the leaves ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/IR/Trigonometry.h"
#include "Dialect/OL/Rules/Rule.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

static Formula transposePermutation(PermutationOp op) {
  SmallVector<int64_t> inverse(op.getSources().size());
  for (auto [target, source] : llvm::enumerate(op.getSources()))
    inverse[source] = static_cast<int64_t>(target);
  return permutation(inverse);
}

/// Each piece goes back to its place in a vector of zeros, and those add up.
static std::optional<Formula> transposeWindow(WindowOp op) {
  int64_t n = columnsOf(op), width = op.getWidth(), count = rowsOf(op) / width;
  if (count > MatrixOp::maxColumns || (op.getCyclic() && width > n))
    return std::nullopt;
  SmallVector<Formula> pieces;
  for (int64_t j : llvm::seq(count)) {
    int64_t start = op.getStart() + j * op.getStep();
    pieces.push_back(op.getCyclic()
                         ? slice(n, -start, n, true) * resize(width, n)
                         : slice(width, -start, n));
  }
  return count == 1 ? pieces.front()
                    : tensor(summation(count), I(n)) * directSum(pieces);
}

/// A batch of fused products, each with its two DFTs swapped.
static Formula swapDirections(Value fused) {
  if (auto op = fused.getDefiningOp<SpectralOp>())
    return spectral(op.getSizes(), -op.getRoot(), op.getBoth());
  return mapSubformulas(fused.getDefiningOp(), swapDirections);
}

/// (A·B)ᵀ = Bᵀ·Aᵀ, and so (F*·D·F)ᵀ = F·D·F* where those are fused.
static Formula transposeProduct(ComposeOp op) {
  Formula product = I(columnsOf(op));
  for (ValueRange rest = op.getFactors(); !rest.empty();
       rest = rest.drop_back()) {
    Value factor = rest.back();
    if (factor.getDefiningOp<FeedOp>() && rest.size() > 1 &&
        containsOp(rest.drop_back().back(), llvm::IsaPred<SpectralOp>)) {
      rest = rest.drop_back();
      product = std::move(product) * swapDirections(rest.back()) * factor;
    } else {
      product = std::move(product) * transpose(factor);
    }
  }
  return product;
}

/// Tensor products, sums and wrappers commute with transposition.
static Formula transposeOperands(Operation *op) {
  return Formula([=](const Formula::Site &site) {
    Value copy =
        mapSubformulas(op, [](Value a) { return transpose(a); }).build(site);
    copy.setType(typeOf(copy).withSizes(rowsOf(copy), columnsOf(copy)));
    return copy;
  });
}

/// Aᵀ for a leaf, if that has a rule.
static std::optional<Formula> transposeLeaf(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Formula>>(op)
      .Case([](TrigOp t) {
        return trig(getTransposedKind(t.getKind()), t.getSize());
      })
      .Case([](FilterOp f) {
        ArrayRef<Constant> taps = f.getTaps().getValues().entries();
        return filter(columnsOf(f), rowsOf(f),
                      std::vector(taps.rbegin(), taps.rend()),
                      f.getLength() - 1 - f.getLead(), f.getCyclic());
      })
      .Case([](WaveletOp w) {
        return wavelet(rowsOf(w), w.getLevels(), w.getBank(),
                       !w.getTransposed());
      })
      .Case(transposeWindow)
      .Case([](StrideOp l) {
        return L(l.getSize(), l.getSize() / l.getStride());
      })
      .Case([](MatrixOp m) {
        return matrix(columnsOf(m), rowsOf(m),
                      [&](int64_t r, int64_t c) { return m.at(c, r); });
      })
      .Case([](GoodMapOp map) {
        return goodMap(map.getOuter(), map.getInner(), !map.getInverse());
      })
      .Case([](RaderMapOp map) {
        return raderMap(map.getPrime(), map.getGenerator(), !map.getInverse());
      })
      .Case([](ZigzagOp z) { return zigzag(z.getSize(), !z.getInverse()); })
      .Case([](ExchangeOp x) {
        return exchange(rowsOf(x), x.getRanks(), x.getGroup(), x.getStride(),
                        x.getReceive(), x.getSend());
      })
      .Case([](DealOp d) {
        return deal(rowsOf(d), d.getRows(), d.getColumns(), d.getRun(),
                    !d.getInverse());
      })
      .Case([](ResizeOp r) { return resize(rowsOf(r), columnsOf(r)); })
      .Case(transposePermutation)
      .Default(std::nullopt);
}

/// Aᵀ, with the transposition moved to the operands of A.
static std::optional<Formula> pushTranspose(TransposeOp op) {
  return TypeSwitch<Operation *, std::optional<Formula>>(
             op.getInput().getDefiningOp())
      .Case(transposeProduct)
      .Case([](DerivedOp derived) {
        // Overlapping windows have no cheap transpose, nor does a product.
        bool isOneWay =
            isa<FilterOp, WaveletOp>(derived.getSource().getDefiningOp());
        return transpose(isOneWay ? derived.getSource() : derived.getInput());
      })
      .Case([](SimdOp simd) { return transpose(simd.getInput()); })
      .Case<TensorOp, DirectSumOp, IndexedSumOp, ScaleOp, TaggedOp, UnrolledOp,
            IsolatedOp, BufferedOp, ParallelOp, StreamedOp, VectorTensorOp>(
          transposeOperands)
      .Default(transposeLeaf);
}

Value ol::pushTranspositions(Value formula) {
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    SmallVector<TransposeOp> transpositions;
    walkFormula(formula, [&](Operation *op) {
      if (isa<TransposeOp>(op))
        transpositions.push_back(cast<TransposeOp>(op));
    });
    for (TransposeOp op : transpositions)
      if (std::optional<Formula> pushed = pushTranspose(op)) {
        OpBuilder builder(op);
        Value built = pushed->buildLike(builder, op);
        formula = formula == op ? built : formula;
        op.replaceAllUsesWith(built);
        op.erase();
        hasChanged = true;
      }
  }
  return formula;
}

static Formula conjugateDiagonal(DiagonalOp op) {
  assert(!op.getValues() && !op.getArray() &&
         "rules turn complex numbers by powers only");
  return diagonal(rowsOf(op), [=](const Index &, IndexScope &scope) mutable {
    Table table = op.getTable(scope);
    table.root = -table.root;
    return table;
  });
}

static Formula writeOutAdjoint(Value a) {
  Operation *op = a.getDefiningOp();
  OperatorType type = typeOf(a);
  Formula result =
      TypeSwitch<Operation *, Formula>(op)
          .Case([&](ComposeOp product) {
            Formula reversed = writeOutAdjoint(product.getFactors().back());
            for (Value factor : llvm::reverse(product.getFactors().drop_back()))
              reversed = std::move(reversed) * writeOutAdjoint(factor);
            return reversed;
          })
          .Case<TensorOp, DirectSumOp, IndexedSumOp, UnrolledOp>([&](auto) {
            return Formula([=](const Formula::Site &site) {
              Value copy = mapSubformulas(op, writeOutAdjoint).build(site);
              copy.setType(
                  OperatorType::get(type.getOutput(), type.getInput()));
              return copy;
            });
          })
          .Case([&](ViewOp) {
            return type.isComplex() ? toComplex(type.getColumns())
                                    : toReals(type.getRows());
          })
          .Case([](DFTOp dft) { return DFT(dft.getSize(), -dft.getRoot()); })
          .Case([&](DiagonalOp d) {
            return type.isComplex() ? conjugateDiagonal(d) : Formula(a);
          })
          .Default([&](Operation *) { return transposeLeaf(op).value_or(a); });
  return result.on(type.getOutput().element);
}

Formula ol::adjoint(Formula a) {
  return Formula([a = std::move(a)](const Formula::Site &site) {
    return writeOutAdjoint(a.build(site)).build(site);
  });
}

void ol::addTransposition(RuleSet &rules) {
  rules.identities.emplace_back("push_transpose", pushTranspose);
}
