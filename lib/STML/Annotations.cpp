//===- Annotations.cpp - What pragmas state about a file ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Annotations.h"
#include "Function.h"
#include "Support/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::stml;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

/// The structures that need no definition, as users define theirs.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): some take several lines.
constexpr StringRef builtIn[] = {
    "semigroup(S, op) = operation(op, S, S, S), associative(op, S)",
    "monoid(S, op, unit) = semigroup(S, op), identity(op, S, unit)",
    "commutative_monoid(S, op, unit) = monoid(S, op, unit), commutative(op, S)",
    "distributes(mul, add, S) = distributes_left(mul, S, S, add, add), "
    "distributes_right(mul, S, S, add, add)",
    "semiring(S, add, mul) = commutative_monoid(S, add, 0), monoid(S, mul, 1), "
    "distributes(mul, add, S)",
    "ring(S, add, sub, mul) = semiring(S, add, mul), operation(sub, S, S, S), "
    "right_identity(sub, S, 0), distributes(mul, sub, S)",
    "sc_field(F, type, add, sub, mul, div) = ring(F, add, sub, mul), "
    "commutative(mul, F), operation(div, F, F, F), right_identity(div, F, 1), "
    "distributes_right(div, F, F, add, add), distributes_right(div, F, F, sub, "
    "sub)",
    "vc_space(V, F, add, scale) = commutative_monoid(V, add, 0), "
    "operation(scale, V, F, V), acts(scale, F, V, F . mul), "
    "distributes_left(scale, F, V, add, add), "
    "distributes_right(scale, F, V, add, F . add)",
};

// NOLINTEND(bugprone-suspicious-missing-comma)

namespace {
/// `name(argument, ...)`. The names in brackets are further arguments.
struct Statement {
  std::string name;
  std::vector<std::string> arguments;
  const c::Directive *line = nullptr;
};

struct Structure {
  std::vector<std::string> parameters;
  std::vector<Statement> parts;
};
} // namespace

class stml::AnnotationReader {
public:
  AnnotationReader(const c::File &file, std::vector<std::string> &warnings)
      : file(file), warnings(warnings) {}
  Expected<Annotations> run();

private:
  std::string locate(const c::Directive *line, StringRef severity,
                     const Twine &text) const {
    return (file.getPlace(line->span.begin) + ": " + severity + ": " + text)
        .str();
  }
  Error fail(const c::Directive *line, const Twine &text) const {
    return llvm::createStringError(locate(line, "error", text));
  }
  Expected<Statement> parse(ArrayRef<std::string> &words,
                            const c::Directive *line);
  Error define(ArrayRef<std::string> words, const c::Directive *line);
  Error read(const c::Directive &line);
  Error expand(const Statement &statement);
  Error addLaw(const Statement &statement);
  Expected<std::string> resolve(StringRef argument, const Statement &use,
                                const Structure &structure);
  llvm::DenseSet<const c::Variable *> findVariables(ArrayRef<std::string> names,
                                                    const c::Directive *line);

  const c::File &file;
  std::vector<std::string> &warnings;
  Annotations result;
  std::map<std::string, Structure> structures;
  std::vector<Statement> statements;
  size_t expansions = 0;
};

Expected<Statement> AnnotationReader::parse(ArrayRef<std::string> &words,
                                            const c::Directive *line) {
  if (words.size() < 3 || words[1] != "(")
    return fail(
        line,
        "expected a name and its arguments, as in is_sc_field(F, [a, b])");
  Statement statement = {StringRef(words[0]).lower(), {""}, line};
  for (words = words.drop_front(2); !words.empty();) {
    StringRef word = words.consume_front();
    std::string &last = statement.arguments.back();
    if (word == ")" && last.empty())
      return fail(line, "an argument of '" + statement.name + "' is missing");
    if (word == ")")
      return statement;
    if (word == ",")
      statement.arguments.emplace_back();
    else if (word != "[" && word != "]")
      last += word;
  }
  return fail(line,
              "expected ')' after the arguments of '" + statement.name + "'");
}

Error AnnotationReader::define(ArrayRef<std::string> words,
                               const c::Directive *line) {
  Expected<Statement> head = parse(words, line);
  if (!head)
    return head.takeError();
  Structure structure = {head->arguments, {}};
  for (StringRef separator = "="; !words.empty() || structure.parts.empty();
       separator = ",") {
    if (words.empty() || words.consume_front() != separator)
      return fail(line, "expected '" + separator + "' in the definition of '" +
                            head->name + "'");
    if (Error error =
            parse(words, line).moveInto(structure.parts.emplace_back()))
      return error;
  }
  // The user's own takes the place of one that is built in.
  structures[head->name] = std::move(structure);
  return Error::success();
}

