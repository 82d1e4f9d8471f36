//===- Matcher.cpp - Patterns against terms -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"

using namespace spiral;
using namespace spiral::stml;
using Role = Form::Role;

/// Between two other patterns, `cstmts` takes no more, as the work is
/// quadratic.
constexpr size_t longestGap = 32;

class Attempt::Trail {
public:
  explicit Trail(Attempt &attempt)
      : attempt(attempt), operations(attempt.operations.size()),
        loops(attempt.loops.size()), named(attempt.named.size()) {
    for (auto [n, slot] : llvm::enumerate(attempt.slots))
      if (!slot.isSet())
        unset.push_back(n);
  }
  ~Trail() {
    for (unsigned n : unset)
      attempt.slots[n] = {};
    attempt.operations.truncate(operations);
    attempt.loops.truncate(loops);
    attempt.named.truncate(named);
  }

private:
  Attempt &attempt;
  size_t operations, loops, named;
  SmallVector<unsigned, 16> unset;
};

static bool bind(Binding &slot, const Term &term) {
  if (!slot.isSet())
    slot.term = &term;
  return areEqual(slot.getTerms(), Terms(static_cast<const Node *>(&term)));
}

static bool bindOperator(Attempt &attempt, const Form &form, StringRef op) {
  if (form.isHole() && !attempt[form].isSet())
    attempt[form].op = op;
  return attempt.getOperator(form) == op;
}

StringRef Attempt::getOperator(const Form &form) {
  return form.isHole() ? (*this)[form].op : StringRef(form.text);
}

//===----------------------------------------------------------------------===//
// Expressions, which match in one way at most
//===----------------------------------------------------------------------===//

bool Attempt::matchPrimitive(const Form &form, const Term &term) {
  if (form.text == "cdecl")
    return matchDeclaration(form, term);
  bool isCompound = term.is(Kind::Assignment) && term.text != "=";
  if (form.text == "bin_op" ? !isOperation(term)
                            : form.text != "assign_op" || !isCompound)
    return false;
  operations.push_back(&term);
  return bindOperator(*this, form[0],
                      StringRef(term.text).drop_back(isCompound)) &&
         matchOne(form[1], term[0]) && matchOne(form[2], term[1]);
}

bool Attempt::matchDeclaration(const Form &form, const Term &term) {
  if (!term.is(Kind::Declaration) || term.children.size() != 1 ||
      term[0].hasInitializer != (form.parts.size() == 3) ||
      term[0].type->isVolatile)
    return false;
  const c::Type *type = term[0].type;
  SmallVector<const Form *> sizes;
  const Form *name = &form[1];
  for (; name->is(Kind::Subscript); name = &(*name)[0])
    sizes.insert(sizes.begin(), &(*name)[1]);
  for (const Form *size : sizes) {
    if (!type->count || !matchOne(*size, *shop.factory.makeLiteral(
                                             std::to_string(*type->count))))
      return false;
    type = type->element;
  }
  // `ctype` of a metavariable takes any type.
  const Form &wanted = form[0];
  bool isAny = wanted.isPrimitive("ctype") && wanted[0].isHole();
  const Term &variable = shop.factory.makeReference(*term[0].variable);
  // In `cstruct(s)`, s stands for the type by a variable that has it.
  if (wanted.isPrimitive("cstruct"))
    isAny = type->kind == c::Type::Kind::Other && matchOne(wanted[0], variable);
  const c::Type *named =
      isAny || wanted.role != Role::Primitive
          ? nullptr
          : shop.factory.getType(wanted.text == "ctype"
                                     ? wanted[0].text
                                     : wanted.text.substr(1));
  return (isAny || (named && named->canonical == type->canonical)) &&
         matchOne(*name, variable) &&
         (!term[0].hasInitializer || matchOne(form[2], term[0].getBody()));
}

