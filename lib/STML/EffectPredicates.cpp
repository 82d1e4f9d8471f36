//===- EffectPredicates.cpp - Conditions on reads, writes and loops -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Question.h"

using namespace spiral;
using namespace spiral::stml;

//===----------------------------------------------------------------------===//
// Reads and writes
//===----------------------------------------------------------------------===//

static Truth without(const Question &q, MaybeClash clash) {
  if (!clash)
    return Truth::Yes;
  return q.doubt([&] {
    if (!clash->second)
      return clash->first->text == "#"
                 ? "a directive, a macro or a local type is in the way"
                 : "control may pass in or out at " +
                       q.attempt.quote(*clash->first);
    return q.attempt.quote(*clash->first) + " and " +
           q.attempt.quote(*clash->second) + " may touch the same memory";
  });
}

/// The effects of an argument, where an lvalue counts as written.
static c::Effects asWritten(const Question &q, size_t n) {
  c::Effects effects = q.getEffects(n);
  if (q.isCode(n) || !c::isLValue(q.getOne(n)))
    return effects;
  const Term &lvalue = q.getOne(n);
  if (lvalue.type->kind != c::Type::Kind::Array)
    effects.accesses.back().isWrite = true;
  else if (lvalue.variable)
    effects.accesses.push_back(
        {&lvalue, {.variable = lvalue.variable, .isExact = false}, true, true});
  else
    effects.unknowns.push_back(&lvalue);
  return effects;
}

/// Which argument acts on the other: the statements, or else `usual`.
static size_t getActor(const Question &q, size_t usual) {
  return q.isCode(0) ? 0 : q.isCode(1) ? 1 : usual;
}

static Truth isPure(const Question &q) {
  c::Effects effects = q.getEffects(0);
  if (effects.isPure())
    return Truth::Yes;
  for (const c::Access &access : effects.accesses)
    if (access.isWrite)
      return q.doubt(
                 [&] { return q.attempt.quote(*access.node) + " is written"; }),
             Truth::No;
  return q.doubt([&] {
    return "the effects of " +
           q.attempt.quote(effects.unknowns.empty() ? *effects.jumps[0]
                                                    : *effects.unknowns[0]) +
           " are unknown";
  });
}

template <size_t UsualActor>
static Truth writesNothingOf(const Question &q) {
  if (q.arguments.size() == 1)
    return isPure(q);
  size_t actor = getActor(q, UsualActor);
  c::Effects subject =
      q.isCode(!actor) ? q.getEffects(!actor) : asWritten(q, !actor);
  return without(q, q.attempt.shop.analysis.findClash(q.getEffects(actor),
                                                      Analysis::Write, subject,
                                                      Analysis::Read));
}

static Truth readsNothingOf(const Question &q) {
  size_t actor = getActor(q, 1);
  return without(q, q.attempt.shop.analysis.findClash(
                        q.getEffects(actor), Analysis::Read,
                        asWritten(q, !actor), Analysis::Write));
}

static Truth touchesNothingOf(const Question &q) {
  Truth truth = writesNothingOf<1>(q);
  return truth == Truth::Yes ? readsNothingOf(q) : truth;
}

template <size_t Writer>
static Truth hasNoFlow(const Question &q) {
  return without(q, q.attempt.shop.analysis.findClash(
                        asWritten(q, Writer), Analysis::Write,
                        q.getEffects(!Writer), Analysis::Read));
}

static Truth commute(const Question &q) {
  if (q[0].empty() || q[1].empty())
    return Truth::Yes;
  c::Effects a = q.getEffects(0), b = q.getEffects(1);
  Analysis &analysis = q.attempt.shop.analysis;
  MaybeClash clash =
      analysis.findClash(a, Analysis::Write, b, Analysis::Either);
  return without(
      q, clash ? clash
               : analysis.findClash(a, Analysis::Read, b, Analysis::Write));
}

static Truth reads(const Question &q) {
  bool isRead =
      llvm::any_of(q.getEffects(1).accesses, [&](const c::Access &access) {
        return access.isRead && areEqual(as(*access.node), q.getOne(0));
      });
  return isRead                            ? Truth::Yes
         : readsNothingOf(q) == Truth::Yes ? Truth::No
                                           : Truth::Unknown;
}

static Truth hasFixedAddress(const Question &q) {
  c::Effects whole = asWritten(q, 0), address = whole;
  if (!c::isLValue(q.getOne(0)) || whole.accesses.empty())
    return Truth::No;
  address.accesses.pop_back();
  return without(q, q.attempt.shop.analysis.findClash(whole, Analysis::Write,
                                                      address, Analysis::Read));
}

static bool isDead(const Attempt &attempt, const c::Variable &variable) {
  if (!variable.isAutomatic || variable.escapes || variable.isReference ||
      !attempt.site[0]->isStatement())
    return false;
  // The site itself may run again.
  return !readsOldValue(attempt.site, variable) &&
         !readsOldValue(attempt.state.children, variable, attempt.site) &&
         !attempt.window.isLiveOutside(variable);
}

static Truth isDeadAfterSite(const Question &q) {
  const c::Variable *variable = q.getOne(0).variable;
  if (variable && isDead(q.attempt, *variable))
    return Truth::Yes;
  return q.doubt(
      [&] { return q.attempt.quote(q.getOne(0)) + " may be read later"; });
}

