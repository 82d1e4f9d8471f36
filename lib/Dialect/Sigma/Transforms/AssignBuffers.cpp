//===- AssignBuffers.cpp - From operators to statements -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Placement.h"
#include "Statements.h"
#include "StripMine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

#include "llvm/Support/SaveAndRestore.h"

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
      : apply(apply), pairs(pairs), builder(apply.getLoc(), apply),
        placement(SettingsAttr::lookup(apply), pairs ? lookupLanes(apply) : 1) {
  }
  LogicalResult run();

private:
  SmallVector<Placement::Array> getArrays(ValueRange arrays, bool isSplit);
  Value buildCopy(Port all, Value formula);
  LogicalResult runOnCopies();
  Value allocate(MemRefType type, bool onStack);
  void allocateScratch();
  void buildPass(const Placement::Pass &pass);
  Index getAddress(const Placement::Place &place);
  void buildStep(const Placement::Step &step);
  void buildShared(const Placement::Step &step, LoopOp &stage);
  void buildSteps(ArrayRef<Placement::Step> steps, bool isInTeam = false);

  ApplyOp apply;
  bool pairs;
  ImplicitLocOpBuilder builder;
  Placement placement;
  IRMapping mapping;
  SmallVector<Value> heapBuffers;
  /// The variable of the enclosing thread loop.
  Value thread;
};
} // namespace

Value StatementBuilder::allocate(MemRefType type, bool onStack) {
  // Outside sequential loops, whose iterations would grow the stack.
  Operation *outermost = apply;
  while (isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp, affine::AffineForOp, affine::AffineIfOp,
             icode::ShareOp>(outermost->getParentOp()))
    outermost = outermost->getParentOp();
  // Any other loop may be parallel, and yet be lowered to a sequential one.
  IntegerAttr cacheLine = builder.getI64IntegerAttr(64);
  if (!onStack || isa<LoopLikeOpInterface>(outermost->getParentOp()))
    return heapBuffers.emplace_back(
        memref::AllocOp::create(builder, type, cacheLine));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(&outermost->getParentRegion()->front());
  return memref::AllocaOp::create(builder, type, cacheLine);
}

/// The array of each port on one side of the application.
SmallVector<Placement::Array> StatementBuilder::getArrays(ValueRange arrays,
                                                          bool isSplit) {
  auto all = llvm::map_to_vector(arrays, [&](Value array) -> Placement::Array {
    return getArray(apply, array);
  });
  if (isSplit)
    return {
        {JoinOp::create(builder, arrays[0], arrays[1]), all.front().layout}};
  return all;
}

/// A stage that copies a vector, with the lanes and threads of `formula`.
Value StatementBuilder::buildCopy(Port all, Value formula) {
  int64_t width = 1, threads = 1;
  walkFormula(formula, [&](Operation *op) {
    auto sum = dyn_cast<SumOp>(op);
    threads = std::max(threads, sum ? sum.getThreads() : 1);
    if (sum && sum.getMapping() == Mapping::Lane)
      width =
          llvm::PowerOf2Ceil(sum.getWidth() ? sum.getWidth() : sum.getCount());
  });
  return sigma::buildCopy(builder, all, width, threads);
}

/// Scratch vectors that are never in use at the same time share an array.
void StatementBuilder::allocateScratch() {
  struct Shared {
    int64_t reals = 0, copies = 1;
    SmallVector<Placement::Buffer *> users;
  };
  SmallVector<Shared> arrays;
  auto buffers = llvm::to_vector(llvm::make_pointer_range(placement.buffers));
  llvm::stable_sort(buffers, [](const auto *a, const auto *b) {
    return a->reals > b->reals;
  });
  for (Placement::Buffer &buffer : llvm::make_pointee_range(buffers)) {
    if (buffer.array)
      continue;
    Shared *free = llvm::find_if(arrays, [&](const Shared &array) {
      return array.copies == buffer.copies &&
             llvm::all_of(array.users, [&](const Placement::Buffer *user) {
               return user->end <= buffer.begin || buffer.end <= user->begin;
             });
    });
    if (free == arrays.end())
      free = &arrays.emplace_back();
    free->reals = std::max(free->reals, buffer.reals);
    free->copies = buffer.copies;
    free->users.push_back(&buffer);
  }

  Type real = typeOf(apply.getFormula()).getRealType();
  int64_t bytes = 0;
  for (Shared &array : arrays) {
    // Threads share neither a line nor the pair of lines that is fetched as
    // one.
    if (array.copies > 1)
      array.reals = llvm::alignTo(
          array.reals, 2 * cacheLineBytes * 8 / real.getIntOrFloatBitWidth());
    bytes += array.reals * array.copies * real.getIntOrFloatBitWidth() / 8;
  }
  for (const Shared &array : arrays) {
    Value memory = allocate(MemRefType::get(array.reals * array.copies, real),
                            bytes <= maxStackBytes);
    for (Placement::Buffer *user : array.users)
      std::tie(user->array, user->reals) = std::pair(memory, array.reals);
  }
}

