//===- ParseExpressions.cpp - Loosest binding first -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

Node *Parser::parseAlternatives(Rule rule) {
  std::vector<Node *> alternatives = {(this->*rule)()};
  const Token &keyword = peek();
  while (accept("OR"))
    alternatives.push_back((this->*rule)());
  return alternatives.size() == 1
             ? alternatives[0]
             : make(Node::Either, keyword, std::move(alternatives));
}

Node *Parser::parseValue() {
  const Token &first = peek();
  bool isOptional = accept("*");
  Node *value = parseAlternatives(&Parser::parseTuple);
  return isOptional ? make(Node::Optional, first, {value}) : value;
}

Node *Parser::parseTuple() {
  const Token &first = peek();
  std::vector<Node *> items = {parseTest()};
  if (!sees(","))
    return items[0];
  while (accept(",") && !seesAny({";", ")", "]", "=", "OR"}))
    items.push_back(parseTest());
  return make(Node::Tuple, first, std::move(items));
}

Node *Parser::parseArgument() {
  if (!sees("=", 1) ||
      (peek().kind != Token::Name && !peek().literal.getString()))
    return parseItem();
  const Token &name = take();
  take();
  Node *node = make(Node::Keyword, name, {parseItem()});
  node->children[0]->label = node->text;
  return node;
}

Node *Parser::parseChain(Node::Kind kind, ArrayRef<StringRef> operators,
                         Rule rule) {
  Node *left = (this->*rule)();
  while (seesAny(operators)) {
    const Token &op = take();
    left = make(kind, op, {left, (this->*rule)()});
  }
  return left;
}

Node *Parser::parseOr() {
  return parseChain(Node::Logical, {"||", "or"}, &Parser::parseAnd);
}

Node *Parser::parseAnd() {
  return parseChain(Node::Logical, {"&&", "and"}, &Parser::parseNot);
}

Node *Parser::parseNot() {
  if (!seesAny({"not", "!"}))
    return parseComparison();
  const Token &op = take();
  Node *node = make(Node::Unary, op, {descend(&Parser::parseNot)});
  node->text = "not";
  return node;
}

Node *Parser::parseComparison() {
  const Token &first = peek();
  std::vector<Node *> links = {parseRange()};
  while (seesAny({"<", ">", "==", "!=", "<=", ">=", "in", "not"})) {
    const Token &op = take();
    if (op.text == "not")
      expect("in");
    links.push_back(make(Node::Unary, op, {parseRange()}));
    if (op.text == "not")
      links.back()->text = "not in";
  }
  return links.size() == 1 ? links[0]
                           : make(Node::Comparison, first, std::move(links));
}

Node *Parser::parseRange() {
  const Token &first = peek();
  std::vector<Node *> parts = {parseSum()};
  while (parts.size() < 3 && accept(".."))
    parts.push_back(parseSum());
  return parts.size() == 1 ? parts[0]
                           : make(Node::Range, first, std::move(parts));
}

Node *Parser::parseSum() {
  return parseChain(Node::Binary, {"+", "-"}, &Parser::parseProduct);
}

Node *Parser::parseProduct() {
  return parseChain(Node::Binary, {"*", "/", "//", "%"}, &Parser::parseFactor);
}

Node *Parser::parseFactor() {
  if (seesAny({"+", "-"})) {
    const Token &sign = take();
    return make(Node::Unary, sign, {descend(&Parser::parseFactor)});
  }
  Node *base = parsePostfix();
  if (!sees("**"))
    return base;
  const Token &op = take();
  return make(Node::Binary, op, {base, descend(&Parser::parseFactor)});
}

Node *Parser::parsePostfix() {
  const Token &first = peek();
  for (Node *node = parseAtom();;) {
    if (accept(".")) {
      node = make(Node::Member, expectName(), {node});
    } else if (sees("[")) {
      node = parseSubscript(node);
    } else if (accept("(")) {
      std::vector<Node *> children = {node};
      llvm::append_range(children, parseSeparated(&Parser::parseArgument, ")"));
      node = make(Node::Call, first, std::move(children));
    } else {
      return node;
    }
  }
}

Node *Parser::parseSubscript(Node *whole) {
  const Token &bracket = take();
  std::vector<Node *> children = {whole, sees(":") ? makeLiteral(bracket)
                                                   : parseTuple()};
  if (accept(":"))
    children.push_back(sees("]") ? makeLiteral(bracket) : parseTest());
  expect("]");
  return make(children.size() == 2 ? Node::Index : Node::Slice, bracket,
              children);
}

Node *Parser::parseEntry() {
  const Token &first = peek();
  Node *key = parseTest();
  expect(":");
  return make(Node::Tuple, first, {key, parseItem()});
}

Node *Parser::parseAtom() {
  const Token &first = peek();
  if (first.kind == Token::Literal)
    return makeLiteral(take(), first.literal);
  if (accept("None"))
    return makeLiteral(first);
  if (accept("True") || accept("False"))
    return makeLiteral(first, {first.text == "True"});
  if (accept("["))
    return make(Node::List, first, parseSeparated(&Parser::parseItem, "]"));
  if (accept("{"))
    return make(Node::Dict, first, parseSeparated(&Parser::parseEntry, "}"));
  if (accept("(")) {
    Node *node = sees(")") ? make(Node::Tuple, first) : parseValue();
    expect(")");
    return node;
  }
  if (first.kind != Token::Name ||
      seesAny({"OR", "and", "break", "continue", "def", "elif", "else",
               "extern", "for", "if", "import", "in", "not", "or", "print",
               "return", "while"}))
    return failExpecting("a value");
  return make(Node::Name, take());
}
