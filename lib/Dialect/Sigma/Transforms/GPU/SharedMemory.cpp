//===- SharedMemory.cpp - Places in shared memory -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Formats.h"
#include "Launch.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma::gpu;

/// A vector lives from its first store to its last load. In that stage, the
/// next may take its place.
static SmallVector<Allocation> getLifetimes(Launch &launch) {
  SmallVector<Allocation> vectors;
  for (int64_t reals : launch.sharedVectors)
    vectors.push_back({reals});
  for (auto [pass, place, stage, isStore] : launch.getAccesses()) {
    if (!place->isShared)
      continue;
    Allocation &vector = vectors[place->vector];
    vector.begin = std::min(vector.begin, stage);
    vector.end = std::max(vector.end, stage + isStore);
  }
  return vectors;
}

int64_t sigma::gpu::countLiveReals(Launch &launch) {
  SmallVector<Allocation> vectors = getLifetimes(launch);
  return pack(vectors, /*alignment=*/1);
}

static SmallVector<Access> getAccesses(Launch &launch, unsigned vector,
                                       bool isStore) {
  return llvm::filter_to_vector(
      launch.getAccesses(vector, /*isShared=*/true),
      [&](const Access &access) { return access.isStore == isStore; });
}

void sigma::gpu::parkShortTerms(Launch &launch) {
  SmallVector<std::pair<size_t, sigma::gpu::Pass>, 0> copies;
  for (unsigned vector : llvm::seq<unsigned>(launch.sharedVectors.size())) {
    SmallVector<Access> stores = getAccesses(launch, vector, /*isStore=*/true);
    for (const Access &store : stores) {
      sigma::gpu::Pass &pass = *store.pass;
      Port port = store.getPort();
      int64_t reals = pass.count() * port.reals();
      if (store.stage == stores.back().stage ||
          8 * reals > launch.sharedVectors[vector])
        continue;
      Index element = Index(positionIn(port.size.value())) * pass.count() +
                      linearize(pass.loops);
      Place parked = launch.addShared(reals, interleaved(element, port));
      auto copy = sigma::gpu::Pass::copy(
          port, parked, std::exchange(pass.output, parked), pass.loops);
      copy.loadGuards = copy.storeGuards = pass.storeGuards;
      copies.emplace_back(stores.back().stage, std::move(copy));
    }
  }
  for (auto &[stage, copy] : copies)
    launch.stages[stage].passes.push_back(std::move(copy));
}

/// If `pass` alone loads one shared vector and alone stores another, each real
/// once, returns where it loads the real that it stores at position `i`.
static std::optional<Index> traceBack(sigma::gpu::Pass &pass, Launch &launch) {
  const Place &input = pass.inputs.front(), &output = pass.output;
  Port port = pass.type.getOutput();
  if (!input.isShared || !output.isShared || pass.type.getInput() != port ||
      !pass.loadGuards.empty() || !pass.storeGuards.empty() ||
      getAccesses(launch, output.vector, /*isStore=*/true).size() != 1)
    return std::nullopt;
  // Earlier passes may have worked in the input's place.
  size_t stage =
      getAccesses(launch, output.vector, /*isStore=*/true).front().stage;
  if (llvm::count_if(getAccesses(launch, input.vector, /*isStore=*/false),
                     [&](const Access &load) { return load.stage >= stage; }) !=
      1)
    return std::nullopt;
  SmallVector<Variable> domain = pass.loops;
  domain.append({positionIn(port.size.value()), {partId, port.parts()}});
  auto inverse = output.address.invert(domain, positionIn(countPoints(domain)));
  if (!inverse || !input.address.invert(domain, 0))
    return std::nullopt;
  return input.address.substitute([&](Variable v) {
    return (*inverse)[llvm::find(domain, v) - domain.begin()];
  });
}

bool sigma::gpu::mergeSharedVectors(Launch &launch) {
  auto countTangled = [](const Index &address) {
    return llvm::count_if(address.terms(), [](const Index::Term &term) {
      return !term.digit.isPlain();
    });
  };
  bool hasMerged = false;
  for (const Access &store : launch.getAccesses()) {
    std::optional<Index> source =
        store.isStore ? traceBack(*store.pass, launch) : std::nullopt;
    if (!source)
      continue;
    SmallVector<Access> loads =
        getAccesses(launch, store.place->vector, /*isStore=*/false);
    auto moved = [&](const Access &load) {
      return source->substitute(positionId, load.place->address);
    };
    if (llvm::any_of(loads, [&](const Access &load) {
          return countTangled(moved(load)) > countTangled(load.place->address);
        }))
      continue;
    launch.sharedVectors[store.place->vector] = 0;
    *store.place = store.pass->inputs.front();
    for (const Access &load : loads)
      *load.place = {store.place->vector, true, moved(load)};
    hasMerged = true;
  }
  return hasMerged;
}

/// Whether, in `stage`, threads store to `next` just where they load from
/// `old`.
static bool staysInPlace(Launch &launch, unsigned old, unsigned next,
                         size_t stage) {
  auto inStage = [&](unsigned vector) {
    return llvm::filter_to_vector(
        launch.getAccesses(vector, /*isShared=*/true),
        [&](const Access &access) { return access.stage == stage; });
  };
  return llvm::equal(inStage(old), inStage(next),
                     std::mem_fn(&Access::coincides));
}

static void removeIdleCopies(Launch &launch) {
  for (Stage &stage : launch.stages)
    llvm::erase_if(stage.passes, [](sigma::gpu::Pass &pass) {
      Access load{&pass, pass.inputs.data(), 0, /*isStore=*/false},
          store{&pass, &pass.output, 0, /*isStore=*/true};
      return llvm::all_of(pass.kernel, isIdentity) && load.place->isShared &&
             store.place->isShared && load.coincides(store);
    });
  llvm::erase_if(launch.stages,
                 [](const Stage &stage) { return stage.passes.empty(); });
}

void sigma::gpu::assignSharedMemory(Launch &launch) {

  SmallVector<Allocation> vectors = getLifetimes(launch);
  launch.sharedReals = pack(vectors, widestAccess / launch.getRealBytes());
  for (const Access &access : launch.getAccesses())
    if (auto &[vector, isShared, address] = *access.place; isShared)
      address = address + vectors[vector].offset;
  for (auto [m, old] : llvm::enumerate(vectors))
    for (auto [n, next] : llvm::enumerate(vectors))
      if (old.end == next.begin && old.offset < next.offset + next.reals &&
          next.offset < old.offset + old.reals)
        launch.stages[next.begin].isBuffered |=
            !staysInPlace(launch, m, n, next.begin);
  removeIdleCopies(launch);
}
