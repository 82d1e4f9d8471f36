//===- Solutions.h - The ways to solve a problem ------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_RUNTIME_SOLUTIONS_H
#define SPIRAL_LIB_LIBRARY_RUNTIME_SOLUTIONS_H

#include "Derivation.h"
#include "Numbers.h"

typedef struct Visitor {
  void (*visit)(struct Visitor *, const Solution *);
  const Catalogue *catalogue;
  const Problem *problem;
  /// The widest vectors, and the most choices for a rule.
  int bits, breadth;
} Visitor;

static bool fitsStride(int16_t wanted, ptrdiff_t stride) {
  return wanted == Any || wanted == stride;
}

static bool fitsSide(const Side *side, ptrdiff_t stride, ptrdiff_t lane,
                     ptrdiff_t shear, ptrdiff_t block) {
  return fitsStride(side->stride, stride) && fitsStride(side->lane, lane) &&
         fitsStride(side->shear, shear) && side->block == block;
}

/// Whether `base` can run its lanes `along` that loop, whatever their number.
static bool fitsBaseCase(const BaseCase *base, const Problem *problem,
                         int along) {
  const Axis *element = &problem->element, *loop = &problem->loops[along],
             *other = &problem->loops[!along];
  return fitsSide(&base->in, element->in, loop->in, loop->inShear,
                  problem->inBlock) &&
         fitsSide(&base->out, element->out, loop->out, loop->outShear,
                  problem->outBlock) &&
         (!base->hasOneStride || element->in == element->out) &&
         !(base->isKernel && problem->inPlace) &&
         (base->in.stride == Any || !other->inShear) &&
         (base->out.stride == Any || !other->outShear) &&
         (base->tableStep == Any ||
          (base->tableStep != 0) == movesInTable(loop));
}

/// The first base case that is not before those for `problem`.
static const BaseCase *findBaseCases(const BaseCases *cases,
                                     const Problem *problem) {
  const BaseCase *first = cases->all;
  for (int count = cases->count; count > 0;) {
    const BaseCase *middle = first + count / 2;
    bool isBefore = middle->step != problem->step
                        ? middle->step < problem->step
                        : middle->size < problem->element.count;
    first = isBefore ? middle + 1 : first;
    count = isBefore ? count - count / 2 - 1 : count / 2;
  }
  return first;
}

/// Returns whether one of them fits. What fills no vector is another problem.
static bool visitBaseCases(Visitor *visitor, const BaseCases *cases) {
  const Problem *problem = visitor->problem;
  bool hasAny = false;
  for (const BaseCase *base = findBaseCases(cases, problem);
       base < cases->all + cases->count && base->step == problem->step &&
       base->size == problem->element.count;
       ++base)
    for (int loop = 0; loop < (base->lanes > 1 ? 2 : 1); ++loop) {
      ptrdiff_t count = problem->loops[loop].count;
      if (count < base->lanes || !fitsBaseCase(base, problem, loop))
        continue;
      hasAny |= !base->isKernel;
      Solution solution = {ByBaseCase, loop, base};
      if (base->isKernel && count > 1)
        solution = (Solution){ByPieces, problem->loops[1].count > 1, .size = 1};
      else if (count % base->lanes != 0)
        solution =
            (Solution){ByPieces, loop, .size = count - count % base->lanes};
      visitor->visit(visitor, &solution);
    }
  return hasAny;
}

static void visitFormats(Visitor *visitor, Solution solution) {
  const Problem *problem = visitor->problem;
  for (const BaseCases *const *cases = visitor->catalogue->widths;
       *cases && (*cases)->bits <= visitor->bits; ++cases) {
    solution.block = (*cases)->block;
    if (problem->outBlock > 1 ? solution.block == problem->outBlock
                              : problem->element.count % solution.block == 0)
      visitor->visit(visitor, &solution);
  }
}

/// Scratch follows the order of the output, or may follow that of the input.
static void visitLayouts(Visitor *visitor, Solution solution) {
  const Problem *problem = visitor->problem;
  bool acrossInput = runsAcrossInput(problem);
  solution.interleavesLoop = runsAcrossOutput(problem);
  // The first pass of a convolution can as well transpose, which leaves a long
  // one the same contiguous transforms whatever the loop.
  bool convolves =
      solution.rule->offer == IfPrime || solution.rule->offer == Lengths;
  if (convolves)
    solution.interleavesLoop = problem->loops[0].count >= 4 &&
                               (solution.interleavesLoop ||
                                (acrossInput && problem->element.count <= 128));
  visitFormats(visitor, solution);
  if (convolves || solution.interleavesLoop || !acrossInput)
    return;
  solution.interleavesLoop = true;
  visitFormats(visitor, solution);
}

