//===- Factors.cpp - A formula as a flat product --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Factors.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Repetition.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;
using sigma::Move;

/// A direct sum of permutations and diagonals of up to this size is tabulated.
constexpr int64_t maxTabulatedSize = 4096;

/// Whether `formula` only moves and scales, and so needs no pass of its own.
bool Flattener::isFree(Value formula) {
  if (auto known = knownFree.find(formula); known != knownFree.end())
    return known->second;
  Operation *op = formula.getDefiningOp();
  bool free = !needsLoop(op) &&
              llvm::all_of(getSubformulas(op),
                           [&](OpOperand &use) { return isFree(use.get()); });
  if (free && isa<DirectSumOp>(op))
    free = rowsOf(formula) <= maxTabulatedSize &&
           !containsOp(formula, [](Operation *inner) {
             auto diagonal = dyn_cast<DiagonalOp>(inner);
             return diagonal ? diagonal->getNumOperands() != 0
                             : isa<ResizeOp, WindowOp, ViewOp>(inner);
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
           return isa<VectorTensorOp, SimdOp, ParallelOp>(inner) ||
                  std::max(rowsOf(part), columnsOf(part)) > unroll;
         });
}

/// The position within one of the repeats of an operator on `size` elements.
static Index localPosition(int64_t size, Repeat repeat) {
  return Index(positionIn(repeat.outer * size * repeat.inner)) / repeat.inner %
         size;
}

/// The factor for I ⊗ `formula` ⊗ I.
static Factor makeFactor(decltype(Factor::kind) kind, Value formula,
                         Repeat repeat) {
  auto repeated = [&](Port port) {
    return Port{port.element, port.size * repeat.outer * repeat.inner};
  };
  return {std::move(kind), repeated(typeOf(formula).getInput()),
          repeated(typeOf(formula).getOutput())};
}

/// The gather that takes blocks of `to` elements from blocks of `from`.
static Move resizeBlocks(int64_t from, int64_t to, Repeat repeat,
                         int64_t parts) {
  from *= repeat.inner;
  to *= repeat.inner;
  Index i = positionIn(repeat.outer * to);
  Move move{i / to * from + i % to, {}, false, parts, parts};
  if (to > from)
    move.guards.push_back(Index(from - 1) - i % to);
  return move;
}

static Factor repeatResize(ResizeOp op, Repeat repeat) {
  int64_t from = columnsOf(op), to = rowsOf(op);
  int64_t parts = op.getType().getInput().parts();
  Reshape reshape{resizeBlocks(from, to, repeat, parts)};
  if (to <= from)
    reshape.scatter = resizeBlocks(to, from, repeat, parts);
  Factor factor = makeFactor(reshape, op, repeat);
  factor.mergesBackwards = to < from;
  return factor;
}

static Factor repeatWindow(WindowOp op, Repeat repeat) {
  int64_t n = columnsOf(op), m = repeat.inner, block = rowsOf(op) * m;
  int64_t parts = op.getType().getInput().parts();
  Index i = positionIn(repeat.outer * block),
        source = op.getSource(localPosition(rowsOf(op), repeat));
  Move move{(i / block * n + source) * m + i % m,
            {source, Index(n - 1) - source},
            false,
            parts,
            parts};
  return makeFactor(Reshape{move.map([](const Index &f) { return f; })}, op,
                    repeat);
}

/// In view ⊗ I(m), the parts of one complex number lie m reals apart.
static Factor repeatView(ViewOp op, Repeat repeat) {
  int64_t m = repeat.inner;
  int64_t reals = repeat.outer * op.getType().getInput().reals() * m;
  Index z = positionIn(reals / 2), x = positionIn(reals);
  Move inReals{(z / m * 2 + Variable{partId, 2}) * m + z % m, {}, true, 1, 2};
  Move inComplex{(x / (2 * m) * m + x % m) * 2 + x / m % 2, {}, true, 2, 1};
  return makeFactor(op.getType().isComplex() ? Reshape{inComplex, inReals}
                                             : Reshape{inReals, inComplex},
                    op, repeat);
}

/// I ⊗ P ⊗ I, where `permute(i, inverse)` describes P, of the type of
/// `formula`.
static Factor
repeatPermutation(Value formula, Repeat repeat,
                  function_ref<Index(const Index &, bool)> permute) {
  int64_t size = rowsOf(formula), block = size * repeat.inner;
  Index i = positionIn(repeat.outer * block);
  Index around = i / block * block + i % repeat.inner;
  Index local = localPosition(size, repeat);
  return makeFactor(Permutation{around + permute(local, false) * repeat.inner,
                                around + permute(local, true) * repeat.inner},
                    formula, repeat);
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
    Index block = localPosition(repeat.outer, {1, size * repeat.inner});
    auto bind = [&](Variable variable) -> Index {
      if (variable.id == positionId)
        return local;
      Value loop = scope.loopOf(variable);
      if (int64_t blocks = product.blocksOfSums.lookup(loop))
        return block / (repeat.outer / blocks) % variable.extent;
      return bindings.lookup_or(loop, Index(variable));
    };
    table = cast<DiagonalOp>(op).getTable(scope).mapIndices(
        [&](const Index &f) { return f.substitute(bind); });
  }
  Factor &factor =
      product.factors.emplace_back(makeFactor(table, op->getResult(0), repeat));
  factor.input = factor.output;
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
          repeatPermutation(op, repeat, [&](const Index &i, bool inverse) {
            return Index::lookup(inverse ? targets : sources, i);
          }));
    if (llvm::count(entries, Constant(1)) != size)
      product.factors.push_back(makeFactor(
          Table::list(std::move(entries), localPosition(size, repeat)), op,
          repeat));
  }
}

