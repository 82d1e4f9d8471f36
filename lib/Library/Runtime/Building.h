//===- Building.h - From solutions to nodes -----------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_BUILDING_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_BUILDING_H

#include "Tables.h"

/// A table, and how to fill it.
typedef struct Table {
  struct Table *next;
  Real *reals;
  const Node *node;
  Source source;
  ptrdiff_t u, v;
  Entries entries;
  PowerTable *powers;
  /// The transform of a spectrum.
  const Node *transform;
} Table;

typedef struct {
  Search *search;
  Constants *constants;
  Parallel *parallel;
  Arena *arena;
  unsigned number;
  /// Each comes after those that filling it needs.
  Table *tables, **end;
  /// The reals of all tables, and of the scratch for filling them.
  ptrdiff_t tableReals, scratch;
} Builder;

static const Node *build(Builder *builder, Entry *entry);

static const Node *buildTransform(Builder *builder, const Source *source) {
  const Problem problem = {.step = source->step,
                           .inBlock = 1,
                           .outBlock = 1,
                           .threads = 1,
                           .element = {source->size, 2, 2},
                           .loops = {{.count = 1}, {.count = 1}}};
  Entry *entry = getEntry(builder->search, &problem);
  return entry && solve(builder->search, entry) < INFINITY
             ? build(builder, entry)
             : NULL;
}

/// The reals of the vectors of a spectrum, each on lines of its own.
static ptrdiff_t spectrumReals(const Source *source) {
  return roundUp(2 * source->size, LineBytes / sizeof(Real));
}

/// Gets all that filling `table` needs, which then cannot fail.
static bool prepare(Builder *builder, Table *table) {
  const Source *source = &table->source;
  Entries *entries = &table->entries;
  entries->isMean = source->isMean;
  if (source->prime) {
    table->powers = getPowers(builder->constants, source->prime);
    if (!table->powers)
      return false;
  }
  if (source->kind == Indices)
    return true;
  entries->roots = getRoots(builder->constants, source->order,
                            source->kind == Spectrum ? source->size : 1);
  if (!entries->roots || source->kind == Roots)
    return entries->roots;
  table->transform = buildTransform(builder, source);
  if (table->transform)
    builder->scratch = larger(builder->scratch, 2 * spectrumReals(source) +
                                                    table->transform->scratch);
  return table->transform;
}

static void fillTables(const Table *table, Real *scratch) {
  for (; table; table = table->next) {
    Entries entries = table->entries;
    entries.powers = table->powers ? computePowers(table->powers) : NULL;
    const Source *source = &table->source;
    if (table->transform) {
      Real *taps = scratch, *spectrum = taps + spectrumReals(source);
      const BaseCase plain = {.form = Parts, .entries = 1, .tableLanes = 1};
      const Axis all = {source->size, .u = source->u.stride,
                        .v = source->v.stride};
      fillRow(&plain, &table->transform->problem, &all, 2, &entries,
              source->u.offset, source->v.offset, taps);
      const Sweep *sweep = &table->transform->sweep;
      sweep->run(sweep, spectrum, taps, taps, spectrum + spectrumReals(source));
      entries.stored = spectrum;
    }
    fillTable(table->node, &entries, table->u, table->v, table->reals);
  }
}

/// The table of `node` for a call that brings its own source.
static const Real *getTable(Builder *builder, const Node *node,
                            const Subproblem *part) {
  const Position *at = &part->position;
  for (const Table *known = builder->tables; known; known = known->next)
    if (known->node == node && known->u == at->u && known->v == at->v &&
        memcmp(&known->source, &part->source, sizeof(Source)) == 0)
      return known->reals;
  Real *reals = allocate(builder->arena, node->tableSize, sizeof(Real));
  Table *table = allocate(builder->arena, 1, sizeof *table);
  if (!reals || !table)
    return NULL;
  *table = (Table){NULL, reals, node, part->source, at->u, at->v};
  if (!prepare(builder, table))
    return NULL;
  *builder->end = table;
  builder->end = &table->next;
  builder->tableReals += node->tableSize;
  return reals;
}

