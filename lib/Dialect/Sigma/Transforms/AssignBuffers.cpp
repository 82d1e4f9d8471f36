//===- AssignBuffers.cpp - From operators to statements -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Placement.h"
#include "StripMine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace spiral::sigma {
#define GEN_PASS_DEF_ASSIGNBUFFERS
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

namespace {
/// Replaces one `ol.apply` by the statements that its placement describes.
class StatementBuilder {
public:
  StatementBuilder(ApplyOp apply, bool pairs)
      : apply(apply), builder(apply.getLoc(), apply),
        placement(SettingsAttr::lookup(apply), pairs ? lookupLanes(apply) : 1) {
  }
  LogicalResult run();

private:
  Placement::Array makeStatic(Value array, bool isRead);
  Value copyFirst(Value formula);
  Value allocate(MemRefType type, bool onStack);
  void allocateScratch();
  Value cloneFormula(Value formula);
  void buildPass(const Placement::Pass &pass);
  void buildSteps(ArrayRef<Placement::Step> steps);

  ApplyOp apply;
  ImplicitLocOpBuilder builder;
  Placement placement;
  IRMapping mapping;
  SmallVector<Value> heapBuffers;
};
} // namespace

Value StatementBuilder::allocate(MemRefType type, bool onStack) {
  IntegerAttr cacheLine = builder.getI64IntegerAttr(64);
  if (!onStack)
    return heapBuffers.emplace_back(
        memref::AllocOp::create(builder, type, cacheLine));
  // Outside sequential loops, whose iterations would grow the stack.
  Operation *outermost = apply;
  while (isa<scf::ForOp, scf::WhileOp, scf::IfOp, affine::AffineForOp>(
      outermost->getParentOp()))
    outermost = outermost->getParentOp();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(&outermost->getParentRegion()->front());
  return memref::AllocaOp::create(builder, type, cacheLine);
}

/// `array`, or a temporary in its place if its layout is not static.
Placement::Array StatementBuilder::makeStatic(Value array, bool isRead) {
  auto type = cast<MemRefType>(array.getType());
  if (std::optional<Index> layout = getLayout(type))
    return {array, *layout};
  Value copy = allocate(MemRefType::get(type.getShape(), type.getElementType()),
                        /*onStack=*/false);
  if (isRead)
    linalg::CopyOp::create(builder, array, copy);
  return {copy, positionIn(type.getNumElements())};
}

/// `formula` after a stage that copies its input.
Value StatementBuilder::copyFirst(Value formula) {
  Port all = typeOf(formula).getInput(), one{all.element, 1};
  int64_t width = 1;
  walkFormula(formula, [&](Operation *op) {
    if (auto sum = dyn_cast<SumOp>(op);
        sum && sum.getMapping() == Mapping::Lane)
      width =
          llvm::PowerOf2Ceil(sum.getWidth() ? sum.getWidth() : sum.getCount());
  });
  auto copy = SumOp::create(
      builder, OperatorType::get(all, all), all.size.value(),
      width > 1 ? Mapping::Lane : Mapping::Serial, width > 1 ? width : 0);
  buildLoopBody(builder, copy, [&](Value j) {
    IndexScope scope;
    Move move{scope.variable(j)};
    Value s =
        ScatterOp::create(builder, OperatorType::get(one, all), move, scope);
    Value g =
        GatherOp::create(builder, OperatorType::get(all, one), move, scope);
    return ComposeOp::create(builder, ValueRange{s, g});
  });
  return ComposeOp::create(builder, ValueRange{formula, copy});
}

/// Scratch vectors that are never in use at the same time share an array.
void StatementBuilder::allocateScratch() {
  struct Shared {
    int64_t reals = 0;
    SmallVector<Placement::Buffer *> users;
  };
  SmallVector<Shared> arrays;
  for (Placement::Buffer &buffer : placement.buffers) {
    if (buffer.array)
      continue;
    Shared *free = llvm::find_if(arrays, [&](const Shared &array) {
      return llvm::all_of(array.users, [&](const Placement::Buffer *user) {
        return user->end <= buffer.begin || buffer.end <= user->begin;
      });
    });
    if (free == arrays.end())
      free = &arrays.emplace_back();
    free->reals = std::max(free->reals, buffer.reals);
    free->users.push_back(&buffer);
  }

  FloatType real = typeOf(apply.getFormula()).getRealType();
  int64_t bytes = 0;
  for (const Shared &array : arrays)
    bytes += array.reals * real.getWidth() / 8;
  for (const Shared &array : arrays) {
    Value memory =
        allocate(MemRefType::get(array.reals, real), bytes <= maxStackBytes);
    for (Placement::Buffer *user : array.users)
      user->array = memory;
  }
}

/// Copies `formula` to the insertion point, with the new loops' variables.
Value StatementBuilder::cloneFormula(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (op->getNumRegions() != 0) {
    Operation *sum = builder.cloneWithoutRegions(*op);
    buildLoopBody(builder, sum, [&](Value variable) {
      mapping.map(op->getRegion(0).getArgument(0), variable);
      return cloneFormula(getYielded(op));
    });
    return sum->getResult(0);
  }
  for (OpOperand &use : getSubformulas(op))
    mapping.map(use.get(), cloneFormula(use.get()));
  return builder.clone(*op, mapping)->getResult(0);
}

