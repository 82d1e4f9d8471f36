//===- SigmaToICode.cpp - From statements to instructions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compute.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/Transforms/Passes.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "KernelEmitter.h"
#include "Schedule.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace spiral {
#define GEN_PASS_DEF_SIGMATOICODE
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

/// The factors of `formula`, the first to act first.
static SmallVector<Value> getSteps(Value formula) {
  auto product = formula.getDefiningOp<ComposeOp>();
  if (!product)
    return {formula};
  return llvm::to_vector(llvm::reverse(product.getFactors()));
}

namespace {

/// Lowers loops in two steps. First each serial loop gets an `scf.for` around
/// it, and each run its code in front of it; then the old ops dissolve.
class Lowering {
public:
  LogicalResult wrapLoop(LoopOp loop);
  void emitPrefetch(PrefetchOp prefetch);
  LogicalResult emitRun(RunOp run);
  void emit(ComputeOp op) {
    emitCompute(op, loops, [&](Value array) { return getReals(array); });
  }
  void separate(JoinOp join);

private:
  Value getReals(Value array);

  /// The induction variable for each serial loop's variable.
  DenseMap<Value, Value> loops;
  DenseMap<Value, Value> reals;
  TableContents tables;
};
} // namespace

LogicalResult Lowering::wrapLoop(LoopOp loop) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto constant = [&](int64_t n) -> Value {
    return arith::ConstantIndexOp::create(builder, n);
  };
  auto moveInto = [&](Block *body) {
    loop->moveBefore(body, body->begin());
    loops[loop.getVariable()] = body->getArgument(0);
    return success();
  };
  switch (loop.getMapping()) {
  case Mapping::Serial: {
    Value zero = constant(0), count = constant(loop.getCount());
    return moveInto(
        scf::ForOp::create(builder, zero, count, constant(1)).getBody());
  }
  case Mapping::Block:
    return moveInto(icode::GridOp::create(builder, loop.getCount()).getBody());
  case Mapping::Thread: {
    auto stage = icode::ParallelOp::create(builder, loop.getCount());
    stage.setBuffered(loop.getBuffered() && isOnGPU(loop));
    return moveInto(stage.getBody());
  }
  case Mapping::Share:
    return moveInto(icode::ShareOp::create(builder, loop.getCount()).getBody());
  case Mapping::Rank: {
    auto function = loop->getParentOfType<FunctionOpInterface>();
    Value job = function ? icode::getJob(function) : Value();
    if (!job)
      return loop.emitOpError("over ranks needs a function that has a job");
    loops[loop.getVariable()] = icode::RankOp::create(builder, job);
    return success();
  }
  case Mapping::Lane:
  case Mapping::Pair:
    return success();
  }
  llvm_unreachable("all mappings are handled");
}

/// Has a fence follow the nest of loops in which one thread streams `run`.
static void addFence(RunOp run) {
  Operation *nest = run;
  for (auto loop = run->getParentOfType<LoopOp>();
       loop && loop.getMapping() != Mapping::Thread &&
       loop.getMapping() != Mapping::Rank;
       loop = loop->getParentOfType<LoopOp>())
    nest = loop;
  OpBuilder builder(nest->getBlock(), std::next(nest->getIterator()));
  if (!isa_and_present<icode::FenceOp>(nest->getNextNode()))
    icode::FenceOp::create(builder, run.getLoc());
}

void Lowering::emitPrefetch(PrefetchOp prefetch) {
  ImplicitLocOpBuilder builder(prefetch.getLoc(), prefetch);
  IndexScope scope;
  Index address = scope.load(prefetch).front();
  IndexBuilder indices(builder, scope, loops);
  for (int64_t i : llvm::seq(prefetch.getCount())) {
    auto [base, offset] = indices.split(address.substitute(positionId, i));
    icode::PrefetchOp::create(builder, getReals(prefetch.getArray()),
                              indices.getBase(base), offset);
  }
  prefetch.erase();
}

Value Lowering::getReals(Value array) {
  if (!cast<MemRefType>(array.getType()).hasStaticShape())
    return array;
  Value &view = reals[array];
  if (!view) {
    OpBuilder builder(array.getContext());
    builder.setInsertionPointAfterValue(array);
    view = builder.createOrFold<icode::RealsOp>(array.getLoc(), array);
  }
  return view;
}

/// Hands each access to the one of the two arrays that its offset lies near.
void Lowering::separate(JoinOp join) {
  for (Operation *user : llvm::make_early_inc_range(join->getUsers()))
    TypeSwitch<Operation *>(user)
        .Case<icode::LoadOp, icode::StoreOp, icode::PrefetchOp>(
            [&](auto access) {
              bool isSecond = access.getOffset() >= JoinOp::distance / 2;
              access.getArrayMutable().assign(
                  getReals(join.getOperand(isSecond)));
              access.setOffset(access.getOffset() -
                               (isSecond ? JoinOp::distance : 0));
            });
  join.erase();
}

