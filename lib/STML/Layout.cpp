//===- Layout.cpp - Primitives that rearrange arrays ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

using namespace spiral;
using namespace spiral::stml;
using Result = Generator::Result;

/// `change_access(code, v or all(), add(e) or flatten(columns))`
Result Generator::changeAccess(const Form &form) {
  const Form &change = form[2];
  if (!change.isPrimitive("add") && !change.isPrimitive("flatten"))
    return fail(change, "is neither add(...) nor flatten(...)");
  Result code = build(form[0]);
  const Term *array = form[1].isPrimitive("all") ? nullptr : buildOne(form[1]);
  const Term *amount = buildOne(change[0]);
  if (!code || !amount || (!array && !form[1].isPrimitive("all")))
    return std::nullopt;

  bool flattens = change.text == "flatten", hasFailed = false;
  auto apply = [&](StringRef op, const Term &a, const Term &b) -> const Term & {
    const Term *result = factory.makeOperator(Kind::Binary, op, {&a, &b});
    return hasFailed |= !result, result ? *result : a;
  };
  std::function<const Term &(const Term &)> visit =
      [&](const Term &term) -> const Term & {
    const Term *base = term.is(Kind::Subscript) ? &term[0] : nullptr;
    if (base && flattens)
      base = base->is(Kind::Subscript) ? &(*base)[0] : nullptr;
    if (base && base->variable &&
        (!array || base->variable == array->variable)) {
      const Term &offset =
          flattens ? apply("*", visit(term[0][1]), *amount) : *amount;
      const Term &index = flattens ? apply("+", offset, visit(term[1]))
                                   : apply("+", visit(term[1]), offset);
      return factory.make(Kind::Subscript, "", {base, &index}, term.type);
    }
    TermVector parts = llvm::map_to_vector<2>(
        term.children,
        [&](const Node *part) -> const Node * { return &visit(as(*part)); });
    hasFailed |= (flattens && array && term.variable &&
                  term.variable == array->variable) ||
                 (term.isOpaque && parts != term.children);
    return factory.withParts(term, parts);
  };
  for (const Node *&term : *code)
    term = &visit(as(*term));
  return hasFailed ? fail(form, "meets a use that it cannot change") : code;
}

/// Whether `term` is `array[i].member`.
static bool isMemberOf(const Node &term, const c::Variable *array) {
  return term.is(Kind::Member) && term.text[0] == '.' &&
         term[0].is(Kind::Subscript) && term[0][0].variable == array;
}

/// `decl_from_struct(v, s, n)`: an array of n for each member that is used.
Result Generator::declareMembers(const Form &form) {
  const Term *array = buildOne(form[0]);
  const Term *size = array ? buildOne(form[2]) : nullptr;
  if (!size)
    return std::nullopt;
  if (!array->variable)
    return fail(form[0], "is no variable");
  TermVector declarations;
  const Node *misfit = attempt.state.find([&](const Node &use) {
    if (!isMemberOf(use, array->variable))
      return false;
    if (use.sharesStorage || use.type->isVolatile || !use.type->isScalar())
      return true;
    const c::Variable *&own = memberArrays[{array->variable, use.text}];
    if (!own) {
      const c::Type &type = factory.getArrayType(*use.type, size->value);
      own =
          &makeVariable(array->text + "_" + use.text.substr(1), type, nullptr);
      declarations.push_back(&makeDeclaration(*own, type, size, nullptr));
    }
    return false;
  });
  return misfit ? fail(form, "cannot split off " + attempt.quote(*misfit))
                : Result(declarations);
}

/// `change_array(code, v, from_struct(s))` turns v[i].m into v_m[i], and
/// `change_array(code, v, w, a, b)` turns v[i][j] into w[a + i][b + j].
Result Generator::changeArray(const Form &form) {
  Result code = build(form[0]);
  const Term *array = code ? buildOne(form[1]) : nullptr;
  if (!array)
    return std::nullopt;
  bool splits = form[2].isPrimitive("from_struct");
  SmallVector<const Term *> target;
  for (const Form &part : ArrayRef(form.parts).drop_front(splits ? 3 : 2))
    if (!target.emplace_back(buildOne(part)))
      return std::nullopt;
  const c::Variable *old = array->variable;
  if (!old || old->escapes || attempt.window.function.isHiddenIn(*code, *old))
    return fail(form[1], "may have uses out of sight");

  // These give null for a use of another shape.
  std::function<const Term *(const Term &)> visit;
  auto combine = [&](Kind kind, StringRef op, const Term *a, const Term *b) {
    return a && b ? factory.makeOperator(kind, op, {a, b}) : nullptr;
  };
  std::function<const Term *(const Term &, size_t)> move =
      [&](const Term &term, size_t rank) -> const Term * {
    if (rank == 0)
      return term.variable == old ? target[0] : nullptr;
    return term.is(Kind::Subscript)
               ? combine(
                     Kind::Subscript, "", move(term[0], rank - 1),
                     combine(Kind::Binary, "+", target[rank], visit(term[1])))
               : nullptr;
  };
  visit = [&](const Term &term) -> const Term * {
    if (!mentions(&term, old))
      return &term;
    if (term.isOpaque || term.variable == old)
      return nullptr;
    if (splits && isMemberOf(term, old)) {
      const c::Variable *own = memberArrays[{old, term.text}];
      return combine(Kind::Subscript, "",
                     own ? &factory.makeReference(*own) : nullptr,
                     visit(term[0][1]));
    }
    if (const Term *moved = splits ? nullptr : move(term, target.size() - 1))
      return moved->type->canonical == term.type->canonical ? moved : nullptr;
    TermVector parts;
    for (const Node *part : term.children)
      if (!parts.emplace_back(visit(as(*part))))
        return nullptr;
    return &factory.withParts(term, parts);
  };
  for (const Node *&term : *code)
    term = visit(as(*term));
  return llvm::is_contained(*code, nullptr)
             ? fail(form, "meets a use that it cannot change")
             : code;
}
