//===- Import.cpp - Parsing a program of linear algebra -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   program     = ["version" 1] {(declaration | name "=" sum) (";" | newline)}
//   declaration = role matrix {"," matrix} {property}
//   role        = "input" | "output" | "inout" | "local"
//   matrix      = name ["(" sum ["," sum] ")"]
//   sum         = product {("+" | "-") product}
//   product     = unary {("*" | "/" | "\\") unary}
//   unary       = ("+" | "-") unary | primary {"'"}
//   primary     = number | name | "chol" "(" sum ")" | "(" sum ")"
//
//===----------------------------------------------------------------------===//

#include "Target/LA/Import.h"

#include "Program.h"
#include "Support/Spelling.h"
#include "Target/SPL/Import.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::la;
using ol::Structure;

constexpr int64_t maxDepth = 256, maxOperations = 2000;

namespace {
struct Name {
  enum Role : uint8_t { Undeclared, Local, Input, Output, InOut };
  Expression value;
  Role role = Undeclared;
  LocationAttr loc;
  bool isAssigned = false;
};

class Parser {
public:
  Parser(const llvm::MemoryBuffer &text, Program &program)
      : file(program.builder.getStringAttr(text.getBufferIdentifier())),
        rest(text.getBuffer()), counted(rest.begin()), program(program) {}

  LogicalResult parse();

private:
  using Result = FailureOr<Expression>;
  void skipSpace();
  bool consume(StringRef token);
  StringRef peekWord();
  bool consumeWord(StringRef word);
  Location here();
  InFlightDiagnostic expected(const Twine &what);

  FailureOr<int64_t> parseSize();
  FailureOr<Structure> parseStructure();
  LogicalResult parseDeclaration(Name::Role role);
  LogicalResult parseAssignment();
  Result parseSum();
  Result parseProduct();
  Result parseUnary();
  Result parsePrimary();
  Result parseNumber();
  Result parseBracket();
  Result combine(char sign, Location loc, Expression a, const Expression &b);
  Result divide(Location loc, const Expression &divisor, const Expression &b);

  StringAttr file;
  StringRef rest;
  const char *counted;
  unsigned line = 1, column = 1;
  int64_t depth = 0, brackets = 0, operations = 0;
  Program &program;
  llvm::MapVector<StringRef, Name> names;
};
} // namespace

static std::string describe(const Expression &x) {
  return x.isNumber() ? "a number"
                      : llvm::formatv("{0} x {1}", x.rows, x.columns).str();
}

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

static bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

/// A statement goes on after "...", and within brackets.
void Parser::skipSpace() {
  for (size_t before = 0; before != rest.size();) {
    before = rest.size();
    rest = rest.ltrim(brackets ? " \t\r\n" : " \t");
    rest.consume_front("\xC2\xA0");
    if (rest.starts_with("..."))
      rest = rest.drop_until(isLineEnd).drop_while(isLineEnd);
    if (rest.starts_with("%") || rest.starts_with("#"))
      rest = rest.drop_until(isLineEnd);
  }
}

bool Parser::consume(StringRef token) {
  skipSpace();
  return rest.consume_front(token);
}

