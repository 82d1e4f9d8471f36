//===- Parser.h - From tokens to a tree -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_PARSER_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_PARSER_H

#include "Syntax.h"

namespace spiral::locus::language {

/// Recursive descent. After a mistake it sees the end of the file, and so every
/// rule still returns some node.
class Parser {
public:
  Parser(Sources &sources, ArrayRef<Token> tokens)
      : sources(sources), tokens(tokens) {}

  llvm::Expected<Node *> parseFile();

private:
  using Rule = Node *(Parser::*)();

  const Token &peek(size_t ahead = 0) const {
    return tokens[std::min(position + ahead, tokens.size() - 1)];
  }
  bool atEnd() const { return peek().kind == Token::End; }
  bool sees(StringRef text, size_t ahead = 0) const {
    return peek(ahead).text == text;
  }
  bool seesAny(ArrayRef<StringRef> texts) const {
    return llvm::is_contained(texts, peek().text);
  }
  const Token &take();
  bool accept(StringRef text);
  void expect(StringRef text);
  const Token &expectName();
  Node *fail(SMLoc loc, const Twine &message);
  Node *failExpecting(const Twine &what);

  Node *make(Node::Kind kind, const Token &token,
             std::vector<Node *> children = {});
  Node *makeLiteral(const Token &token, Datum value = {});
  /// Applies `rule`, unless that would recurse too deeply.
  Node *descend(Rule rule);
  /// What `rule` reads between commas, up to and including `closer`.
  std::vector<Node *> parseSeparated(Rule rule, StringRef closer);

  Node *parseDefinition();
  Node *parseParameter();
  Node *parseStatement();
  Node *parseBody();
  Node *parseBlock();
  Node *parseIf();
  Node *parseFor();
  Node *parseSimpleStatement();
  Node *parseAssignment();
  void checkTarget(const Node &target);

  Node *parseAlternatives(Rule rule);
  Node *parseValue();
  Node *parseTuple();
  Node *parseItem() { return parseAlternatives(&Parser::parseTest); }
  Node *parseArgument();
  Node *parseChain(Node::Kind kind, ArrayRef<StringRef> operators, Rule rule);
  Node *parseTest() { return descend(&Parser::parseOr); }
  Node *parseOr();
  Node *parseAnd();
  Node *parseNot();
  Node *parseComparison();
  Node *parseRange();
  Node *parseSum();
  Node *parseProduct();
  Node *parseFactor();
  Node *parsePostfix();
  Node *parseSubscript(Node *whole);
  Node *parseEntry();
  Node *parseAtom();

  Sources &sources;
  ArrayRef<Token> tokens;
  size_t position = 0;
  unsigned depth = 0;
  std::optional<Failure> failure;
};

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_PARSER_H