void Flattener::append(Value formula, Repeat repeat, Product &product) {
  Operation *op = formula.getDefiningOp();
  auto [outer, inner, lanes, threads] = repeat;
  bool free = isFree(formula);
  auto appendStage = [&] {
    product.factors.push_back(
        makeFactor(Stage{formula, repeat}, formula, repeat));
  };
  bool isIsolated =
      isolatesColumns && inner > 1 && isa<ComposeOp, DerivedOp>(op);
  if (!free &&
      (outer > 1 || (!product.inKernel && (isIsolated || isKernel(formula)))))
    return appendStage();
  product.lanes = std::max(product.lanes, lanes.width);
  product.threads = std::max(product.threads, threads);

  TypeSwitch<Operation *>(op)
      .Case([](IdentityOp) {})
      .Case<ReverseOp, StrideOp, PermutationOp, GoodMapOp, RaderMapOp, ZigzagOp,
            ExchangeOp, DealOp>([&](auto) {
        product.factors.push_back(repeatPermutation(
            formula, repeat, [&](const Index &i, bool inverse) {
              return permute(op, i, inverse);
            }));
        // These undo, on the outputs of a stage, an order that suits it.
        product.factors.back().mergesBackwards =
            isa<RaderMapOp, ZigzagOp>(op) && op->getAttr("inverse");
      })
      .Case([&](ResizeOp resize) {
        product.factors.push_back(repeatResize(resize, repeat));
      })
      .Case([&](WindowOp window) {
        product.factors.push_back(repeatWindow(window, repeat));
      })
      .Case([&](ViewOp view) {
        product.factors.push_back(repeatView(view, repeat));
      })
      .Case<TwiddleOp, DiagonalOp>(
          [&](auto) { appendDiagonal(op, repeat, product); })
      .Case([&](ScaleOp scale) {
        appendDiagonal(op, repeat, product);
        append(scale.getInput(), repeat, product);
      })
      .Case<ComposeOp, DerivedOp, StreamedOp, UnrolledOp>([&](auto) {
        for (OpOperand &use : getSubformulas(op))
          append(use.get(), repeat, product);
      })
      .Case([&](TensorOp tensor) {
        Value a = tensor.getLhs(), b = tensor.getRhs();
        append(a, {outer, inner * rowsOf(b), lanes, threads}, product);
        append(b, {outer * columnsOf(a), inner, lanes, threads}, product);
      })
      .Case([&](VectorTensorOp vector) {
        if (!product.inKernel)
          lanes = {vector.getCount(), vector.getLanes()};
        append(vector.getInput(),
               {outer, inner * vector.getCount(), lanes, threads}, product);
      })
      .Case([&](ParallelOp shared) {
        append(shared.getInput(), {outer, inner, lanes, shared.getThreads()},
               product);
      })
      .Case([&](SimdOp simd) {
        if (!free && simd.getInput().getDefiningOp<IndexedSumOp>())
          return appendStage();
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
        product.blocksOfSums[sum.getVariable()] = outer * count;
        append(sum.getYielded(), {outer * count, inner, lanes, threads},
               product);
      })
      .Default([&](Operation *) { appendStage(); });
}

/// Copies `block` elements in each lane. More than one are a square tile.
Factor Flattener::copyStage(Port port, int64_t block, const Product &product) {
  int64_t size = port.size.value(), lanes = block > 1 ? block : product.lanes;
  int64_t count = size % (block * lanes) == 0 ? lanes : size / block;
  return {
      Stage{nullptr,
            {size / (block * count), count, {count, lanes}, product.threads},
            block},
      port, port};
}

template <typename Kind>
static bool is(const Factor &factor) {
  return std::holds_alternative<Kind>(factor.kind);
}

static bool isBuffered(const Factor &stage) {
  Value formula = std::get<Stage>(stage.kind).formula;
  return formula && formula.getDefiningOp<BufferedOp>();
}

static bool isPadding(const Factor &factor) {
  return is<Reshape>(factor) && !std::get<Reshape>(factor.kind).scatter;
}

