//===- Numbers.cpp - The numbers in specifications ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Numbers.h"

#include "Support/Spelling.h"

#include "mlir/IR/Diagnostics.h"

#include <numbers>

using namespace spiral;
using namespace spiral::spl;

/// Two constants, and then the functions.
constexpr StringRef numberNames[] = {
    "i",     "pi",    "sqrt", "cos",     "sin", "exp", "omega", "cospi",
    "sinpi", "floor", "gcd",  "IsPrime", "If",  "and", "or",    "not",
    "%",     "==",    "!=",   "<",       "<=",  ">",   ">="};

bool spl::isNumberName(StringRef name) {
  return llvm::any_of(numberNames, [&](StringRef known) {
    return known.equals_insensitive(name);
  });
}

bool spl::isNumber(const Node &node, const Variables &variables) {
  std::string name = node.name.lower();
  if (node.kind == Node::Name || node.kind == Node::Call)
    return name == "i" || name == "pi" ? node.kind == Node::Name
           : node.kind == Node::Name   ? variables.contains(name)
                                       : isNumberName(name);
  return llvm::all_of(node.operands, [&](const Node &operand) {
    return isNumber(operand, variables);
  });
}

LogicalResult spl::checkArguments(const Node &node, size_t least, size_t most,
                                  StringRef usage) {
  size_t count = node.operands.size();
  if (count >= least && count <= most)
    return success();
  return emitError(node.loc, "expected ")
         << usage << ", but found " << count
         << (count == 1 ? " argument" : " arguments");
}

static Constant multiply(const Constant &a, const Constant &b) {
  return {(a.re * b.re).plusRounded(-(a.im * b.im)),
          (a.re * b.im).plusRounded(a.im * b.re)};
}

static FailureOr<Constant> checkLength(const Node &node, Constant value) {
  if (value.re.rationalPart().hasTooManyDigits() ||
      value.im.rationalPart().hasTooManyDigits())
    return emitError(node.loc, "this number has more than ")
           << Rational::maxDigits << " digits";
  return value;
}

static FailureOr<Constant> fromFloat(const Node &node, WideComplex value) {
  if (!std::isfinite(std::abs(value)))
    return emitError(node.loc, "this number is too large");
  return checkLength(node, {Rational::fromFloat(value.real()),
                            Rational::fromFloat(value.imag())});
}

static FailureOr<Constant> invert(const Node &node, const Constant &z) {
  if (z == 0)
    return emitError(node.loc, "division by zero");
  if (z.isReal())
    return Constant(z.re.inverse());
  Real norm = (z.re * z.re).plusRounded(z.im * z.im);
  return checkLength(node, {z.re / norm, -z.im / norm});
}

static FailureOr<Constant> power(const Node &node, const Constant &base,
                                 int64_t exponent) {
  if (exponent == 0)
    return Constant(1);
  FailureOr<Constant> half = power(node, base, exponent / 2);
  if (failed(half))
    return failure();
  Constant square = multiply(*half, *half);
  return checkLength(node, exponent % 2 ? multiply(square, base) : square);
}

/// omega(n, k)^exponent
static FailureOr<Constant> evaluateRoot(const Node &node, int64_t exponent,
                                        const Variables &variables) {
  if (failed(checkArguments(node, 1, 2, "omega(n) or omega(n, k)")))
    return failure();
  FailureOr<Size> n = evaluateSize(node.operands.front());
  FailureOr<int64_t> k = failed(n) || node.operands.size() == 1
                             ? 1
                             : evaluateInteger(node.operands[1], variables);
  if (failed(n) || failed(k))
    return failure();
  return Constant::root(n->value(), mulMod(*k, exponent, n->value()));
}

static FailureOr<Constant> evaluatePower(const Node &node,
                                         const Variables &variables) {
  FailureOr<Constant> base = evaluateNumber(node.operands[0], variables);
  if (failed(base))
    return failure();
  FailureOr<int64_t> exponent = evaluateInteger(node.operands[1], variables);
  if (const Node &root = node.operands[0];
      succeeded(exponent) && root.kind == Node::Call &&
      root.name.equals_insensitive("omega"))
    return evaluateRoot(root, *exponent, variables);
  if (succeeded(exponent) && *exponent < 0)
    base = invert(node, *base);
  if (failed(base) || failed(exponent))
    return failure();
  constexpr int64_t mostIrrationalFactors = 64;
  if ((base->re.isRational() && base->im.isRational()) ||
      std::abs(*exponent) <= mostIrrationalFactors)
    return power(node, *base, *exponent);
  return fromFloat(node, std::pow(base->value(), std::abs(*exponent) * 1.0L));
}

