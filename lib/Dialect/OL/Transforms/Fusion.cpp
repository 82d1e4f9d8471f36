//===- Fusion.cpp - Join a DFT, a product and the inverse DFT -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Fusion.h"

#include "Algebra/NumberTheory.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/OL/Rules/Rule.h"
#include "Dialect/OL/Transforms/Passes.h"
#include "Dialect/OL/Transforms/Tagging.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spiral::ol {
#define GEN_PASS_DEF_FUSETRANSFORMS
#include "Dialect/OL/Transforms/Passes.h.inc"
} // namespace spiral::ol

using namespace spiral;
using namespace spiral::ol;

namespace {
/// A formula as gain·(I(outer) ⊗ MDDFT(sizes, root) ⊗ I(inner)). A real
/// transform also has the rest of its dimensions, which are the `slab`.
struct Transform {
  static std::optional<Transform> match(Value formula);

  bool isUndoneBy(const Transform &other) const {
    return std::tie(outer, sizes, inner, slab) ==
               std::tie(other.outer, other.sizes, other.inner, other.slab) &&
           root == -other.root;
  }

  /// What acts on the signal's side of the complex transform.
  Formula onSlabs() const {
    if (slab.empty())
      return I(outer * llvm::product_of(sizes, inner));
    return tensor(I(outer * sizes.front()),
                  root < 0 ? PRDFT(slab) : IPRDFT(slab));
  }

  Formula fused(bool both) const {
    return tensor(I(outer), tensor(spectral(sizes, root, both), I(inner)));
  }

  SmallVector<int64_t> sizes;
  int64_t root;
  int64_t outer = 1, inner = 1;
  SmallVector<int64_t> slab = {};
  SmallVector<Constant> gains = {};
};
} // namespace

std::optional<Transform> Transform::match(Value formula) {
  using Match = std::optional<Transform>;
  auto real = [](ArrayRef<int64_t> sizes, int64_t root) -> Match {
    if (sizes.size() == 1)
      return std::nullopt;
    return Transform{{sizes.front()},
                     root,
                     1,
                     halfSpectrumSize(sizes.drop_front()).value(),
                     llvm::to_vector(sizes.drop_front())};
  };
  Match found =
      TypeSwitch<Operation *, Match>(formula.getDefiningOp())
          .Case(
              [](DFTOp op) { return Transform{{op.getSize()}, op.getRoot()}; })
          .Case([](MDDFTOp op) {
            return Transform{llvm::to_vector(op.getSizes()), op.getRoot()};
          })
          .Case([&](PRDFTOp op) { return real(op.getSizes(), -1); })
          .Case([&](IPRDFTOp op) { return real(op.getSizes(), 1); })
          .Case([](ScaleOp op) {
            Match scaled = match(op.getInput());
            if (scaled)
              scaled->gains.push_back(op.getConstant());
            return scaled;
          })
          .Case([](TensorOp op) -> Match {
            bool isBlocks = isIdentity(op.getLhs());
            Match a = match(op.getOperand(isBlocks));
            if (!a ||
                !(isBlocks || (isIdentity(op.getRhs()) && a->slab.empty())))
              return std::nullopt;
            (isBlocks ? a->outer : a->inner) *=
                rowsOf(op.getOperand(!isBlocks));
            return a;
          })
          .Default(std::nullopt);
  auto isSmooth = [](int64_t n) {
    return n > 1 && primeFactors(n).back() <= 31;
  };
  if (!found || std::abs(found->root) != 1 ||
      !llvm::all_of(found->sizes, isSmooth) ||
      !fitsCache(bytesOf(formula) / found->outer, defaultCacheBytes))
    return std::nullopt;
  return found;
}

static Formula scaleBy(ArrayRef<Constant> gains, Formula a) {
  for (const Constant &gain : gains)
    a = scale(gain, a);
  return a;
}

static Formula multiply(Formula first, ValueRange factors) {
  for (Value factor : factors)
    first = first * factor;
  return first;
}

static Formula copyOf(Value formula) {
  return mapSubformulas(formula.getDefiningOp(), copyOf);
}

/// Whether the diagonals of `formula` are known before the kernel runs, and
/// depend on no loop around it.
static bool isConstant(Value formula) {
  DenseSet<Value> ownLoops;
  walkFormula(formula, [&](Operation *op) {
    if (auto sum = dyn_cast<IndexedSumOp>(op))
      ownLoops.insert(sum.getVariable());
  });
  return !containsOp(formula, [&](Operation *op) {
    return isa<DiagonalOp>(op) && llvm::any_of(op->getOperands(), [&](Value v) {
             return !ownLoops.contains(v) && !v.getDefiningOp<TableOp>();
           });
  });
}