LogicalResult Lowering::emitRun(RunOp run) {
  // Variables are numbered from the outermost loop, which orders tables.
  SmallVector<LoopOp> nest;
  for (auto loop = run->getParentOfType<LoopOp>(); loop;
       loop = loop->getParentOfType<LoopOp>())
    nest.push_back(loop);
  IndexScope scope;
  Variable lane = {~0U, 1};
  for (LoopOp loop : llvm::reverse(nest))
    if (Variable variable = scope.variable(loop.getVariable());
        loop.isOverLanes())
      lane = variable;
  bool isPaired = !nest.empty() && nest.front().getMapping() == Mapping::Pair;
  if (isPaired && !canPair(run.getKernel()))
    return run.emitOpError("has a kernel that cannot run on pairs of lanes");

  OperatorType type = typeOf(run.getKernel());
  SmallVector<Index, 2> indices = scope.load(run);
  RunOp::Addresses addresses = run.getAddresses(indices);
  auto isUndecided = [](Value array, const Index &address) {
    return array.getDefiningOp<JoinOp>() && !JoinOp::isDecided(address);
  };
  if (isUndecided(run.getOutput(), addresses.output.front()) ||
      llvm::any_of(
          llvm::zip_equal(run.getInputs(), addresses.inputs),
          [&](auto access) { return std::apply(isUndecided, access); }))
    return run.emitOpError("has a loop that crosses between joined arrays");
  if (isPaired &&
      llvm::any_of(llvm::concat<const Index>(addresses.loadGuards,
                                             addresses.storeGuards),
                   [](const Index &guard) { return guard.uses(partId); }))
    return run.emitOpError(
        "on pairs of lanes cannot guard the parts separately");
  Block code;
  ImplicitLocOpBuilder builder(run.getLoc(), run.getContext());
  builder.setInsertionPointToEnd(&code);
  Memory memory(builder, scope, loops, lane, isPaired);
  memory.streams = run.getStream();
  if (isOnGPU(run))
    memory.serveThreads();
  Memory pairedTables(builder, scope, loops, {lane.id, memory.getWidth()});
  Type vector = icode::withLanes(type.getRealType(), memory.getWidth());
  icode::Arithmetic arithmetic(builder, run.getLoc(), vector);
  Pairs pairs(builder, arithmetic, vector);
  std::optional<Residues> residues;
  if (int64_t prime = type.getModulus())
    residues.emplace(builder, vector, prime);
  KernelEmitter emitter(builder, scope, isPaired ? pairedTables : memory,
                        arithmetic, tables, isPaired ? &pairs : nullptr,
                        residues ? &*residues : nullptr);

  FailureOr<Ports> ports = Ports();
  for (auto [input, address] :
       llvm::zip_equal(run.getInputs(), addresses.inputs)) {
    SmallVector<Value> loaded = memory.load(getReals(input), type.getInput(),
                                            address, addresses.loadGuards);
    Elements &elements = ports->emplace_back(type.getColumns().value());
    int64_t parts = isPaired ? 1 : type.getInput().parts();
    for (int64_t n = 0; n < std::ssize(loaded); ++n)
      if (loaded[n])
        elements[n / parts].part(n % parts) = loaded[n];
  }

  // Diagonals at either end belong with the loads and stores.
  std::optional<size_t> coreBegin;
  size_t coreEnd = 0;
  for (Value step : getSteps(run.getKernel())) {
    bool isCore = !isDiagonal(step);
    if (isCore && !coreBegin)
      coreBegin = code.getOperations().size();
    ports = emitter.apply(step, *ports);
    if (failed(ports))
      return failure();
    if (isCore || !coreBegin)
      coreEnd = code.getOperations().size();
  }

  SmallVector<Value> results;
  for (const Element &element : ports->front())
    if (residues)
      results.push_back(residues->materialize(element.re));
    else if (isPaired)
      results.push_back(
          arithmetic.materialize(pairs.join(element.re, element.im)));
    else
      for (int64_t part = 0; part < type.getOutput().parts(); ++part)
        results.push_back(arithmetic.materialize(element.part(part)));
  memory.store(getReals(run.getOutput()), type.getOutput(),
               addresses.output.front(), addresses.storeGuards, results);
  scheduleAroundCore(code, coreBegin.value_or(coreEnd), coreEnd);
  icode::eraseDeadCode(code);
  run->getBlock()->getOperations().splice(run->getIterator(),
                                          code.getOperations());
  return success();
}

namespace {
struct SigmaToICodePass : spiral::impl::SigmaToICodeBase<SigmaToICodePass> {
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    SmallVector<LoopOp> loops;
    SmallVector<RunOp> runs;
    scope->walk([&](LoopOp loop) { loops.push_back(loop); });
    scope->walk([&](RunOp run) { runs.push_back(run); });

    Lowering lowering;
    for (RunOp run : runs)
      if (run.getStream())
        addFence(run);
    for (LoopOp loop : loops)
      if (failed(lowering.wrapLoop(loop)))
        return signalPassFailure();
    scope->walk([&](PrefetchOp prefetch) { lowering.emitPrefetch(prefetch); });
    if (llvm::any_of(runs,
                     [&](RunOp run) { return failed(lowering.emitRun(run)); }))
      return signalPassFailure();

    for (RunOp run : runs)
      run.erase();
    scope->walk([&](ComputeOp op) { lowering.emit(op); });
    scope->walk([&](JoinOp join) { lowering.separate(join); });
    eraseUnusedFormulas(scope);
    for (LoopOp loop : loops) {
      if (!loop.getVariable().use_empty()) {
        loop.emitOpError("has a variable that is used outside a sigma.run");
        return signalPassFailure();
      }
      loop->getBlock()->getOperations().splice(loop->getIterator(),
                                               loop.getBody()->getOperations());
      loop.erase();
    }
  }
};
} // namespace
