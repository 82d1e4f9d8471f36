//===- Inlining.cpp - The body of a function in place of a call -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::stml;
using Result = Generator::Result;

/// `s(f(a));` becomes `T p = a; body; s(result);`, with fresh names.
class stml::Inliner {
public:
  explicit Inliner(Generator &generator)
      : generator(generator), attempt(generator.attempt),
        factory(generator.factory), file(attempt.shop.file) {}

  /// Inlines the first call that allows it, of those that always run.
  Result run(const Term &statement);

private:
  Result search(const Term &term);
  Result expand(const Term &call, const c::Definition &definition);
  Result finish(TermVector code, const Term *value, const c::Type &type);
  bool canMove(const Function &callee);
  bool keepsNames(const Function &callee);
  bool interferes(Terms a, Terms b);
  std::nullopt_t refuse(const Twine &why) {
    return attempt.explain([&] { return "'" + name + "' " + why.str(); });
  }

  Generator &generator;
  Attempt &attempt;
  Factory &factory;
  const c::File &file;
  /// The callee, and its own variables.
  std::string name;
  llvm::SetVector<const c::Variable *> locals;
  /// The terms from the statement down to the call, each with the number of the
  /// next.
  SmallVector<std::pair<const Term *, size_t>> path;
};

/// Whether no part of `term` but the first is evaluated along with that.
static bool isSequenced(const Term &term) {
  return term.isStatement() || term.is(Kind::Conditional) ||
         (term.is(Kind::Binary) &&
          llvm::is_contained({"&&", "||", ","}, term.text));
}

bool Inliner::interferes(Terms a, Terms b) {
  Analysis &analysis = attempt.shop.analysis;
  c::Effects x = analysis.getEffects(a), y = analysis.getEffects(b);
  return analysis.findClash(x, Analysis::Write, y, Analysis::Either) ||
         analysis.findClash(x, Analysis::Read, y, Analysis::Write);
}

/// Whether its statements do the same in the frame of another function.
bool Inliner::canMove(const Function &callee) {
  const Term &body = *callee.body;
  const Node *obstacle = body.find([&](const Node &node) {
    return (node.isStatement() && as(node).isOpaque) ||
           node.is(Kind::OtherExpression) || node.is(Kind::Jump, "goto") ||
           (node.is(Kind::Jump, "return") && &node != &body.getBody()) ||
           (node.is(Kind::Call) && (StringRef(node.text).contains("alloca") ||
                                    StringRef(node.text).contains("setjmp")));
  });
  if (obstacle)
    return refuse("has " + attempt.quote(*obstacle)), false;
  if (!file.getDirectives(callee.whole->span).empty())
    return refuse("has a directive"), false;
  for (const c::Variable *local : locals)
    if (local->escapes || local->type->isVolatile ||
        callee.pinned.contains(local) ||
        (local->type->isRestrict && !local->isParameter))
      return refuse("has '" + local->name + "', which cannot be renamed"),
             false;
  return true;
}

/// Whether the names that it does not declare mean the same in the caller.
bool Inliner::keepsNames(const Function &callee) {
  const Function &caller = attempt.window.function;
  if (callee.whole->span.end > caller.whole->span.begin)
    return refuse("is not defined above its caller"), false;

  // Those that have no node of a local, and those behind macros.
  llvm::StringSet<> outer;
  outer.insert_range(llvm::make_first_range(callee.hidden));
  llvm::SetVector<StringRef> macros;
  callee.body->walk([&](const Node &node) {
    if (node.is(Kind::Call) ||
        (node.variable && !locals.contains(node.variable)))
      outer.insert(node.text);
    SmallVector<StringRef> words;
    if (node.is(Kind::Macro))
      llvm::SplitString(node.text, words, " ()[]*&.->");
    macros.insert_range(words);
  });
  auto changesMacro = [](const c::Directive &line) {
    return line.words.size() > 1 &&
           llvm::is_contained({"define", "undef"}, line.words[0]);
  };
  for (size_t n = 0; n < macros.size(); ++n)
    for (const c::Directive &line : file.directives)
      if (changesMacro(line) && line.words[1] == macros[n])
        macros.insert_range(ArrayRef(line.words).drop_front(2));
  outer.insert_range(macros);

  for (const c::Directive *line :
       file.getDirectives({callee.whole->span.end, caller.whole->span.end}))
    if (changesMacro(*line) && (callee.names.contains(line->words[1]) ||
                                outer.contains(line->words[1])))
      return refuse("uses '" + line->words[1] + "', which changes"), false;
  for (const c::Variable *local : locals)
    if (macros.contains(local->name))
      return refuse("hides '" + local->name + "' in a macro or sizeof"), false;

  llvm::StringSet<> hiding;
  for (const c::Variable &variable : file.variables)
    if (variable.declarator && caller.whole->contains(*variable.declarator))
      hiding.insert(variable.name);
  for (const c::Definition &definition :
       llvm::make_second_range(file.definitions))
    if (definition.body == caller.whole)
      for (const c::Variable *parameter : definition.parameters)
        hiding.insert(parameter->name);
  caller.body->walk([&](const Node &node) {
    if (node.is(Kind::Declarator))
      hiding.insert(node.text);
  });
  for (StringRef word : outer.keys())
    if (hiding.contains(word))
      return refuse("uses '" + word + "', which its caller hides"), false;
  if (caller.whole->find(std::mem_fn(&Node::declaresType)))
    return refuse("has a caller with types of its own"), false;
  generator.given.insert_range(outer.keys());
  return true;
}

