//===- Parser.cpp - The syntax of specifications --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

//   any     = all {"or" all}
//   all     = test {"and" test}
//   test    = "not" test | sum [("==" | "!=" | "<" | "<=" | ">" | ">=") sum]
//   sum     = product {("+" | "-") product}
//   product = unary {("*" | "/" | "%") unary}
//   unary   = ("+" | "-") unary | primary [("^" | "**") unary]
//   primary = number | name ["(" anys ")"] | "[" anys "]" | "(" any ")"
//           | "[" any "for" name "in" any ["if" any] "]"

#include "Parser.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::spl;

constexpr unsigned maxDepth = 256;

namespace {
class Parser {
public:
  Parser(const llvm::MemoryBuffer &text, MLIRContext *context)
      : file(StringAttr::get(context, text.getBufferIdentifier())),
        rest(text.getBuffer()), counted(rest.begin()) {}

  FailureOr<Node> parseAll();
  FailureOr<std::vector<Node>> parseSeveral();
  FailureOr<std::vector<Statement>> parseFile();

private:
  void skipSpace();
  bool consume(StringRef token);
  Location here();
  InFlightDiagnostic expected(const Twine &what);

  bool consumeWord(StringRef word);
  LogicalResult checkDepth();

  LogicalResult parseVersion();
  FailureOr<Statement> parseStatement();
  FailureOr<Node> parseName();
  FailureOr<std::pair<Node, Node>> parseBinding();
  FailureOr<Node> parseComprehension(Node body, Location open);
  FailureOr<Node> parseAny(StringRef junction = "or");
  FailureOr<Node> parseTest();
  FailureOr<Node> parseChain(Node::Kind kind);
  FailureOr<Node> parseUnary();
  FailureOr<Node> parsePrimary();
  FailureOr<Node> parseNumber();
  FailureOr<Node> parseOperands(Node node, StringRef close, Location open);

  StringAttr file;
  StringRef rest;
  /// The position that `line` and `column` describe.
  const char *counted;
  unsigned line = 1, column = 1;
  unsigned depth = 0;
};
} // namespace

static Node wrap(Node::Kind kind, Location loc, Node operand) {
  Node node{kind, loc};
  node.operands.push_back(std::move(operand));
  return node;
}

static bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

void Parser::skipSpace() {
  constexpr StringLiteral noBreakSpace = "\xC2\xA0";
  for (size_t before = 0; before != rest.size();) {
    before = rest.size();
    rest = rest.ltrim();
    rest.consume_front(noBreakSpace);
    if (rest.starts_with("#"))
      rest = rest.drop_until([](char c) { return c == '\n' || c == '\r'; });
  }
}

bool Parser::consume(StringRef token) {
  skipSpace();
  return rest.consume_front(token);
}

bool Parser::consumeWord(StringRef word) {
  skipSpace();
  return rest.take_while(isNameCharacter).equals_insensitive(word) &&
         rest.consume_front_insensitive(word);
}

LogicalResult Parser::checkDepth() {
  if (depth <= maxDepth)
    return success();
  return emitError(here(), "the specification is nested more than ")
         << maxDepth << " deep";
}

// SourceMgr would search back to the start of the line, for every token.
Location Parser::here() {
  skipSpace();
  for (; counted != rest.begin(); ++counted) {
    line += *counted == '\n';
    column = *counted == '\n' ? 1 : column + 1;
  }
  return FileLineColLoc::get(file, line, column);
}