bool Attempt::matchOne(const Form &form, const Term &term) {
  if (form.isHole())
    return !term.is(Kind::Empty) && !term.is(Kind::List) &&
           bind((*this)[form], term);
  if (term.isOpaque && !term.children.empty())
    return false;
  if (form.role != Role::Code)
    return matchPrimitive(form, term);
  if (form.is(Kind::Reference))
    return (term.is(Kind::Reference) || term.is(Kind::Macro)) &&
           term.text == form.text;
  if (form.kind != term.kind || form.parts.size() != term.children.size())
    return false;
  if (form.is(Kind::Cast)) {
    const c::Type *type = shop.factory.getType(form.text);
    return type && type->canonical == term.type->canonical &&
           matchOne(form[0], term[0]);
  }
  if (form.is(Kind::Literal)) {
    // Clang has its own spelling of numbers.
    double wanted = 0, actual = 0;
    return form.text == term.text ||
           (llvm::to_float(StringRef(form.text).rtrim("fF"), wanted) &&
            !term.type->isInteger() &&
            llvm::to_float(StringRef(term.text).rtrim("F"), actual) &&
            wanted == actual && StringRef(form.text).contains('.'));
  }
  if (isOperation(term))
    operations.push_back(&term);
  return form.text == term.text &&
         llvm::all_of(llvm::zip(form.parts, term.children), [&](auto pair) {
           return matchOne(std::get<0>(pair), as(*std::get<1>(pair)));
         });
}

