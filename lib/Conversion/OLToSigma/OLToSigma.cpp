//===- OLToSigma.cpp - From tensor products to sums -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Formula.h"
#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Factors.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

namespace spiral {
#define GEN_PASS_DEF_OLTOSIGMA
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

namespace {
class SumBuilder {
public:
  SumBuilder(OpBuilder &builder, int64_t unroll, bool inKernel, bool inPlace)
      : builder(builder), flattener(unroll), inKernel(inKernel) {
    flattener.isolatesColumns = inPlace;
  }

  /// `formula` ⊗ I(`repeat.inner`) in Σ-OL.
  Value lower(Value formula, Repeat repeat);
  /// Lowers the parts of `formula` that are not in Σ-OL yet.
  Value lowerRemainder(Value formula);

private:
  using Term = function_ref<Value(const Index &j)>;
  Value sum(int64_t count, Term term, int64_t width = 1);
  Value frame(Value inner, int64_t columns, const Index &gather, int64_t rows,
              const Index &scatter);
  Value frameBlock(Value block, int64_t count, const Index &j);
  Value overBlocks(int64_t count, Term block, int64_t width = 1);
  Value bufferedSum(int64_t count, Term term);
  Value overStrips(Value formula, Repeat repeat, int64_t width,
                   bool isBuffered);
  Value lowerBlocks(IndexedSumOp op, Repeat repeat, int64_t width);
  Value lowerFactor(const Factor &factor);
  Value overColumns(Repeat repeat, function_ref<Value()> kernel);
  Value lowerStage(const Stage &stage);
  Value lowerDirectSum(DirectSumOp op, Repeat repeat);
  Value lowerByRows(MatrixOp op, Repeat repeat);
  Value lowerKernel(Value formula);
  Value lowerCartesian(CartesianOp op, Repeat repeat);
  Value build(const Formula &formula) {
    return formula.build({builder, loc, element});
  }

