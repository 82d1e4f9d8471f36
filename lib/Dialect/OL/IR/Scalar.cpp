//===- Scalar.cpp - Scalar functions, maps and folds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Scalar.h"

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/IR/IRMapping.h"

#include <cfloat>

using namespace spiral;
using namespace spiral::ol;
using enum ScalarKind;

constexpr double infinity = std::numeric_limits<double>::infinity();

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

unsigned ol::getArity(ScalarKind kind) {
  return kind == Infinity                             ? 0
         : llvm::is_contained({Neg, Abs, Sqrt}, kind) ? 1
         : kind == Select                             ? 3
                                                      : 2;
}

long double ol::evaluate(ScalarKind kind, ArrayRef<long double> x) {
  long double a = x.empty() ? 0 : x[0], b = x.size() < 2 ? 0 : x[1];
  switch (kind) {
  case Add:
    return a + b;
  case Sub:
    return a - b;
  case Mul:
    return a * b;
  case Div:
    return a / b;
  case Neg:
    return -a;
  case Abs:
    return std::abs(a);
  case Sqrt:
    return std::sqrt(a);
  case Min:
    return std::isnan(b) ? b : std::min(a, b);
  case Max:
    return std::isnan(b) ? b : std::max(a, b);
  case Smaller:
    return std::min(a, b);
  case Larger:
    return std::max(a, b);
  case MaxAbs:
    return evaluate(Max, {a, std::abs(b)});
  case Less:
    return a < b;
  case LessEqual:
    return a <= b;
  case Equal:
    return a == b;
  case Select:
    return a != 0 ? b : x[2];
  case Infinity:
    return infinity;
  }
  llvm_unreachable("all kinds are handled");
}

std::optional<double> ol::getIdentity(ScalarKind kind) {
  if (kind == Add || kind == Mul)
    return kind == Mul;
  if (kind == Min || kind == Smaller)
    return infinity;
  if (kind == Max || kind == Larger)
    return -infinity;
  return std::nullopt;
}

Scalar Scalar::apply(ScalarKind kind, ArrayRef<Scalar> x) {
  ImplicitLocOpBuilder *builder = x.front().builder;
  return {builder, ScalarOp::create(
                       *builder, x.front().value.getType(), kind,
                       llvm::map_to_vector(x, std::mem_fn(&Scalar::value)))};
}

Scalar Scalar::numberOf(ImplicitLocOpBuilder *builder, Type real,
                        const Real &constant) {
  return {builder, NumberOp::create(
                       *builder, real,
                       ConstantsAttr::get(real.getContext(),
                                          std::vector{Constant(constant)}))};
}

Scalar Scalar::fromDouble(ImplicitLocOpBuilder *builder, Type real,
                          double constant) {
  if (std::isfinite(constant))
    return numberOf(builder, real, Rational::fromFloat(constant));
  Scalar most{builder,
              ScalarOp::create(*builder, real, Infinity, ValueRange())};
  return constant > 0 ? most : apply(Neg, most);
}

ScalarFunction ol::functionOf(ScalarKind kind) {
  return [kind](ArrayRef<Scalar> x) { return Scalar::apply(kind, x); };
}

/// `result` as a function of the `arguments` of its block.
static ScalarFunction copyUpTo(Value result,
                               Block::BlockArgListType arguments) {
  return [=](ArrayRef<Scalar> x) {
    IRMapping copies;
    copies.map(arguments, llvm::map_range(x, std::mem_fn(&Scalar::value)));
    for (Operation &op : Value(result).getParentBlock()->without_terminator())
      if (llvm::all_of(op.getOperands(),
                       [&](Value v) { return copies.contains(v); }))
        x.front().builder->clone(op, copies);
    return Scalar{x.front().builder, copies.lookup(result)};
  };
}

ScalarFunction ol::functionOf(Block &body) {
  return copyUpTo(body.back().getOperand(0), body.getArguments());
}

std::optional<Reduction> Reduction::of(Block &body) {
  Value accumulator = body.getArgument(0);
  auto last = body.back().getOperand(0).getDefiningOp<ScalarOp>();
  if (!last || !getIdentity(last.getKind()) || !accumulator.hasOneUse() ||
      *accumulator.user_begin() != last)
    return std::nullopt;
  bool isFirst = last.getOperand(0) == accumulator;
  // With NaN, these two tell their operands apart.
  if (!isFirst && llvm::is_contained({Smaller, Larger}, last.getKind()))
    return std::nullopt;
  return Reduction{last.getKind(), copyUpTo(last.getOperand(isFirst),
                                            body.getArguments().drop_front())};
}

LogicalResult NumberOp::verify() {
  Constants values = getValue().getValues();
  if (values.size() != 1 || !values[0].isReal())
    return emitOpError("needs one real number");
  if (std::abs(getReal().value()) > (getType().isF32() ? FLT_MAX : DBL_MAX))
    return emitOpError("is too large for ") << getType();
  return success();
}

LogicalResult ol::verifyScalar(Operation *op, ScalarKind kind) {
  Type type = op->getResult(0).getType();
  if (op->getNumOperands() != getArity(kind) ||
      llvm::count(op->getOperandTypes(), type) != getArity(kind))
    return op->emitOpError(stringifyScalarKind(kind))
           << " needs " << getArity(kind) << " operands of type " << type;
  return success();
}

