//===- FamilySyntax.cpp - The syntax of polynomials -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/FamilyOps.h"

#include "mlir/IR/DialectImplementation.h"

using namespace spiral;
using namespace spiral::ol;

namespace {
class PolynomialParser {
public:
  explicit PolynomialParser(AsmParser &parser) : parser(parser) {}
  ParseResult parseSum(Polynomial &sum);

private:
  ParseResult parseProduct(Polynomial &product);
  ParseResult parseFactor(Polynomial &factor);
  ParseResult checkSize(const Polynomial &x);

  AsmParser &parser;
};
} // namespace

constexpr int64_t largestCoefficient = 1 << 24;

/// The atoms in `x`, nested ones included.
static size_t countAtoms(const Polynomial &x) {
  size_t count = 0;
  for (const auto &monomial : llvm::make_first_range(x.terms()))
    for (const Polynomial::Atom &atom : monomial) {
      ++count;
      for (const Polynomial &operand : atom.operands)
        count += countAtoms(operand);
    }
  return count;
}

/// Within these limits, one more operation is quick and cannot overflow.
ParseResult PolynomialParser::checkSize(const Polynomial &x) {
  constexpr size_t mostTerms = 64, mostFactors = 8;
  if (x.terms().size() <= mostTerms &&
      countAtoms(x) <= mostTerms * mostFactors &&
      llvm::all_of(x.terms(), [](const auto &term) {
        return term.first.size() <= mostFactors &&
               std::abs(term.second) <= largestCoefficient;
      }))
    return success();
  return parser.emitError(parser.getCurrentLocation(),
                          "a polynomial has at most 64 terms of 8 factors, "
                          "and coefficients up to 2^24");
}

ParseResult PolynomialParser::parseFactor(Polynomial &factor) {
  if (succeeded(parser.parseOptionalLParen()))
    return failure(parseSum(factor) || parser.parseRParen());
  if (succeeded(parser.parseOptionalKeyword("power"))) {
    Polynomial exponent, prime;
    if (parser.parseLParen() || parseSum(exponent) || parser.parseComma() ||
        parseSum(prime) || parser.parseRParen())
      return failure();
    factor = Polynomial::power(exponent, prime);
    return checkSize(factor);
  }
  if (StringRef name; succeeded(parser.parseOptionalKeyword(&name))) {
    factor = Polynomial::symbol(name);
    return success();
  }
  APInt number;
  if (parser.parseInteger(number))
    return failure();
  factor = number.getSignificantBits() <= 32 ? number.getSExtValue()
                                             : largestCoefficient + 1;
  return checkSize(factor);
}

ParseResult PolynomialParser::parseProduct(Polynomial &product) {
  if (parseFactor(product))
    return failure();
  for (StringRef division;
       succeeded(parser.parseOptionalStar()) ||
       succeeded(parser.parseOptionalKeyword(&division, {"floordiv", "mod"}));
       division = {}) {
    SMLoc loc = parser.getCurrentLocation();
    Polynomial x;
    if (parseFactor(x))
      return failure();
    if (!division.empty() &&
        !(x.substitute(family::positionName, family::position() - 1) - 1)
             .isNonNegative())
      return parser.emitError(loc, "this divisor is not known to be positive");
    product = division.empty()    ? product * x
              : division == "mod" ? product % x
                                  : product / x;
    if (checkSize(product))
      return failure();
  }
  return success();
}

ParseResult PolynomialParser::parseSum(Polynomial &sum) {
  sum = 0;
  for (bool isFirst = true;; isFirst = false) {
    bool subtracts = succeeded(parser.parseOptionalMinus());
    if (!subtracts && !isFirst && failed(parser.parseOptionalPlus()))
      return success();
    Polynomial term;
    if (parseProduct(term))
      return failure();
    sum = subtracts ? sum - term : sum + term;
    if (checkSize(sum))
      return failure();
  }
}

ParseResult family::parsePolynomial(AsmParser &parser, PolynomialAttr &result) {
  Polynomial x;
  if (PolynomialParser(parser).parseSum(x))
    return failure();
  result = PolynomialAttr::get(parser.getContext(), x);
  return success();
}

void family::printPolynomial(AsmPrinter &printer, Operation *,
                             PolynomialAttr x) {
  printer.getStream() << x.getValue();
}

Attribute PolynomialAttr::parse(AsmParser &parser, Type) {
  PolynomialAttr x;
  return parser.parseLess() || family::parsePolynomial(parser, x) ||
                 parser.parseGreater()
             ? nullptr
             : x;
}

void PolynomialAttr::print(AsmPrinter &printer) const {
  printer.getStream() << '<' << getValue() << '>';
}

Type FamilyType::parse(AsmParser &parser) {
  auto parsePort = [&](bool &isComplex, Polynomial &size) -> ParseResult {
    isComplex = succeeded(parser.parseOptionalKeyword("complex"));
    return failure(
        (!isComplex && parser.parseKeyword("real", " or 'complex'")) ||
        PolynomialParser(parser).parseSum(size));
  };
  bool complexInput, complexOutput;
  Polynomial columns, rows;
  if (parser.parseLess() || parsePort(complexInput, columns) ||
      parser.parseArrow() || parsePort(complexOutput, rows) ||
      parser.parseGreater())
    return nullptr;
  return get(parser.getContext(), complexInput, columns, complexOutput, rows);
}

void FamilyType::print(AsmPrinter &printer) const {
  printer.getStream() << (getComplexInput() ? "<complex " : "<real ")
                      << getColumns()
                      << (getComplexOutput() ? " -> complex " : " -> real ")
                      << getRows() << '>';
}
