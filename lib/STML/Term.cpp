//===- Term.cpp - C that is rewritten in memory ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Term.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::stml;
using TypeKind = c::Type::Kind;

SmallVector<StringRef> stml::splitPragma(StringRef line) {
  SmallVector<StringRef> words;
  llvm::SplitString(line, words, " \t\r\n\\#,;(){}");
  words.erase(words.begin(), words.begin() + std::min<size_t>(words.size(), 2));
  return words;
}

bool Term::hasPragma(StringRef word) const {
  return notes && llvm::any_of(notes->pragmas, [&](StringRef line) {
           SmallVector<StringRef> words = splitPragma(line);
           return !words.empty() && words[0].equals_insensitive(word);
         });
}

/// What is not understood is equal to itself alone.
static bool isUnknown(const Term &term) {
  return term.is(Kind::OtherExpression) || term.is(Kind::OtherStatement) ||
         term.is(Kind::Label) ||
         (term.is(Kind::Declaration) && term.children.empty());
}

bool stml::areEqual(const Term &a, const Term &b) {
  return &a == &b ||
         (a.hash == b.hash && a.kind == b.kind && a.text == b.text &&
          a.variable == b.variable && a.type->canonical == b.type->canonical &&
          (!isUnknown(a) || a.source == b.source) &&
          areEqual(a.children, b.children));
}

bool stml::areEqual(Terms a, Terms b) {
  return llvm::equal(a, b, [](const Node *x, const Node *y) {
    return areEqual(as(*x), as(*y));
  });
}

bool stml::mentions(Terms code, const c::Variable *variable) {
  return llvm::any_of(code, [&](const Node *node) {
    return as(*node).mayMention(variable) &&
           (node->variable == variable || mentions(node->children, variable));
  });
}

Factory::Factory() {
  types.emplace_back();
  auto add = [&](TypeKind kind, const char *name, unsigned bits,
                 bool isSigned) {
    types.push_back({kind, name, name, strlen(name), bits, isSigned});
  };
  add(TypeKind::Integer, "char", 8, true);
  add(TypeKind::Integer, "short", 16, true);
  add(TypeKind::Integer, "int", 32, true);
  add(TypeKind::Integer, "unsigned int", 32, false);
  add(TypeKind::Integer, "long", 64, true);
  add(TypeKind::Integer, "unsigned long", 64, false);
  add(TypeKind::Floating, "float", 32, false);
  add(TypeKind::Floating, "double", 64, false);
}

const c::Type *Factory::getType(StringRef spelling) const {
  auto type = llvm::find_if(types, [&](const c::Type &known) {
    return known.isNumber() &&
           known.spelling ==
               (spelling == "unsigned" ? "unsigned int" : spelling);
  });
  return type == types.end() ? nullptr : &*type;
}

const c::Type &Factory::getArrayType(const c::Type &element,
                                     std::optional<int64_t> count) {
  c::Type array = element;
  array.kind = TypeKind::Array;
  array.canonical += "[" + std::to_string(count.value_or(-1)) + "]";
  array.element = &element;
  array.count = count;
  return types.emplace_back(array);
}

const c::Variable &Factory::getVariable(StringRef name, const c::Type &type,
                                        StringRef sets) {
  auto [known, isNew] =
      variables.try_emplace({name.str(), type.canonical, sets.str()});
  if (isNew) {
    c::Type &plain = types.emplace_back(type);
    plain.isConst = plain.isVolatile = plain.isRestrict = false;
    known->second = {.name = name.str(),
                     .type = &plain,
                     .isAutomatic = true,
                     .isAssigned = true};
  }
  return known->second;
}

const Term &Factory::add(Term term) {
  term.serial = terms.size();
  term.place = term.span.begin ? term.span.begin
               : term.place    ? term.place
                               : here;
  term.size = 1;
  term.mask = term.variable ? Term::getBit(term.variable) : 0;
  term.hasComments =
      term.notes && !(term.notes->before.empty() && term.notes->after.empty() &&
                      term.notes->within.empty());
  // Addresses stay out of it, so that each run takes the same course.
  auto mix = [&](uint64_t value) {
    term.hash = std::rotl(term.hash ^ value, 27) * 0x9E3779B97F4A7C15;
  };
  term.hash = static_cast<uint64_t>(term.kind) + 1;
  mix(isUnknown(term) ? term.span.begin : 0);
  for (char letter : term.text)
    mix(letter);
  for (const Node *child : term.children) {
    const Term &part = as(*child);
    mix(part.hash);
    term.size += part.size;
    term.mask |= part.mask;
    term.hasComments |= part.hasComments;
  }
  return terms.emplace_back(std::move(term));
}

