//===- Parser.cpp - Definitions and statements ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

/// Bounds the recursion of the parser, and of all that walks its trees.
static constexpr unsigned maxDepth = 256;
static constexpr StringRef tooDeep = "the program is nested more than 256 deep";

llvm::Expected<Node *> language::parse(Sources &sources, StringRef text) {
  llvm::Expected<std::vector<Token>> tokens = tokenize(sources, text);
  if (!tokens)
    return tokens.takeError();
  return Parser(sources, *tokens).parseFile();
}

llvm::Expected<Node *> Parser::parseFile() {
  const Token &first = peek();
  std::vector<Node *> statements;
  while (!atEnd())
    statements.push_back(parseStatement());
  Node *file = make(Node::Body, first, std::move(statements));
  if (failure)
    return sources.toError(*failure);
  return file;
}

//===----------------------------------------------------------------------===//
// Tokens and nodes
//===----------------------------------------------------------------------===//

const Token &Parser::take() {
  const Token &token = peek();
  position += !atEnd();
  return token;
}

bool Parser::accept(StringRef text) {
  bool isThere = sees(text);
  position += isThere;
  return isThere;
}

void Parser::expect(StringRef text) {
  if (accept(text))
    return;
  // What is missing at the end of a line is not the fault of the next one.
  const char *end = tokens[position - 1].text.end();
  if (!atEnd() && StringRef(end, peek().text.begin() - end).contains('\n'))
    fail(SMLoc::getFromPointer(end), "expected '" + text + "'");
  failExpecting("'" + text + "'");
}

const Token &Parser::expectName() {
  if (peek().kind != Token::Name)
    failExpecting("a name");
  return take();
}

Node *Parser::fail(SMLoc loc, const Twine &message) {
  if (!failure)
    failure = {loc, message.str()};
  position = tokens.size() - 1;
  return makeLiteral(peek());
}

Node *Parser::failExpecting(const Twine &what) {
  if (atEnd())
    return fail(peek().getLoc(), "expected " + what + ", but the file ends");
  bool isComment = sees("//") || (sees("/") && (sees("*", 1) || sees("**", 1)));
  return fail(peek().getLoc(),
              "expected " + what + ", but found '" +
                  peek().text.take_front(40) + "'" +
                  (isComment ? "; comments begin with '#'" : ""));
}

Node *Parser::make(Node::Kind kind, const Token &token,
                   std::vector<Node *> children) {
  const StringRef *name = token.literal.getString();
  Node *node = sources.save(Node{
      kind, token.getLoc(), name ? *name : token.text, std::move(children)});
  for (const Node *child : node->children)
    node->height = std::max(node->height, child->height + 1);
  if (node->height > maxDepth)
    fail(node->loc, tooDeep);
  return node;
}

Node *Parser::makeLiteral(const Token &token, Datum value) {
  Node *node = make(Node::Literal, token);
  node->literal = value;
  return node;
}

Node *Parser::descend(Rule rule) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  return depth > maxDepth ? fail(peek().getLoc(), tooDeep) : (this->*rule)();
}

std::vector<Node *> Parser::parseSeparated(Rule rule, StringRef closer) {
  std::vector<Node *> nodes;
  while (!sees(closer)) {
    nodes.push_back((this->*rule)());
    if (!accept(","))
      break;
  }
  expect(closer);
  return nodes;
}

//===----------------------------------------------------------------------===//
// Definitions
//===----------------------------------------------------------------------===//

/// Null if none begins here. Its keywords are names anywhere else, which lets
/// `Query` be a module too.
Node *Parser::parseDefinition() {
  if (sees("Search") && sees("{", 1)) {
    const Token &keyword = take();
    return make(Node::Search, keyword, {parseBody()});
  }
  bool isQuoted = peek(1).literal.getString();
  if (accept("import")) {
    Node *node = isQuoted ? make(Node::Import, take())
                          : failExpecting("a name in quotes");
    expect(";");
    return node;
  }
  if (sees("extern")) {
    const Token &keyword = take();
    Node *node = make(Node::Extern, keyword, {parsePostfix()});
    expect(";");
    return node;
  }
  Node::Kind kind = llvm::StringSwitch<Node::Kind>(peek().text)
                        .Case("def", Node::Def)
                        .Case("OptSeq", Node::OptSeq)
                        .Case("Query", Node::Query)
                        .Case("CodeReg", Node::CodeReg)
                        .Case("Module", Node::Module)
                        .Default(Node::Name);
  if (kind == Node::Name || sees(".", 1) || sees("=", 1))
    return nullptr;
  take();
  const Token &name = kind == Node::CodeReg && isQuoted ? take() : expectName();
  std::vector<Node *> children;
  if (kind <= Node::Query) {
    expect("(");
    children = parseSeparated(&Parser::parseParameter, ")");
  }
  children.push_back(parseBody());
  return make(kind, name, std::move(children));
}

