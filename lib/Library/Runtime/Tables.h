//===- Tables.h - Tables in the order of access -------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_TABLES_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_TABLES_H

#include "Nodes.h"

/// The reals of one entry, for all lanes.
static ptrdiff_t entrySize(const BaseCase *base) {
  return (base->form == Rotations ? 4
          : base->form == Parts   ? 2
                                  : 1) *
         (ptrdiff_t)base->tableLanes;
}

/// Stores the entries of `count` iterations, in vectors that are `step` apart.
static void storeEntries(const BaseCase *base, const Complex *values,
                         ptrdiff_t count, Real *table, ptrdiff_t step) {
  ptrdiff_t lanes = base->tableLanes;
  for (ptrdiff_t lane = 0; lane < lanes; ++lane) {
    Real *at = table + (base->form == Parts ? lane : 2 * lane);
    ptrdiff_t j = lanes > 1 && base->order ? base->order[lane] : lane;
    if (base->form == Parts) {
      for (; j < count; j += lanes, at += step) {
        at[0] = (Real)values[j].re;
        at[lanes] = (Real)values[j].im;
      }
      continue;
    }
    for (; j < count; j += lanes, at += step) {
      at[0] = at[1] = (Real)values[j].re;
      at[2 * lanes] = (Real)-values[j].im;
      at[2 * lanes + 1] = (Real)values[j].im;
    }
  }
}

enum { EntriesAtOnce = 128 };

/// Fills the table for the iterations of one loop.
static void fillRow(const BaseCase *base, const Problem *problem,
                    const Axis *axis, ptrdiff_t step, const Entries *entries,
                    ptrdiff_t u, ptrdiff_t v, Real *table) {
  ptrdiff_t total = movesInTable(axis) ? axis->count : 1;
  if (base->form == Positions) {
    for (ptrdiff_t j = 0; j < total; ++j)
      memcpy(table + j * step, &entries->powers[u + j * axis->u],
             sizeof(uint32_t));
    return;
  }
  Complex values[EntriesAtOnce];
  for (ptrdiff_t j = 0; j < total; j += EntriesAtOnce)
    for (ptrdiff_t n = 0; n < base->entries; ++n) {
      ptrdiff_t count = smaller(total - j, EntriesAtOnce);
      ptrdiff_t i = base->from + n;
      computeEntries(entries, u + i * problem->element.u + j * axis->u,
                     v + i * problem->element.v + j * axis->v, axis, count,
                     values);
      storeEntries(base, values, count,
                   table + j / base->tableLanes * step + n * entrySize(base),
                   step);
    }
}

/// Fills the table that `node` gets from its caller, whose first element has
/// the coordinates (u, v).
static void fillTable(const Node *node, const Entries *entries, ptrdiff_t u,
                      ptrdiff_t v, Real *table) {
  for (const Link *link = node->links; link < node->links + node->linkCount;
       ++link) {
    const Position *at = &link->position;
    ptrdiff_t repeats = link->table || !link->node->tableSize ? 0
                        : link->tableStep ? at->repeats.count
                                          : 1;
    for (ptrdiff_t n = 0; n < repeats; ++n)
      fillTable(link->node, entries, u + at->u + n * at->repeats.u,
                v + at->v + n * at->repeats.v,
                table + link->offset + n * link->tableStep);
  }
  const Solution *solution = &node->solution;
  if (node->links)
    return;
  const Problem *problem = &node->problem;
  const Axis *inner = &problem->loops[solution->loop];
  const Axis *outer = &problem->loops[!solution->loop];
  const BaseCase *base = solution->base;
  if (!movesInTable(inner)) {
    fillRow(base, problem, outer, node->sweep.outer.table, entries, u, v,
            table);
    return;
  }
  for (ptrdiff_t n = 0; n < (movesInTable(outer) ? outer->count : 1); ++n)
    fillRow(base, problem, inner, node->sweep.inner.table, entries,
            u + n * outer->u, v + n * outer->v,
            table + n * node->sweep.outer.table);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_TABLES_H