/// Whether a gather or scatter of `formula` may separate the parts of a number.
bool Flattener::movesParts(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (isa<ViewOp>(op))
    return true;
  return (isFree(formula) || !isKernel(formula)) &&
         llvm::any_of(getSubformulas(op),
                      [&](OpOperand &use) { return movesParts(use.get()); });
}

/// A diagonal cannot pass a view on its way to a kernel, and so gets a copy to
/// merge into.
void Flattener::separateDiagonals(Product &product) {
  std::vector<Factor> &factors = product.factors;
  auto reachesKernel = [&](auto first, const auto &last) {
    for (; first != last && !is<Stage>(*first); ++first)
      if (first->input.element != first->output.element)
        return false;
    Value formula =
        first == last ? nullptr : std::get<Stage>(first->kind).formula;
    return !formula || !movesParts(formula);
  };
  for (auto factor = factors.begin(); factor != factors.end(); ++factor) {
    if (!is<Table>(*factor))
      continue;
    std::optional<Constant> constant =
        std::get<Table>(factor->kind).asConstant();
    if (constant && constant->isReal())
      continue;
    // It joins the stage right after it, or else the one right before it.
    auto next = std::find_if_not(std::reverse_iterator(factor), factors.rend(),
                                 is<Table>);
    auto previous = std::find_if_not(factor, factors.end(), is<Table>);
    bool joinsNext = next != factors.rend() && is<Stage>(*next);
    bool joinsPrevious =
        !joinsNext && previous != factors.end() && is<Stage>(*previous);
    bool isLast = std::none_of(factors.begin(), factor, is<Stage>);
    bool isFirst = std::none_of(factor, factors.end(), is<Stage>);
    if (!(joinsPrevious || isLast || reachesKernel(next, factors.rend())) ||
        !(joinsNext || isFirst || reachesKernel(previous, factors.end())))
      factor = factors.insert(factor, copyStage(factor->output, 1, product));
  }
}

/// Factors merge forwards, except after the last stage, and between a stage and
/// a factor that asks to merge into it. A buffered stage takes no permutation,
/// so that it can store where it has loaded.
static void chooseDirections(std::vector<Factor> &factors) {
  for (auto left = factors.begin(); left != factors.end();) {
    auto right = std::find_if(left, factors.end(), is<Stage>);
    auto padding = std::find_if(std::reverse_iterator(right),
                                std::reverse_iterator(left), isPadding)
                       .base();
    auto cut = right == factors.end()    ? right
               : left == factors.begin() ? padding
               : isBuffered(*std::prev(left))
                   ? std::find_if_not(padding, right, is<Table>)
                   : std::find_if(padding, right,
                                  std::mem_fn(&Factor::mergesBackwards));
    for (; left != right; ++left)
      left->mergesBackwards = left >= cut;
    left = std::find_if_not(right, factors.end(), is<Stage>);
  }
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
      factor = factors.insert(
          factor + 1, Factor{Stage{nullptr, {factor->input.size.value()}},
                             factor->input, factor->input});
      run.reset();
    }
  }
}

std::optional<Index> Flattener::getSource(Value formula, Repeat repeat) {
  if (!isFree(formula))
    return std::nullopt;
  constexpr int64_t maxComplexity = 256;
  Index source = positionIn(rowsOf(formula) * repeat.inner);
  for (const Factor &factor : flatten(formula, repeat, /*inKernel=*/true)) {
    const auto *permutation = std::get_if<Permutation>(&factor.kind);
    if (!permutation || source.complexity() > maxComplexity)
      return std::nullopt;
    source = permutation->source.substitute(positionId, source);
  }
  return source;
}

std::vector<Factor> Flattener::flatten(Value formula, Repeat repeat,
                                       bool inKernel) {
  Product product{.inKernel = inKernel};
  append(formula, repeat, product);
  std::vector<Factor> &factors = product.factors;
  if (inKernel) {
    chooseDirections(factors);
    return factors;
  }

  Port output = makeFactor({}, formula, repeat).output;
  if (isFree(formula)) {
    // With no loop to merge into, it needs one that copies. Around a
    // transposition in registers, that moves one block at a time.
    auto tileOf = [](const Factor &factor) {
      const auto *permutation = std::get_if<Permutation>(&factor.kind);
      return permutation ? permutation->tile : 1;
    };
    auto tiled = llvm::find_if(
        factors, [&](const Factor &factor) { return tileOf(factor) > 1; });
    if (tiled == factors.end())
      factors.insert(factors.begin(), copyStage(output, 1, product));
    else
      factors.insert(tiled, copyStage(tiled->output, tileOf(*tiled), product));
  }
  // Zeros at the end need a stage that stores them.
  if (std::any_of(factors.begin(), llvm::find_if(factors, is<Stage>),
                  isPadding))
    factors.insert(factors.begin(), copyStage(output, 1, product));
  cutTangledRuns(factors);
  separateDiagonals(product);
  chooseDirections(factors);
  return factors;
}