LogicalResult ScalarOp::verify() { return verifyScalar(*this, getKind()); }

//===----------------------------------------------------------------------===//
// Maps and folds
//===----------------------------------------------------------------------===//

static LogicalResult verifyFunction(Operation *op, size_t extraArguments) {
  OperatorType type = typeOf(op->getResult(0));
  Type real = type.getElementType();
  if (!type.isUniform() || !isa<FloatType>(real))
    return op->emitOpError("needs inputs of one size and one output, all of "
                           "f32 or f64, but has type ")
           << type;
  Block &body = op->getRegion(0).front();
  size_t count = type.getInputs().size() + extraArguments;
  if (body.getNumArguments() != count ||
      llvm::count(body.getArgumentTypes(), real) !=
          std::ssize(body.getArguments()))
    return op->emitOpError("needs a function of ")
           << count << " arguments of type " << real;
  if (body.empty() || !isa<ReturnOp>(body.back()))
    return op->emitOpError("needs a function that ends in ol.return");
  for (Operation &step : body.without_terminator())
    if (!isa<ScalarOp, NumberOp>(step) ||
        !llvm::equal(step.getResultTypes(), TypeRange(real)))
      return step.emitOpError("cannot stand in a function of ")
             << real << "; use ol.scalar and ol.number";
  return success();
}

LogicalResult MapOp::verify() {
  if (rowsOf(*this) != columnsOf(*this))
    return emitOpError("must keep the size, but has type ") << getType();
  return verifyFunction(*this, 0);
}

LogicalResult FoldOp::verify() {
  if (getScan() ? rowsOf(*this) != columnsOf(*this)
                : getWays() > maxWays || columnsOf(*this) % getWays() != 0)
    return emitOpError("needs up to ")
           << maxWays
           << " outputs that divide its inputs, or as a scan one for each, but "
              "has type "
           << getType();
  if (getStart().isNaN())
    return emitOpError("cannot start from NaN");
  return verifyFunction(*this, 1);
}

static long double call(Block &body, ArrayRef<long double> arguments) {
  llvm::SmallDenseMap<Value, long double, 16> values;
  for (auto [argument, value] : llvm::zip_equal(body.getArguments(), arguments))
    values[argument] = value;
  for (Operation &op : body.without_terminator()) {
    auto step = dyn_cast<ScalarOp>(op);
    long double result =
        step ? evaluate(
                   step.getKind(),
                   llvm::map_to_vector(step.getInputs(),
                                       [&](Value v) { return values.at(v); }))
             : cast<NumberOp>(op).getReal().value();
    values[op.getResult(0)] = result;
  }
  return values.at(body.back().getOperand(0));
}

Signals MapOp::evaluate(Signals x, Evaluation &) {
  for (auto [n, y] : llvm::enumerate(x[0].data()))
    y = call(*getBody(), llvm::map_to_vector(x, [&](const Signal &port) {
      return port.data()[n].real();
    }));
  x.truncate(1);
  return x;
}

Signals FoldOp::evaluate(Signals x, Evaluation &) {
  Signal sums(getWays(), x[0].batch());
  llvm::fill(sums.data(), getStart().convertToDouble());
  for (auto [n, first] : llvm::enumerate(x[0].data())) {
    WideComplex &sum = sums.data()[n % sums.data().size()];
    SmallVector<long double> arguments = {sum.real()};
    for (const Signal &port : x)
      arguments.push_back(port.data()[n].real());
    first = std::exchange(sum, call(*getBody(), arguments));
  }
  return {getScan() ? x[0] : sums};
}

//===----------------------------------------------------------------------===//
// Ports
//===----------------------------------------------------------------------===//

LogicalResult RouteOp::verify() {
  ArrayRef<Port> inputs = getType().getInputs(),
                 outputs = getType().getOutputs();
  if (!llvm::equal(getSources(), outputs, [&](int64_t source, Port output) {
        return source >= 0 && source < std::ssize(inputs) &&
               inputs[source] == output;
      }))
    return emitOpError("needs for each output the number of an input like it");
  return success();
}

Signals RouteOp::evaluate(Signals x, Evaluation &) {
  return llvm::map_to_vector<1>(getSources(),
                                [&](int64_t source) { return x[source]; });
}

LogicalResult BindOp::verify() {
  Constants entries = getEntries().getValues();
  Type real = getType().getElementType();
  Size n = columnsOf(*this);
  if (!isa<FloatType>(real) ||
      !llvm::all_of(entries, std::mem_fn(&Constant::isReal)) ||
      getType() != getOperatorType(real, n, {n, Size(entries.size())}))
    return emitOpError("maps reals to those and ")
           << entries.size() << " real constants, but has type " << getType();
  return success();
}

Signals BindOp::evaluate(Signals x, Evaluation &) {
  Constants entries = getEntries().getValues();
  Signal constants(entries.size(), x[0].batch());
  for (auto [i, entry] : llvm::enumerate(entries))
    llvm::fill(constants.row(i), entry.value());
  x.push_back(std::move(constants));
  return x;
}
