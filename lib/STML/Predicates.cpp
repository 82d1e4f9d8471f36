//===- Predicates.cpp - The conditions of rules ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"

using namespace spiral;
using namespace spiral::stml;

namespace {
/// A condition with its arguments.
struct Question {
  Terms operator[](size_t n) const { return arguments[n]; }
  const Term &getOne(size_t n) const {
    return arguments[n].size() == 1
               ? as(*arguments[n][0])
               : attempt.shop.factory.make(Kind::Block, "", arguments[n]);
  }
  bool isCode(size_t n) const {
    return arguments[n].size() != 1 || arguments[n][0]->isStatement();
  }
  c::Effects getEffects(size_t n) const {
    return attempt.shop.analysis.getEffects(arguments[n]);
  }
  Truth doubt(function_ref<std::string()> reason) const {
    attempt.explain(reason);
    return Truth::Unknown;
  }

  Attempt &attempt;
  const Form &form;
  SmallVector<TermVector, 3> arguments;
};

struct Predicate {
  Signature signature;
  Truth (*ask)(const Question &);
  /// Whether it takes operators or conditions, and so builds its own arguments.
  bool isRaw = false;
};
} // namespace

static Truth exactly(bool holds) { return holds ? Truth::Yes : Truth::No; }

//===----------------------------------------------------------------------===//
// Reads and writes
//===----------------------------------------------------------------------===//