/// F*·D·...·F = S·feed(D·...). Takes the factors after F* from `rest`.
static std::optional<Formula> fuseConstants(const Transform &back,
                                            ValueRange &rest) {
  size_t count = llvm::find_if_not(rest, isDiagonalMatrix) - rest.begin();
  auto forth = count > 0 && count < rest.size() ? Transform::match(rest[count])
                                                : std::nullopt;
  if (!forth || !forth->isUndoneBy(back) ||
      (!back.slab.empty() && back.root < 0))
    return std::nullopt;
  ValueRange diagonals = rest.take_front(count);
  SmallVector<Constant> gains = back.gains;
  llvm::append_range(gains, forth->gains);
  Formula fed = feed(diagonals.front());
  if (count > 1 || !gains.empty() ||
      !diagonals.front().getDefiningOp<DiagonalOp>()) {
    if (!llvm::all_of(diagonals, isConstant))
      return std::nullopt;
    // Copies, as a table stands outside of all loops.
    Formula product = copyOf(diagonals.front());
    for (Value factor : diagonals.drop_front())
      product = product * copyOf(factor);
    fed = withTable(scaleBy(gains, product),
                    [](Value table) { return feed(diagonalOf(table)); });
  }
  rest = rest.drop_front(count + 1);
  return (back.onSlabs() * forth->fused(/*both=*/false) * fed *
          forth->onSlabs())
      .onComplex();
}

/// The transform that `formula` ends with, and the factors before that.
static std::pair<std::optional<Transform>, ValueRange>
splitLast(Value formula) {
  auto product = formula.getDefiningOp<ComposeOp>();
  if (!product)
    return {Transform::match(formula), {}};
  return {Transform::match(product.getFactors().front()),
          product.getFactors().drop_front()};
}

/// F*·Pointwise·(F·A × B) = S·(A × B), and with F·B likewise.
static std::optional<Formula> fuseInputs(const Transform &back,
                                         ValueRange &rest) {
  auto inputs = rest.size() >= 2 && rest[0].getDefiningOp<PointwiseOp>()
                    ? rest[1].getDefiningOp<CartesianOp>()
                    : nullptr;
  if (!inputs || (!back.slab.empty() && back.root < 0))
    return std::nullopt;
  auto [forth, beforeFirst] = splitLast(inputs.getLhs());
  auto [other, beforeSecond] = splitLast(inputs.getRhs());
  if (!forth || !forth->isUndoneBy(back))
    return std::nullopt;
  bool both = other && other->isUndoneBy(back);
  SmallVector<Constant> gains = back.gains;
  llvm::append_range(gains, forth->gains);
  if (both)
    llvm::append_range(gains, other->gains);
  rest = rest.drop_front(2);
  return (back.onSlabs() * scaleBy(gains, forth->fused(both)) *
          cartesian(multiply(forth->onSlabs(), beforeFirst),
                    both ? multiply(other->onSlabs(), beforeSecond)
                         : Formula(inputs.getRhs())))
      .onComplex();
}

static void appendFactors(Value formula, SmallVectorImpl<Value> &factors) {
  if (auto product = formula.getDefiningOp<ComposeOp>())
    for (Value factor : product.getFactors())
      appendFactors(factor, factors);
  else
    factors.push_back(formula);
}

static void fuse(ComposeOp op) {
  OpBuilder builder(op);
  SmallVector<Value> given, factors;
  appendFactors(op, given);
  for (ValueRange rest = given; !rest.empty();) {
    Value factor = factors.emplace_back(rest.front());
    rest = rest.drop_front();
    std::optional<Transform> back = Transform::match(factor);
    std::optional<Formula> fused =
        back ? fuseConstants(*back, rest) : std::nullopt;
    if (back && !fused)
      fused = fuseInputs(*back, rest);
    if (fused)
      factors.back() = fused->buildLike(builder, factor.getDefiningOp());
  }
  if (factors != given)
    op.getFactorsMutable().assign(factors);
}

/// Whether any formula transposes `op`, which a product of two inputs cannot
/// be.
static bool isTransposed(Operation *op) {
  SetVector<Operation *> around(llvm::from_range, ArrayRef(op));
  for (size_t next = 0; next < around.size(); ++next)
    for (Operation *user : around[next]->getUsers())
      if (isa<OperatorOpInterface, YieldOp>(user))
        around.insert(isa<YieldOp>(user) ? user->getParentOp() : user);
  return llvm::any_of(around, llvm::IsaPred<TransposeOp>);
}

void ol::fuseTransforms(Value formula) {
  SmallVector<ComposeOp> products;
  walkFormula(formula, [&](Operation *op) {
    if (isa<ComposeOp>(op) && !isTransposed(op))
      products.push_back(cast<ComposeOp>(op));
  });
  llvm::for_each(products, fuse);
}

namespace {
struct FuseTransformsPass : ol::impl::FuseTransformsBase<FuseTransformsPass> {
  void runOnOperation() override {
    if (failed(checkFormulas(getOperation())))
      return signalPassFailure();

    for (OpOperand *root : getRoots(getOperation())) {
      auto function = root->getOwner()->getParentOfType<FunctionOpInterface>();
      if (!(function && function->hasAttr(OLDialect::mpiName)) &&
          !containsOp(root->get(), llvm::IsaPred<TaggedOp, DerivedOp>))
        fuseTransforms(root->get());
    }
    eraseUnusedFormulas(getOperation());
  }
};
} // namespace