Index StatementBuilder::getAddress(const Placement::Place &place) {
  if (place.buffer->copies == 1)
    return place.address;
  return place.address +
         Index(placement.scope.variable(thread)) * place.buffer->reals;
}

void StatementBuilder::buildPass(const Placement::Pass &pass) {
  auto factors = llvm::map_to_vector(pass.kernel, [&](Value factor) {
    return cloneFormula(builder, factor, mapping);
  });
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

  SmallVector<Index> addresses = {getAddress(pass.output)};
  llvm::append_range(addresses, pass.scatter.guards);
  SmallVector<Value> inputs;
  for (const Placement::Place &input : pass.inputs) {
    addresses.push_back(getAddress(input));
    inputs.push_back(input.buffer->array);
  }
  llvm::append_range(addresses, pass.gather.guards);
  auto [indices, loops] = placement.scope.pack(builder.getContext(), addresses);
  for (Value &loop : loops)
    loop = mapping.lookupOrDefault(loop);
  RunOp::create(builder, kernel, pass.output.buffer->array, inputs, indices,
                loops, std::ssize(pass.scatter.guards));
}

static bool isIdle(const Placement::Step &step) {
  return step.pass ? step.pass->isIdle() : llvm::all_of(step.body, isIdle);
}

static bool hasThreads(const Placement::Step &step) {
  return !isIdle(step) &&
         (step.threads > 1 || llvm::any_of(step.body, hasThreads));
}

void StatementBuilder::buildStep(const Placement::Step &step) {
  OpBuilder::InsertionGuard guard(builder);
  if (step.pass) {
    if (step.pass->pairs && !step.pass->lane)
      builder.setInsertionPointToStart(
          LoopOp::create(builder, 1, Mapping::Pair).getBody());
    return buildPass(*step.pass);
  }
  SumOp sum = step.sum;
  auto loop = LoopOp::create(builder, sum.getCount(), step.mapping);
  loop.setBuffered(sum.getBuffered() && step.mapping == Mapping::Serial);
  mapping.map(sum.getVariable(), loop.getVariable());
  builder.setInsertionPointToStart(loop.getBody());
  buildSteps(step.body, /*isInTeam=*/llvm::any_of(step.body, hasThreads));
  const Placement::Pass *pass = step.body.front().pass;
  if (step.mapping == Mapping::Lane && !pass->isOneVector)
    stripMine(loop, pass->pairs ? pass->pairs : sum.getWidth(),
              pass->pairs ? Mapping::Pair : Mapping::Lane);
}

/// Builds `step` as share loops of a thread loop, which is `stage` if the step
/// continues that.
void StatementBuilder::buildShared(const Placement::Step &step, LoopOp &stage) {
  if (!stage || !step.continuesStage || stage.getCount() != step.threads)
    stage = LoopOp::create(builder, step.threads, Mapping::Thread);
  llvm::SaveAndRestore enter(thread, stage.getVariable());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(stage.getBody());
  auto whole = LoopOp::create(builder, 1, Mapping::Share);
  builder.setInsertionPointToStart(whole.getBody());
  buildStep(step);

  // What remains of the step, such as a last vector, goes to one thread.
  if (auto first = dyn_cast<LoopOp>(whole.getBody()->front());
      first && first.getMapping() == Mapping::Serial) {
    first->moveBefore(whole);
    first.setMapping(Mapping::Share);
  }
  if (whole.getBody()->empty())
    whole.erase();
}

