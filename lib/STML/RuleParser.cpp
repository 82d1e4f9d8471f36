//===- RuleParser.cpp - The syntax of rule files --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Function.h"
#include "Rule.h"
#include "Support/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::stml;
using Role = Form::Role;

static bool isName(StringRef token) {
  return !token.empty() && (llvm::isAlpha(token[0]) || token[0] == '_');
}

static bool isTypeWord(StringRef token) {
  return llvm::is_contained(
      {"char", "short", "int", "long", "unsigned", "float", "double"}, token);
}

/// After the first error there are no more tokens, so all loops end.
class stml::RuleParser {
public:
  RuleParser(RuleReader &reader, StringRef text) : reader(reader), rest(text) {
    next();
  }
  llvm::Error run();

private:
  static constexpr unsigned mostDepth = 200;

  void skipBlanks();
  StringRef next();
  bool take(StringRef wanted) { return token == wanted && (next(), true); }
  void expect(StringRef wanted);
  void fail(StringRef at, const Twine &message);
  StringRef peek() const { return rest.ltrim().take_front(); }
  Form make(Kind kind, StringRef text, StringRef start,
            std::vector<Form> parts = {}) const {
    return {.kind = kind,
            .text = text.str(),
            .parts = std::move(parts),
            .spelling = {
                start.begin(),
                size_t(std::max(previous.end(), start.end()) - start.begin())}};
  }

  Rule parseRule();
  void parseMetrics(Rule &rule);
  Form parseBlock();
  Form parseBody();
  Form parseStatement();
  Form parseCompound();
  Form parseDeclaration();
  Form parseType();
  Form parseExpression(int least = 1);
  Form parseUnary();
  Form parsePostfix(Form operand);
  Form parseArgument();

  RuleReader &reader;
  StringRef rest, token, previous;
  std::string error;
  unsigned depth = 0;
};

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

void RuleParser::fail(StringRef at, const Twine &message) {
  if (error.empty())
    error = reader.describe(at, llvm::SourceMgr::DK_Error, message);
  token = rest = rest.take_back(0);
}

void RuleParser::skipBlanks() {
  while ((rest = rest.ltrim()).starts_with("//") || rest.starts_with("/*")) {
    size_t end = rest[1] == '/' ? rest.find('\n') : rest.find("*/", 2);
    if (end == StringRef::npos && rest[1] == '*')
      return fail(rest, "this comment has no end");
    rest = rest.substr(end).substr(rest[1] == '*' ? 2 : 0);
  }
}

StringRef RuleParser::next() {
  previous = token;
  skipBlanks();
  size_t length = 1;
  if (rest.starts_with("#")) {
    length = rest.take_until([](char c) { return c == '\n'; })
                 .split("//")
                 .first.rtrim()
                 .size();
  } else if (rest.starts_with("\"") || rest.starts_with("'")) {
    for (; length < rest.size() && rest[length] != rest[0]; ++length)
      length += rest[length] == '\\';
    ++length;
  } else if (isName(rest)) {
    length =
        rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
            .size();
  } else if (StringRef digits = rest.substr(rest.starts_with("."));
             !digits.empty() && llvm::isDigit(digits[0])) {
    while (length < rest.size() &&
           (llvm::isAlnum(rest[length]) || rest[length] == '.' ||
            (StringRef("+-").contains(rest[length]) &&
             llvm::toLower(rest[length - 1]) == 'e')))
      ++length;
  } else {
    for (size_t longer : {2, 3})
      if (StringRef op = rest.take_front(longer);
          getPrecedence(op) > 0 ||
          llvm::is_contained({"++", "--", "->", "..."}, op))
        length = longer;
  }
  token = rest.take_front(length);
  rest = rest.substr(length);
  return previous;
}

