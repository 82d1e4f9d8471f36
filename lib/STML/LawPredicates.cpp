//===- LawPredicates.cpp - Conditions on the laws of algebra --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Question.h"

using namespace spiral;
using namespace spiral::stml;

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

ArrayRef<Predicate> stml::getLawPredicates() {
  static const Predicate predicates[] = {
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
  };
  return predicates;
}