/// The output holds vectors between stages unless it is the input. If it has
/// gaps, scratch may be better.
static void visitPlacements(Visitor *visitor, Solution solution) {
  const Problem *problem = visitor->problem;
  if (!problem->inPlace)
    visitLayouts(visitor, solution);
  solution.usesScratch = true;
  if (problem->inPlace ||
      problem->element.out != visitor->catalogue->steps[problem->step].outParts)
    visitLayouts(visitor, solution);
}

static void visitRules(Visitor *visitor) {
  const Catalogue *catalogue = visitor->catalogue;
  const Problem *problem = visitor->problem;
  ptrdiff_t choices[MostChoices];
  for (const Rule *rule = catalogue->steps[problem->step].rules; rule->name;
       ++rule) {
    int count = listChoices(rule->offer, catalogue->radices,
                            problem->element.count, visitor->breadth, choices);
    for (int n = 0; n < count; ++n)
      visitPlacements(visitor,
                      (Solution){ByRule, .rule = rule, .size = choices[n]});
  }
}

static void visitThreads(Visitor *visitor) {
  const Problem *problem = visitor->problem;
  for (int loop = 0; loop < 2; ++loop) {
    const Axis *axis = &problem->loops[loop];
    // Only the last piece may have strides of its own.
    ptrdiff_t threads = axis->inShear || axis->outShear ? 2 : problem->threads;
    ptrdiff_t size = (axis->count + threads - 1) / threads;
    // Shares that are long enough hold whole vectors of any width.
    enum { MostLanes = 16 };
    if (size > 2 * (ptrdiff_t)MostLanes || (size > MostLanes && size % 4 != 0))
      size = roundUp(size, MostLanes);
    if (size < axis->count &&
        !((axis->inShear || axis->outShear) && 2 * size == axis->count))
      visitor->visit(visitor, &(Solution){ByThreads, loop, .size = size});
  }
}

/// A rule takes one loop into its steps, where that fills their vectors or
/// saves calls. Other loops stay outside, whole or in pieces that fit the
/// cache.
static void visitRecursions(Visitor *visitor) {
  const Problem *problem = visitor->problem;
  ptrdiff_t count = problem->loops[0].count;
  if (problem->loops[1].count > 1) {
    visitor->visit(visitor, &(Solution){ByPieces, 1, .size = 1});
    return;
  }
  bool isAcross = runsAcrossInput(problem) || runsAcrossOutput(problem);
  bool takesLoop = isAcross || problem->element.count <= 64;
  if (count > 1 && !isAcross)
    visitor->visit(visitor, &(Solution){ByPieces, .size = 1});
  ptrdiff_t least = LineBytes / sizeof(Real);
  for (ptrdiff_t size = least;
       takesLoop && count > 4 * least && size <= 4 * least; size *= 2)
    visitor->visit(visitor, &(Solution){ByPieces, .size = size});
  if (count == 1 ||
      (takesLoop && (count <= 4 * least || problem->element.count <= 16)) ||
      (isAcross && problem->threads > 1))
    visitRules(visitor);
}

static void visitSolutions(Visitor *visitor) {
  const Catalogue *catalogue = visitor->catalogue;
  const Problem *problem = visitor->problem;
  bool hasBaseCase = false;
  for (const BaseCases *const *cases = catalogue->widths;
       *cases && (*cases)->bits <= visitor->bits; ++cases)
    hasBaseCase |= visitBaseCases(visitor, *cases);
  if (problem->threads > 1)
    visitThreads(visitor);
  // No base case takes blocks apart for a rule.
  if (catalogue->steps[problem->step].rules->name && problem->inBlock == 1 &&
      !(hasBaseCase && problem->loops[0].count > 1))
    visitRecursions(visitor);
}

/// One word, by which a recipe names `solution`.
static void spell(const Solution *solution, char *word, size_t size) {
  if (solution->method == ByBaseCase)
    snprintf(word, size, "%s:%d", solution->base->name, solution->loop);
  else if (solution->method == ByRule)
    snprintf(word, size, "%s:%td:%d%s%s", solution->rule->name, solution->size,
             solution->block, solution->usesScratch ? "s" : "",
             solution->interleavesLoop ? "i" : "");
  else
    snprintf(word, size, "%s:%d:%td",
             solution->method == ByPieces ? "loop" : "threads", solution->loop,
             solution->size);
}

#endif // SPIRAL_LIB_LIBRARY_RUNTIME_SOLUTIONS_H
