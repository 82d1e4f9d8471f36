//===- Interface.h - The header of a generated library ------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_INTERFACE_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, performance-enum-size)

typedef double library_real;

/// Nothing is normalised. IDFT has the root exp(2πi/n), and DFT its inverse.
typedef enum { LIBRARY_TRANSFORMS } library_transform;

/// Strides count reals, and may be negative. The imaginary part of a complex
/// number follows its real part.
typedef struct {
  ptrdiff_t count, in_stride, out_stride;
} library_axis;

typedef struct {
  library_transform transform;
  /// The size n, and the strides between elements.
  library_axis axis;
  /// Batches, in any order. A count of 0 or 1 is no loop.
  library_axis loops[2];
  /// Whether each transform may overwrite its own input. It never may that of
  /// another. Without this, the input is never written.
  bool in_place;
} library_problem;

typedef enum {
  /// Chooses by a model of the costs. Tables beyond 512 KiB are left to
  /// the first execution.
  LIBRARY_ESTIMATE,
  /// Times the choices that the model ranks next.
  LIBRARY_MEASURE,
  /// Times more of them.
  LIBRARY_PATIENT
} library_effort;

/// Each field may be zero.
typedef struct {
  library_effort effort;
  /// Measuring stops after about this long.
  double seconds;
  /// Arrays to measure on, whose elements are overwritten. By default the
  /// planner allocates some.
  library_real *out, *in;
  /// What library_recipe gave for the same problem. That plan is rebuilt with
  /// no search, and there is none if the recipe does not fit.
  const char *recipe;
  /// With `parallel`, the plan may use so many threads.
  int threads;
  /// Calls work(data, 0) to work(data, count - 1), possibly at the same time,
  /// and returns when all have. Such calls are never nested.
  void (*parallel)(int count, void (*work)(void *data, int part), void *data);
  /// Uses no wider vectors than this.
  int vector_bits;
} library_options;

/// Any number of threads may plan at once, and execute one plan at once.
typedef struct library_plan library_plan;

/// Null if there is no such transform, or not enough memory. `options` may be
/// null.
library_plan *library_plan_problem(const library_problem *problem,
                                   const library_options *options);

/// The same for one contiguous vector, out of place.
library_plan *library_plan_vector(library_transform transform, ptrdiff_t n,
                                  library_effort effort);

/// The arrays need only a real's alignment.
void library_execute(const library_plan *plan, library_real *out,
                     const library_real *in);

/// `plan` may be null.
void library_destroy(library_plan *plan);

/// The plan's choices, as words of ASCII. They live as long as the plan.
const char *library_recipe(const library_plan *plan);

/// About how many cycles and floating-point operations one execution takes.
double library_cost(const library_plan *plan);
double library_flops(const library_plan *plan);

// NOLINTEND(readability-identifier-naming, performance-enum-size)

#ifdef __cplusplus
}
#endif

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_INTERFACE_H