Error AnnotationReader::read(const c::Directive &line) {
  ArrayRef<std::string> words = ArrayRef(line.words).drop_front();
  if (words.back() == ";")
    words = words.drop_back();
  auto take = [&](StringRef word) {
    bool isThere = !words.empty() && word.equals_insensitive(words[0]);
    words = words.drop_front(isThere);
    return isThere;
  };
  bool isPrefixed = take("stml") || take("polca");
  if (!take("def")) {
    Statement statement = {
        words.empty() ? "" : StringRef(words.consume_front()).lower(),
        {},
        &line};
    llvm::copy_if(
        words, std::back_inserter(statement.arguments),
        [](StringRef word) { return !StringRef(",()[]").contains(word); });
    if (statement.name == "pure" || statement.name == "noalias")
      statements.push_back(statement);
    return Error::success();
  }
  // `#pragma polca def f` only gives a statement a name.
  if (isPrefixed && words.size() < 2)
    return Error::success();
  if (take("structure"))
    return define(words, &line);
  if (Error error = parse(words, &line).moveInto(statements.emplace_back()))
    return error;
  return words.empty() ? Error::success()
                       : fail(&line, "unexpected '" + words[0] + "'");
}

/// Within a function the names are those of that, and else of all that follow.
llvm::DenseSet<const c::Variable *>
AnnotationReader::findVariables(ArrayRef<std::string> names,
                                const c::Directive *line) {
  c::Span scope = {line->span.begin, unsigned(file.text.size())};
  for (const Node *body : file.bodies)
    if (body->span.contains(line->span))
      scope = body->span;
  llvm::DenseSet<const c::Variable *> found;
  for (const std::string &name : names) {
    for (const c::Variable &variable : file.variables)
      if (variable.name == name &&
          llvm::any_of(variable.uses, [&](const Node *use) {
            return scope.contains(use->span);
          }))
        found.insert(&variable);
    if (file.findName(name, {0, scope.end}).empty() &&
        llvm::none_of(found,
                      [&](const c::Variable *v) { return v->name == name; }))
      warnings.push_back(
          locate(line, "warning", "there is no variable '" + name + "'"));
  }
  return found;
}

Error AnnotationReader::addLaw(const Statement &statement) {
  using Kind = Law::Kind;
  const std::vector<std::string> &a = statement.arguments;
  const std::tuple<StringRef, size_t, std::function<std::vector<Law>()>>
      forms[] = {
          {"operation", 4,
           [&] {
             return std::vector<Law>{{Kind::Closed, a[0], a[2], a[3], a[1]}};
           }},
          {"commutative", 2,
           [&] {
             return std::vector<Law>{{Kind::Commutative, a[0], a[1], a[1]}};
           }},
          {"associative", 2,
           [&] {
             return std::vector<Law>{
                 {Kind::Associative, a[0], a[1], a[1], "", a[0]}};
           }},
          {"right_identity", 3,
           [&] {
             return std::vector<Law>{
                 {Kind::RightIdentity, a[0], a[1], a[1], a[2]}};
           }},
          {"identity", 3,
           [&] {
             return std::vector<Law>{
                 {Kind::RightIdentity, a[0], a[1], a[1], a[2]},
                 {Kind::LeftIdentity, a[0], a[1], a[1], a[2]}};
           }},
          {"acts", 4,
           [&] {
             return std::vector<Law>{
                 {Kind::Associative, a[0], a[1], a[2], "", a[3]},
                 {Kind::LeftIdentity, a[0], a[1], a[2], "1"}};
           }},
          {"distributes_left", 5,
           [&] {
             return std::vector<Law>{
                 {Kind::DistributesLeft, a[0], a[1], a[2], a[3], a[4]}};
           }},
          {"distributes_right", 5,
           [&] {
             return std::vector<Law>{
                 {Kind::DistributesRight, a[0], a[1], a[2], a[3], a[4]}};
           }},
      };
  SmallVector<StringRef> known = {"pure", "noalias"};
  for (const auto &[name, count, make] : forms) {
    known.push_back(name);
    if (name != statement.name)
      continue;
    if (a.size() != count)
      return fail(statement.line, formatv("'{0}' takes {1} arguments, not {2}",
                                          name, count, a.size()));
    llvm::append_range(result.laws, make());
    // The laws of a function make sense only if it has no effects.
    result.pure.insert(a[0]);
    return Error::success();
  }
  llvm::append_range(known, llvm::make_first_range(structures));
  return fail(statement.line, "unknown structure or law '" + statement.name +
                                  "'" + suggestSpelling(statement.name, known));
}

/// A parameter, or `F.add` for what the structure on the set F has as `add`.
Expected<std::string> AnnotationReader::resolve(StringRef argument,
                                                const Statement &use,
                                                const Structure &structure) {
  auto lookUp = [](StringRef name, const Statement &given,
                   const Structure &by) {
    for (auto [parameter, value] : llvm::zip(by.parameters, given.arguments))
      if (parameter == name)
        return value;
    return std::string();
  };
  auto [head, part] = argument.split('.');
  std::string value = lookUp(head, use, structure);
  if (value.empty() || part.empty())
    return value.empty() ? argument.str() : value;
  for (const Statement &other : statements)
    if (structures.contains(other.name) && other.arguments[0] == value)
      if (std::string found = lookUp(part, other, structures[other.name]);
          !found.empty())
        return found;
  return fail(use.line,
              "no structure with '" + part + "' is defined on '" + value + "'");
}