Node *Parser::parseParameter() {
  const Token &name = expectName();
  if (!accept("="))
    return make(Node::Keyword, name);
  return make(Node::Keyword, name, {parseItem()});
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

Node *Parser::parseStatement() {
  const Token &first = peek();
  if (Node *definition = parseDefinition())
    return definition;
  if (accept(";"))
    return makeLiteral(first);
  if (accept("*")) {
    Node *statement = descend(&Parser::parseStatement);
    if (statement->kind == Node::Assign)
      return fail(first.getLoc(), "an assignment cannot be optional; write "
                                  "'x = value OR None;'");
    return make(Node::Optional, first, {statement});
  }
  if (sees("{"))
    return parseAlternatives(&Parser::parseBlock);
  if (sees("if"))
    return parseIf();
  if (sees("for"))
    return parseFor();
  if (accept("while"))
    return make(
        Node::For, first,
        {makeLiteral(first), parseTest(), makeLiteral(first), parseBody()});
  if (first.kind == Token::Name && !sees("print") && !sees("return") &&
      (sees("{", 1) || (peek(1).kind == Token::Name && sees("{", 2))) &&
      !seesAny({"else", "elif"}) && !sees("OR", 1))
    return failExpecting("a statement, CodeReg, Module or Search");
  Node *statement = parseSimpleStatement();
  expect(";");
  return statement;
}

Node *Parser::parseBody() {
  const Token &brace = peek();
  expect("{");
  std::vector<Node *> statements;
  while (!atEnd() && !sees("}"))
    statements.push_back(descend(&Parser::parseStatement));
  if (!accept("}"))
    fail(brace.getLoc(), "this '{' is never closed");
  return make(Node::Body, brace, std::move(statements));
}

Node *Parser::parseBlock() {
  Node *block = parseBody();
  block->kind = Node::Block;
  return block;
}

Node *Parser::parseIf() {
  const Token &keyword = take();
  std::vector<Node *> children = {parseTest(), parseBody()};
  while (sees("elif") || sees("else")) {
    bool isLast = take().text == "else" && !accept("if");
    if (!isLast)
      children.push_back(parseTest());
    children.push_back(parseBody());
    if (isLast)
      break;
  }
  return make(Node::If, keyword, std::move(children));
}

Node *Parser::parseFor() {
  const Token &keyword = take();
  size_t start = position;
  bool hasParenthesis = accept("(");
  while (peek().kind == Token::Name && sees(",", 1))
    position += 2;
  bool isOverItems = !hasParenthesis || sees("in", 1);
  position = start + hasParenthesis;

  if (isOverItems) {
    std::vector<Node *> names;
    do
      names.push_back(make(Node::Name, expectName()));
    while (accept(","));
    expect("in");
    Node *items = parseTuple();
    if (hasParenthesis)
      expect(")");
    return make(
        Node::ForIn, keyword,
        {names.size() > 1 ? make(Node::Tuple, keyword, names) : names[0], items,
         parseBody()});
  }
  auto parsePart = [&](Rule rule, StringRef end) {
    Node *part = sees(end) ? makeLiteral(peek(), {true}) : (this->*rule)();
    expect(end);
    return part;
  };
  return make(Node::For, keyword,
              {parsePart(&Parser::parseAssignment, ";"),
               parsePart(&Parser::parseTest, ";"),
               parsePart(&Parser::parseAssignment, ")"), parseBody()});
}

Node *Parser::parseSimpleStatement() {
  const Token &first = peek();
  if (accept("break"))
    return make(Node::Break, first);
  if (accept("continue"))
    return make(Node::Continue, first);
  if (accept("return"))
    return make(Node::Return, first,
                {sees(";") ? makeLiteral(first) : parseValue()});
  if (!accept("print"))
    return parseAssignment();
  if (sees(";"))
    return make(Node::Print, first);
  Node *value = parseValue();
  return make(Node::Print, first,
              value->kind == Node::Tuple ? value->children
                                         : std::vector{value});
}

/// An assignment, or just a value.
Node *Parser::parseAssignment() {
  for (StringRef sign : {"+", "-"})
    if (peek().kind == Token::Name && sees(sign, 1) && sees(sign, 2) &&
        (sees(";", 3) || sees(")", 3))) {
      Node *target = make(Node::Name, take());
      Node *one = makeLiteral(take(), {int64_t(1)});
      return make(Node::Assign, take(), {target, one});
    }
  Node *target = parseValue();
  if (!seesAny({"=", "+=", "-=", "*=", "/=", "//=", "%=", "**="}))
    return target;
  const Token &op = take();
  checkTarget(*target);
  if (op.text != "=" &&
      !llvm::is_contained({Node::Name, Node::Index}, target->kind))
    fail(op.getLoc(), "'" + op.text + "' needs one variable or item");
  Node *value = parseValue();
  if (target->kind == Node::Name)
    value->label = target->text;
  Node *node = make(Node::Assign, op, {target, value});
  node->text = op.text.drop_back();
  return node;
}

void Parser::checkTarget(const Node &target) {
  if (failure)
    return;
  if (target.kind == Node::Tuple || target.kind == Node::List)
    for (const Node *part : target.children)
      checkTarget(*part);
  else if (target.kind != Node::Name && target.kind != Node::Index)
    fail(target.loc, "only a variable or an item can be assigned to");
}