/// In the header of a loop, `i = 0` also matches `int i = 0`.
bool Attempt::matchStart(const Form &form, const Term &term) {
  if (!form.is(Kind::Assignment) || !term.is(Kind::Declaration))
    return matchOne(form, term);
  return form.text == "=" && !term.isOpaque && term.children.size() == 1 &&
         term[0].hasInitializer &&
         matchOne(form[0], shop.factory.makeReference(*term[0].variable)) &&
         matchOne(form[1], term[0].getBody());
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

bool Attempt::matchPragmas(const Form &form, const Term &term) {
  return llvm::all_of(form.pragmas, [&](StringRef line) {
    SmallVector<StringRef> words = splitPragma(line);
    if (words.size() > 1 && words[0] == "def")
      return named.emplace_back(words[1], &term), true;
    return !words.empty() && term.hasPragma(words[0]);
  });
}

void Attempt::matchBodies(const Form &form, const Term &term, size_t first,
                          Next next) {
  if (first == form.parts.size())
    return next();
  auto then = [&] { matchBodies(form, term, first + 1, next); };
  // A lone cstmt is the whole body.
  const Form &body = form[first];
  if (body.text == "bare" && body[0].role == Role::One &&
      term[first].children.size() != 1)
    return matchStatement(body[0], term[first], then);
  matchList(body.parts, term[first].children, /*isWhole=*/true,
            [&](Terms) { then(); });
}

void Attempt::matchStatement(const Form &form, const Term &term, Next next) {
  if (form.role == Role::Code && (form.kind != term.kind || term.isOpaque))
    return;
  Trail trail(*this);
  if (!matchPragmas(form, term))
    return;
  if (form.is(Kind::Block))
    return matchList(form.parts, term.children, /*isWhole=*/true,
                     [&](Terms) { next(); });
  if (form.role == Role::One && form.kind != Kind::Block) {
    // A cexpr is the expression of its statement.
    if (term.is(Kind::Evaluation) && !term.isOpaque && matchOne(form, term[0]))
      next();
    return;
  }
  if (form.isHole() ? !bind((*this)[form], term) : false)
    return;
  if (!form.is(Kind::For) && !form.is(Kind::If) && !form.is(Kind::OtherLoop)) {
    if (form.isHole() || matchOne(form, term))
      next();
    return;
  }

  if (form.parts.size() != term.children.size() || form.text != term.text)
    return;
  size_t header = form.is(Kind::For) ? 3 : 1;
  for (size_t n = 0; n < header; ++n)
    if (!matchStart(form[n], term[n]))
      return;
  if (form.is(Kind::For))
    loops.push_back(&term);
  matchBodies(form, term, header, next);
}

void Attempt::matchList(ArrayRef<Form> forms, Terms terms, bool isWhole,
                        function_ref<void(Terms)> next) {
  if (forms.empty())
    return !isWhole || terms.empty() ? next(terms) : void();
  const Form &form = forms.consume_front();
  if (form.role != Role::Many) {
    if (!terms.empty())
      matchStatement(form, as(*terms[0]), [&] {
        matchList(forms, terms.drop_front(), isWhole, next);
      });
    return;
  }

  Binding &slot = (*this)[form];
  if (slot.isSet()) {
    Terms known = slot.getTerms();
    if (areEqual(known, terms.take_front(known.size())))
      matchList(forms, terms.drop_front(known.size()), isWhole, next);
    return;
  }
  bool takesRest = forms.empty() && isWhole;
  bool isFirst = &form == rule.pattern.parts.data();
  size_t most =
      takesRest || isFirst ? terms.size() : std::min(terms.size(), longestGap);
  for (size_t count = takesRest ? most : 0; count <= most; ++count) {
    slot.list = terms.take_front(count);
    matchList(forms, terms.drop_front(count), isWhole, next);
  }
  slot = {};
}

void Attempt::match(const Term &expression, Next next) {
  Trail trail(*this);
  site = {&expression};
  if (matchOne(rule.pattern, expression))
    next();
}

void Attempt::match(Terms statements, Next next) {
  matchList(rule.pattern.parts, statements, rule.isAtEnd, [&](Terms rest) {
    site.assign(statements.begin(), rest.begin());
    if (!site.empty())
      next();
  });
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// The distinct expressions whose values `term` computes with. Subscripts and
/// the headers of loops stay as they are, so that they can be analysed.
static void collectValues(const Term &term,
                          SmallVectorImpl<const Term *> &values) {
  if (!term.isStatement() && !term.is(Kind::Declarator) &&
      term.type->isNumber() && llvm::none_of(values, [&](const Term *known) {
        return areEqual(*known, term);
      }))
    values.push_back(&term);
  if (term.isOpaque || c::isLValue(term) || term.is(Kind::Prefix, "&"))
    return;
  for (const Node *part :
       Terms(term.children)
           .drop_front(term.is(Kind::For) ? 3 : term.is(Kind::Assignment)))
    collectValues(as(*part), values);
}

void Attempt::solve(ArrayRef<Form> conditions, Next next) {
  if (conditions.empty())
    return next();
  const Form &condition = conditions.consume_front();
  Trail trail(*this);
  if (condition.text == "occurs_in" && condition[0].isHole() &&
      !(*this)[condition[0]].isSet()) {
    SmallVector<const Term *> values;
    for (const Node *code : build(condition[1]).value_or(TermVector()))
      collectValues(as(*code), values);
    if (values.empty())
      explain([&] { return condition.spelling.str() + " does not hold"; });
    for (const Term *value : values) {
      (*this)[condition[0]].term = value;
      solve(conditions, next);
    }
    return;
  }

  std::string detail;
  std::string *outer = std::exchange(reason, reason ? &detail : nullptr);
  Truth truth = evaluate(condition);
  reason = outer;
  if (truth == Truth::Yes)
    return solve(conditions, next);
  // Of several ways to match, the one that came furthest tells most.
  if (size_t passed = rule.conditions.size() - conditions.size();
      passed >= progress) {
    progress = passed;
    explain([&] {
      return condition.spelling.str() +
             (truth == Truth::No ? " does not hold" : " is not known to hold") +
             (detail.empty() ? "" : ": " + detail);
    });
  }
}

std::nullopt_t Attempt::explain(function_ref<std::string()> getReason) {
  if (reason)
    *reason = getReason();
  return std::nullopt;
}
