//===- IndexSyntax.cpp - Parsing and printing index functions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Syntax.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;

/// The reals of the longest vector. Text does not say how far a variable
/// ranges, so a parsed one has this extent until `IndexScope::load` supplies
/// the true one.
constexpr int64_t largest = 2 * Size::limit;
/// Addresses reach into the second array of a `sigma.join`, at 2^44.
constexpr int64_t maxCoefficient = int64_t{1} << 45;
constexpr unsigned maxDepth = 64;

static bool isInRange(int64_t n) {
  return n >= -maxCoefficient && n <= maxCoefficient;
}

static ParseResult checkRange(AsmParser &parser, SMLoc loc,
                              const Index &index) {
  if (isInRange(index.offset()) &&
      llvm::all_of(index.terms(), [](const Index::Term &term) {
        return isInRange(term.stride) && isInRange(term.digit.divisor);
      }))
    return success();
  return parser.emitError(loc, "index has a coefficient beyond 2^45");
}

/// The largest coefficient of `index`, by magnitude.
static Size getMagnitude(const Index &index) {
  int64_t most = std::abs(index.offset());
  for (const Index::Term &term : index.terms())
    most = std::max({most, std::abs(term.stride), term.digit.divisor});
  return most;
}

FailureOr<Index> IndexParser::parseSum() {
  Index sum;
  int64_t sign = succeeded(parser.parseOptionalMinus()) ? -1 : 1;
  do {
    SMLoc loc = parser.getCurrentLocation();
    FailureOr<Index> term = parseProduct();
    if (failed(term))
      return failure();
    sum = sum + *term * sign;
    if (checkRange(parser, loc, sum))
      return failure();
    sign = succeeded(parser.parseOptionalMinus()) ? -1 : 1;
  } while (sign < 0 || succeeded(parser.parseOptionalPlus()));
  return sum;
}

FailureOr<Index> IndexParser::parseProduct() {
  FailureOr<Index> result = parsePrimary();
  for (unsigned count = 0; succeeded(result); ++count) {
    SMLoc loc = parser.getCurrentLocation();
    StringRef division;
    if (parser.parseOptionalKeyword(&division, {"floordiv", "mod"}) &&
        parser.parseOptionalStar())
      break;
    if (count == maxDepth)
      return parser.emitError(loc, "index is nested more than ")
             << maxDepth << " deep";
    FailureOr<Index> rhs = parsePrimary();
    if (failed(rhs))
      return failure();

    if (!division.empty() && !rhs->isConstant())
      return parser.emitError(loc, "expected a constant operand");
    if (!division.empty() && rhs->offset() <= 0)
      return parser.emitError(loc, "expected a positive divisor");
    if (division != "mod" && rhs->isConstant() + result->isConstant() != 0 &&
        getMagnitude(*result) * getMagnitude(*rhs) == Size(INT64_MAX))
      return parser.emitError(loc, "index has a coefficient beyond 2^45");
    result = division.empty() ? Index::product(*result, *rhs)
             : division == "mod"
                 ? Index::deferDigit(*result, 1, rhs->offset())
                 : Index::deferDigit(*result, rhs->offset(), Digit::unbounded);
    if (checkRange(parser, loc, *result))
      return failure();
  }
  return result;
}

FailureOr<Index> IndexParser::parseBracketed() {
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (depth > maxDepth)
    return parser.emitError(parser.getCurrentLocation(),
                            "index is nested more than ")
           << maxDepth << " deep";
  FailureOr<Index> inner = parseSum();
  if (failed(inner) || parser.parseRParen())
    return failure();
  return inner;
}

FailureOr<Index> IndexParser::parsePrimary() {
  SMLoc loc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalLParen()))
    return parseBracketed();
  if (StringRef kind;
      succeeded(parser.parseOptionalKeyword(&kind, {"table", "pow", "log"})))
    return parseLookup(kind);
  int64_t value;
  OptionalParseResult integer = parser.parseOptionalInteger(value);
  if (!integer.has_value())
    return parseVariable();
  if (*integer || checkRange(parser, loc, value))
    return failure();
  return Index(value);
}