StringRef Parser::peekWord() {
  skipSpace();
  return rest.empty() || !llvm::isAlpha(rest.front())
             ? ""
             : rest.take_while(
                   [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

bool Parser::consumeWord(StringRef word) {
  return peekWord().equals_insensitive(word) &&
         rest.consume_front_insensitive(word);
}

Location Parser::here() {
  skipSpace();
  for (; counted != rest.begin(); ++counted) {
    bool endsLine =
        *counted == '\n' || (*counted == '\r' && counted[1] != '\n');
    line += endsLine;
    column = endsLine ? 1 : column + 1;
  }
  return FileLineColLoc::get(file, line, column);
}

InFlightDiagnostic Parser::expected(const Twine &what) {
  InFlightDiagnostic error = emitError(here(), "expected ") << what << ", but ";
  if (rest.empty() || isLineEnd(rest.front()))
    return std::move(error) << "the line ends";
  if (!llvm::isPrint(rest.front()))
    return std::move(error) << "found a character that is not ASCII";
  return std::move(error) << "found '"
                          << rest.take_front(
                                 std::clamp<size_t>(peekWord().size(), 1, 32))
                          << "'";
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

/// divisor⁻¹·b
Parser::Result Parser::divide(Location loc, const Expression &divisor,
                              const Expression &b) {
  if (divisor.isNumber()) {
    if (divisor.terms[0].coefficient.isZero())
      return emitError(loc, "division by zero");
    return b.scaled(divisor.terms[0].coefficient.inverse());
  }
  if (!divisor.isScalar() && divisor.getStructure() == Structure::General)
    return emitError(loc, "can solve only with a triangular or a positive "
                          "definite matrix, and this ")
           << describe(divisor) << " is not known to be one";
  return program.solve(divisor, b);
}

Parser::Result Parser::combine(char sign, Location loc, Expression a,
                               const Expression &b) {
  if (++operations > maxOperations)
    return emitError(loc, "a program has at most ")
           << maxOperations << " operations";
  program.builder.setLoc(loc);
  bool isSum = sign == '+' || sign == '-';
  bool fits = isSum ? a.rows == b.rows && a.columns == b.columns
              : sign == '*'
                  ? a.isScalar() || b.isScalar() || a.columns == b.rows
              : sign == '/'
                  ? b.isScalar() || (b.rows == b.columns && a.columns == b.rows)
                  : a.isScalar() || (a.rows == a.columns && a.rows == b.rows);
  if (!fits)
    return emitError(loc, "shapes do not match: ")
           << describe(a) << " " << StringRef(&sign, 1).str() << " "
           << describe(b);
  if (sign == '*')
    return program.multiply(a, b);
  if (sign == '\\')
    return divide(loc, a, b);
  if (sign == '/') {
    Result x = divide(loc, b.transposed(), a.transposed());
    return failed(x) ? x : x->transposed();
  }
  Expression other = b.scaled(sign == '+' ? 1 : -1);
  if (a.isNumber() && b.isNumber())
    return Expression(
        a.terms[0].coefficient.plusRounded(other.terms[0].coefficient));
  a = program.materialize(a);
  a.terms.append(program.materialize(other).terms);
  return a;
}

Parser::Result Parser::parseSum() {
  Result sum = parseProduct();
  while (succeeded(sum)) {
    Location loc = here();
    if (!rest.starts_with("+") && !rest.starts_with("-"))
      break;
    char sign = std::exchange(rest, rest.drop_front()).front();
    Result term = parseProduct();
    sum = failed(term) ? term : combine(sign, loc, *sum, *term);
  }
  return sum;
}

Parser::Result Parser::parseProduct() {
  Result product = parseUnary();
  while (succeeded(product)) {
    Location loc = here();
    if (rest.empty() || !StringRef("*/\\").contains(rest.front()))
      break;
    char sign = std::exchange(rest, rest.drop_front()).front();
    Result factor = parseUnary();
    product = failed(factor) ? factor : combine(sign, loc, *product, *factor);
    if (succeeded(product) &&
        llvm::any_of(product->terms, [](const Term &term) {
          return term.coefficient.rationalPart().hasTooManyDigits();
        }))
      return emitError(loc, "this number has more than ")
             << Rational::maxDigits << " digits";
  }
  return product;
}

Parser::Result Parser::parseUnary() {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > maxDepth)
    return emitError(here(), "this expression is nested more than ")
           << maxDepth << " deep";
  if (bool isNegated = consume("-"); isNegated || consume("+")) {
    Result x = parseUnary();
    return failed(x) ? x : x->scaled(isNegated ? -1 : 1);
  }
  Result x = parsePrimary();
  // Editors turn the apostrophe into a closing quote.
  while (succeeded(x) && (consume("'") || consume(".'") || consume("\u2019")))
    x = x->transposed();
  return x;
}

Parser::Result Parser::parseBracket() {
  llvm::SaveAndRestore inside(brackets, brackets + 1);
  Result x = parseSum();
  if (succeeded(x) && !consume(")"))
    return expected("')'");
  return x;
}

/// Decimals are read exactly.
Parser::Result Parser::parseNumber() {
  Location loc = here();
  auto takeDigits = [&] {
    return std::exchange(rest, rest.drop_while(llvm::isDigit))
        .take_while(llvm::isDigit);
  };
  std::string digits = takeDigits().str();
  StringRef decimals =
      !rest.starts_with("...") && rest.consume_front(".") ? takeDigits() : "";
  digits += decimals;
  int64_t exponent = 0;
  if (rest.consume_front_insensitive("e") &&
      (rest.consume_front("+"), rest.consumeInteger(10, exponent)))
    return expected("an exponent");
  constexpr int64_t longest = 300;
  if (digits.empty() || std::ssize(digits) > longest || exponent > longest ||
      exponent < -longest)
    return emitError(loc, "a number has 1 to ")
           << longest << " digits, and an exponent of at most that";
  Rational value;
  for (char digit : digits)
    value = value * 10 + (digit - '0');
  return Expression(
      Real(value * Rational(10).pow(exponent - std::ssize(decimals))));
}

Parser::Result Parser::parsePrimary() {
  Location loc = here();
  if (consume("("))
    return parseBracket();
  if (!rest.empty() && (llvm::isDigit(rest.front()) || rest.front() == '.'))
    return parseNumber();
  if (consumeWord("chol")) {
    Result s = consume("(") ? parseBracket() : Result(expected("'('"));
    if (succeeded(s) &&
        (s->isNumber() ||
         (!s->isScalar() && s->getStructure() != Structure::SymmetricUpper)))
      return emitError(loc, "chol needs a matrix that is known to be "
                            "symmetric, as A*A' or one that is declared so");
    program.builder.setLoc(loc);
    return failed(s) ? s : program.factor(*s);
  }
  StringRef word = peekWord();
  if (word.empty())
    return expected("a name, a number or a bracket");
  rest = rest.drop_front(word.size());
  auto *known = names.find(word);
  if (known == names.end() && word.equals_insensitive("inv"))
    return emitError(loc, "there is no inv; write A \\ B or B / A");
  if (known == names.end())
    return emitError(loc, "unknown name '")
           << word.take_front(32) << "'"
           << suggestSpelling(word, llvm::to_vector(names.keys()));
  if (llvm::is_contained({Name::Local, Name::Output}, known->second.role) &&
      !known->second.isAssigned)
    return emitError(loc, "'") << word
                               << "' has no value yet; declare it inout to "
                                  "take one from the caller";
  return known->second.value;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

FailureOr<int64_t> Parser::parseSize() {
  Location loc = here();
  Result x = parseSum();
  if (failed(x))
    return failure();
  long double size = x->terms[0].coefficient.value();
  if (!x->isNumber() || size != std::floor(size) || size < 1 ||
      size > ol::MatrixAttr::maxSize)
    return emitError(loc, "a size is a whole number from 1 to ")
           << ol::MatrixAttr::maxSize;
  return static_cast<int64_t>(size);
}

FailureOr<Structure> Parser::parseStructure() {
  bool isSymmetric = false;
  std::optional<bool> isUpper;
  while (!peekWord().empty()) {
    if (consumeWord("symmetric") || consumeWord("spd") ||
        (consumeWord("positive") && consumeWord("definite")))
      isSymmetric = true;
    else if (bool upper = !isUpper && consumeWord("upper");
             upper || (!isUpper && consumeWord("lower")))
      isUpper = upper;
    else if (!isUpper || !consumeWord("triangular"))
      return expected("upper, lower, symmetric or positive definite");
  }
  if (isSymmetric)
    return isUpper.value_or(true) ? Structure::SymmetricUpper
                                  : Structure::SymmetricLower;
  return !isUpper   ? Structure::General
         : *isUpper ? Structure::Upper
                    : Structure::Lower;
}

LogicalResult Parser::parseDeclaration(Name::Role role) {
  SmallVector<std::tuple<Location, StringRef, int64_t, int64_t>> matrices;
  do {
    Location loc = here();
    StringRef word = peekWord();
    if (word.empty() || word.equals_insensitive("chol"))
      return expected("a name");
    rest = rest.drop_front(word.size());
    FailureOr<int64_t> rows = 1, columns = 1;
    if (consume("(")) {
      rows = parseSize();
      if (succeeded(rows) && consume(","))
        columns = parseSize();
      if (failed(rows) || failed(columns))
        return failure();
      if (!consume(")"))
        return expected("')'");
    }
    matrices.emplace_back(loc, word, *rows, *columns);
  } while (consume(","));
  FailureOr<Structure> structure = parseStructure();
  if (failed(structure))
    return failure();
  for (auto [loc, word, rows, columns] : matrices) {
    auto shape = ol::MatrixAttr::getChecked(
        [loc = loc] { return emitError(loc); }, loc.getContext(), rows, columns,
        rows * columns == 1 ? Structure::General : *structure, false);
    if (!shape)
      return failure();
    std::string half =
        shape.isGeneral()
            ? ""
            : llvm::formatv(", {0}, in its {1} triangle",
                            shape.isSymmetric() ? "symmetric" : "triangular",
                            shape.isUpper() ? "upper" : "lower")
                  .str();
    program.builder.setLoc(loc);
    Matrix a =
        role == Name::Local
            ? program.addLocal(shape)
            : program.addArgument(
                  shape, llvm::formatv(
                             "{0}, {1} x {2}{3}{4}", word, rows, columns, half,
                             role == Name::InOut ? "; also read" : ""));
    if (shape.isScalar() &&
        llvm::is_contained(
            {Structure::SymmetricUpper, Structure::SymmetricLower}, *structure))
      program.markDefinite(a);
    if (!names.insert({word, {a, role, loc}}).second)
      return emitError(loc, "'") << word << "' has a meaning already";
  }
  return success();
}

LogicalResult Parser::parseAssignment() {
  Location loc = here();
  StringRef word = peekWord();
  if (word.empty() || word.equals_insensitive("chol"))
    return expected("a declaration or an assignment");
  rest = rest.drop_front(word.size());
  if (!consume("="))
    return expected("'='");
  Result x = parseSum();
  if (failed(x))
    return failure();
  if (++operations > maxOperations)
    return emitError(loc, "a program has at most ")
           << maxOperations << " operations";
  program.builder.setLoc(loc);
  Name &name = names[word];
  name.isAssigned = true;
  if (name.role == Name::Undeclared) {
    name.value = x->isNumber() ? *x : program.keep(*x);
    return success();
  }
  if (name.role == Name::Input)
    return emitError(loc, "cannot assign to the input '")
           << word << "'; declare it inout";
  if (x->rows != name.value.rows || x->columns != name.value.columns)
    return emitError(loc, "shapes do not match: '")
           << word << "' is " << describe(name.value) << ", but is assigned "
           << describe(*x);
  const Matrix &target = name.value.terms[0].factors[0];
  if (target.shape.isTriangular() &&
      x->getStructure() != target.shape.getStructure())
    return emitError(loc, "'")
           << word << "' is " << stringifyStructure(target.shape.getStructure())
           << " triangular, but what it is assigned is not";
  program.assign(target, program.materialize(*x));
  return success();
}

LogicalResult Parser::parse() {
  Location start = here();
  for (bool isFirst = true; skipSpace(), !rest.empty();) {
    if (consume(";") || consume("\n") || consume("\r"))
      continue;
    Location loc = here();
    if (std::exchange(isFirst, false) && consumeWord("version")) {
      if (!consume("1") || (!rest.empty() && llvm::isDigit(rest.front())))
        return emitError(loc, "this release reads only version 1");
    } else if (failed(consumeWord("input")    ? parseDeclaration(Name::Input)
                      : consumeWord("output") ? parseDeclaration(Name::Output)
                      : consumeWord("local")  ? parseDeclaration(Name::Local)
                      : consumeWord("inout")  ? parseDeclaration(Name::InOut)
                                              : parseAssignment())) {
      return failure();
    }
    skipSpace();
    if (!rest.empty() && !isLineEnd(rest.front()) && !consume(";"))
      return expected("an operator or the end of the statement");
  }
  for (auto &[word, name] : names)
    if (name.role >= Name::Output && !name.isAssigned)
      return emitError(name.loc, "nothing is assigned to '") << word << "'";
  if (llvm::none_of(names.values(),
                    [](const Name &name) { return name.role >= Name::Output; }))
    return emitError(start, "this program has no output");
  return success();
}

OwningOpRef<ModuleOp> spiral::importProgram(const llvm::SourceMgr &source,
                                            StringRef spelling,
                                            MLIRContext *context) {
  context
      ->loadDialect<func::FuncDialect, memref::MemRefDialect, ol::OLDialect>();
  const llvm::MemoryBuffer &text =
      *source.getMemoryBuffer(source.getMainFileID());
  Location loc = FileLineColLoc::get(context, text.getBufferIdentifier(), 1, 1);
  std::string name = llvm::sys::path::stem(text.getBufferIdentifier()).str();
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  OpBuilder builder(module->getBodyRegion());
  auto function = func::FuncOp::create(
      builder, loc, name.empty() || !llvm::isAlpha(name[0]) ? "program" : name,
      builder.getFunctionType({}, {}));
  Type real = getFormulaType(spelling, context);
  if (!isa<FloatType>(real) || isFixedType(spelling)) {
    emitError(loc, "linear algebra works on f64, f32 and intervals");
    return nullptr;
  }
  Program program(function, real);
  if (failed(Parser(text, program).parse()))
    return nullptr;
  program.finish();
  setNumbers(*module, spelling);
  return failed(verify(*module)) ? nullptr : std::move(module);
}