Result Inliner::expand(const Term &call, const c::Definition &definition) {
  c::Span span = definition.body->span;
  Function callee(file, factory, *definition.body,
                  {span.begin + 1, span.end - 1}, [&](StringRef function) {
                    return attempt.shop.annotations.isPure(function);
                  });
  locals = {definition.parameters.begin(), definition.parameters.end()};
  callee.body->walk([&](const Node &node) {
    if (node.is(Kind::Declarator))
      locals.insert(node.variable);
  });
  if (!canMove(callee) || !keepsNames(callee))
    return std::nullopt;

  TermVector code;
  Result body = TermVector(callee.body->children);
  Terms arguments = call.children;
  for (auto [n, local] : llvm::enumerate(locals)) {
    const Term &old = factory.makeReference(*local);
    const Term *value = n < arguments.size() ? &call[n] : nullptr;
    if (value && interferes(arguments.take_front(n), value))
      return refuse("has arguments whose order matters");
    if (value && !mentions(*body, local)) {
      if (!attempt.shop.analysis.getEffects(*value).isPure())
        code.push_back(&factory.make(Kind::Evaluation, "", value));
      continue;
    }
    bool isCopy = value && !local->isAssigned &&
                  value->type->canonical == local->type->canonical;
    const c::Variable &fresh = generator.makeVariable(local->name, *local->type,
                                                      isCopy ? value : &old);
    if (value)
      code.push_back(
          &generator.makeDeclaration(fresh, *local->type, {}, value));
    body = substitute(attempt, *body, old, factory.makeReference(fresh));
    if (!body)
      return body;
  }

  const Term *value = nullptr;
  if (!body->empty() && body->back()->is(Kind::Jump, "return"))
    if (const Node *exit = body->pop_back_val(); !exit->children.empty())
      value = &as(*exit)[0];
  llvm::append_range(code, *body);
  return finish(std::move(code), value, *definition.result);
}

/// Appends the statement, with `value` in place of the call.
Result Inliner::finish(TermVector code, const Term *value,
                       const c::Type &type) {
  bool isPure = !value || attempt.shop.analysis.getEffects(*value).isPure();
  if (path.back().first->is(Kind::Evaluation)) {
    if (!isPure)
      code.push_back(&factory.make(Kind::Evaluation, "", value));
    return code;
  }
  if (!value || type.canonical == "void")
    return refuse("returns no value");
  value = &factory.convert(*value, type);
  if (!isPure) {
    const c::Variable &result = generator.makeVariable("result", type, value);
    code.push_back(&generator.makeDeclaration(result, type, {}, value));
    value = &factory.makeReference(result);
  }

  TermVector moved = code;
  moved.push_back(value);
  for (auto [outer, number] : llvm::reverse(path)) {
    TermVector parts = outer->children;
    for (auto [n, part] : llvm::enumerate(parts)) {
      // What is assigned to is written last, so only its address matters.
      bool isTarget = n == 0 && outer->is(Kind::Assignment, "=");
      if (n != number && !isSequenced(*outer) &&
          interferes(moved, isTarget ? Terms(part->children) : Terms(part)))
        return refuse("may interfere with " + attempt.quote(*part));
    }
    parts[number] = value;
    value = &factory.withParts(*outer, parts);
  }
  code.push_back(value);
  return code;
}

Result Inliner::search(const Term &term) {
  if (term.isOpaque || term.isLoop() || term.is(Kind::Block) ||
      (term.is(Kind::Declarator) &&
       attempt.window.function.isHiddenIn(term.children, *term.variable)))
    return std::nullopt;
  for (auto [n, part] : llvm::enumerate(
           Terms(term.children).take_front(isSequenced(term) ? 1 : SIZE_MAX))) {
    path.emplace_back(&term, n);
    if (Result result = search(as(*part)))
      return result;
    path.pop_back();
  }
  if (!term.is(Kind::Call))
    return std::nullopt;
  name = term.text;
  auto known = file.definitions.find(name);
  if (known == file.definitions.end() || !known->second.isPlain ||
      !known->second.body->isSpelled ||
      !file.getText(known->second.body->span).starts_with("{") ||
      known->second.parameters.size() != term.children.size())
    return refuse("has no plain definition in this file");
  return expand(term, known->second);
}

Result Inliner::run(const Term &statement) {
  attempt.explain([&] {
    return attempt.quote(statement) + " has no call that always runs";
  });
  return search(statement);
}

/// `inline_stmt(s)`, or `inline_expr(l, e)` for the statement `l = e;`.
Result Generator::buildInlined(const Form &form) {
  Result code = form.text == "inline_stmt"
                    ? buildStatements(form[0])
                    : buildStatements(Form{.kind = Kind::Assignment,
                                           .text = "=",
                                           .parts = form.parts,
                                           .spelling = form.spelling});
  if (code && code->size() != 1)
    return fail(form, "needs one statement");
  return code ? Inliner(*this).run(as(*code->front())) : code;
}