static Truth without(const Question &q, MaybeClash clash) {
  if (!clash)
    return Truth::Yes;
  return q.doubt([&] {
    if (!clash->second)
      return clash->first->text == "#" ? "a directive or a macro is in the way"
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

//===----------------------------------------------------------------------===//
// Algebra
//===----------------------------------------------------------------------===//

/// The laws of C's own integers, for operands of the type of the result. Signed
/// ones have those that make no sum or product that might overflow.
static std::vector<Law> getIntegerLaws(const Term &operation, bool expands) {
  using Kind = Law::Kind;
  const std::string &op = operation.text;
  std::vector<Law> laws;
  if (!operation.is(c::Kind::Binary) || !operation.type->isInteger() ||
      !operation[0].type->isInteger() || !operation[1].type->isInteger())
    return laws;
  auto isIn = [&](std::initializer_list<StringRef> ops) {
    return llvm::is_contained(ops, op);
  };
  if (isIn({"+", "*", "&", "|", "^", "==", "!="}))
    laws.push_back({Kind::Commutative, op});
  if (isIn({"+", "-", "|", "^", "<<", ">>", "*", "/"}))
    laws.push_back(
        {Kind::RightIdentity, op, "", "", isIn({"*", "/"}) ? "1" : "0"});
  if (isIn({"+", "|", "^", "*"}))
    laws.push_back({Kind::LeftIdentity, op, "", "", op == "*" ? "1" : "0"});
  if (isIn({"&", "|", "^"}) || (isIn({"+", "*"}) && !operation.type->isSigned))
    laws.push_back({Kind::Associative, op, "", "", "", op});
  if (op == "*" && (!expands || !operation.type->isSigned))
    for (const char *sum : {"+", "-"})
      for (Kind side : {Kind::DistributesLeft, Kind::DistributesRight})
        laws.push_back({side, op, "", "", sum, sum});
  return laws;
}

/// A law of `kind` that `fits`, and that covers each use of the operator of the
/// first argument in the pattern.
static Truth findLaw(const Question &q, Law::Kind kind,
                     function_ref<bool(const Law &)> fits,
                     bool expands = false) {
  Attempt &attempt = q.attempt;
  StringRef op = attempt.getOperator(q.form[0]);
  auto uses = llvm::filter_to_vector(
      attempt.operations, [&](const Term *term) { return term->text == op; });
  if (uses.empty())
    return Truth::Unknown;
  const c::Type &type = *attempt.operations[0]->type;
  bool isUniform =
      kind <= Law::Kind::Commutative || kind == Law::Kind::LeftIdentity ||
      kind == Law::Kind::RightIdentity ||
      llvm::all_of(attempt.operations, [&](const Term *term) {
        return llvm::all_of(term->children, [&](const Node *operand) {
          return operand->type->canonical == type.canonical ||
                 (operand->is(Kind::Literal) && type.bits == 32 &&
                  operand->type->canonical == "int");
        });
      });
  if (isUniform)
    for (const Law &law : getIntegerLaws(*uses[0], expands))
      if (law.kind == kind && fits(law))
        return Truth::Yes;
  const Annotations &annotations = attempt.shop.annotations;
  for (const Law &law : annotations.laws)
    if (law.kind == kind &&
        llvm::all_of(
            uses,
            [&](const Term *use) { return annotations.covers(law, *use); }) &&
        fits(law))
      return Truth::Yes;
  return q.doubt([&] {
    return "no annotation grants that for " + attempt.quote(*uses[0]);
  });
}

/// Whether argument `n` is that operator, or can become it.
static bool allows(const Question &q, size_t n, StringRef op) {
  return q.attempt.getOperator(q.form[n]).empty() ||
         q.attempt.getOperator(q.form[n]) == op;
}

static bool settle(const Question &q, size_t n, StringRef op) {
  if (q.form[n].isHole() && !q.attempt[q.form[n]].isSet())
    q.attempt[q.form[n]].op = q.attempt.shop.names.insert(op).first->getKey();
  return true;
}

template <Law::Kind Side>
static Truth distributes(const Question &q) {
  size_t inner = q.form.parts.size() - 1;
  bool expands =
      q.attempt.operations.empty() ||
      q.attempt.operations[0]->text == q.attempt.getOperator(q.form[0]);
  return findLaw(
      q, Side,
      [&](const Law &law) {
        return allows(q, 1, law.other) && allows(q, inner, law.inner) &&
               (inner > 1 || law.other == law.inner) &&
               settle(q, 1, law.other) && settle(q, inner, law.inner);
      },
      expands);
}

static Truth isAssociative(const Question &q) {
  size_t inner = q.form.parts.size() - 1;
  return findLaw(q, Law::Kind::Associative, [&](const Law &law) {
    return allows(q, inner, law.inner) && settle(q, inner, law.inner);
  });
}

static Truth isIdentity(const Question &q) {
  std::optional<TermVector> element = q.attempt.build(q.form[1]);
  if (!element || element->size() != 1)
    return Truth::Unknown;
  const Term &unit = as(*element->front());
  bool isOnLeft =
      llvm::any_of(q.attempt.operations, [&](const Term *operation) {
        return &(*operation)[0] == &unit && &(*operation)[1] != &unit;
      });
  // A macro may have another value tomorrow, unless the annotation names it.
  double value = 0, wanted = 0;
  bool isNumber = unit.is(Kind::Literal) &&
                  llvm::to_float(StringRef(unit.text).rtrim("FUL"), value);
  if (!unit.children.empty())
    return Truth::Unknown;
  return findLaw(q,
                 isOnLeft ? Law::Kind::LeftIdentity : Law::Kind::RightIdentity,
                 [&](const Law &law) {
                   return law.other == unit.text ||
                          (isNumber && llvm::to_float(law.other, wanted) &&
                           value == wanted);
                 });
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

template <bool (*Holds)(const Node &)>
static Truth hasPart(const Question &q) {
  return exactly(
      llvm::any_of(q[0], [](const Node *code) { return code->find(Holds); }));
}

template <bool (*Holds)(const Term &)>
static Truth is(const Question &q) {
  return exactly(Holds(q.getOne(0)));
}

static bool isConstant(const Term &term) {
  return !term.isStatement() && !term.find([](const Node &part) {
    return part.variable || part.is(Kind::Call) ||
           part.is(Kind::OtherExpression);
  });
}

static bool isComputation(const Term &term) {
  return !isConstant(term) && term.type->isNumber() &&
         (term.is(Kind::Call) ||
          (term.is(Kind::Binary) && getPrecedence(term.text) > 10));
}

static bool isCopyable(const Term &code) {
  return !code.find([](const Node &part) {
    return part.is(Kind::Label) ||
           (part.is(Kind::Declarator) && !part.variable->isAutomatic);
  });
}

/// Whether the two differ in constant subscripts alone.
static bool areRollable(const Term &a, const Term &b) {
  if (a.kind != b.kind || a.text != b.text || a.variable != b.variable ||
      a.children.size() != b.children.size())
    return false;
  if (a.is(Kind::Subscript) && a[1].value && b[1].value)
    return areRollable(a[0], b[0]);
  return llvm::all_of(llvm::zip(a.children, b.children), [](auto pair) {
    return areRollable(as(*std::get<0>(pair)), as(*std::get<1>(pair)));
  });
}

static Truth occursIn(const Question &q) {
  size_t count = 0;
  for (const Node *code : q[1])
    code->walk(
        [&](const Node &part) { count += areEqual(as(part), q.getOne(0)); });
  return exactly(
      count >=
      size_t(q.arguments.size() > 2 ? q.getOne(2).value.value_or(1) : 1));
}

static Truth areSame(const Question &q) {
  auto isOperator = [](const Form &f) {
    return f.role == Form::Role::Operator || f.role == Form::Role::Symbol;
  };
  if (isOperator(q.form[0]) || isOperator(q.form[1]))
    return exactly(q.attempt.getOperator(q.form[0]) ==
                   q.attempt.getOperator(q.form[1]));
  auto a = q.attempt.build(q.form[0]), b = q.attempt.build(q.form[1]);
  return a && b ? exactly(areEqual(*a, *b)) : Truth::Unknown;
}

static Truth negate(const Question &q) {
  Truth truth = q.attempt.evaluate(q.form[0]);
  return truth == Truth::Unknown ? truth : exactly(truth == Truth::No);
}

template <bool IsAnd>
static Truth combine(const Question &q) {
  Truth a = q.attempt.evaluate(q.form[0]), b = q.attempt.evaluate(q.form[1]);
  return IsAnd ? std::min(a, b) : std::max(a, b);
}

static const Predicate predicates[] = {
    {{"not", 1, 1}, negate, true},
    {{"and", 2, 2}, combine<true>, true},
    {{"or", 2, 2}, combine<false>, true},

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

    {{"distributes_over", 2, 3},
     distributes<Law::Kind::DistributesRight>,
     true},
    {{"distributes_left_over", 2, 3},
     distributes<Law::Kind::DistributesLeft>,
     true},
    {{"is_associative", 1, 2}, isAssociative, true},
    {{"is_commutative", 1, 1},
     [](const Question &q) {
       return findLaw(q, Law::Kind::Commutative,
                      [](const Law &) { return true; });
     },
     true},
    {{"is_identity", 2, 2}, isIdentity, true},

    {{"same", 2, 2}, areSame, true},
    {{"same_type", 2, 2},
     [](const Question &q) {
       return exactly(q.getOne(0).type->canonical ==
                      q.getOne(1).type->canonical);
     }},
    {{"occurs_in", 2, 3}, occursIn},
    {{"is_rollable", 2, 2},
     [](const Question &q) {
       return exactly(areRollable(q.getOne(0), q.getOne(1)));
     }},
    {{"no_empty", 1, 1},
     [](const Question &q) { return exactly(!q[0].empty()); }},
    {{"all_are_decl", 1, 1},
     [](const Question &q) {
       return exactly(llvm::all_of(
           q[0], [](const Node *s) { return s->is(Kind::Declaration); }));
     }},
    {{"has_calls", 1, 1}, hasPart<+[](const Node &n) {
       return n.is(Kind::Call) || n.is(Kind::OtherExpression);
     }>},
    {{"has_loops", 1, 1}, hasPart<+[](const Node &n) { return n.isLoop(); }>},
    {{"is_cons", 1, 1}, is<isConstant>},
    {{"is_const", 1, 1}, is<isConstant>},
    {{"is_computation", 1, 1}, is<isComputation>},
    {{"is_copyable", 1, 1}, is<isCopyable>},
    {{"is_var", 1, 1},
     is<+[](const Term &t) { return t.is(Kind::Reference); }>},
    {{"is_expr", 1, 1}, is<+[](const Term &t) {
       return !t.isStatement() || t.is(Kind::Evaluation);
     }>},
    {{"is_call", 1, 1}, is<+[](const Term &t) { return t.is(Kind::Call); }>},
    {{"is_block", 1, 1}, is<+[](const Term &t) { return t.is(Kind::Block); }>},
    {{"is_loop", 1, 1},
     is<+[](const Term &t) { return t.isLoop() && !t.isOpaque; }>},
    {{"is_integer", 1, 1},
     is<+[](const Term &t) { return t.type->isInteger(); }>},
    {{"is_array", 1, 1}, is<+[](const Term &t) {
       return t.is(Kind::Subscript) || t.type->kind == c::Type::Kind::Array;
     }>},
};

std::vector<Signature> stml::getPredicateSignatures() {
  std::vector<Signature> signatures;
  for (const Predicate &predicate : predicates)
    signatures.push_back(predicate.signature);
  return signatures;
}

Truth Attempt::evaluate(const Form &condition) {
  const Predicate &predicate = predicates[condition.slot];
  Question question = {*this, condition};
  for (const Form &argument :
       predicate.isRaw ? ArrayRef<Form>() : ArrayRef(condition.parts)) {
    std::optional<TermVector> terms = build(argument);
    if (!terms)
      return Truth::Unknown;
    question.arguments.push_back(std::move(*terms));
  }
  return predicate.ask(question);
}
