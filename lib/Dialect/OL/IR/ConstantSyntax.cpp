//===- ConstantSyntax.cpp - Parsing exact constants -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Syntax.h"

#include "mlir/IR/Builders.h"

using namespace spiral;
using namespace spiral::ol;

/// `(` a `)`, or with `b` also `(` a `/` b `)`.
static ParseResult parseArgument(AsmParser &parser, int64_t &a,
                                 int64_t *b = nullptr) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseLParen() || parser.parseInteger(a) ||
      (b && succeeded(parser.parseOptionalSlash()) && parser.parseInteger(*b)))
    return failure();
  auto isValid = [](int64_t n) { return n >= 0 && n <= Real::maxArgument; };
  if (!isValid(a) || (b && (!isValid(*b) || *b == 0)))
    return parser.emitError(loc, "expected integers from 0 to 2^40, and a "
                                 "denominator that is not 0");
  return parser.parseRParen();
}

static ParseResult parseRealFactor(AsmParser &parser, Real &result) {
  int64_t a = 0, b = 1;
  if (succeeded(parser.parseOptionalKeyword("sqrt"))) {
    if (parseArgument(parser, a))
      return failure();
    result = Real::sqrt(a);
    return success();
  }
  if (succeeded(parser.parseOptionalKeyword("cospi"))) {
    if (parseArgument(parser, a, &b))
      return failure();
    result = Real::cosPi(a, b);
    return success();
  }

  APInt integer;
  if (OptionalParseResult parsed = parser.parseOptionalInteger(integer);
      parsed.has_value()) {
    Rational::Integer value(integer.sext(integer.getBitWidth() + 64));
    result = Rational(value, Rational::Integer(1));
    return *parsed;
  }
  SMLoc loc = parser.getCurrentLocation();
  double value;
  if (parser.parseFloat(value))
    return failure();
  if (!std::isfinite(value))
    return parser.emitError(loc, "constant is too large");
  result = Rational::fromFloat(value);
  return success();
}

ParseResult ol::parseReal(AsmParser &parser, Real &result) {
  result = succeeded(parser.parseOptionalMinus()) ? -1 : 1;
  bool divide = false;
  do {
    SMLoc loc = parser.getCurrentLocation();
    Real factor;
    if (parseRealFactor(parser, factor))
      return failure();
    if (divide && factor.isZero())
      return parser.emitError(loc, "division by zero");
    if (!factor.rationalPart().hasTooManyDigits())
      result = divide ? result / factor : result * factor;
    if (factor.rationalPart().hasTooManyDigits() ||
        result.rationalPart().hasTooManyDigits())
      return parser.emitError(loc, "constant has more than ")
             << Rational::maxDigits << " digits";
    divide = succeeded(parser.parseOptionalSlash());
  } while (divide || succeeded(parser.parseOptionalStar()));
  return success();
}

ParseResult ol::parseConstant(AsmParser &parser, Constant &result) {
  if (parser.parseOptionalLParen())
    return parseReal(parser, result.re);
  return failure(parseReal(parser, result.re) || parser.parseComma() ||
                 parseReal(parser, result.im) || parser.parseRParen());
}

ParseResult ol::parseConstantList(AsmParser &parser, Constants &result) {
  std::vector<Constant> values;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parseConstant(parser, values.emplace_back());
      }))
    return failure();
  result = std::move(values);
  return success();
}

void ol::printConstantList(AsmPrinter &printer, const Constants &values) {
  printer << '[';
  llvm::interleaveComma(values, printer.getStream());
  printer << ']';
}

ParseResult ol::parseTableKind(AsmParser &parser, ConstantsAttr &values,
                               IntegerAttr &order, IntegerAttr &root) {
  if (succeeded(parser.parseOptionalKeyword("omega"))) {
    Type i64 = parser.getBuilder().getI64Type();
    return failure(parser.parseLParen() || parser.parseAttribute(order, i64) ||
                   parser.parseComma() || parser.parseAttribute(root, i64) ||
                   parser.parseRParen());
  }
  Constants list;
  if (parseConstantList(parser, list))
    return failure();
  values = ConstantsAttr::get(parser.getContext(), list);
  return success();
}

void ol::printTableKind(AsmPrinter &printer, ConstantsAttr values,
                        IntegerAttr order, IntegerAttr root) {
  if (values)
    printConstantList(printer, values.getValues());
  else
    printer << "omega(" << order.getInt() << ", " << root.getInt() << ')';
}
