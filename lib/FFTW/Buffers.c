//===- Buffers.c - Scratch memory that threads borrow ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Buffers.h"

#include <sched.h>
#include <stdatomic.h>

struct Buffers {
  ptrdiff_t reals;
  int threads;
  struct {
    _Alignas(CacheLineBytes) _Atomic(Real *) buffer;
  } spares[];
};

Buffers *createBuffers(ptrdiff_t reals, int threads) {
  Buffers *buffers =
      API(malloc)(sizeof(Buffers) + threads * sizeof buffers->spares[0]);
  Real *first = API(alloc_real)(reals);
  if (!buffers || !first) {
    API(free)(buffers);
    API(free)(first);
    return NULL;
  }
  buffers->reals = reals;
  buffers->threads = threads;
  atomic_init(&buffers->spares[0].buffer, first);
  for (int i = 1; i < threads; ++i)
    atomic_init(&buffers->spares[i].buffer, NULL);
  return buffers;
}

void destroyBuffers(Buffers *buffers) {
  for (int i = 0; buffers && i < buffers->threads; ++i)
    API(free)(atomic_load(&buffers->spares[i].buffer));
  API(free)(buffers);
}

ptrdiff_t bufferLength(const Buffers *buffers) { return buffers->reals; }

Real *borrowBuffer(Buffers *buffers, int thread) {
  for (;; thread = (thread + 1) % buffers->threads) {
    Real *buffer = atomic_exchange(&buffers->spares[thread].buffer, NULL);
    if (!buffer)
      buffer = API(alloc_real)(buffers->reals);
    if (buffer)
      return buffer;
    sched_yield();
  }
}

void returnBuffer(Buffers *buffers, int thread, Real *buffer) {
  API(free)(atomic_exchange(&buffers->spares[thread].buffer, buffer));
}
