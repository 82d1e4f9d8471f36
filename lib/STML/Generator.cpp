//===- Generator.cpp - From the right side of a rule to terms -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::stml;
using Role = Form::Role;
using Result = Generator::Result;

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

const c::Variable &Generator::makeVariable(StringRef hint, const c::Type &type,
                                           const Term *like) {
  attempt.state.walk([&](const Node &node) {
    if (node.variable || node.is(Kind::Call))
      given.insert(node.text);
  });
  std::string name = hint.str();
  for (int n = 2;
       attempt.window.function.names.contains(name) ||
       attempt.shop.file.macros.contains(name) || !given.insert(name).second;
       ++n)
    name = (hint + Twine(n)).str();
  Annotations &annotations = attempt.shop.annotations;
  SmallVector<StringRef> sets =
      like ? annotations.getSets(*like) : SmallVector<StringRef>();
  const c::Variable &variable =
      factory.getVariable(name, type, llvm::join(sets, " "));
  for (StringRef set : sets)
    annotations.add(variable, set);
  return variable;
}

const Term &Generator::makeDeclaration(const c::Variable &variable,
                                       const c::Type &type, Terms sizes,
                                       const Term *value) {
  Term declarator = factory.makeReference(variable);
  declarator.kind = Kind::Declarator;
  declarator.type = &type;
  declarator.children.assign(sizes.begin(), sizes.end());
  declarator.hasInitializer = value != nullptr;
  if (value)
    declarator.children.push_back(value);
  return factory.make(Kind::Declaration, "",
                      &factory.add(std::move(declarator)));
}

Result Generator::buildDeclaration(const Form &form) {
  const Form &written = form[0];
  const Term *like = written.isPrimitive("ctype") && !written[0].is(Kind::Empty)
                         ? buildOne(written[0])
                         : nullptr;
  const c::Type *type =
      like ? like->type
      : written.role != Role::Primitive
          ? nullptr
          : factory.getType(written.text == "ctype" ? written[0].text
                                                    : written.text.substr(1));
  if (!type || type->spelling.empty() || type->kind == c::Type::Kind::Array)
    return fail(written, "is no type that can be declared");
  TermVector sizes;
  const Form *name = &form[1];
  for (; name->is(Kind::Subscript); name = &(*name)[0]) {
    if (!*sizes.insert(sizes.begin(), buildOne((*name)[1])))
      return std::nullopt;
    type = &factory.getArrayType(*type, sizes[0]->value);
  }
  const Term *value = form.parts.size() > 2 ? buildOne(form[2]) : nullptr;
  if (form.parts.size() > 2 && !value)
    return std::nullopt;

  Binding &slot = attempt[*name];
  if (!slot.isSet())
    slot.term = &factory.makeReference(
        makeVariable(name->text, *type, value ? value : like));
  if (!slot.term || !slot.term->variable)
    return fail(*name, "is no variable");
  return one(&makeDeclaration(*slot.term->variable, *type, sizes, value));
}

/// Renames what `code` declares, where another part of the state has that name.
Result Generator::buildFresh(TermVector code) {
  for (const Node *statement : TermVector(code))
    for (const Node *declarator : statement->is(Kind::Declaration)
                                      ? Terms(statement->children)
                                      : Terms()) {
      const c::Variable &old = *declarator->variable;
      if (!attempt.state.find([&](const Node &node) {
            return node.variable && node.text == old.name &&
                   (node.variable != &old ||
                    (node.is(Kind::Declarator) && &node != declarator));
          }) &&
          !attempt.window.namesOutside(old.name))
        continue;
      const Term &before = factory.makeReference(old);
      const c::Variable &fresh = makeVariable(old.name, *old.type, &before);
      Result renamed = old.escapes ? std::nullopt
                                   : substitute(attempt, code, before,
                                                factory.makeReference(fresh));
      if (!renamed)
        return attempt.explain(
            [&] { return "'" + old.name + "' cannot be renamed"; });
      code = std::move(*renamed);
    }
  return code;
}