  OpBuilder &builder;
  Flattener flattener;
  LocationAttr loc;
  Type element;
  bool inKernel;
};
} // namespace

/// Σ term(j), in the lanes of vectors of `width`, or term(0) alone.
Value SumBuilder::sum(int64_t count, Term term, int64_t width) {
  if (count == 1)
    return term(0);
  auto op = SumOp::create(builder, loc, OperatorType::get(element, 1, 1), count,
                          width > 1 ? Mapping::Lane : Mapping::Serial,
                          count > width && width > 1 ? width : 0);
  Value yielded = buildLoopBody(
      builder, op, [&](Value j) { return term(flattener.scope.variable(j)); });
  op.getResult().setType(typeOf(yielded));
  return op;
}

/// A sum even of one term, as only a sum can be buffered.
Value SumBuilder::bufferedSum(int64_t count, Term term) {
  auto op =
      SumOp::create(builder, loc, OperatorType::get(element, 1, 1), count);
  op.setBuffered(!inKernel);
  op.getResult().setType(typeOf(buildLoopBody(builder, op, [&](Value j) {
    return term(flattener.scope.variable(j));
  })));
  return op;
}

/// S(scatter)·inner·G(gather), which maps `columns` elements to `rows`.
Value SumBuilder::frame(Value inner, int64_t columns, const Index &gather,
                        int64_t rows, const Index &scatter) {
  OperatorType type = typeOf(inner);
  if (type.getColumns() == columns && type.getRows() == rows)
    return inner;
  Value s = ScatterOp::create(
      builder, loc,
      OperatorType::get(type.getOutput().element, type.getRows(), rows),
      Move{scatter}, flattener.scope);
  Value g = GatherOp::create(builder, loc,
                             getGatherType(type, columns, type.getColumns()),
                             Move{gather}, flattener.scope);
  return builder.createOrFold<ComposeOp>(loc, ValueRange{s, inner, g});
}

/// ⊕ A(j) = Σ S(n·j + i)·A(j)·G(n·j + i)
Value SumBuilder::frameBlock(Value block, int64_t count, const Index &j) {
  int64_t columns = columnsOf(block), rows = rowsOf(block);
  return frame(block, count * columns, j * columns + positionIn(columns),
               count * rows, j * rows + positionIn(rows));
}

Value SumBuilder::overBlocks(int64_t count, Term block, int64_t width) {
  return sum(
      count, [&](const Index &j) { return frameBlock(block(j), count, j); },
      width);
}

/// A ⊗ I(m) as a sum of A ⊗ I(width) for each whole strip of columns, and one
/// more term for the rest.
Value SumBuilder::overStrips(Value formula, Repeat repeat, int64_t width,
                             bool isBuffered) {
  llvm::SaveAndRestore whole(flattener.isolatesColumns, false);
  int64_t m = repeat.inner, nu = repeat.lanes.width;
  width = std::min(width, m);
  auto strips = [&](int64_t start, int64_t count, int64_t columns) {
    auto strip = [&](const Index &j) {
      Value a =
          lower(formula, {1, columns, {columns % nu == 0 ? nu : columns, nu}});
      auto place = [&](int64_t size) {
        Index i = positionIn(size);
        return i / columns * m + i % columns + j * columns + start;
      };
      return frame(a, columnsOf(formula) * m, place(columnsOf(a)),
                   rowsOf(formula) * m, place(rowsOf(a)));
    };
    return isBuffered ? bufferedSum(count, strip) : sum(count, strip);
  };
  SmallVector<Value> terms = {strips(0, m / width, width)};
  if (m % width != 0)
    terms.push_back(strips(m - m % width, 1, m % width));
  return builder.createOrFold<AddOp>(loc, terms.front().getType(), terms);
}

Value SumBuilder::lowerBlocks(IndexedSumOp op, Repeat repeat, int64_t width) {
  return overBlocks(
      op.getCount(),
      [&](const Index &j) {
        flattener.bindings[op.getVariable()] = j;
        return lower(op.getYielded(), repeat);
      },
      width);
}

/// A ⊗ I(m) = Σ S(m·i + j)·A·G(m·i + j), with the low digit of j in lanes.
Value SumBuilder::overColumns(Repeat repeat, function_ref<Value()> kernel) {
  int64_t m = repeat.inner, lanes = repeat.lanes.count;
  return sum(m / lanes, [&](const Index &vector) {
    return sum(
        lanes,
        [&](const Index &lane) {
          Value a = kernel();
          Index j = vector * lanes + lane;
          int64_t columns = columnsOf(a), rows = rowsOf(a);
          return frame(a, m * columns, Index(positionIn(columns)) * m + j,
                       m * rows, Index(positionIn(rows)) * m + j);
        },
        repeat.lanes.width);
  });
}

Value SumBuilder::lowerDirectSum(DirectSumOp op, Repeat repeat) {
  int64_t column = 0, row = 0;
  SmallVector<Value> terms;
  for (Value block : op.getBlocks()) {
    Value a = lower(block, repeat);
    terms.push_back(frame(a, columnsOf(op) * repeat.inner,
                          Index(positionIn(columnsOf(a))) + column,
                          rowsOf(op) * repeat.inner,
                          Index(positionIn(rowsOf(a))) + row));
    column += columnsOf(a);
    row += rowsOf(a);
  }
  return builder.createOrFold<AddOp>(loc, terms.front().getType(), terms);
}

/// M = Σ S(r)·[1 ... 1]·diag(row r of M), which keeps a large matrix in a
/// table.
Value SumBuilder::lowerByRows(MatrixOp op, Repeat repeat) {
  int64_t columns = columnsOf(op), m = repeat.inner;
  return sum(rowsOf(op), [&](const Index &r) {
    Value row = overColumns(repeat, [&] {
      Value entries = DiagonalOp::create(
          builder, loc, OperatorType::get(element, columns, columns),
          Table::list(op.getEntries().getValues(),
                      r * columns + positionIn(columns)),
          flattener.scope);
      return build(matrix(1, columns, [](int64_t, int64_t) { return 1; }) *
                   entries);
    });
    return frame(row, columns * m, positionIn(columns * m), rowsOf(op) * m,
                 r * m + positionIn(m));
  });
}

Value SumBuilder::lowerKernel(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (isa<ButterflyOp, MatrixOp>(op))
    return builder.clone(*op)->getResult(0);
  llvm::SaveAndRestore enter(inKernel, true);
  return KernelOp::create(builder, loc, lower(formula, {}));
}

/// A permutation needs no pass if it is the same on both ports, or on the
/// second only. The first port may share its memory with the output.
Value SumBuilder::lowerCartesian(CartesianOp op, Repeat repeat) {
  std::optional<Index> first = flattener.getSource(op.getLhs(), repeat),
                       second = flattener.getSource(op.getRhs(), repeat);
  auto gather = [&](Value like) -> Value {
    Size n = rowsOf(op) * repeat.inner;
    return GatherOp::create(builder, loc, typeOf(like).withSizes(n, n),
                            Move{*second}, flattener.scope);
  };
  if (first && first == second)
    return gather(op);
  Value lhs = lower(op.getLhs(), repeat);
  return CartesianOp::create(builder, loc, lhs,
                             second ? gather(op.getRhs())
                                    : lower(op.getRhs(), repeat));
}

Value SumBuilder::lowerStage(const Stage &stage) {
  auto [formula, repeat, copied] = stage;
  int64_t outer = std::exchange(repeat.outer, 1);
  repeat.threads = 1;
  auto buffered = formula ? formula.getDefiningOp<BufferedOp>() : nullptr;
  if (buffered && repeat.inner <= buffered.getWidth())
    return bufferedSum(outer, [&](const Index &j) {
      llvm::SaveAndRestore whole(flattener.isolatesColumns, false);
      return frameBlock(lower(buffered.getInput(), repeat), outer, j);
    });
  if (outer > 1)
    return overBlocks(outer, [&](const Index &) {
      return formula ? lower(formula, repeat)
                     : lowerStage({nullptr, repeat, copied});
    });
  if (!formula)
    return overColumns(repeat, [&] { return build(I(copied)); });

  Operation *op = formula.getDefiningOp();
  llvm::SaveAndRestore here(loc, LocationAttr(op->getLoc()));
  constexpr int64_t maxUnrolledEntries = 1024;
  if (isa<MatrixOp>(op) && !inKernel &&
      rowsOf(formula) * columnsOf(formula) > maxUnrolledEntries)
    return lowerByRows(cast<MatrixOp>(op), repeat);
  if (isa<ButterflyOp, MatrixOp>(op) ||
      (!inKernel && flattener.isKernel(formula)))
    return overColumns(repeat, [&] { return lowerKernel(formula); });
  if (auto both = dyn_cast<CartesianOp>(op))
    return lowerCartesian(both, repeat);
  if (auto entries = dyn_cast<FeedOp>(op)) {
    llvm::SaveAndRestore withoutCopy(inKernel, true);
    return FeedOp::create(builder, loc, lower(entries.getInput(), repeat));
  }
  if (auto blocks = dyn_cast<DirectSumOp>(op))
    return lowerDirectSum(blocks, repeat);
  if (auto blocks = dyn_cast<IndexedSumOp>(op))
    return lowerBlocks(blocks, repeat, 1);
  if (auto simd = dyn_cast<SimdOp>(op))
    return lowerBlocks(simd.getInput().getDefiningOp<IndexedSumOp>(), repeat,
                       repeat.inner == 1 ? simd.getLanes() : 1);
  if (auto isolated = dyn_cast<IsolatedOp>(op))
    return overStrips(isolated.getInput(), repeat, repeat.lanes.width, false);
  if (buffered)
    return overStrips(buffered.getInput(), repeat, buffered.getWidth(), true);
  if (!isa<PointwiseOp>(op))
    return overStrips(formula, repeat, repeat.lanes.width, false);
  repeat.inner *= cast<PointwiseOp>(op).getSize();
  return overColumns(repeat, [&] { return build(pointwise(1)); });
}

/// Has `threads` share the outermost sums of `formula`.
static void share(Value formula, int64_t threads) {
  Operation *op = formula.getDefiningOp();
  if (auto sum = dyn_cast<SumOp>(op))
    sum.setThreads(threads);
  else if (isa<AddOp, ComposeOp>(op))
    for (Value operand : op->getOperands())
      share(operand, threads);
}

Value SumBuilder::lowerFactor(const Factor &factor) {
  const auto &[kind, input, output, mergesBackwards] = factor;
  llvm::SaveAndRestore enter(element, input.element);
  auto type = OperatorType::get(input, output);
  if (const auto *stage = std::get_if<Stage>(&kind)) {
    Value sums = lowerStage(*stage);
    if (stage->repeat.threads > 1 && !inKernel)
      share(sums, stage->repeat.threads);
    return sums;
  }
  if (const auto *table = std::get_if<Table>(&kind))
    return DiagonalOp::create(builder, loc, type, *table, flattener.scope);

  const auto *permutation = std::get_if<Permutation>(&kind);
  Reshape moves =
      permutation ? Reshape{{permutation->source}, Move{permutation->target}}
                  : std::get<Reshape>(kind);
  if (mergesBackwards && moves.scatter)
    return ScatterOp::create(builder, loc, type, *moves.scatter,
                             flattener.scope);
  return GatherOp::create(builder, loc, type, moves.gather, flattener.scope);
}

Value SumBuilder::lower(Value formula, Repeat repeat) {
  llvm::SaveAndRestore here(loc, LocationAttr(formula.getLoc()));
  llvm::SaveAndRestore enter(element, typeOf(formula).getElementType());
  auto factors = llvm::map_to_vector(
      flattener.flatten(formula, repeat, inKernel),
      [&](const Factor &factor) { return lowerFactor(factor); });
  if (factors.empty())
    return build(I(rowsOf(formula) * repeat.inner));
  return builder.createOrFold<ComposeOp>(loc, factors);
}

static bool isSigmaOp(Operation *op) {
  return isa<SigmaDialect>(op->getDialect());
}

/// Whether Σ-OL has `op` too.
static bool isShared(Operation *op) {
  return isa<ComposeOp, CartesianOp, FeedOp, DiagonalOp, ButterflyOp, MatrixOp,
             IdentityOp>(op) ||
         (isa<PointwiseOp>(op) && rowsOf(op->getResult(0)) == 1);
}

Value SumBuilder::lowerRemainder(Value formula) {
  if (!containsOp(formula, [](Operation *op) {
        return !isSigmaOp(op) && !isShared(op);
      }))
    return formula;
  if (!containsOp(formula, isSigmaOp))
    return lower(formula, {});
  Operation *op = formula.getDefiningOp();
  llvm::SaveAndRestore enter(inKernel, inKernel || isa<KernelOp>(op));
  return mapSubformulas(
             op, [&](Value part) -> Formula { return lowerRemainder(part); })
      .buildLike(builder, op);
}

static LogicalResult checkLowerable(Value formula) {
  LogicalResult result = success();
  walkFormula(formula, [&](Operation *op) {
    if (failed(result))
      return;
    if (isa<NonTerminalOpInterface, PinOp, TaggedOp, TransposeOp>(op))
      result = op->emitOpError("is not expanded; run --expand-ol first");
    else if (isa<FeedOp>(op) && !isDiagonalMatrix(op->getOperand(0)) &&
             !containsOp(op->getOperand(0), isSigmaOp))
      result = op->emitOpError("needs an operand that is made of diagonals");
    else if (!isSigmaOp(op) && !isa<ComposeOp, CartesianOp, FeedOp>(op) &&
             llvm::any_of(getSubformulas(op), [](OpOperand &use) {
               return containsOp(use.get(), isSigmaOp);
             }))
      result = op->emitOpError("cannot take operands of the sigma dialect");
  });
  return result;
}

namespace {
struct OLToSigmaPass : spiral::impl::OLToSigmaBase<OLToSigmaPass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    for (OpOperand *root : getRoots(scope)) {
      Value formula = root->get();
      if (failed(checkLowerable(formula)))
        return signalPassFailure();
      if (isa<ApplyOp>(root->getOwner()) && needsStatements(formula))
        continue;
      if (isGeneral(formula) &&
          containsOp(formula, llvm::IsaPred<MapOp, FoldOp, RouteOp, BindOp,
                                            TiledOp, AlgebraTilesOp>)) {
        root->getOwner()->emitOpError("needs a linear operator");
        return signalPassFailure();
      }
      if (auto table = dyn_cast<TableOp>(root->getOwner());
          table && !table.isFilled())
        continue;
      OpBuilder builder(root->getOwner());
      bool isKernel = isa<RunOp>(root->getOwner());
      SumBuilder sums(builder, std::min<int64_t>(unroll, UnrolledOp::maxSize),
                      isKernel, isAppliedInPlace(*root));
      root->set(isKernel || containsOp(formula, isSigmaOp)
                    ? sums.lowerRemainder(formula)
                    : sums.lower(formula, {}));
    }
    eraseUnusedFormulas(scope);
    // One process now does the work of all ranks, unless they have been parted.
    scope->walk([](FunctionOpInterface function) {
      if (!function->hasAttr(OLDialect::heldName))
        function->removeAttr(OLDialect::mpiName);
    });
  }
};
} // namespace
