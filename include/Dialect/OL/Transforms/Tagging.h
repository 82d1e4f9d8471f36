//===- Tagging.h - Asks for code for some hardware --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_TAGGING_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_TAGGING_H

#include "Dialect/OL/IR/OLOps.h"

namespace spiral::ol {

/// With less for each thread, starting and joining them costs what they save.
constexpr int64_t defaultGrain = 128 << 10;

/// A typical level-2 cache.
constexpr int64_t defaultCacheBytes = 512 << 10;

/// Raises the `ol.lanes` of `function`.
void allowLanes(Operation *function, int64_t lanes);

/// Tags the formula of `root` with `vec(lanes)`, and allows its function those.
void tagWithLanes(OpOperand &root, int64_t lanes);

/// Tags it with `cache(bytes)`, unless it fits.
void tagWithCache(OpOperand &root, int64_t bytes);

/// The bytes of the vectors of `root` that one process holds.
int64_t getLocalBytes(OpOperand &root);

/// As many of the `threads` as get `grain` of the `bytes` each.
inline int64_t limitThreads(int64_t threads, int64_t bytes,
                            int64_t grain = defaultGrain) {
  return grain > 0 ? std::clamp<int64_t>(bytes / grain, 1, threads) : threads;
}

/// Tags an applied formula with `smp`.
void tagWithThreads(OpOperand &root, int64_t threads);

/// Tags an applied formula with `gpu`, for blocks with so much shared memory.
void tagForGPU(OpOperand &root, int64_t sharedBytes);

/// Tags an applied formula with `stream`.
void tagForHardware(OpOperand &root, StreamAttr tag);

/// Tags an applied formula and its function with `tag`.
void tagWithRanks(OpOperand &root, MpiAttr tag);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_TAGGING_H