static void buildSweep(const Problem *problem, const Solution *solution,
                       Node *node) {
  const BaseCase *base = solution->base;
  const Axis *inner = &problem->loops[solution->loop];
  const Axis *outer = &problem->loops[!solution->loop];
  ptrdiff_t lanes = base->lanes, vectors = inner->count / lanes;
  ptrdiff_t chunk = base->entries * entrySize(base);
  ptrdiff_t row = movesInTable(inner) ? chunk * vectors : chunk;
  node->sweep = (Sweep){base->run,
                        problem->element.in,
                        problem->element.out,
                        {vectors, inner->in, inner->out, inner->inShear,
                         inner->outShear, movesInTable(inner) ? chunk : 0},
                        {outer->count, outer->in, outer->out, outer->inShear,
                         outer->outShear, movesInTable(outer) ? row : 0}};
  node->tableSize = roundUp(movesInTable(outer) ? row * outer->count : row,
                            LineBytes / sizeof(Real));
  node->scratch = roundUp(base->scratch, LineBytes / sizeof(Real));
  node->flops = base->flops * (double)vectors * (double)outer->count;
}

static bool buildLink(Builder *builder, const Subproblem *part, Node *node,
                      Link *link) {
  const Node *callee = getEntry(builder->search, &part->problem)->node;
  *link = (Link){callee, part->position};
  const Axis *repeats = &part->position.repeats;
  node->flops += callee->flops * (double)repeats->count;
  node->scratch = larger(node->scratch, callee->scratch);
  if (!callee->tableSize)
    return true;
  if (part->source.kind != Inherited)
    return (link->table = getTable(builder, callee, part));
  link->offset = node->tableSize;
  link->tableStep = movesInTable(repeats) ? callee->tableSize : 0;
  node->tableSize += callee->tableSize + link->tableStep * (repeats->count - 1);
  return true;
}

/// Its callees have been built.
__attribute__((noinline)) static bool
buildLinks(Builder *builder, const Entry *entry, Node *node) {
  Derivation derivation;
  derive(builder->search->catalogue->steps, &entry->problem, &entry->solution,
         &derivation);
  bool isShared = entry->solution.method == ByThreads;
  Link links[MostCalls];
  ptrdiff_t most = 0;
  for (int n = 0; n < derivation.count; ++n) {
    if (!buildLink(builder, &derivation.parts[n], node, &links[n]))
      return false;
    most += 1 + links[n].node->linkCount;
  }
  node->links = allocate(builder->arena, most, sizeof(Link));
  if (!node->links)
    return false;
  for (int n = 0; n < derivation.count; ++n)
    if (!isShared && isMereList(&links[n]))
      appendInlined(node, &links[n]);
    else
      node->links[node->linkCount++] = links[n];
  node->sweep.run = isShared ? runShares : runLinks;
  node->parallel = builder->parallel;
  node->ownScratch = derivation.scratch;
  node->scratch = isShared ? node->scratch * countShares(node)
                           : node->scratch + node->ownScratch;
  return true;
}

/// The node of a solved problem. Null only for lack of memory.
static const Node *build(Builder *builder, Entry *entry) {
  if (entry->build == builder->number)
    return entry->node;
  Callees callees;
  findCallees(builder->search, &entry->problem, &entry->solution, &callees);
  for (int n = 0; n < callees.count; ++n)
    if (!build(builder, callees.entries[n]))
      return NULL;
  Node *node = allocate(builder->arena, 1, sizeof *node);
  if (!node)
    return NULL;
  *node = (Node){.problem = entry->problem, .solution = entry->solution};
  if (entry->solution.method == ByBaseCase)
    buildSweep(&entry->problem, &entry->solution, node);
  else if (!buildLinks(builder, entry, node))
    return NULL;
  entry->build = builder->number;
  return entry->node = node;
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_BUILDING_H