/// √(a/b) = √(ab)/b
static std::optional<Real> exactRoot(const Constant &z) {
  const Rational &q = z.re.rationalPart();
  if (!z.isReal() || !z.re.isRational() || q.isNegative() ||
      q.numerator() * q.denominator() > Real::maxArgument)
    return std::nullopt;
  return Real::sqrt(static_cast<int64_t>(q.numerator() * q.denominator())) /
         static_cast<int64_t>(q.denominator());
}

FailureOr<bool> spl::evaluateCondition(const Node &node,
                                       const Variables &variables) {
  FailureOr<Constant> value = evaluateNumber(node, variables);
  return failed(value) ? FailureOr<bool>() : *value != 0;
}

/// These evaluate only the operands that decide.
static FailureOr<Constant> evaluateLogic(const Node &node, StringRef name,
                                         const Variables &variables) {
  if ((name == "if" &&
       failed(checkArguments(node, 3, 3, "If(condition, then, else)"))) ||
      failed(checkArguments(node, 1, SIZE_MAX, "a condition")))
    return failure();
  for (const Node &operand : node.operands) {
    FailureOr<bool> holds = evaluateCondition(operand, variables);
    if (failed(holds))
      return failure();
    if (name == "if")
      return evaluateNumber(node.operands[*holds ? 1 : 2], variables);
    if (name == "not" || *holds == (name == "or"))
      return Constant(*holds != (name == "not"));
  }
  return Constant(name == "and");
}

static FailureOr<Constant> compare(const Node &node,
                                   const Variables &variables) {
  FailureOr<Constant> a = evaluateNumber(node.operands[0], variables);
  FailureOr<Constant> b =
      failed(a) ? a : evaluateNumber(node.operands[1], variables);
  if (failed(b))
    return failure();
  if (node.name == "==" || node.name == "!=")
    return Constant((*a == *b) == (node.name == "=="));
  if (!a->isReal() || !b->isReal())
    return emitError(node.loc, "complex numbers have no order");
  Real difference = a->re.plusRounded(-b->re);
  return Constant(difference.isZero()
                      ? node.name.ends_with("=")
                      : difference.isNegative() == node.name.starts_with("<"));
}

static FailureOr<Constant> evaluateOnIntegers(const Node &node, StringRef name,
                                              const Variables &variables) {
  size_t count = name == "isprime" ? 1 : 2;
  if (failed(checkArguments(node, count, count,
                            count == 1 ? "IsPrime(n)" : "gcd(m, n)")))
    return failure();
  FailureOr<int64_t> a = evaluateInteger(node.operands.front(), variables);
  FailureOr<int64_t> b = failed(a) || count == 1
                             ? a
                             : evaluateInteger(node.operands[1], variables);
  if (failed(b))
    return failure();
  if (name != "%")
    return Constant(name == "gcd" ? std::gcd(*a, *b) : *a > 1 && isPrime(*a));
  if (*b < 1)
    return emitError(node.operands[1].loc, "the modulus ")
           << *b << " is not positive";
  return Constant(llvm::mod(*a, *b));
}

/// The functions that are exact for fractions.
static FailureOr<Constant> evaluateOnFraction(const Node &node, StringRef name,
                                              const Constant &x) {
  if (!x.isReal())
    return emitError(node.loc, name) << " needs a real number";
  Rational q = x.re.isRational() ? x.re.rationalPart()
                                 : Rational::fromFloat(x.re.value());
  if (name == "floor")
    return Constant(Real(Rational(floorDiv(q.numerator(), q.denominator()),
                                  Rational::Integer(1))));
  if (name == "sinpi")
    q = q + -Rational(2).inverse();
  q = Rational(mod(q.numerator(), 2 * q.denominator()), q.denominator());
  if (!q.isWithin(Real::maxArgument))
    return fromFloat(node,
                     std::cos(std::numbers::pi_v<long double> * q.value()));
  return Constant(Real::cosPi(static_cast<int64_t>(q.numerator()),
                              static_cast<int64_t>(q.denominator())));
}