void RuleParser::expect(StringRef wanted) {
  if (!take(wanted))
    fail(token, "expected '" + wanted + "'" +
                    (token.empty() ? " before the end of the file" : ""));
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

Form RuleParser::parseArgument() {
  if (getPrecedence(token) > 1 && (peek() == "," || peek() == ")")) {
    StringRef op = next();
    return {.role = Role::Symbol, .text = op.str(), .spelling = op};
  }
  return isTypeWord(token) ? parseType() : parseExpression(2);
}

Form RuleParser::parsePostfix(Form operand) {
  StringRef start = operand.spelling;
  llvm::SaveAndRestore outer(depth);
  for (; ++depth <= mostDepth;) {
    if (operand.is(Kind::Reference) && take("(")) {
      std::vector<Form> arguments;
      for (bool goesOn = token != ")"; goesOn; goesOn = take(","))
        arguments.push_back(parseArgument());
      expect(")");
      operand = make(Kind::Call, operand.text, start, std::move(arguments));
    } else if (take("[")) {
      Form index = parseExpression();
      expect("]");
      operand = make(Kind::Subscript, "", start,
                     {std::move(operand), std::move(index)});
    } else if (take(".") || take("->")) {
      std::string member = previous.str();
      if (!isName(token))
        fail(token, "expected the name of a member");
      member += next();
      operand = make(Kind::Member, member, start, {std::move(operand)});
    } else if (take("++") || take("--")) {
      operand = make(Kind::Postfix, previous, start, {std::move(operand)});
    } else {
      return operand;
    }
  }
  fail(token, "the rule nests more than " + Twine(mostDepth) + " deep");
  return operand;
}

Form RuleParser::parseType() {
  StringRef start = token;
  SmallVector<StringRef> words;
  while (isTypeWord(token))
    words.push_back(next());
  Form type = make(Kind::Empty, "ctype", start,
                   {make(Kind::Empty, llvm::join(words, " "), start)});
  type.role = Role::Primitive;
  return type;
}

Form RuleParser::parseUnary() {
  StringRef start = token;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > mostDepth)
    fail(token, "the rule nests more than " + Twine(mostDepth) + " deep");
  if (llvm::is_contained({"-", "+", "!", "~", "*", "&", "++", "--"}, token)) {
    next();
    Form operand = parseUnary();
    return make(Kind::Prefix, start, start, {std::move(operand)});
  }
  if (take("(")) {
    bool isCast = isTypeWord(token);
    Form inner = isCast ? parseType() : parseExpression();
    expect(")");
    if (!isCast)
      return parsePostfix(std::move(inner));
    Form operand = parseUnary();
    return make(Kind::Cast, inner[0].text, start, {std::move(operand)});
  }
  bool isLiteral = !token.empty() &&
                   (llvm::isDigit(token.back()) || llvm::isDigit(token[0]) ||
                    token[0] == '"' || token[0] == '\'' ||
                    (token[0] == '.' && token.size() > 1 && token != "..."));
  if (!isName(token) && !isLiteral)
    fail(token, "expected an expression");
  next();
  return parsePostfix(
      make(isName(start) ? Kind::Reference : Kind::Literal, start, start));
}

Form RuleParser::parseExpression(int least) {
  StringRef start = token;
  Form left = parseUnary();
  llvm::SaveAndRestore outer(depth);
  for (int own; (own = getPrecedence(token)) >= least; ++depth) {
    StringRef op = next();
    std::vector<Form> parts;
    parts.push_back(std::move(left));
    if (op == "?") {
      parts.push_back(parseExpression());
      expect(":");
    }
    bool isAssignment = own == getPrecedence("=");
    ++depth;
    parts.push_back(parseExpression(isAssignment || op == "?" ? own : own + 1));
    --depth;
    left = make(op == "?"      ? Kind::Conditional
                : isAssignment ? Kind::Assignment
                               : Kind::Binary,
                op == "?" ? "" : op, start, std::move(parts));
  }
  return left;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

/// `int d[n] = e;` is short for `cdecl(cint(), d[n], e);`.
Form RuleParser::parseDeclaration() {
  StringRef start = token;
  std::vector<Form> parts = {parseType()};
  parts.push_back(parseUnary());
  if (take("="))
    parts.push_back(parseExpression(2));
  return make(Kind::Call, "cdecl", start, std::move(parts));
}

Form RuleParser::parseBlock() {
  StringRef start = token;
  std::vector<Form> statements;
  expect("{");
  while (!token.empty() && token != "}")
    statements.push_back(parseStatement());
  expect("}");
  return make(Kind::Block, "", start, std::move(statements));
}

Form RuleParser::parseBody() {
  Form body = parseStatement();
  return body.is(Kind::Block)
             ? body
             : make(Kind::Block, "bare", body.spelling, {body});
}

Form RuleParser::parseCompound() {
  StringRef keyword = next();
  std::vector<Form> parts;
  if (keyword == "do") {
    parts.push_back(parseBody());
    expect("while");
  }
  expect("(");
  if (keyword == "for")
    for (StringRef end : {";", ";", ")"}) {
      parts.push_back(token == end        ? make(Kind::Empty, "", token)
                      : isTypeWord(token) ? parseDeclaration()
                                          : parseExpression());
      expect(end);
    }
  else {
    parts.insert(parts.begin(), parseExpression());
    expect(")");
  }
  if (keyword == "do")
    expect(";");
  else
    parts.push_back(parseBody());
  if (keyword == "if" && take("else"))
    parts.push_back(parseBody());
  return keyword == "for" || keyword == "if"
             ? make(keyword == "if" ? Kind::If : Kind::For, "", keyword,
                    std::move(parts))
             : make(Kind::OtherLoop, keyword, keyword, std::move(parts));
}

Form RuleParser::parseStatement() {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > mostDepth)
    fail(token, "the rule nests more than " + Twine(mostDepth) + " deep");
  std::vector<std::string> pragmas;
  while (token.starts_with("#"))
    pragmas.push_back(next().str());
  StringRef start = token;
  Form statement;
  if (token == "{") {
    statement = parseBlock();
  } else if (llvm::is_contained({"for", "while", "do", "if"}, token)) {
    statement = parseCompound();
  } else if (isName(token) && peek() == ":") {
    next(), next();
    statement = parseBlock();
    statement = make(Kind::Label, start, start, std::move(statement.parts));
  } else {
    bool isJump = take("break") || take("continue") || take("return");
    std::vector<Form> parts;
    if (token != ";")
      parts.push_back(isTypeWord(token) ? parseDeclaration()
                                        : parseExpression());
    expect(";");
    Kind kind = isJump          ? Kind::Jump
                : parts.empty() ? Kind::Empty
                                : Kind::Evaluation;
    statement = make(kind, isJump ? start : "", start, std::move(parts));
  }
  statement.pragmas = std::move(pragmas);
  return statement;
}

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

