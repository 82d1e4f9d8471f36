//===- BaseCase.h - What the planner knows of base cases ----------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_BASECASE_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_BASECASE_H

#include "Interface.h"

#include <stdint.h>

// With LIBRARY_VECTOR_BITS, the compiler's own flags decide the instructions,
// and vectors up to that width are used without asking the processor.
#if defined __x86_64__ && !defined LIBRARY_VECTOR_BITS
#define WIDEST_BITS 512
#define TARGET(features) __attribute__((target(features)))
#elif defined LIBRARY_VECTOR_BITS
#define WIDEST_BITS LIBRARY_VECTOR_BITS
#define TARGET(features)
#else
#define WIDEST_BITS 128
#define TARGET(features)
#endif

// Otherwise a compiler may keep a pointer for each element, and spill them all.
#define HIDE(pointer) __asm__("" : "+r"(pointer))

// Only with a frame pointer does LLVM align the slots that it spills vectors
// to. Otherwise, for every other caller, half of them straddle lines.
#define ALIGN_SPILLS() __asm__("" : : "r"(__builtin_frame_address(0)))

typedef library_real Real;

/// What each iteration of a loop adds to the pointers. It adds the shears to
/// the strides between elements, as when one element moves up and the other
/// down.
typedef struct {
  ptrdiff_t count, in, out, inShear, outShear, table;
} Loop;

typedef struct Sweep Sweep;
typedef void Run(const Sweep *, Real *out, const Real *in, const Real *table,
                 Real *scratch);

/// A base case in two loops. The inner one counts vectors.
struct Sweep {
  Run *run;
  ptrdiff_t inStride, outStride;
  Loop inner, outer;
};

/// How a base case wants each entry of its table.
typedef enum {
  NoTable,
  /// The real parts of all lanes, and then the imaginary parts.
  Parts,
  /// (re, re) for each lane, and then (-im, im).
  Rotations,
  /// A uint32_t, by which an element's stride is multiplied.
  Positions
} TableForm;

__attribute__((unused)) static inline ptrdiff_t getPosition(const Real *entry) {
  uint32_t position;
  __builtin_memcpy(&position, entry, sizeof position);
  return position;
}

/// In place of a stride that a base case takes as a parameter.
enum { Any = INT16_MIN };

/// The strides between elements, and between the lanes of a vector. With a
/// `block` of ν, each ν complex numbers lie as their real parts and then their
/// imaginary parts.
typedef struct {
  int16_t stride, lane, shear, block, elements;
} Side;

typedef struct {
  Run *run;
  const char *name;
  int16_t step, size, lanes;
  Side in, out;
  /// Whether both sides have one stride.
  bool hasOneStride;
  /// A kernel has no loops, and may store before it has loaded everything.
  bool isKernel;
  bool prefetches;
  TableForm form;
  /// The table has `entries` from element `from` on, for so many lanes. Each
  /// vector moves on by `tableStep`.
  int16_t from, entries, tableLanes, tableStep;
  /// Which iteration each lane runs, or null if they are in order.
  const uint8_t *order;
  /// Of one vector.
  float cycles, flops;
  /// The reals of scratch that a kernel needs.
  int scratch;
} BaseCase;

/// Those for one width of vectors, sorted by step and size.
typedef struct {
  const BaseCase *all;
  int count, bits;
  /// The ν of its blocks, or 1.
  int block;
} BaseCases;

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_BASECASE_H
