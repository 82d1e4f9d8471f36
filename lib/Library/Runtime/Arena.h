//===- Arena.h - Memory that is freed all at once -----------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_ARENA_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_ARENA_H

#include "Problem.h"

enum { LineBytes = 64 };

typedef struct Chunk {
  struct Chunk *next;
} Chunk;

typedef struct {
  Chunk *chunks;
  char *free;
  size_t left, total;
} Arena;

/// Returns null if there is no memory. It begins on a cache line, and is not
/// cleared.
static void *allocate(Arena *arena, ptrdiff_t count, size_t each) {
  if ((size_t)count > PTRDIFF_MAX / 2 / each)
    return NULL;
  size_t bytes = roundUp(larger(count * (ptrdiff_t)each, 1), LineBytes);
  if (bytes > arena->left) {
    size_t usual = arena->total < 16384 ? 2048 : 16384;
    size_t size = bytes > usual ? bytes : usual;
    Chunk *chunk = aligned_alloc(LineBytes, LineBytes + size);
    if (!chunk)
      return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->total += size;
    if (size == bytes)
      return (char *)chunk + LineBytes;
    arena->free = (char *)chunk + LineBytes;
    arena->left = size;
  }
  arena->left -= bytes;
  arena->free += bytes;
  return arena->free - bytes;
}

static void release(Arena arena) {
  while (arena.chunks) {
    Chunk *next = arena.chunks->next;
    free(arena.chunks);
    arena.chunks = next;
  }
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_ARENA_H