void StatementBuilder::buildPass(const Placement::Pass &pass) {
  auto factors = llvm::map_to_vector(
      pass.kernel, [&](Value factor) { return cloneFormula(factor); });
  Value kernel =
      factors.empty()
          ? IdentityOp::create(builder, pass.type, pass.type.getRows().value())
          : builder.createOrFold<ComposeOp>(factors);
  if (pass.isOneVector) {
    Value lane = mapping.lookup(placement.scope.loopOf(*pass.lane));
    substituteVariable(lane, [&](IndexScope &scope) {
      return iterationInLane(scope.variable(lane), pass.type);
    });
  }

  SmallVector<Index> addresses = {pass.output.address};
  llvm::append_range(addresses, pass.scatter.guards);
  SmallVector<Value> inputs;
  for (const Placement::Place &input : pass.inputs) {
    addresses.push_back(input.address);
    inputs.push_back(input.buffer->array);
  }
  llvm::append_range(addresses, pass.gather.guards);
  auto [indices, loops] = placement.scope.pack(builder.getContext(), addresses);
  for (Value &loop : loops)
    loop = mapping.lookup(loop);
  RunOp::create(builder, kernel, pass.output.buffer->array, inputs, indices,
                loops, std::ssize(pass.scatter.guards));
}

static bool isIdle(const Placement::Step &step) {
  return step.pass ? step.pass->isIdle() : llvm::all_of(step.body, isIdle);
}

void StatementBuilder::buildSteps(ArrayRef<Placement::Step> steps) {
  for (const Placement::Step &step : steps) {
    if (isIdle(step))
      continue;
    if (step.pass) {
      OpBuilder::InsertionGuard guard(builder);
      if (step.pass->pairs && !step.pass->lane)
        builder.setInsertionPointToStart(
            LoopOp::create(builder, 1, Mapping::Pair).getBody());
      buildPass(*step.pass);
      continue;
    }
    SumOp sum = step.sum;
    auto loop = LoopOp::create(builder, sum.getCount(), step.mapping);
    mapping.map(sum.getVariable(), loop.getVariable());
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    buildSteps(step.body);
    const Placement::Pass *pass = step.body.front().pass;
    if (step.mapping == Mapping::Lane && !pass->isOneVector)
      stripMine(loop, pass->pairs ? pass->pairs : sum.getWidth(),
                pass->pairs ? Mapping::Pair : Mapping::Lane);
  }
}

LogicalResult StatementBuilder::run() {
  if (apply.getOutputs().size() != 1)
    return apply.emitOpError("must write one memref; bufferize it first");
  auto inputs = llvm::map_to_vector(apply.getInputs(), [&](Value input) {
    if (isa<icode::OnceOp>(apply->getParentOp()) &&
        input.getDefiningOp<icode::TableOp>())
      return Placement::Array{input, 0};
    return makeStatic(input, /*isRead=*/true);
  });
  Value target = apply.getOutputs().front();
  Placement::Array output = makeStatic(target, /*isRead=*/false);
  if (!isInjective(cast<MemRefType>(output.memref.getType())))
    return apply.emitError(
        "the strides of the output let its elements overlap");

  Value formula = apply.getFormula();
  bool inPlace = apply.getInPlace();
  if (inPlace && !placement.worksInPlace(formula, inputs.front(), output)) {
    if (inputs.size() > 1)
      return apply.emitError(
          "this formula of several inputs cannot work in place");
    formula = copyFirst(formula);
  }
  auto steps = placement.place(formula, inputs, output, inPlace);
  if (failed(steps))
    return failure();

  allocateScratch();
  buildSteps(*steps);
  if (output.memref != target)
    linalg::CopyOp::create(builder, output.memref, target);
  for (Value buffer : heapBuffers)
    memref::DeallocOp::create(builder, buffer);
  apply.erase();
  return success();
}

/// Replaces a table by an array, and an application that fills it once.
static void fillOnce(ol::TableOp table) {
  ImplicitLocOpBuilder builder(table.getLoc(), table);
  MLIRContext *context = builder.getContext();
  auto once = icode::OnceOp::create(builder, table.getType());
  Block *body = builder.createBlock(&once.getRegion(), {}, table.getType(),
                                    table.getLoc());

  // One number, repeated.
  Port input = typeOf(table.getFormula()).getInput();
  auto one = icode::TableOp::create(
      builder,
      MemRefType::get(input.parts(), typeOf(table.getFormula()).getRealType()),
      ConstantsAttr::get(context, std::vector<Constant>{1}), 1, 0,
      IndicesAttr::get(context, {Index(0)}), ArrayRef<int64_t>(), 1);
  ApplyOp::create(builder, TypeRange(), table.getFormula(), Value(one),
                  body->getArgument(0));
  table.replaceAllUsesWith(Value(once));
  table.erase();
}

namespace {
struct AssignBuffersPass : sigma::impl::AssignBuffersBase<AssignBuffersPass> {
  using Base::Base;
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    scope->walk([](ol::TableOp table) {
      if (table.isFilled())
        fillOnce(table);
    });
    if (scope
            ->walk([&](ApplyOp apply) -> WalkResult {
              return StatementBuilder(apply, pairs).run();
            })
            .wasInterrupted())
      return signalPassFailure();
    eraseUnusedFormulas(scope);
  }
};
} // namespace
