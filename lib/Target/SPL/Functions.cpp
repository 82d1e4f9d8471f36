//===- Functions.cpp - Maps, folds and the kernels made of them -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Blocks.h"

#include "Numbers.h"
#include "Support/Spelling.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;
using enum ScalarKind;
using Scalars = ArrayRef<Scalar>;
using Result = FailureOr<Operator>;

static FailureOr<Real> evaluateReal(const Node &node) {
  FailureOr<Constant> number = evaluateNumber(node, {});
  if (failed(number))
    return failure();
  if (!number->isReal())
    return emitError(node.loc, "expected a real number");
  return number->re;
}

//===----------------------------------------------------------------------===//
// Scalar functions
//===----------------------------------------------------------------------===//

static bool isInfinity(const Node &node) {
  return node.kind == Node::Name && node.name.equals_insensitive("inf");
}

static Scalar negate(Scalar x) {
  return Scalar::apply(Equal, {x, x.number(0)});
}

static Scalar join(ScalarKind kind, Scalars x) {
  return x.size() == 1
             ? x[0]
             : Scalar::apply(kind, {join(kind, x.drop_back()), x.back()});
}

/// That of some truths, which are any numbers.
template <ScalarKind kind>
static Scalar joinTruths(Scalars x) {
  return negate(join(kind, llvm::map_to_vector(x, negate)));
}

static Scalar raise(Scalar x, int64_t exponent) {
  if (exponent <= 1)
    return exponent == 1   ? x
           : exponent == 0 ? x.number(1)
                           : x.number(1) / raise(x, -exponent);
  Scalar half = raise(x, exponent / 2), square = half * half;
  return exponent % 2 ? square * x : square;
}

constexpr size_t mostOperands = 64;
constexpr Form<Scalar (*)(Scalars)> scalarForms[] = {
    {"abs", "abs(x)", 1, 1, [](Scalars x) { return abs(x[0]); }},
    {"sqrt", "sqrt(x)", 1, 1, [](Scalars x) { return sqrt(x[0]); }},
    {"min", "min(x, y, ...)", 2, mostOperands,
     [](Scalars x) { return join(Min, x); }},
    {"max", "max(x, y, ...)", 2, mostOperands,
     [](Scalars x) { return join(Max, x); }},
    {"smaller", "smaller(a, x)", 2, 2,
     [](Scalars x) { return join(Smaller, x); }},
    {"larger", "larger(a, x)", 2, 2, [](Scalars x) { return join(Larger, x); }},
    {"If", "If(condition, x, y)", 3, 3,
     [](Scalars x) { return Scalar::apply(Select, x); }},
    {"<", "", 2, 2, [](Scalars x) { return x[0] < x[1]; }},
    {">", "", 2, 2, [](Scalars x) { return x[1] < x[0]; }},
    {"<=", "", 2, 2, [](Scalars x) { return Scalar::apply(LessEqual, x); }},
    {">=", "", 2, 2,
     [](Scalars x) { return Scalar::apply(LessEqual, {x[1], x[0]}); }},
    {"==", "", 2, 2, [](Scalars x) { return Scalar::apply(Equal, x); }},
    {"!=", "", 2, 2, [](Scalars x) { return negate(Scalar::apply(Equal, x)); }},
    {"not", "", 1, 1, [](Scalars x) { return negate(x[0]); }},
    {"and", "x and y", 2, mostOperands, joinTruths<Larger>},
    {"or", "x or y", 2, mostOperands, joinTruths<Smaller>},
};

static bool isConstant(const Node &node) {
  return isNumber(node, {}) && llvm::all_of(node.operands, isConstant);
}

/// How `node` combines the values of its operands.
static FailureOr<ScalarFunction> translateOperation(const Node &node,
                                                    ArrayRef<Node> &operands) {
  if (node.kind == Node::Negation)
    return functionOf(Neg);
  if (node.kind == Node::Reciprocal)
    return ScalarFunction([](Scalars x) { return x[0]; });
  if (node.kind == Node::Sum || node.kind == Node::Product) {
    auto kinds = llvm::map_to_vector(operands, [&](const Node &operand) {
      return node.kind == Node::Sum             ? Add
             : operand.kind == Node::Reciprocal ? Div
                                                : Mul;
    });
    return ScalarFunction([=](Scalars x) {
      Scalar result = x[0];
      for (size_t n = 1; n < x.size(); ++n)
        result = Scalar::apply(kinds[n], {result, x[n]});
      return result;
    });
  }
  if (node.kind == Node::Power) {
    FailureOr<int64_t> exponent = evaluateInteger(operands.consume_back(), {});
    if (failed(exponent))
      return failure();
    return ScalarFunction(
        [e = *exponent](Scalars x) { return raise(x[0], e); });
  }
  for (const auto &form : scalarForms)
    if (node.kind == Node::Call && form.name.equals_insensitive(node.name)) {
      if (failed(checkArguments(node, form.leastArguments, form.mostArguments,
                                form.usage)))
        return failure();
      return ScalarFunction(form.translate);
    }
  return emitError(node.loc,
                   "a function of elements has only + - * / ^, comparisons, "
                   "and, or, not, abs, sqrt, min, max, smaller, larger and If");
}

