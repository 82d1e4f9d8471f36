//===- AssignBlocks.cpp - Statements for a GPU ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Formats.h"
#include "../Statements.h"
#include "Launch.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Dialect/Sigma/Transforms/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace spiral::sigma {
#define GEN_PASS_DEF_ASSIGNBLOCKS
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;
using namespace spiral::sigma::gpu;

namespace {
/// Replaces one `ol.apply` by launches. The first vectors of its plan are the
/// output and the inputs.
class LaunchBuilder {
public:
  LaunchBuilder(ApplyOp apply, const Limits &limits)
      : apply(apply), limits(limits), builder(apply.getLoc(), apply) {}

  LogicalResult run();

private:
  static constexpr unsigned output = 0, firstInput = 1;

  /// The launches that store to a vector, and those that load from it.
  struct Users {
    SetVector<size_t> writers, readers;
  };
  SmallVector<Users> findUsers();
  void makePlan(bool copiesInput);
  bool shareVectors(bool sharesOutput);
  void allocateScratch();

  void buildPass(const gpu::Pass &pass, const Launch &launch, Value block,
                 Value shared);
  void buildLaunch(Launch &launch);

  ApplyOp apply;
  const Limits &limits;
  ImplicitLocOpBuilder builder;
  SmallVector<Placement::Array> arrays;
  Plan plan;
  /// For each vector, the one whose memory it lies in, and that memory.
  SmallVector<unsigned> homes;
  SmallVector<Allocation> allocations;
  Value scratch;
};
} // namespace

//===----------------------------------------------------------------------===//
// Device memory
//===----------------------------------------------------------------------===//

void LaunchBuilder::makePlan(bool copiesInput) {
  OperatorType type = typeOf(apply.getFormula());
  plan = {};
  SmallVector<Place> places;
  for (auto [n, array] : llvm::enumerate(arrays)) {
    places.push_back(
        {static_cast<unsigned>(n), false,
         array.getAddress(n == output ? type.getOutput() : type.getInput())});
    plan.vectors.push_back(0);
  }
  if (copiesInput) {
    Port port = type.getInput();
    Place copy{static_cast<unsigned>(plan.vectors.size()), false,
               interleaved(positionIn(port.size.value()), port)};
    plan.vectors.push_back(port.reals());
    plan.append(buildCopy(builder, port), places[firstInput], copy, limits);
    places[firstInput] = copy;
  }
  plan.append(apply.getFormula(), ArrayRef(places).drop_front(), places[output],
              limits);
}

SmallVector<LaunchBuilder::Users> LaunchBuilder::findUsers() {
  SmallVector<Users> users(plan.vectors.size());
  for (auto [n, launch] : llvm::enumerate(plan.launches))
    for (const Access &access : launch.getAccesses())
      if (!access.place->isShared) {
        Users &own = users[access.place->vector];
        (access.isStore ? own.writers : own.readers).insert(n);
      }
  return users;
}

/// Puts each vector where its reader will store, if that can work in place.
/// Returns whether an application in place then keeps its input long enough.
bool LaunchBuilder::shareVectors(bool sharesOutput) {
  SmallVector<Users> users = findUsers();
  homes = llvm::to_vector(llvm::seq<unsigned>(users.size()));
  auto isOnly = [&](unsigned source, unsigned target, size_t launch) {
    return users[source].readers.getArrayRef() == ArrayRef(launch) &&
           users[target].writers.getArrayRef() == ArrayRef(launch);
  };
  bool keepsInput = true;
  for (size_t n = plan.launches.size(); n-- > 0;) {
    Launch &launch = plan.launches[n];
    unsigned target = launch.stages.back().passes.front().output.vector;
    auto isOverwritable = [&](unsigned source) {
      return llvm::is_contained(launch.overwritable, source) &&
             isOnly(source, target, n);
    };
    if (homes[target] == output && !isOverwritable(firstInput))
      keepsInput &= llvm::all_of(users[firstInput].readers,
                                 [&](size_t reader) { return reader < n; });
    auto *source = llvm::find_if(launch.overwritable, [&](unsigned vector) {
      return vector >= arrays.size() && isOverwritable(vector);
    });
    if (source != launch.overwritable.end() &&
        (sharesOutput || homes[target] != output))
      homes[*source] = homes[target];
  }
  if (apply.getInPlace())
    homes[firstInput] = output;
  return keepsInput || !apply.getInPlace();
}