const Term &Factory::make(Kind kind, StringRef text, Terms parts,
                          const c::Type *type) {
  Term term;
  term.kind = kind;
  term.text = text;
  term.type = type ? type : &getUnknownType();
  term.children.assign(parts.begin(), parts.end());
  return add(std::move(term));
}

const Term &Factory::withParts(const Term &term, Terms parts) {
  if (parts == Terms(term.children))
    return term;
  Term copy = term;
  copy.children.assign(parts.begin(), parts.end());
  copy.isSpelled = false;
  return add(std::move(copy));
}

const Term &Factory::withNotes(const Term &statement, Notes notes) {
  Term copy = statement;
  copy.notes = &allNotes.emplace_back(std::move(notes));
  Term &result = const_cast<Term &>(add(std::move(copy)));
  // While a file is read, the result is the user's version.
  if (result.isSpelled && !result.source)
    result.source = &result;
  return result;
}

const Term &Factory::makeReference(const c::Variable &variable) {
  Term term;
  term.kind = Kind::Reference;
  term.text = variable.name;
  term.type = variable.type;
  term.variable = &variable;
  return add(std::move(term));
}

const Term *Factory::makeLiteral(StringRef text) {
  std::string lower = text.lower();
  StringRef digits = lower;
  const char *type = "int";
  std::optional<int64_t> value;
  if (int64_t number = 0; !digits.rtrim("ul").getAsInteger(0, number)) {
    bool isLong = digits.contains('l') || number > INT32_MAX;
    type = digits.contains('u') ? (isLong ? "unsigned long" : "unsigned int")
                                : (isLong ? "long" : "int");
    value = number;
  } else if (double real = 0; llvm::to_float(digits.rtrim('f'), real)) {
    type = digits.ends_with("f") ? "float" : "double";
  } else if (!text.starts_with("'")) {
    type = "";
  }
  Term term = make(Kind::Literal, text, {}, getType(type));
  term.value = value;
  return &add(std::move(term));
}

const Term &Factory::convert(const Term &value, const c::Type &type) {
  if (value.type->canonical == type.canonical || !type.isScalar() ||
      (type.kind == TypeKind::Pointer && value.type->kind == TypeKind::Array &&
       value.type->element->canonical == type.element->canonical))
    return value;
  return make(Kind::Cast, "", &value, &type);
}

const c::Type *Factory::promote(const c::Type *type) const {
  return type->isInteger() && type->bits < 32 ? getType("int") : type;
}

/// The usual arithmetic conversions.
const c::Type *Factory::balance(const c::Type *a, const c::Type *b) const {
  if (!a->isNumber() || !b->isNumber())
    return nullptr;
  auto rank = [](const c::Type *type) {
    return std::tuple(StringRef(type->canonical).contains("_Complex"),
                      !type->isInteger(), type->bits, !type->isSigned);
  };
  a = promote(a), b = promote(b);
  const c::Type *higher = rank(a) < rank(b) ? b : a,
                *lower = higher == a ? b : a;
  bool isBetween = !lower->isInteger() && lower->bits > higher->bits;
  return isBetween ? nullptr : higher;
}

const Term *Factory::makeOperator(Kind kind, StringRef op, Terms operands) {
  const c::Type *first = operands[0]->type, *last = operands.back()->type;
  const c::Type *type = nullptr;
  bool changes = kind == Kind::Assignment || op == "++" || op == "--";
  if (changes)
    type = c::isLValue(*operands[0]) && !first->isConst ? first : nullptr;
  else if (llvm::is_contained(
               {"<", "<=", ">", ">=", "==", "!=", "&&", "||", "!"}, op))
    type = getType("int");
  else if (kind == Kind::Subscript || (kind == Kind::Prefix && op == "*"))
    type = first->element;
  else if (kind == Kind::Prefix)
    type = op == "&" ? &getUnknownType() : balance(first, first);
  else if (kind == Kind::Conditional)
    type = operands[1]->type->canonical == last->canonical && !last->isNumber()
               ? last
               : balance(operands[1]->type, last);
  else if (op == ",")
    type = last;
  else if (first->kind == TypeKind::Pointer && last->isInteger() &&
           (op == "+" || op == "-"))
    type = first;
  else if (op.size() == 1 && StringRef("+-*/").contains(op))
    type = balance(first, last);
  else if (first->isInteger() && last->isInteger())
    type = balance(first, op.size() == 2 ? first : last);
  return type ? &make(kind, op, operands, type) : nullptr;
}