/// `node` as a function of `variables`.
static FailureOr<ScalarFunction>
translateScalar(const Node &node, ArrayRef<StringRef> variables) {
  if (node.kind != Node::Reciprocal && isConstant(node)) {
    FailureOr<Real> constant = evaluateReal(node);
    if (failed(constant))
      return failure();
    return ScalarFunction(
        [c = *constant](Scalars x) { return x[0].number(c); });
  }
  if (node.kind == Node::Name) {
    for (auto [n, name] : llvm::enumerate(variables))
      if (name.equals_insensitive(node.name))
        return ScalarFunction([n = n](Scalars x) { return x[n]; });
    if (isInfinity(node))
      return ScalarFunction([](Scalars x) {
        return Scalar::fromDouble(x[0].builder, x[0].value.getType(), HUGE_VAL);
      });
    return emitError(node.loc, "unknown variable '")
           << node.name.take_front(32) << "'"
           << suggestSpelling(node.name, variables);
  }
  ArrayRef<Node> operands = node.operands;
  FailureOr<ScalarFunction> operation = translateOperation(node, operands);
  if (failed(operation))
    return failure();
  std::vector<ScalarFunction> parts;
  for (const Node &operand : operands) {
    FailureOr<ScalarFunction> part = translateScalar(operand, variables);
    if (failed(part))
      return failure();
    parts.push_back(std::move(*part));
  }
  return ScalarFunction(
      [f = std::move(*operation), parts = std::move(parts)](Scalars x) {
        return f(llvm::map_to_vector(
            parts, [&](const ScalarFunction &part) { return part(x); }));
      });
}