InFlightDiagnostic Parser::expected(const Twine &what) {
  InFlightDiagnostic error = emitError(here(), "expected ") << what << ", but ";
  if (rest.empty())
    return std::move(error) << "the specification ends";
  if (isNameCharacter(rest.front()))
    return std::move(error)
           << "found '" << rest.take_while(isNameCharacter).take_front(32)
           << "'";
  if (llvm::isPrint(rest.front()))
    return std::move(error) << "found '" << rest.take_front() << "'";
  const llvm::UTF8 *begin = rest.bytes_begin();
  llvm::UTF32 code;
  if (llvm::convertUTF8Sequence(&begin, rest.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK)
    return std::move(error) << "found a byte that is not UTF-8";
  return std::move(error)
         << llvm::formatv("found the character U+{0:X-4}", code).str();
}

FailureOr<Node> Parser::parseAll() {
  FailureOr<Node> node = parseAny();
  if (failed(node))
    return failure();
  consume(";");
  skipSpace();
  if (!rest.empty())
    return expected("an operator or the end of the specification");
  return node;
}

FailureOr<std::vector<Node>> Parser::parseSeveral() {
  std::vector<Node> nodes;
  do {
    FailureOr<Node> node = parseAny();
    if (failed(node))
      return failure();
    nodes.push_back(std::move(*node));
  } while (consume(","));
  consume(";");
  skipSpace();
  if (!rest.empty())
    return expected("a comma or the end of the list");
  return nodes;
}

/// Operands joined by "or", or by "and", as one flat call.
FailureOr<Node> Parser::parseAny(StringRef junction) {
  Node chain{Node::Call, here(), junction};
  do {
    FailureOr<Node> operand = junction == "or" ? parseAny("and") : parseTest();
    if (failed(operand))
      return failure();
    chain.operands.push_back(std::move(*operand));
  } while (consumeWord(junction));
  return chain.operands.size() == 1 ? std::move(chain.operands.front())
                                    : std::move(chain);
}

FailureOr<Node> Parser::parseTest() {
  Node test{Node::Call, here(), "not"};
  if (!consumeWord("not")) {
    FailureOr<Node> left = parseChain(Node::Sum);
    static constexpr StringRef relations[] = {"==", "!=", "<=", ">=", "<", ">"};
    const auto *relation = llvm::find_if(relations, [&](StringRef sign) {
      return succeeded(left) && consume(sign);
    });
    if (relation == std::end(relations))
      return left;
    test.name = *relation;
    test.operands.push_back(std::move(*left));
  }
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (failed(checkDepth()))
    return failure();
  FailureOr<Node> right =
      test.name == "not" ? parseTest() : parseChain(Node::Sum);
  if (failed(right))
    return failure();
  test.operands.push_back(std::move(*right));
  return test;
}

/// A sum of products, or a product of factors, as one flat node.
FailureOr<Node> Parser::parseChain(Node::Kind kind) {
  bool isSum = kind == Node::Sum;
  Node chain{kind, here()};
  bool inverts = false;
  llvm::SaveAndRestore nested(depth);
  do {
    FailureOr<Node> operand = isSum ? parseChain(Node::Product) : parseUnary();
    if (failed(operand))
      return failure();
    Location loc = operand->loc;
    chain.operands.push_back(
        inverts ? wrap(isSum ? Node::Negation : Node::Reciprocal, loc,
                       std::move(*operand))
                : std::move(*operand));
    // A remainder takes all of the product so far.
    for (; !isSum && consume("%"); ++depth) {
      FailureOr<Node> modulus = parseUnary();
      if (failed(modulus))
        return failure();
      Node remainder{Node::Call, chain.loc, "%"};
      remainder.operands.push_back(std::exchange(chain, {kind, chain.loc}));
      remainder.operands.push_back(std::move(*modulus));
      chain.operands.push_back(std::move(remainder));
    }
    inverts = consume(isSum ? "-" : "/");
  } while (inverts || consume(isSum ? "+" : "*"));
  if (chain.operands.size() == 1)
    return std::move(chain.operands.front());
  return chain;
}

FailureOr<Node> Parser::parseUnary() {
  Location loc = here();
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (failed(checkDepth()))
    return failure();
  if (consume("+"))
    return parseUnary();
  if (consume("-")) {
    FailureOr<Node> operand = parseUnary();
    if (failed(operand))
      return failure();
    return wrap(Node::Negation, loc, std::move(*operand));
  }

  FailureOr<Node> base = parsePrimary();
  if (failed(base) || !(consume("^") || consume("**")))
    return base;
  FailureOr<Node> exponent = parseUnary();
  if (failed(exponent))
    return failure();
  Node power = wrap(Node::Power, loc, std::move(*base));
  power.operands.push_back(std::move(*exponent));
  return power;
}

/// The operands after an opening bracket at `open`. A last comma is allowed.
FailureOr<Node> Parser::parseOperands(Node node, StringRef close,
                                      Location open) {
  while (!consume(close)) {
    FailureOr<Node> operand = parseAny();
    if (failed(operand))
      return failure();
    if (node.kind == Node::List && node.operands.empty() && consumeWord("for"))
      return parseComprehension(std::move(*operand), open);
    node.operands.push_back(std::move(*operand));
    if (!consume(",") && !rest.starts_with(close)) {
      InFlightDiagnostic error = expected("',' or '" + close + "'");
      error.attachNote(open) << "to match this bracket";
      return error;
    }
  }
  return node;
}

FailureOr<Node> Parser::parseName() {
  Location loc = here();
  StringRef name = rest.take_while(isNameCharacter);
  if (name.empty() || llvm::isDigit(name.front()))
    return expected("a name");
  rest = rest.drop_front(name.size());
  return Node{Node::Name, loc, name};
}

/// name "in" list
FailureOr<std::pair<Node, Node>> Parser::parseBinding() {
  FailureOr<Node> variable = parseName();
  if (failed(variable))
    return failure();
  if (!consumeWord("in"))
    return expected("'in'");
  FailureOr<Node> list = parseAny();
  if (failed(list))
    return failure();
  return std::pair(std::move(*variable), std::move(*list));
}

FailureOr<Node> Parser::parseComprehension(Node body, Location open) {
  auto binding = parseBinding();
  if (failed(binding))
    return failure();
  FailureOr<Node> guard =
      consumeWord("if") ? parseAny() : Node{Node::Number, open, "", 1};
  if (failed(guard))
    return failure();
  if (!consume("]"))
    return expected("']'");
  return Node{Node::Comprehension,
              open,
              binding->first.name,
              0,
              {std::move(body), std::move(binding->second), std::move(*guard)}};
}

FailureOr<Node> Parser::parsePrimary() {
  Location loc = here();
  if (consume("["))
    return parseOperands({Node::List, loc}, "]", loc);
  if (consume("(")) {
    FailureOr<Node> inner = parseAny();
    if (failed(inner) || consume(")"))
      return inner;
    InFlightDiagnostic error = expected("')'");
    error.attachNote(loc) << "to match this bracket";
    return error;
  }
  if (!rest.empty() && (llvm::isDigit(rest.front()) || rest.front() == '.'))
    return parseNumber();

  StringRef name = rest.take_while(isNameCharacter);
  if (name.empty())
    return expected("a name, a number or a bracket");
  rest = rest.drop_front(name.size());
  Location open = here();
  if (!consume("("))
    return Node{Node::Name, loc, name};
  return parseOperands({Node::Call, loc, name}, ")", open);
}

/// digits ["." digits] ["e" exponent] ["i" | "j"], read exactly.
FailureOr<Node> Parser::parseNumber() {
  Location loc = here();
  auto takeDigits = [&] {
    StringRef digits = rest.take_while(llvm::isDigit);
    rest = rest.drop_front(digits.size());
    return digits;
  };
  std::string digits = takeDigits().str();
  StringRef decimals = rest.consume_front(".") ? takeDigits() : "";
  digits += decimals;
  if (digits.empty())
    return expected("a digit");

  int64_t exponent = 0;
  if (rest.consume_front_insensitive("e")) {
    rest.consume_front("+");
    if (rest.consumeInteger(10, exponent))
      return expected("an exponent");
  }
  constexpr int64_t longest = Rational::maxDigits / 2 - 100;
  if (std::ssize(digits) > longest || exponent > longest || exponent < -longest)
    return emitError(loc, "a number may have at most ")
           << longest << " digits, and an exponent of that size";

  Rational value;
  for (char digit : digits)
    value = value * 10 + (digit - '0');
  value = value * Rational(10).pow(exponent - std::ssize(decimals));
  bool isImaginary = rest.consume_front_insensitive("i") ||
                     rest.consume_front_insensitive("j");
  return Node{Node::Number, loc, "",
              isImaginary ? Constant(0, value) : Constant(value)};
}

//===----------------------------------------------------------------------===//
// Rule files
//===----------------------------------------------------------------------===//

LogicalResult Parser::parseVersion() {
  constexpr int64_t latest = 1;
  Location loc = here();
  int64_t version = 0;
  if (rest.consumeInteger(10, version))
    return expected("the number of a version");
  consume(";");
  if (version < 1 || version > latest)
    return emitError(loc, "this file has version ")
           << version << ", but this release reads versions up to " << latest;
  return success();
}

FailureOr<Statement> Parser::parseStatement() {
  Statement statement{};
  if (consumeWord("rule"))
    statement.kind = Statement::Rule;
  else if (consumeWord("let"))
    statement.kind = Statement::Let;
  else if (!consumeWord("transform"))
    return expected("'transform', 'rule' or 'let'");
  auto into = [](auto &target, auto parsed) {
    if (succeeded(parsed))
      target = std::move(*parsed);
    return succeeded(parsed);
  };

  bool isRule = statement.kind == Statement::Rule;
  if (isRule && !into(statement.label, parseName()))
    return failure();
  if (isRule && !consume(":"))
    return expected("':' after the name of the rule");
  if (!into(statement.head, parseName()))
    return failure();
  if (Location open = here();
      consume("(") &&
      !into(statement.head, parseOperands(statement.head, ")", open)))
    return failure();
  while (isRule && consumeWord("for"))
    if (!into(statement.choices.emplace_back(), parseBinding()))
      return failure();
  if (statement.kind != Statement::Let && consumeWord("if") &&
      !into(statement.guard, parseAny()))
    return failure();
  if (!consume("="))
    return expected("'='");
  if (!into(statement.body, parseAny()))
    return failure();
  if (!consume(";") && !rest.empty())
    return expected("an operator or ';'");
  return statement;
}

FailureOr<std::vector<Statement>> Parser::parseFile() {
  if (consumeWord("version") && failed(parseVersion()))
    return failure();
  std::vector<Statement> statements;
  for (skipSpace(); !rest.empty(); skipSpace()) {
    FailureOr<Statement> statement = parseStatement();
    if (failed(statement))
      return failure();
    statements.push_back(std::move(*statement));
  }
  return statements;
}

FailureOr<std::vector<Statement>>
spl::parseStatements(const llvm::MemoryBuffer &text, MLIRContext *context) {
  return Parser(text, context).parseFile();
}

FailureOr<Node> spl::parse(const llvm::SourceMgr &source,
                           MLIRContext *context) {
  return Parser(*source.getMemoryBuffer(source.getMainFileID()), context)
      .parseAll();
}

FailureOr<std::vector<Node>> spl::parseList(const llvm::SourceMgr &source,
                                            MLIRContext *context) {
  return Parser(*source.getMemoryBuffer(source.getMainFileID()), context)
      .parseSeveral();
}
