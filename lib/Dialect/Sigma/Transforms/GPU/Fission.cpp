//===- Fission.cpp - From nested sums to launches -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU runs all iterations of a pass at once. So each loop is distributed over
// the stages in it, and the vectors between those get a row for each iteration:
//   Σ A(j)·B(j) = (Σ A(j)·G(j))·(Σ S(j)·B(j))
//
//===----------------------------------------------------------------------===//

#include "../Footprint.h"
#include "../Formats.h"
#include "Launch.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;
using namespace spiral::sigma::gpu;

namespace {
/// Each `append` takes the stage of the open launch at which a formula may
/// begin, and returns the one after its last.
class Fission {
public:
  Fission(Plan &plan, const Limits &limits) : plan(plan), limits(limits) {}

  size_t appendProduct(Value formula, ArrayRef<Place> inputs,
                       const Place &output, size_t stage);

private:
  size_t appendStage(ArrayRef<Value> factors, ArrayRef<Place> inputs,
                     const Place &output, size_t stage);
  size_t appendPass(ArrayRef<Value> factors, ArrayRef<Place> inputs,
                    const Place &output, size_t stage);
  size_t appendOperands(CartesianOp op, MutableArrayRef<Place> places,
                        size_t stage);
  bool appendLaunch(function_ref<void()> appendBody);
  Place allocate(Port port);

  Plan &plan;
  const Limits &limits;
  IndexScope scope;
  /// The variables of the enclosing sums, outermost first.
  SmallVector<Variable> loops;
  Launch *open = nullptr;
};
} // namespace

Place Fission::allocate(Port port) {
  ArrayRef<Variable> rows =
      ArrayRef(loops).drop_front(open ? open->loops.size() : 0);
  Index address = linearize(rows) * port.reals() +
                  interleaved(positionIn(port.size.value()), port);
  int64_t reals = countPoints(rows) * port.reals();
  if (open)
    return open->addShared(reals, address);
  plan.vectors.push_back(reals);
  return {static_cast<unsigned>(plan.vectors.size() - 1), false, address};
}

/// The inputs of which each iteration of `launch` reads only what it will
/// write, and before it writes anything.
static SmallVector<unsigned> findOverwritable(Launch &launch) {
  SmallVector<Access> stores;
  std::map<unsigned, SmallVector<Access>> loads;
  for (const Access &access : launch.getAccesses())
    if (!access.place->isShared)
      (access.isStore ? stores : loads[access.place->vector]).push_back(access);
  std::optional<gpu::Footprint> written = gpu::Footprint::of(stores, launch);
  SmallVector<unsigned> vectors;
  for (const auto &[vector, own] : loads)
    if (std::optional<gpu::Footprint> read = gpu::Footprint::of(own, launch);
        read && written && read->origin == written->origin &&
        own.back().stage <= stores.front().stage &&
        std::ranges::includes(written->offsets, read->offsets))
      vectors.push_back(vector);
  return vectors;
}

/// Adds a launch over the current loops, if the body fits a block.
bool Fission::appendLaunch(function_ref<void()> appendBody) {
  Launch launch{.loops = loops, .nextId = firstLoopId};
  llvm::SaveAndRestore enter(open, &launch);
  appendBody();
  std::optional<Launch> mapped = mapToThreads(launch, limits);
  if (mapped)
    plan.launches.emplace_back(std::move(*mapped)).overwritable =
        findOverwritable(launch);
  return mapped.has_value();
}

size_t Fission::appendPass(ArrayRef<Value> factors, ArrayRef<Place> inputs,
                           const Place &output, size_t stage) {
  if (!open) {
    appendLaunch([&] { appendPass(factors, inputs, output, 0); });
    return 0;
  }
  Term term = Term::of(factors, scope);
  gpu::Pass pass{
      .type = term.type,
      .kernel = llvm::to_vector(term.kernel),
      .loadGuards = term.gather.guards,
      .storeGuards = term.scatter.guards,
      .loops = llvm::to_vector(llvm::drop_begin(loops, open->loops.size()))};
  for (const auto &[vector, isShared, address] : inputs)
    pass.inputs.push_back({vector, isShared, term.gather.pullBack(address)});
  pass.output = {output.vector, output.isShared,
                 term.scatter.pullBack(output.address)};
  for (Variable loop : loops) {
    pass.sums.emplace_back(scope.loopOf(loop), loop);
    open->nextId = std::max(open->nextId, loop.id + 1);
  }
  open->stages.resize(std::max(open->stages.size(), stage + 1));
  open->stages[stage].passes.push_back(std::move(pass));
  return stage + 1;
}

size_t Fission::appendStage(ArrayRef<Value> factors, ArrayRef<Place> inputs,
                            const Place &output, size_t stage) {
  if (auto add = factors.front().getDefiningOp<AddOp>()) {
    size_t end = stage;
    for (Value term : add.getTerms())
      end = std::max(end, appendProduct(term, inputs, output, stage));
    return end;
  }
  auto sum = factors.front().getDefiningOp<SumOp>();
  if (!sum)
    return appendPass(factors, inputs, output, stage);
  loops.push_back(scope.variable(sum.getVariable()));
  auto appendTerm = [&] {
    return appendProduct(sum.getYielded(), inputs, output, stage);
  };
  // What does not fit a block after all is an ordinary sum.
  if (open || !sum.getBuffered() || !appendLaunch(appendTerm))
    stage = appendTerm();
  loops.pop_back();
  return stage;
}

/// Replaces the `places` of the inputs of `op` by those of its outputs.
size_t Fission::appendOperands(CartesianOp op, MutableArrayRef<Place> places,
                               size_t stage) {
  size_t end = stage;
  for (auto [operand, place] : llvm::zip_equal(op.getOperands(), places)) {
    // What is only gathered is read where it lies.
    auto gather = operand.getDefiningOp<GatherOp>();
    if (gather && gather.getMove(scope).guards.empty()) {
      place.address = gather.getMove(scope).pullBack(place.address);
    } else if (!isIdentity(operand)) {
      Place input = std::exchange(place, allocate(typeOf(operand).getOutput()));
      end = std::max(end, appendProduct(operand, input, place, stage));
    }
  }
  return end;
}

size_t Fission::appendProduct(Value formula, ArrayRef<Place> inputs,
                              const Place &output, size_t stage) {
  SmallVector<Value> factors = factorsOf(formula);
  SmallVector<ArrayRef<Value>> stages;
  for (ArrayRef<Value> rest = factors; !rest.empty();)
    stages.push_back(takeStage(rest));

  SmallVector<Place, 2> places(inputs);
  while (!stages.empty()) {
    ArrayRef<Value> next = stages.pop_back_val();
    if (auto both = next.front().getDefiningOp<CartesianOp>()) {
      stage = appendOperands(both, places, stage);
      continue;
    }
    Place target =
        stages.empty() ? output : allocate(typeOf(next.front()).getOutput());
    stage = appendStage(next, places, target, stage);
    places = {target};
  }
  return stage;
}

void Plan::append(Value formula, ArrayRef<Place> inputs, const Place &output,
                  const Limits &limits) {
  Fission(*this, limits).appendProduct(formula, inputs, output, 0);
}