/// Names, and then an expression in those.
static FailureOr<ScalarFunction> translateFunction(ArrayRef<Node> arguments) {
  SmallVector<StringRef> variables;
  for (const Node &variable : arguments.drop_back()) {
    if (variable.kind != Node::Name || isConstant(variable) ||
        isInfinity(variable) || llvm::any_of(variables, [&](StringRef name) {
          return name.equals_insensitive(variable.name);
        }))
      return emitError(
          variable.loc,
          "expected a new name for a variable, other than i, pi and inf");
    variables.push_back(variable.name);
  }
  return translateScalar(arguments.back(), variables);
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

static Operator onReals(const Formula &formula, ArrayRef<Size> inputs,
                        Size output) {
  auto real = [](Size size) { return std::pair(size, Elements::Real); };
  return Operator::withPorts(
      formula.onReals(), llvm::map_to_vector<0>(inputs, real), {real(output)});
}

static Result translateMap(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  FailureOr<ScalarFunction> f =
      translateFunction(ArrayRef(node.operands).drop_front());
  if (failed(f))
    return failure();
  SmallVector<Size> inputs(node.operands.size() - 2, *n);
  return onReals(map(*n, std::ssize(inputs), *f), inputs, *n);
}

static FailureOr<double> evaluateStart(const Node &node) {
  if (isInfinity(node) ||
      (node.kind == Node::Negation && isInfinity(node.operands[0])))
    return isInfinity(node) ? HUGE_VAL : -HUGE_VAL;
  FailureOr<Real> start = evaluateReal(node);
  if (failed(start))
    return failure();
  auto rounded = static_cast<double>(start->value());
  if (!std::isfinite(rounded))
    return emitError(node.loc, "this number is too large");
  // Intervals take a start of 24 bits to be exact, so no other becomes one.
  Real excess = start->plusRounded(-Real(Rational::fromFloat(rounded)));
  return rounded != static_cast<float>(rounded) || excess.isZero()
             ? rounded
             : std::nextafter(rounded,
                              excess.isNegative() ? -HUGE_VAL : HUGE_VAL);
}

template <bool isScan>
static Result translateFold(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  FailureOr<double> start = evaluateStart(node.operands[1]);
  if (failed(start))
    return failure();
  FailureOr<ScalarFunction> f =
      translateFunction(ArrayRef(node.operands).drop_front(2));
  if (failed(f))
    return failure();
  SmallVector<Size> inputs(node.operands.size() - 4, *n);
  int64_t count = std::ssize(inputs);
  return onReals(isScan ? scan(*n, count, *start, *f)
                        : fold(*n, count, *start, *f),
                 inputs, isScan ? *n : 1);
}

static Result translateBroadcast(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  return Operator{broadcast(*n), 1, *n};
}

template <typename Op, size_t count>
static Result translateKernel(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  SmallVector<Size> inputs(count, *n);
  return onReals(onVectors<Op>(inputs, 1, n->value()), inputs, 1);
}

static Result translatePoly(const Node &node) {
  FailureOr<int64_t> degree = evaluateInteger(node.operands[0], {});
  if (failed(degree))
    return failure();
  if (*degree < 0)
    return emitError(node.operands[0].loc, "a degree cannot be negative");
  Size inputs[] = {Size(*degree) + 1, 1};
  return onReals(onVectors<PolyOp>(inputs, 1, *degree), inputs, 1);
}

/// Appends the reals of a list, and counts them.
static FailureOr<int64_t> appendReals(const Node &node,
                                      std::vector<Constant> &reals) {
  FailureOr<ArrayRef<Node>> list = getList(node);
  if (failed(list))
    return failure();
  for (const Node &entry : *list) {
    FailureOr<Real> real = evaluateReal(entry);
    if (failed(real))
      return failure();
    reals.emplace_back(*real);
  }
  return std::ssize(*list);
}

static Result translateInside(const Node &node) {
  std::vector<Constant> normals, bounds;
  FailureOr<ArrayRef<Node>> rows = getList(node.operands[0]);
  if (failed(rows) || failed(appendReals(node.operands[1], bounds)))
    return failure();
  int64_t n = 0;
  for (const Node &row : *rows) {
    FailureOr<int64_t> length = appendReals(row, normals);
    if (failed(length))
      return failure();
    if (n != 0 && *length != n)
      return emitError(row.loc, "this row has ")
             << *length << " entries, but the first has " << n;
    n = *length;
  }
  if (bounds.size() != rows->size())
    return emitError(node.operands[1].loc,
                     "expected one bound for each of the ")
           << rows->size() << " rows, but found " << bounds.size();
  MLIRContext *context = node.loc.getContext();
  return onReals(onVectors<InsideOp>(Size(n), 1,
                                     ConstantsAttr::get(context, normals),
                                     ConstantsAttr::get(context, bounds)),
                 Size(n), 1);
}

static Result translateZTest(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  FailureOr<Real> mean = evaluateReal(node.operands[1]);
  if (failed(mean))
    return failure();
  FailureOr<Real> alpha = evaluateReal(node.operands[2]);
  if (failed(alpha))
    return failure();
  auto toAttr = [&](const Real &x) {
    return ConstantsAttr::get(node.loc.getContext(), std::vector{Constant(x)});
  };
  return onReals(
      onVectors<ZTestOp>(*n, 1, n->value(), toAttr(*mean), toAttr(*alpha)), *n,
      1);
}

static Result translateMMM(const Node &node) {
  MatrixProduct product;
  for (auto [size, operand] : llvm::zip(product.sizes, node.operands)) {
    FailureOr<Size> own = evaluateSize(operand);
    if (failed(own))
      return failure();
    size = own->value();
  }
  if (node.operands.size() == 4) {
    const Node &name = node.operands[3];
    const Semiring *ring =
        llvm::find_if(Semiring::all(), [&](const Semiring &known) {
          return name.kind == Node::Name &&
                 known.name.equals_insensitive(name.name);
        });
    if (ring == Semiring::all().end())
      return emitError(name.loc, "expected a semiring: ") << llvm::join(
                 llvm::map_range(Semiring::all(), std::mem_fn(&Semiring::name)),
                 ", ");
    std::tie(product.plus, product.times) = std::pair(ring->plus, ring->times);
  }
  return onReals(mmm(product), {product.getPortSize(0), product.getPortSize(1)},
                 product.getPortSize(2));
}

ArrayRef<BlockForm> spl::getFunctionForms() {
  static constexpr BlockForm forms[] = {
      {"Map", "Map(n, x, ..., f)", 3, mostOperands, translateMap},
      {"Fold", "Fold(n, start, a, x, ..., f)", 5, mostOperands,
       translateFold<false>},
      {"Scan", "Scan(n, start, a, x, ..., f)", 5, mostOperands,
       translateFold<true>},
      {"Broadcast", "Broadcast(n)", 1, 1, translateBroadcast},
      {"Dot", "Dot(n)", 1, 1, translateKernel<DotOp, 2>},
      {"NormInf", "NormInf(n)", 1, 1, translateKernel<NormInfOp, 1>},
      {"Chebyshev", "Chebyshev(n)", 1, 1, translateKernel<ChebyshevOp, 2>},
      {"Poly", "Poly(n)", 1, 1, translatePoly},
      {"Inside", "Inside([[...], ...], [...])", 2, 2, translateInside},
      {"ZTest", "ZTest(n, mean, alpha)", 3, 3, translateZTest},
      {"MMM", "MMM(m, k, n) or MMM(m, k, n, semiring)", 3, 4, translateMMM},
  };
  return forms;
}
