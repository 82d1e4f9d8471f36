//===- Predicates.cpp - The conditions of rules ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Question.h"

using namespace spiral;
using namespace spiral::stml;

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

/// Whether the two differ in constant subscripts alone. To those of `a`, an
/// earlier step may have added a counter.
static bool areRollable(const Term &a, const Term &b) {
  if (a.kind != b.kind || a.text != b.text || a.variable != b.variable ||
      a.children.size() != b.children.size())
    return false;
  if (a.is(Kind::Subscript) && b[1].value &&
      (a[1].value ||
       (a[1].is(Kind::Binary, "+") && a[1][0].value && a[1][1].variable)))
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

/// Whether it is `type t = e;`, which binds t and e.
static Truth defines(const Question &q) {
  std::optional<TermVector> code = q.attempt.build(q.form[0]);
  if (!code || code->size() != 1 || !q.form[1].isHole() || !q.form[2].isHole())
    return Truth::Unknown;
  const Term &statement = as(*code->front());
  if (!statement.is(Kind::Declaration) || statement.isOpaque ||
      statement.children.size() != 1 || !statement[0].hasInitializer)
    return Truth::No;
  auto settle = [&](Binding &slot, const Term &term) {
    slot.term = slot.isSet() ? slot.term : &term;
    return slot.term && areEqual(as(*slot.term), term);
  };
  return exactly(
      settle(q.attempt[q.form[1]],
             q.attempt.shop.factory.makeReference(*statement[0].variable)) &&
      settle(q.attempt[q.form[2]], statement[0].getBody()));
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

constexpr Predicate own[] = {
    {{"not", 1, 1}, negate, true},
    {{"and", 2, 2}, combine<true>, true},
    {{"or", 2, 2}, combine<false>, true},

    {{"defines", 3, 3}, defines, true},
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

static ArrayRef<Predicate> getPredicates() {
  static const std::vector<Predicate> all = [] {
    std::vector<Predicate> rows;
    for (ArrayRef<Predicate> part :
         {ArrayRef(own), getEffectPredicates(), getLawPredicates()})
      llvm::append_range(rows, part);
    return rows;
  }();
  return all;
}

std::vector<Signature> stml::getPredicateSignatures() {
  std::vector<Signature> signatures;
  for (const Predicate &predicate : getPredicates())
    signatures.push_back(predicate.signature);
  return signatures;
}

Truth Attempt::evaluate(const Form &condition) {
  const Predicate &predicate = getPredicates()[condition.slot];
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