static Truth isSafeBefore(const Question &q) {
  if (!mayTrap(q.getOne(0)) ||
      (q.arguments.size() > 1 && isAlwaysEvaluated(q.getOne(0), q.getOne(1))))
    return Truth::Yes;
  return q.doubt([&] {
    return q.attempt.quote(q.getOne(0)) +
           " may fault where it was not evaluated";
  });
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The first loop of the pattern whose counter is argument `n`.
static const Term *findLoop(const Question &q, size_t n) {
  for (const Term *loop : q.attempt.loops)
    if (auto header = Header::match(*loop);
        header && header->counter == q.getOne(n).variable)
      return loop;
  q.doubt([&] {
    return "no loop has the counter " + q.attempt.quote(q.getOne(n)) +
           ", a limit and a constant step";
  });
  return nullptr;
}

static Truth isCounted(const Question &q) {
  if (!findLoop(q, 0))
    return Truth::Unknown;
  Analysis &analysis = q.attempt.shop.analysis;
  for (const Term *loop : q.attempt.loops) {
    std::optional<Header> header = Header::match(*loop);
    if (!header || header->counter != q.getOne(0).variable)
      continue;
    c::Effects bounds = analysis.getEffects({header->start, &(*loop)[1]});
    if (!bounds.isPure())
      return q.doubt([] { return "its bounds may have effects"; });
    if (MaybeClash clash =
            analysis.findClash(analysis.getEffects(loop->getBody()),
                               Analysis::Write, bounds, Analysis::Read))
      return without(q, clash);
  }
  return Truth::Yes;
}

/// Whether the order of the runs of `last`, the last to use it, does not
/// matter.
static bool isDisposable(const Question &q, Terms last,
                         const c::Variable &variable) {
  return isScratchIn(last, variable) &&
         (overwrites(last, variable) || declares(last, variable) ||
          isDead(q.attempt, variable));
}

static Truth hasNoBackwardDependence(const Question &q) {
  const Term *loop = findLoop(q, 0);
  if (!loop)
    return Truth::Unknown;
  Header header = *Header::match(*loop);
  return without(q, q.attempt.shop.analysis.findDependence(
                        q[1], q[2], header.counter,
                        [&](Analysis::Distances d) {
                          return !d[0] || *d[0] * header.step < 0;
                        },
                        [&](const c::Variable &v) {
                          return isScratchIn(q[1], v) &&
                                 isDisposable(q, q[2], v);
                        }));
}

static Truth isPermutable(const Question &q) {
  const Term *outer = findLoop(q, 0), *inner = outer ? findLoop(q, 1) : nullptr;
  if (!inner || inner == outer)
    return Truth::Unknown;
  Header a = *Header::match(*outer), b = *Header::match(*inner);
  const Node *code = inner;
  return without(q, q.attempt.shop.analysis.findDependence(
                        code, code, {a.counter, b.counter},
                        [&](Analysis::Distances d) {
                          return d[0] != 0 && d[1] != 0 &&
                                 (!d[0] || !d[1] ||
                                  (*d[0] * a.step < 0) != (*d[1] * b.step < 0));
                        },
                        [&](const c::Variable &v) {
                          return &v == b.counter ||
                                 isDisposable(q, inner->getBody().children, v);
                        }));
}

static Truth isIndependent(const Question &q) {
  const Term *loop = q.getOne(0).isLoop() ? &q.getOne(0) : findLoop(q, 0);
  SmallVector<const c::Variable *> privates;
  return loop && q.attempt.shop.analysis.isIndependent(*loop, privates)
             ? Truth::Yes
             : Truth::Unknown;
}

ArrayRef<Predicate> stml::getEffectPredicates() {
  static const Predicate predicates[] = {
      {{"pure", 1, 1}, isPure},
      {{"no_writes", 1, 2}, writesNothingOf<1>},
      {{"no_mod", 1, 2}, writesNothingOf<0>},
      {{"no_reads", 2, 2}, readsNothingOf},
      {{"no_use", 2, 2}, readsNothingOf},
      {{"no_rw", 2, 2}, touchesNothingOf},
      {{"no_mod_use", 2, 2}, touchesNothingOf},
      {{"no_writes_in_read", 2, 2}, hasNoFlow<0>},
      {{"no_reads_in_written", 2, 2}, hasNoFlow<1>},
      {{"no_dependence", 2, 2}, commute},
      {{"reads", 2, 2}, reads},
      {{"has_fixed_address", 1, 1}, hasFixedAddress},
      {{"is_dead", 1, 1}, isDeadAfterSite},
      {{"is_safe", 1, 2}, isSafeBefore},
      {{"fresh", 1, 1},
       [](const Question &q) {
         return exactly(q.form[0].isHole() && !q.attempt[q.form[0]].isSet());
       },
       true},

      {{"is_counted", 1, 1}, isCounted},
      {{"is_independent", 1, 1}, isIndependent},
      {{"is_permutable", 2, 2}, isPermutable},
      {{"no_backward_dependence", 3, 3}, hasNoBackwardDependence},
  };
  return predicates;
}