static FailureOr<Constant> evaluateCall(const Node &node,
                                        const Variables &variables) {
  std::string name = node.name.lower();
  if (name == "omega")
    return evaluateRoot(node, 1, variables);
  if (llvm::is_contained({"if", "and", "or", "not"}, name))
    return evaluateLogic(node, name, variables);
  if (llvm::is_contained({"%", "gcd", "isprime"}, name))
    return evaluateOnIntegers(node, name, variables);
  if (!llvm::isAlpha(name.front()))
    return compare(node, variables);
  if (failed(checkArguments(node, 1, 1, name + "(x)")))
    return failure();
  FailureOr<Constant> x = evaluateNumber(node.operands.front(), variables);
  if (failed(x))
    return failure();
  if (llvm::is_contained({"floor", "cospi", "sinpi"}, name))
    return evaluateOnFraction(node, name, *x);
  if (std::optional<Real> root = name == "sqrt" ? exactRoot(*x) : std::nullopt)
    return Constant(*root);
  WideComplex z = x->value();
  return fromFloat(node, name == "sqrt"  ? std::sqrt(z)
                         : name == "cos" ? std::cos(z)
                         : name == "sin" ? std::sin(z)
                                         : std::exp(z));
}

static FailureOr<Constant> evaluateName(const Node &node,
                                        const Variables &variables) {
  if (!isNumber(node, variables))
    return emitError(node.loc, "'")
           << node.name.take_front(32) << "' is not a number"
           << suggestSpelling(
                  node.name,
                  ArrayRef(numberNames).take_until([](StringRef name) {
                    return name == "and";
                  }));
  if (node.kind == Node::Call)
    return evaluateCall(node, variables);
  if (auto variable = variables.find(node.name.lower());
      variable != variables.end())
    return Constant(variable->second);
  if (node.name.equals_insensitive("i"))
    return Constant(0, 1);
  return fromFloat(node, std::numbers::pi_v<long double>);
}

FailureOr<Constant> spl::evaluateNumber(const Node &node,
                                        const Variables &variables) {
  if (node.kind == Node::Number)
    return node.number;
  if (node.kind == Node::Name || node.kind == Node::Call)
    return evaluateName(node, variables);
  if (node.kind == Node::Power)
    return evaluatePower(node, variables);
  if (node.kind == Node::List || node.kind == Node::Comprehension)
    return emitError(node.loc, "expected a number, but found a list");

  FailureOr<Constant> result = Constant(node.kind == Node::Product ? 1 : 0);
  for (const Node &operand : node.operands) {
    FailureOr<Constant> x = evaluateNumber(operand, variables);
    if (failed(x))
      return failure();
    if (node.kind == Node::Reciprocal)
      return invert(node, *x);
    if (node.kind == Node::Negation)
      return Constant(-x->re, -x->im);
    result = checkLength(node, node.kind == Node::Product
                                   ? multiply(*result, *x)
                                   : Constant(result->re.plusRounded(x->re),
                                              result->im.plusRounded(x->im)));
    if (failed(result))
      return failure();
  }
  return result;
}

static FailureOr<Rational> evaluateWhole(const Node &node,
                                         const Variables &variables) {
  FailureOr<Constant> value = evaluateNumber(node, variables);
  if (failed(value))
    return failure();
  if (value->isReal() && value->re.isRational() &&
      value->re.rationalPart().denominator() == 1)
    return value->re.rationalPart();
  std::string text;
  llvm::raw_string_ostream(text) << *value;
  return emitError(node.loc, "expected an integer, but found ") << text;
}

FailureOr<int64_t> spl::evaluateInteger(const Node &node,
                                        const Variables &variables) {
  FailureOr<Rational> value = evaluateWhole(node, variables);
  if (failed(value))
    return failure();
  if (!value->isWithin(INT64_MAX))
    return emitError(node.loc, "this integer does not fit in 64 bits");
  return static_cast<int64_t>(value->numerator());
}

FailureOr<Size> spl::evaluateSize(const Node &node) {
  FailureOr<Rational> value = evaluateWhole(node, {});
  if (failed(value))
    return failure();
  if (value->numerator() >= 1 && value->numerator() <= Size::limit)
    return Size(static_cast<int64_t>(value->numerator()));
  std::string text;
  llvm::raw_string_ostream(text) << *value;
  return emitError(node.loc, "size ")
         << text
         << (value->numerator() < 1 ? " is not positive"
                                    : " exceeds the limit of 2^39 elements");
}