void LaunchBuilder::allocateScratch() {
  allocations.resize(homes.size());
  for (auto [vector, users] : llvm::enumerate(findUsers())) {
    if (homes[vector] < arrays.size())
      continue;
    Allocation &memory = allocations[homes[vector]];
    memory.reals = std::max(memory.reals, plan.vectors[vector]);
    for (size_t launch :
         llvm::concat<const size_t>(users.writers, users.readers)) {
      memory.begin = std::min(memory.begin, launch);
      memory.end = std::max(memory.end, launch + 1);
    }
  }
  if (int64_t reals = pack(allocations, /*alignment=*/64))
    scratch = memref::AllocOp::create(
        builder,
        MemRefType::get(reals, typeOf(apply.getFormula()).getRealType()));
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void LaunchBuilder::buildPass(const gpu::Pass &pass, const Launch &launch,
                              Value block, Value shared) {
  OpBuilder::InsertionGuard guard(builder);
  auto share = LoopOp::create(builder, pass.count(), Mapping::Share);
  builder.setInsertionPointToStart(share.getBody());
  IndexScope scope;
  auto inScope = [&](const Index &f) {
    return f.substitute([&](Variable v) {
      return v.id < firstLoopId
                 ? v
                 : scope.variable(
                       v == launch.loops.front() ? block : share.getVariable());
    });
  };

  IRMapping mapping;
  auto factors = llvm::map_to_vector(pass.kernel, [&](Value factor) {
    return cloneFormula(builder, factor, mapping);
  });
  Value kernel =
      factors.empty()
          ? IdentityOp::create(builder, pass.type, pass.type.getRows().value())
          : builder.createOrFold<ComposeOp>(factors);
  share.walk([&](IndexedOpInterface op) {
    SmallVector<Index, 2> indices = scope.load(op);
    for (const auto &[sum, value] : pass.sums)
      for (Index &index : indices)
        index = index.substitute(scope.variable(sum).id, inScope(value));
    scope.store(op, indices);
  });

  SmallVector<Index> addresses;
  SmallVector<Value> memrefs;
  auto append = [&](const Place &place) {
    unsigned home = place.isShared ? 0 : homes[place.vector];
    // An input keeps its own name, even if the output overwrites it.
    unsigned array = place.vector < arrays.size() ? place.vector : home;
    memrefs.push_back(place.isShared          ? shared
                      : array < arrays.size() ? arrays[array].memref
                                              : scratch);
    addresses.push_back(inScope(place.address) + (memrefs.back() == scratch
                                                      ? allocations[home].offset
                                                      : 0));
  };
  append(pass.output);
  llvm::append_range(addresses, llvm::map_range(pass.storeGuards, inScope));
  llvm::for_each(pass.inputs, append);
  llvm::append_range(addresses, llvm::map_range(pass.loadGuards, inScope));
  auto [indices, loops] = scope.pack(builder.getContext(), addresses);
  RunOp::create(builder, kernel, memrefs.front(),
                ArrayRef(memrefs).drop_front(), indices, loops,
                std::ssize(pass.storeGuards));
}

void LaunchBuilder::buildLaunch(Launch &launch) {
  // In place, only a pass whose threads each store where they load is safe as
  // it is.
  SmallVector<Access> accesses = launch.getAccesses();
  llvm::erase_if(accesses,
                 [](const Access &access) { return access.place->isShared; });
  for (const Access &load : accesses)
    for (const Access &store : accesses)
      if (!load.isStore && store.isStore && load.stage == store.stage &&
          homes[load.place->vector] == homes[store.place->vector] &&
          !load.coincides(store))
        launch.stages[load.stage].isBuffered = true;

  OpBuilder::InsertionGuard guard(builder);
  auto blocks =
      LoopOp::create(builder, countPoints(launch.loops), Mapping::Block);
  builder.setInsertionPointToStart(blocks.getBody());
  Value shared;
  if (launch.sharedReals)
    shared = memref::AllocaOp::create(
        builder, MemRefType::get(launch.sharedReals,
                                 typeOf(apply.getFormula()).getRealType()));
  for (const Stage &stage : launch.stages) {
    builder.setInsertionPointToEnd(blocks.getBody());
    auto threads = LoopOp::create(builder, launch.threads, Mapping::Thread);
    threads.setBuffered(stage.isBuffered);
    builder.setInsertionPointToStart(threads.getBody());
    for (const gpu::Pass &pass : stage.passes)
      buildPass(pass, launch, blocks.getVariable(), shared);
  }
}

LogicalResult LaunchBuilder::run() {
  auto operands = llvm::to_vector(
      llvm::concat<Value>(apply.getOutputs(), apply.getInputs()));
  if (apply.getOutputs().empty())
    return apply.emitOpError("must write one memref; bufferize it first");
  if (!apply.isPlain() || !llvm::all_of(operands, [](Value array) {
        return getLayout(cast<MemRefType>(array.getType())).has_value();
      }))
    return apply.emitError("a GPU takes whole arrays with static shapes and "
                           "strides; make a batch part of the formula");
  if (typeOf(apply.getFormula()).getModulus())
    return apply.emitError("a GPU takes f32 and f64, but not residues");
  for (Value operand : operands)
    arrays.push_back(getArray(apply, operand));
  // These two say what is wrong with arrays and with sums, on any target.
  if (failed(makeArraysStatic(apply)) ||
      failed(Placement(limits.settings, /*lanes=*/1)
                 .place(apply.getFormula(), ArrayRef(arrays).drop_front(),
                        arrays[output], /*inPlace=*/false)))
    return failure();

  makePlan(/*copiesInput=*/false);
  if (!shareVectors(/*sharesOutput=*/true) &&
      !shareVectors(/*sharesOutput=*/false)) {
    makePlan(/*copiesInput=*/true);
    shareVectors(/*sharesOutput=*/false);
  }
  allocateScratch();
  for (Launch &launch : plan.launches)
    buildLaunch(launch);
  if (scratch)
    memref::DeallocOp::create(builder, scratch);
  apply.erase();
  return success();
}

namespace {
struct AssignBlocksPass : sigma::impl::AssignBlocksBase<AssignBlocksPass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *scope = getOperation();
    auto report = [&] { return emitError(scope->getLoc()); };
    if (failed(GpuAttr::verify(report, sharedBytes, /*run=*/1)) ||
        failed(SmpAttr::verify(report, threads, /*line=*/1)) ||
        failed(checkFormulas(scope)))
      return signalPassFailure();
    fillTablesOnce(scope);
    SmallVector<ApplyOp> applications;
    scope->walk([&](ApplyOp apply) { applications.push_back(apply); });
    for (ApplyOp apply : applications)
      if (failed(LaunchBuilder(
                     apply, {sharedBytes, threads, SettingsAttr::lookup(apply)})
                     .run()))
        return signalPassFailure();
    eraseUnusedFormulas(scope);
  }
};
} // namespace
