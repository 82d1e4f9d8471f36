//===- Variants.cpp - Which base cases a library has ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variants.h"

using namespace spiral;
using namespace spiral::library;

static int64_t partsOf(bool isComplex) { return isComplex ? 2 : 1; }

/// Lanes that are neighbours on both sides, as in A ⊗ I.
static Variant acrossColumns(Variant variant, const Signature &signature) {
  variant.name = "columns";
  variant.in.lane = partsOf(signature.isComplexIn);
  variant.out.lane = partsOf(signature.isComplexOut);
  return variant;
}

/// The variants that the calls of a recursion have, if they begin with
/// contiguous vectors or with columns.
static void addRecursive(const Variant &any, const Signature &signature,
                         int64_t block, std::vector<Variant> &variants) {
  int64_t parts = partsOf(signature.isComplexIn);
  auto add = [&](Variant variant, StringRef name, Side in, Side out) {
    variant.name = name;
    variant.in = in;
    variant.out = out;
    variant.hasVectorTable = signature.from.has_value();
    variants.push_back(std::move(variant));
  };
  Side across = {.lane = parts}, along = {.stride = parts};
  if (signature.from == 1) {
    Variant twiddling = any;
    twiddling.hasOneStride = true;
    add(twiddling, "twiddles", across, across);
    Side blocks = {.lane = parts, .block = block};
    twiddling.splitsParts = true;
    if (block > 1) {
      add(twiddling, "blocks", blocks, blocks);
      add(twiddling, "unblocking", blocks, across);
    }
    return;
  }
  if (parts == 1)
    return;
  add(any, "transposing", across, along);
  if (block == 1 || any.size % block != 0)
    return;
  Side blocks = {.stride = parts, .block = block};
  Variant leaf = any;
  add(leaf, "blocking", across, blocks);
  // Twice the lanes take whole lines of an input that is far away.
  leaf.splitsParts = true;
  add(leaf, "parting", across, blocks);
  leaf.prefetches = true;
  add(leaf, "prefetching", across, blocks);
}

static void
forEachCall(const Closure &closure, size_t step,
            function_ref<void(const Call &, ol::FamilyType)> visit) {
  for (const Step &caller : closure.steps)
    for (const Expansion &expansion : caller.expansions)
      for (const Expansion::Stage &stage : expansion.stages)
        for (const Call &call : stage.calls)
          if (call.step == step)
            visit(call, stage.type);
}

/// The side of a pass along its own loop, in a contiguous vector.
static std::optional<Side> alongLoop(const Access &access, bool isComplex) {
  auto inReals = [&](const Polynomial &x) {
    return (x * partsOf(isComplex)).asConstant();
  };
  if (!inReals(access.step) || !inReals(access.shear))
    return std::nullopt;
  return Side{inReals(access.stride), inReals(access.step),
              *inReals(access.shear)};
}

static void addPass(const Closure &closure, const Variant &any,
                    std::vector<Variant> &variants) {
  const Signature &signature = closure.steps[any.step].signature;
  variants.push_back(acrossColumns(any, signature));
  std::vector<Variant> own;
  forEachCall(closure, any.step, [&](const Call &call, ol::FamilyType type) {
    std::optional<Side> in = alongLoop(call.in, type.getComplexInput());
    std::optional<Side> out = alongLoop(call.out, type.getComplexOutput());
    bool looksUp = call.prime != 0;
    if (!in || !out || (out->lane == 0 && !looksUp))
      return;
    Variant variant = any;
    variant.in = *in;
    variant.out = *out;
    variant.hasVectorTable = signature.from || looksUp;
    variant.hasLanes = !looksUp;
    if (llvm::is_contained(own, variant))
      return;
    own.push_back(variant);
    // Apart, the entries of a table take half the memory.
    variant.splitsParts = true;
    if (signature.kernels.size() == 1 && signature.from)
      own.push_back(variant);
  });
  for (auto [n, variant] : llvm::enumerate(own)) {
    variant.name = "along" + std::to_string(n);
    variants.push_back(variant);
  }
}

/// The base cases of a transform that has no recursion only spare small sizes
/// the passes around another transform.
static bool isBaseSize(const Closure &closure, const Step &step, int64_t n,
                       const LibraryOptions &options) {
  if (n == 1)
    return !step.signature.from;
  return (n == 2 || llvm::is_contained(options.radices, n)) &&
         (closure.isRecursive(step) || n <= 16);
}

static void addTransform(const Closure &closure, size_t number,
                         const LibraryOptions &options, int64_t bits,
                         std::vector<Variant> &variants) {
  const Step &step = closure.steps[number];
  const Signature &signature = step.signature;
  bool isRecursive = closure.isRecursive(step);
  bool isFourier =
      isRecursive || signature.isComplexIn != signature.isComplexOut;
  for (int64_t n :
       llvm::seq_inclusive<int64_t>(1, LibraryOptions::largestKernel)) {
    bool isKernel =
        isFourier && !signature.from && llvm::is_contained(options.kernels, n);
    bool isBase = isBaseSize(closure, step, n, options);
    if ((!isKernel && !isBase) || !getInstance(signature.transform, n))
      continue;
    Variant any{number, n};
    if (isKernel)
      variants.push_back({.step = number,
                          .size = n,
                          .name = "kernel",
                          .in = {partsOf(signature.isComplexIn)},
                          .out = {partsOf(signature.isComplexOut)},
                          .hasLanes = false,
                          .isKernel = true});
    if (isBase && bits == 128)
      variants.push_back(
          {.step = number, .size = n, .name = "any", .hasLanes = false});
    // An odd leaf of a convolution would leave its twiddles without whole
    // vectors.
    if (!isBase || n == 1 || (signature.from == 0 && n % 2 != 0))
      continue;
    // Batches of cosine transforms are mostly of powers of two.
    if (!isFourier && !llvm::isPowerOf2_64(n))
      continue;
    variants.push_back(acrossColumns(any, signature));
    Side in = {partsOf(signature.isComplexIn)},
         out = {partsOf(signature.isComplexOut)};
    if (!signature.from && n <= 20)
      variants.push_back({number, n, "rows", in, out});
    if (isRecursive)
      addRecursive(any, signature, getBlock(closure.real, bits), variants);
  }
}

std::vector<Variant> library::listVariants(const Closure &closure,
                                           const LibraryOptions &options,
                                           int64_t bits) {
  std::vector<Variant> variants;
  for (auto [number, step] : llvm::enumerate(closure.steps)) {
    if (!step.signature.transform.empty()) {
      addTransform(closure, number, options, bits, variants);
      continue;
    }
    Variant any{number, 1};
    forEachCall(closure, number, [&](const Call &call, ol::FamilyType) {
      any.shears |= call.in.shear != 0 || call.out.shear != 0;
    });
    if (bits == 128)
      variants.push_back({.step = number,
                          .size = 1,
                          .name = "any",
                          .hasLanes = false,
                          .shears = any.shears});
    addPass(closure, any, variants);
  }
  return variants;
}
