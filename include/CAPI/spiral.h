/*===- spiral.h - Compile kernels at run time ---------------------*- C -*-===*\
|*
|* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
|*
\*===----------------------------------------------------------------------===*/

#ifndef SPIRAL_CAPI_SPIRAL_H
#define SPIRAL_CAPI_SPIRAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any number of threads may call these functions at once, also on one kernel.
 */

typedef struct SpiralKernel SpiralKernel;

/* Compiles a specification such as "DFT(1024)", or finds it in the disk cache.
 *
 * `options` is null, or a list that ends in null. It takes these flags of
 * spiral-compile: --type=, --vectorize=, --threads=, --cache=, --metric=,
 * --wisdom=, --rules=, --settings=, --rule-tree= and --in-place. Besides those,
 * --cache-dir= names the folder of the disk cache, or with no value none.
 *
 * On failure it returns null, and unless `error` is null sets it to a message
 * for spiralFreeMessage. On success it sets it to null. */
SpiralKernel *spiralCompile(const char *specification,
                            const char *const *options, char **error);

/* Both do nothing with null. No call of the kernel may be running. */
void spiralFreeKernel(SpiralKernel *kernel);
void spiralFreeMessage(char *message);

/* The kernel's function, to be cast to `void (*)(T *out, const T *in)`. Like
 * any generated kernel, it aborts if it cannot allocate its scratch. */
typedef void (*SpiralFunction)(void);
SpiralFunction spiralGetFunction(const SpiralKernel *kernel);

/* A kernel has one output, and so many arrays at most. */
#define SPIRAL_MAX_ARRAYS 16

/* Calls the kernel on `count` vectors that follow each other in each of the
 * `arrays`. Returns 0, or ENOMEM if there is no memory for the scratch. */
int spiralRun(const SpiralKernel *kernel, void *const *arrays, size_t count);

typedef struct SpiralArray {
  /* float32, float64, complex64, complex128, uint32 or uint64; for fixed point
   * int8, int16 or int32, with a last dimension of 2 for complex numbers. */
  const char *type;
  /* Its dimensions, the slowest first. A strided array is flat, with its gaps.
   */
  const int64_t *shape;
  size_t rank;
  size_t bytes;
} SpiralArray;

/* The output for n = 0, then each input, and after those null. */
const SpiralArray *spiralGetArray(const SpiralKernel *kernel, size_t n);

/* The prime of a kernel that computes with residues, or else 0. */
int64_t spiralGetModulus(const SpiralKernel *kernel);

/* Whether the kernel came from the disk cache. */
int spiralWasCached(const SpiralKernel *kernel);

#ifdef __cplusplus
}
#endif

#endif /* SPIRAL_CAPI_SPIRAL_H */