/// A variable or a macro of the program.
const Term *Generator::buildName(const Form &form) {
  const Node *use = attempt.state.find([&](const Node &node) {
    return (node.is(Kind::Reference) || node.is(Kind::Macro)) &&
           node.text == form.text;
  });
  if (use)
    return &as(*use);
  for (const c::Variable &variable : attempt.shop.file.variables)
    if (variable.name == form.text && !variable.declarator &&
        (!variable.isAutomatic ||
         llvm::any_of(variable.uses, [&](const Node *node) {
           return attempt.window.function.whole->contains(*node);
         })))
      return &factory.makeReference(variable);
  for (const Node &node : attempt.shop.file.nodes)
    if (node.is(Kind::Macro, form.text))
      return &factory.make(Kind::Macro, form.text, {}, node.type);
  return fail(form, "is no name that the program uses"), nullptr;
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

const Term *Generator::buildOne(const Form &form) {
  Result terms = build(form);
  if (terms && terms->size() == 1 && terms->front()->is(Kind::Evaluation))
    return &as(*terms->front())[0];
  if (terms && (terms->size() != 1 || terms->front()->isStatement()))
    return fail(form, "is no expression"), nullptr;
  return terms ? &as(*terms->front()) : nullptr;
}

const Term *Generator::buildCall(const Form &form, StringRef name,
                                 Terms arguments) {
  const Node *known = attempt.shop.calls.lookup(name);
  if (!known && !attempt.shop.file.identifiers.contains(name))
    return fail(form,
                "calls '" + name + "', which the program does not declare"),
           nullptr;
  bool isOperation = attempt.shop.annotations.isPure(name);
  Term call =
      factory.make(Kind::Call, name, arguments,
                   known                               ? known->type
                   : isOperation && !arguments.empty() ? arguments[0]->type
                                                       : nullptr);
  call.isPure = isOperation || (known && known->isPure);
  call.isTotal = known && known->isTotal;
  return &factory.add(std::move(call));
}

const Term *Generator::buildCode(const Form &form, Terms parts) {
  if (form.is(Kind::Literal))
    return factory.makeLiteral(form.text);
  if (form.is(Kind::Call))
    return buildCall(form, form.text, parts);
  if (form.is(Kind::Reference))
    return buildName(form);
  const Term *term = nullptr;
  if (form.is(Kind::Cast)) {
    if (const c::Type *type = factory.getType(form.text))
      term = &factory.make(Kind::Cast, "", parts, type);
  } else if (form.is(Kind::Member)) {
    for (const Node &node : attempt.shop.file.nodes)
      if (!term && node.is(Kind::Member, form.text) && !node.sharesStorage &&
          node[0].type->canonical == parts[0]->type->canonical)
        term = &factory.make(Kind::Member, form.text, parts, node.type);
  } else {
    term = factory.makeOperator(form.kind, form.text, parts);
  }
  return term ? term : (fail(form, "has no type for these operands"), nullptr);
}

Result Generator::buildPrimitive(const Form &form) {
  StringRef name = form.text;
  if (name == "cdecl")
    return buildDeclaration(form);
  if (name == "change_access")
    return changeAccess(form);
  if (name == "change_array")
    return changeArray(form);
  if (name == "decl_from_struct")
    return declareMembers(form);
  if (name.starts_with("inline"))
    return buildInlined(form);
  if (name == "gen_list") {
    counts.push_back(form.parts.size());
    choices.resize(std::max(choices.size(), counts.size()));
    return build(form[choices[counts.size() - 1]]);
  }
  if (name == "if_then" || name == "if_then_else") {
    Truth truth = attempt.evaluate(form[0]);
    if (truth == Truth::Unknown || (truth == Truth::No && name == "if_then"))
      return fail(form[0], "is not known to hold");
    if (form.parts.size() == 2 || name == "if_then_else")
      return build(form[truth == Truth::Yes ? 1 : 2]);
    return buildStatements(ArrayRef(form.parts).drop_front());
  }
  if (name == "bin_op" || name == "assign_op") {
    std::string op = attempt.getOperator(form[0]).str();
    const Term *a = buildOne(form[1]), *b = a ? buildOne(form[2]) : nullptr;
    Form code = {.kind = name == "bin_op" ? Kind::Binary : Kind::Assignment,
                 .text = name == "bin_op" ? op : op + "=",
                 .spelling = form.spelling};
    if (b && name == "bin_op" && !op.empty() && getPrecedence(op) == 0)
      return one(buildCall(form, op, {a, b}));
    if (b && (getPrecedence(code.text) == getPrecedence("=")) !=
                 (name == "assign_op"))
      return fail(form, "has no such operator");
    return b ? one(buildCode(code, {a, b})) : std::nullopt;
  }

  Result code = form.parts.empty() ? std::nullopt : build(form[0]);
  if (code && name == "subs") {
    const Term *from = buildOne(form[1]),
               *to = from ? buildOne(form[2]) : nullptr;
    return to ? substitute(attempt, *code, *from, *to) : std::nullopt;
  }
  if (code && name == "fresh")
    return buildFresh(std::move(*code));
  if (code && name.starts_with("filter")) {
    llvm::erase_if(*code, [&](const Node *s) {
      return s->is(Kind::Declaration) != (name == "filter_decl");
    });
    return code;
  }
  return code || form.parts.empty() ? fail(form, "cannot stand here") : code;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

const Term &Generator::makeBlock(TermVector statements, bool hasBraces) {
  if (statements.size() == 1 && statements[0]->is(Kind::Block) &&
      !as(*statements[0]).hasComments)
    statements = TermVector(statements[0]->children);
  Term block = factory.make(Kind::Block, "", statements);
  block.hasBraces = hasBraces;
  return factory.add(std::move(block));
}

/// A counter that a matched loop declares is declared again.
const Term *Generator::buildStart(const Form &form) {
  Result start = build(form);
  if (!start || start->size() != 1)
    return start ? fail(form, "cannot start a loop"), nullptr : nullptr;
  const Term &term = as(*start->front());
  if (term.is(Kind::Assignment, "="))
    for (const Term *loop : attempt.loops)
      if ((*loop)[0].is(Kind::Declaration) &&
          (*loop)[0][0].variable == term[0].variable)
        return areEqual((*loop)[0][0].getBody(), term[1])
                   ? &(*loop)[0]
                   : &makeDeclaration(*term[0].variable, *term[0].type, {},
                                      &term[1]);
  return &term;
}

Result Generator::annotate(const Form &form, TermVector statements) {
  if (form.pragmas.empty() || statements.empty())
    return statements;
  const Term &first = as(*statements[0]);
  Notes notes = first.notes ? *first.notes : Notes();
  for (StringRef line : form.pragmas) {
    SmallVector<StringRef> words = splitPragma(line);
    if (words.size() > 1 && words[0] == "same_properties") {
      for (auto [name, statement] : attempt.named)
        if (name == words[1] && statement->notes)
          llvm::append_range(notes.pragmas, statement->notes->pragmas);
      continue;
    }
    std::string text = line.str();
    for (auto [name, slot] : llvm::zip(attempt.rule.slots, attempt.slots))
      if (slot.term && !slot.term->isStatement())
        text = llvm::join(
            llvm::split(text, StringRef(("cexpr(" + Twine(name) + ")").str())),
            attempt.shop.printer.print(as(*slot.term)));
    notes.pragmas.push_back(text);
  }
  statements[0] = &factory.withNotes(first, std::move(notes));
  return statements;
}

Result Generator::buildStatements(ArrayRef<Form> forms) {
  TermVector statements;
  for (const Form &form : forms) {
    Result own = build(form);
    if (!own)
      return own;
    for (const Node *&term : *own)
      if (!term->isStatement())
        term = &factory.make(Kind::Evaluation, "", term);
    // Braces that a rule writes serve only to keep declarations apart.
    if (form.is(Kind::Block) &&
        llvm::none_of(own->front()->children,
                      [](const Node *s) { return s->is(Kind::Declaration); }))
      own = TermVector(own->front()->children);
    llvm::append_range(statements, *annotate(form, std::move(*own)));
  }
  return statements;
}

Result Generator::build(const Form &form) {
  if (form.isHole())
    return attempt[form].term || attempt[form].list
               ? Result(attempt[form].getTerms())
               : fail(form, "stands for no code");
  if (form.role != Role::Code)
    return form.role == Role::Primitive ? buildPrimitive(form)
                                        : fail(form, "is no code");
  if (form.is(Kind::Empty))
    return TermVector();
  if (form.is(Kind::Block)) {
    Result statements = buildStatements(form.parts);
    return statements
               ? one(&makeBlock(std::move(*statements), /*hasBraces=*/true))
               : statements;
  }
  // `l = e` declares an `l` that is fresh.
  if (form.is(Kind::Evaluation) && form[0].is(Kind::Assignment) &&
      form[0][0].isHole() && !attempt[form[0][0]].isSet()) {
    Form type = {.role = Role::Primitive,
                 .text = "ctype",
                 .parts = {form[0][1]},
                 .spelling = form.spelling};
    return buildDeclaration({.parts = {type, form[0][0], form[0][1]}});
  }

  TermVector parts;
  for (auto [n, part] : llvm::enumerate(form.parts)) {
    if (part.is(Kind::Block)) {
      Result body = buildStatements(part.parts);
      parts.push_back(body ? &makeBlock(std::move(*body), /*hasBraces=*/false)
                           : nullptr);
    } else {
      parts.push_back(part.is(Kind::Empty) ? &factory.make(Kind::Empty, "", {})
                      : form.is(Kind::For) && n == 0 ? buildStart(part)
                                                     : buildOne(part));
    }
    if (!parts.back())
      return std::nullopt;
  }
  return one(form.kind <= Kind::OtherStatement
                 ? &factory.make(form.kind, form.text, parts)
                 : buildCode(form, parts));
}

std::optional<TermVector> Attempt::build(const Form &form) {
  return form.isHole() && (*this)[form].term ? Result((*this)[form].getTerms())
                                             : Generator(*this).build(form);
}

std::vector<TermVector> Attempt::generate() {
  progress = rule.conditions.size() + 1;
  std::vector<TermVector> results;
  SmallVector<size_t> choices;
  do {
    SmallVector<Binding, 12> before = slots;
    Generator generator(*this);
    generator.choices = choices;
    if (Result result = rule.generate.is(Kind::Block)
                            ? generator.buildStatements(rule.generate.parts)
                            : generator.build(rule.generate))
      results.push_back(std::move(*result));
    llvm::copy(before, slots.begin());
    choices = generator.choices;
    choices.resize(generator.counts.size());
    while (!choices.empty() &&
           ++choices.back() == generator.counts[choices.size() - 1])
      choices.pop_back();
  } while (!choices.empty());
  return results;
}