Error AnnotationReader::expand(const Statement &statement) {
  constexpr size_t mostExpansions = 2000;
  StringRef name = statement.name;
  ArrayRef<std::string> arguments = statement.arguments;
  if (name == "pure") {
    result.pure.insert_range(arguments);
    return Error::success();
  }
  if (name == "noalias") {
    result.separate.push_back(findVariables(arguments, statement.line));
    return Error::success();
  }
  if (name.consume_front("is_") &&
      (structures.contains(name.str()) || name == "in")) {
    if (name != "in" && llvm::none_of(statements, [&](const Statement &other) {
          return other.name == name && other.arguments[0] == arguments[0];
        }))
      return fail(statement.line, "'" + arguments[0] +
                                      "' is never defined as " + name + "(" +
                                      arguments[0] + ", ...)");
    result.members[arguments[0]].insert_range(
        findVariables(arguments.drop_front(), statement.line));
    return Error::success();
  }
  auto structure = structures.find(statement.name);
  if (structure == structures.end())
    return addLaw(statement);
  if (size_t count = structure->second.parameters.size();
      count != arguments.size())
    return fail(statement.line,
                formatv("'{0}' takes {1} arguments ({2}), not {3}",
                        statement.name, count,
                        llvm::join(structure->second.parameters, ", "),
                        arguments.size()));
  if (++expansions > mostExpansions)
    return fail(
        statement.line,
        formatv("'{0}' is defined by itself, or by more than {1} structures",
                statement.name, mostExpansions));
  for (Statement part : structure->second.parts) {
    part.line = statement.line;
    for (std::string &argument : part.arguments)
      if (Error error = resolve(argument, statement, structure->second)
                            .moveInto(argument))
        return error;
    if (Error error = expand(part))
      return error;
  }
  return Error::success();
}

Expected<Annotations> AnnotationReader::run() {
  for (StringRef definition : builtIn) {
    std::vector<std::string> words;
    while (!(definition = definition.ltrim()).empty()) {
      size_t length = std::max<size_t>(definition.find_first_of(" (),"), 1);
      words.push_back(definition.take_front(length).str());
      definition = definition.substr(length);
    }
    llvm::cantFail(define(words, nullptr));
  }
  for (const c::Directive &line : file.directives)
    if (isAnnotation(line))
      if (Error error = read(line))
        return error;
  for (const Statement &statement : statements) {
    expansions = 0;
    if (Error error = expand(statement))
      return error;
  }
  // A file may state the same before each of its functions.
  auto key = [](const Law &law) {
    return std::tie(law.kind, law.op, law.left, law.right, law.other,
                    law.inner);
  };
  std::ranges::sort(result.laws, {}, key);
  result.laws.erase(std::ranges::unique(result.laws, {}, key).begin(),
                    result.laws.end());
  return std::move(result);
}

Expected<Annotations> Annotations::read(const c::File &file,
                                        std::vector<std::string> &warnings) {
  return AnnotationReader(file, warnings).run();
}

bool Annotations::areApart(const c::Variable *a, const c::Variable *b) const {
  return a != b && llvm::any_of(separate, [&](const auto &group) {
           return group.contains(a) && group.contains(b);
         });
}

bool Annotations::covers(const Law &law, const Term &operation) const {
  if (operation.text != law.op)
    return false;
  // C's own product does not mind the order.
  return (isIn(operation[0], law.left) && isIn(operation[1], law.right)) ||
         (law.op == "*" && law.left != law.right &&
          isIn(operation[1], law.left) && isIn(operation[0], law.right));
}

bool Annotations::isIn(const Term &term, StringRef set) const {
  if (term.is(Kind::Literal) || term.is(Kind::Macro))
    return term.type->isNumber();
  if (term.is(Kind::Reference)) {
    auto known = members.find(set);
    return known != members.end() && known->second.contains(term.variable);
  }
  if (term.is(Kind::Subscript) || term.is(Kind::Prefix, "*") ||
      term.is(Kind::Prefix, "-"))
    return isIn(term[0], set);
  if (!isOperation(term) ||
      (term.type->isInteger() && term.is(Kind::Binary, "/")))
    return false;
  // Each operand is asked once for each set, or long sums would take for ever.
  SmallVector<std::tuple<size_t, StringRef, bool>> answers;
  auto has = [&](size_t n, StringRef wanted) {
    for (auto [operand, asked, answer] : answers)
      if (operand == n && asked == wanted)
        return answer;
    return std::get<bool>(
        answers.emplace_back(n, wanted, isIn(term[n], wanted)));
  };
  return llvm::any_of(laws, [&](const Law &law) {
    return law.kind == Law::Kind::Closed && law.op == term.text &&
           law.other == set &&
           ((has(1, law.right) && has(0, law.left)) ||
            (law.op == "*" && has(1, law.left) && has(0, law.right)));
  });
}

SmallVector<StringRef> Annotations::getSets(const Term &expression) const {
  SmallVector<StringRef> sets;
  for (StringRef set : members.keys())
    if (isIn(expression, set))
      sets.push_back(set);
  return sets;
}