void RuleParser::parseMetrics(Rule &rule) {
  expect("{");
  while (!token.empty() && token != "}") {
    if (take("...") || take(";"))
      continue;
    if (!isName(token))
      fail(token, "expected the name of a metric");
    StringRef name = next();
    if (!take("="))
      expect(":");
    double sign = take("-") ? -1 : (take("+"), 1), delta = 0;
    if (isName(token))
      reader.warnings.push_back(
          reader.describe(token, llvm::SourceMgr::DK_Warning,
                          "this is no number, and counts as 0"));
    else if (!llvm::to_float(token, delta) || !(delta < 1e15))
      fail(token, "expected a number below 1e15");
    next();
    expect(";");
    rule.deltas.emplace_back(name.lower(), sign * delta);
  }
  expect("}");
}

Rule RuleParser::parseRule() {
  StringRef name = token;
  Rule rule = {.name = name.str()};
  rule.place = StringRef(reader.describe(name, llvm::SourceMgr::DK_Note, ""))
                   .split(": note")
                   .first;
  if (!isName(next()))
    fail(name, "expected the name of a rule");
  expect("{");
  const StringRef sections[] = {"pattern", "condition", "generate", "metrics"};
  llvm::StringSet<> seen;
  while (!token.empty() && token != "}") {
    std::string section =
        token.equals_insensitive("conditions") ? "condition" : token.lower();
    if (!llvm::is_contained(sections, section))
      fail(token, "unknown section '" + token + "'" +
                      suggestSpelling(token, sections));
    if (!seen.insert(section).second)
      fail(token, "the rule has this section already");
    next();
    expect(":");
    if (section == "metrics")
      parseMetrics(rule);
    else if (section == "condition")
      rule.conditions = parseBlock().parts;
    else
      (section == "pattern" ? rule.pattern : rule.generate) = parseBlock();
    take(";");
  }
  expect("}");
  for (StringRef needed : {"pattern", "generate"})
    if (!seen.contains(needed))
      fail(name, "the rule has no '" + needed + "'");
  for (const Rule &other : reader.rules)
    if (other.name == name)
      fail(name, "a rule of this name is at " + other.place);
  return rule;
}

llvm::Error RuleParser::run() {
  llvm::StringSet<> externs;
  while (!token.empty()) {
    if (take(";"))
      continue;
    if (take("extern")) {
      do
        externs.insert(next());
      while (take(","));
      expect(";");
      continue;
    }
    Rule rule = parseRule();
    if (!error.empty())
      break;
    if (llvm::Error failure = reader.check(rule, externs))
      return failure;
    reader.rules.push_back(std::move(rule));
  }
  return error.empty() ? llvm::Error::success()
                       : llvm::createStringError(error);
}

std::string RuleReader::describe(StringRef at, llvm::SourceMgr::DiagKind kind,
                                 const Twine &message) const {
  std::string text;
  llvm::raw_string_ostream os(text);
  sources.GetMessage(llvm::SMLoc::getFromPointer(at.begin()), kind, message)
      .print(nullptr, os, /*ShowColors=*/false);
  return StringRef(text).rtrim().str();
}

llvm::Error RuleReader::read(std::unique_ptr<llvm::MemoryBuffer> text) {
  StringRef contents = text->getBuffer();
  sources.AddNewSourceBuffer(std::move(text), llvm::SMLoc());
  return RuleParser(*this, contents).run();
}
