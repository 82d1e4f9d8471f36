//===- Nodes.h - Running a plan -----------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_NODES_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_NODES_H

#include "Roots.h"
#include "Search.h"

typedef void Parallel(int count, void (*work)(void *, int), void *data);

/// A call of a node from another.
typedef struct {
  const Node *node;
  Position position;
  /// Its own table, or null if that lies at `offset` in the caller's.
  const Real *table;
  ptrdiff_t offset, tableStep;
} Link;

/// A solved problem: a base case, or else a list of calls.
struct Node {
  Sweep sweep;
  Link *links;
  int linkCount;
  /// The reals of scratch that it needs itself, and with its calls.
  ptrdiff_t ownScratch, scratch;
  /// The reals of the table that it gets from its caller.
  ptrdiff_t tableSize;
  Parallel *parallel;
  double flops;
  Problem problem;
  Solution solution;
};

static inline void runLink(const Link *link, ptrdiff_t repeat,
                           Real *const *places, const Real *table,
                           Real *scratch) {
  const Position *at = &link->position;
  const Sweep *sweep = &link->node->sweep;
  sweep->run(sweep, places[at->to] + at->out + repeat * at->repeats.out,
             places[at->from] + at->in + repeat * at->repeats.in,
             (link->table ? link->table : table) + link->offset +
                 repeat * link->tableStep,
             scratch);
}

static void runLinks(const Sweep *sweep, Real *out, const Real *in,
                     const Real *table, Real *scratch) {
  const Node *node = (const Node *)sweep;
  Real *const places[] = {(Real *)in, out, scratch};
  scratch += node->ownScratch;
  for (const Link *link = node->links; link < node->links + node->linkCount;
       ++link) {
    runLink(link, 0, places, table, scratch);
    for (ptrdiff_t repeat = 1; repeat < link->position.repeats.count; ++repeat)
      runLink(link, repeat, places, table, scratch);
  }
}

typedef struct {
  const Node *node;
  Real *places[3];
  const Real *table;
} Job;

static ptrdiff_t countShares(const Node *node) {
  return node->links[0].position.repeats.count + node->linkCount - 1;
}

static void runShare(void *data, int share) {
  const Job *job = data;
  const Node *node = job->node;
  bool isRest = share == node->links[0].position.repeats.count;
  runLink(&node->links[isRest], isRest ? 0 : share, job->places, job->table,
          job->places[Scratch] + node->scratch / countShares(node) * share);
}

static void runShares(const Sweep *sweep, Real *out, const Real *in,
                      const Real *table, Real *scratch) {
  Job job = {(const Node *)sweep, {(Real *)in, out, scratch}, table};
  job.node->parallel((int)countShares(job.node), runShare, &job);
}

/// Whether `link` runs a list of calls once, which may then take its place.
static bool isMereList(const Link *link) {
  return link->node->sweep.run == runLinks && !link->node->ownScratch &&
         link->position.repeats.count == 1;
}

static void appendInlined(Node *node, const Link *link) {
  const Position *outer = &link->position;
  for (int n = 0; n < link->node->linkCount; ++n) {
    Link inner = link->node->links[n];
    Position *at = &inner.position;
    at->in += at->from == Input ? outer->in : outer->out;
    at->from = at->from == Input ? outer->from : outer->to;
    at->out += outer->out;
    at->to = outer->to;
    if (!inner.table) {
      inner.table = link->table;
      inner.offset += link->offset;
      at->u += outer->u;
      at->v += outer->v;
    }
    node->links[node->linkCount++] = inner;
  }
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_NODES_H