FailureOr<Index> IndexParser::parseLookup(StringRef kind) {
  SMLoc loc = parser.getCurrentLocation();
  std::vector<int64_t> table;
  if (parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Square,
          [&] { return parser.parseInteger(table.emplace_back()); }) ||
      parser.parseLParen())
    return failure();
  if (table.empty() ||
      !llvm::all_of(table, [](int64_t n) { return n >= 0 && n < largest; }))
    return parser.emitError(loc, "expected entries from 0 to 2^40 - 1");
  if (kind != "table" &&
      (table.size() != 2 || table[1] > IndexTable::maxPrime ||
       !isPrime(table[1]) || !isGenerator(table[0], table[1])))
    return parser.emitError(loc, "expected a generator and a prime below 2^22");
  FailureOr<Index> position = parseBracketed();
  if (failed(position))
    return failure();
  return Index::lookup(
      kind == "table" ? IndexTable(table)
                      : IndexTable::powers(table[0], table[1], kind == "log"),
      *position);
}

FailureOr<Index> IndexParser::parseVariable() {
  auto variable = [](unsigned id) { return Index(Variable{id, largest}); };
  Operand loop;
  OptionalParseResult operand =
      opParser ? opParser->parseOptionalOperand(loop) : std::nullopt;
  if (operand.has_value()) {
    if (*operand)
      return failure();
    auto *known = llvm::find_if(*loops, [&](const Operand &other) {
      return other.name == loop.name && other.number == loop.number;
    });
    if (known == loops->end())
      known = &loops->emplace_back(loop);
    return variable(firstLoopId + (known - loops->begin()));
  }

  SMLoc loc = parser.getCurrentLocation();
  StringRef name;
  uint16_t number;
  if (succeeded(parser.parseOptionalKeyword(&name))) {
    if (name == "i" || name == "part")
      return variable(name == "i" ? positionId : partId);
    if (!opParser && name.consume_front("j") && !name.getAsInteger(10, number))
      return variable(firstLoopId + number);
  }
  return parser.emitError(loc, "expected a number, 'i', 'part' or a loop "
                               "variable");
}

ParseResult IndexParser::parseList() {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                        [&]() -> ParseResult {
                                          FailureOr<Index> index = parseSum();
                                          if (failed(index))
                                            return failure();
                                          indices.push_back(*index);
                                          return success();
                                        });
}

IndicesAttr IndexParser::getIndices() const {
  return IndicesAttr::get(parser.getContext(), indices);
}

ParseResult ol::parseIndexList(OpAsmParser &parser, IndicesAttr &indices,
                               SmallVectorImpl<Operand> &loops) {
  IndexParser indexParser(parser, loops);
  if (indexParser.parseList())
    return failure();
  indices = indexParser.getIndices();
  return success();
}

static void printList(raw_ostream &os, ArrayRef<Index> indices,
                      function_ref<void(Variable)> printLoopVariable) {
  os << '[';
  llvm::interleaveComma(indices, os, [&](const Index &index) {
    index.print(os, [&](Variable variable) {
      if (variable.id >= firstLoopId)
        printLoopVariable(variable);
      else
        os << (variable.id == positionId ? "i" : "part");
    });
  });
  os << ']';
}

void ol::printIndexList(OpAsmPrinter &printer, ArrayRef<Index> indices,
                        const IndexScope &scope) {
  printList(printer.getStream(), indices,
            [&](Variable variable) { printer << scope.loopOf(variable); });
}

void ol::printIndexList(OpAsmPrinter &printer, Operation *op, IndicesAttr,
                        ValueRange) {
  IndexScope scope;
  printIndexList(printer, scope.load(cast<IndexedOpInterface>(op)), scope);
}

Attribute IndicesAttr::parse(AsmParser &parser, Type) {
  IndexParser indexParser(parser);
  if (parser.parseLess() || indexParser.parseList() || parser.parseGreater())
    return {};
  return indexParser.getIndices();
}

void IndicesAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printList(printer.getStream(), getIndices(),
            [&](Variable loop) { printer << 'j' << loop.id - firstLoopId; });
  printer << '>';
}