/// Between steps with threads, and `isInTeam` of those, the others get one
/// thread, so that a single parallel region can hold them all.
void StatementBuilder::buildSteps(ArrayRef<Placement::Step> steps,
                                  bool isInTeam) {
  LoopOp stage;
  bool followsThreads = false;
  for (auto [n, step] : llvm::enumerate(steps)) {
    if (isIdle(step)) {
      stage = step.continuesStage ? stage : nullptr;
      continue;
    }
    bool isBetween =
        isInTeam ||
        (followsThreads && llvm::any_of(steps.drop_front(n), hasThreads));
    if (step.threads > 1 || (isBetween && !hasThreads(step)))
      buildShared(step, stage);
    else
      buildStep(step);
    followsThreads |= hasThreads(step);
  }
}

/// Puts a plain copy between the formula and each vector that is split, or that
/// is its first input and would be overwritten.
LogicalResult StatementBuilder::runOnCopies() {
  Value formula = apply.getFormula();
  SmallVector<ApplyOp> applications;
  auto passThroughCopy = [&](MutableOperandRange parts, Port port,
                             bool isInput) {
    builder.setInsertionPoint(apply);
    Value whole =
        allocate(MemRefType::get(port.size.value(), port.getStorage()),
                 /*onStack=*/false);
    Value copy = buildCopy(port, formula);
    if (!isInput)
      builder.setInsertionPointAfter(apply);
    ValueRange own = parts.getAsOperandRange();
    bool isSplit = own.size() == 2;
    applications.push_back(ApplyOp::create(
        builder, TypeRange(), copy, isInput ? own : whole,
        isInput ? whole : own, /*inPlace=*/false, /*batch=*/nullptr,
        isSplit && isInput, isSplit && !isInput));
    parts.assign(whole);
  };
  if (apply.getSplitIn() || apply.getInPlace())
    passThroughCopy(
        apply.getInputsMutable().slice(0, apply.getSplitIn() ? 2 : 1),
        typeOf(formula).getInput(),
        /*isInput=*/true);
  applications.push_back(apply);
  if (apply.getSplitOut())
    passThroughCopy(apply.getOutputsMutable(), typeOf(formula).getOutput(),
                    /*isInput=*/false);
  builder.setInsertionPointAfter(applications.back());
  for (Value buffer : heapBuffers)
    memref::DeallocOp::create(builder, buffer);
  apply.setInPlace(false);
  apply.setSplitIn(false);
  apply.setSplitOut(false);
  return success(llvm::all_of(applications, [&](ApplyOp each) {
    return succeeded(StatementBuilder(each, pairs).run());
  }));
}

LogicalResult StatementBuilder::run() {
  if (typeOf(apply.getFormula()).getOutputs().size() > 1 ||
      isGeneral(apply.getFormula()))
    return apply.emitOpError("needs a linear operator with one output; run "
                             "--ol-to-statements first");
  auto inputs = getArrays(apply.getInputs(), apply.getSplitIn());
  Placement::Array output =
      getArrays(apply.getOutputs(), apply.getSplitOut()).front();
  Value formula = apply.getFormula();
  bool inPlace = apply.getInPlace();
  if (inPlace && !placement.worksInPlace(formula, inputs.front(), output)) {
    if (inputs.size() > 1)
      return runOnCopies();
    formula = ComposeOp::create(
        builder,
        ValueRange{formula, buildCopy(typeOf(formula).getInput(), formula)});
  }
  auto steps = placement.place(formula, inputs, output, inPlace);
  if (failed(steps))
    return failure();

  if (!placement.keepsJoinedArraysApart())
    return runOnCopies();
  allocateScratch();
  buildSteps(*steps);
  for (Value buffer : heapBuffers)
    memref::DeallocOp::create(builder, buffer);
  apply.erase();
  return success();
}

namespace {
struct AssignBuffersPass : sigma::impl::AssignBuffersBase<AssignBuffersPass> {
  using Base::Base;
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    fillTablesOnce(scope);
    SmallVector<ApplyOp> applications;
    scope->walk([&](ApplyOp apply) { applications.push_back(apply); });
    for (ApplyOp apply : applications)
      if (failed(makeArraysStatic(apply)) ||
          failed(StatementBuilder(apply, pairs).run()))
        return signalPassFailure();
    eraseUnusedFormulas(scope);
  }
};
} // namespace
