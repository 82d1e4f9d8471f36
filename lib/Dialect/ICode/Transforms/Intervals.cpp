//===- Intervals.cpp - Sound interval arithmetic --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// [l, h] is the pair of lanes (-l, h), and all rounding is upwards. A change of
// sign is exact only before a rounding, so it is a shuffle, or a product with
// signs that no compiler knows and so could move.
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/Transforms/Passes.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Layout.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spiral::icode {
#define GEN_PASS_DEF_INTERVALS
#include "Dialect/ICode/Transforms/Passes.h.inc"
} // namespace spiral::icode

using namespace spiral;
using namespace spiral::icode;
using enum ol::ScalarKind;

/// The doubles around a constant whose `value` is off by a few roundings of a
/// `long double`, unless it `isExact`.
static std::pair<Real, Real> enclose(long double value, bool isExact) {
  long double slack = isExact ? 0 : std::ldexp(std::abs(value), -58);
  auto beyond = [](long double bound, double direction) {
    auto x = static_cast<double>(bound);
    return Real(Rational::fromFloat(
        (x - bound) * direction < 0 ? std::nextafter(x, direction) : x));
  };
  constexpr double most = std::numeric_limits<double>::max();
  return {beyond(value - slack, -most), beyond(value + slack, most)};
}

static std::pair<Real, Real> enclose(const Real &x) {
  return enclose(x.value(), x == Real(Rational::fromFloat(x.value())));
}

namespace {
class Widener {
public:
  explicit Widener(func::FuncOp function)
      : function(function), builder(function.getLoc(), function.getContext()) {}

  LogicalResult run();

private:
  Value apply(ol::ScalarKind kind, ValueRange x);
  Value splat(const Real &x) {
    return ConstantOp::create(builder, type,
                              RealAttr::get(builder.getContext(), x));
  }
  /// Each pair takes these of the lanes (a₀, a₁, b₀, b₁).
  Value pick(Value a, Value b, int64_t first, int64_t second);
  Value pick(Value a, int64_t first, int64_t second) {
    return pick(a, a, first, second);
  }
  /// Between (l, h) and (-l, h), exactly.
  Value flip(Value a);
  Value negate(Value a) { return pick(a, 1, 0); }

  Value constant(const Real &x);
  Value add(Value a, Value b) { return apply(Add, {a, b}); }
  Value overCorners(ol::ScalarKind kind, Value a, Value b);
  Value multiply(Value a, Value b);
  Value divide(Value a, Value b);
  Value magnitude(Value a);
  Value root(Value a);
  Value extreme(bool isLeast, Value a, Value b);
  Value compare(bool isStrict, Value a, Value b);
  Value equal(Value a, Value b);
  Value evaluate(FunctionOp op);

  template <typename Access>
  void widenAddress(Access op);
  Value widenTable(TableOp op);
  Value replace(Operation *op);
  LogicalResult widenType(Value value);
  LogicalResult widen(Block &block, bool setsRounding);

  func::FuncOp function;
  ImplicitLocOpBuilder builder;
  /// That of the op at hand, and the lanes (-1, 1).
  VectorType type;
  Value signs;
  DenseMap<Value, Real> constants;
};
} // namespace

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

Value Widener::apply(ol::ScalarKind kind, ValueRange x) {
  return kind == Add   ? AddOp::create(builder, x[0], x[1])
         : kind == Sub ? SubOp::create(builder, x[0], x[1])
         : kind == Mul ? MulOp::create(builder, x[0], x[1])
                       : Value(FunctionOp::create(builder, type, kind, x));
}

Value Widener::pick(Value a, Value b, int64_t first, int64_t second) {
  int64_t lanes = lanesOf(a.getType());
  return ShuffleOp::create(
      builder, a, b,
      llvm::map_to_vector(llvm::seq(lanesOf(type)), [&](int64_t lane) {
        int64_t source = lane % 2 ? second : first;
        return source / 2 * lanes + lane % lanes / 2 * 2 + source % 2;
      }));
}

Value Widener::flip(Value a) { return apply(Mul, {a, pick(signs, 0, 1)}); }

Value Widener::constant(const Real &x) {
  auto [low, high] = enclose(x);
  Value lower = splat(low), bounds = flip(pick(lower, splat(high), 0, 3));
  constants[bounds] = x;
  return bounds;
}

/// The hull of the products or the quotients of all pairs of bounds. A
/// corner such as 0·∞ leaves it unbounded.
Value Widener::overCorners(ol::ScalarKind kind, Value a, Value b) {
  Value hull;
  for (int64_t i : {0, 1})
    for (int64_t j : {0, 1}) {
      Value x = flip(pick(a, i, i));
      Value left = i == j ? x : negate(x),
            corner = apply(kind, {left, pick(b, j, j)});
      hull = hull ? apply(Max, {hull, corner}) : corner;
    }
  return apply(Smaller, {apply(Infinity, {}), hull});
}

Value Widener::multiply(Value a, Value b) {
  if (constants.contains(a))
    std::swap(a, b);
  auto known = constants.find(b);
  if (known == constants.end())
    return overCorners(Mul, a, b);
  auto [low, high] = enclose(known->second.abs());
  Value x = known->second.isNegative() ? negate(a) : a,
        first = apply(Mul, {x, splat(low)});
  return low == high ? first
                     : apply(Max, {first, apply(Mul, {x, splat(high)})});
}

/// Everything, if b may be zero.
Value Widener::divide(Value a, Value b) {
  Value nearest = apply(Min, {b, negate(b)}),
        mayVanish = apply(LessEqual, {splat(0), nearest});
  Value everything = apply(Infinity, {});
  return apply(Select, {mayVanish, everything, overCorners(Div, a, b)});
}

Value Widener::magnitude(Value a) {
  Value mirrored = negate(a), least = apply(Min, {a, mirrored});
  least = apply(Min, {least, splat(0)});
  return pick(least, apply(Max, {a, mirrored}), 0, 3);
}

/// With s ≥ √l, l/s ≤ √l. What is negative in a is left out.
Value Widener::root(Value a) {
  Value zero = splat(0), bounds = apply(Max, {flip(a), zero}),
        above = apply(Sqrt, bounds);
  Value reachesZero = apply(LessEqual, {bounds, zero});
  return pick(apply(Select, {reachesZero, zero, apply(Div, {a, above})}), above,
              0, 3);
}

Value Widener::extreme(bool isLeast, Value a, Value b) {
  Value least = apply(Min, {a, b}), most = apply(Max, {a, b});
  return isLeast ? pick(most, least, 0, 3) : pick(least, most, 0, 3);
}

/// a < b or a ≤ b is certain if the upper bound of a - b shows it, and possible
/// unless the lower bound refutes it.
Value Widener::compare(bool isStrict, Value a, Value b) {
  Value difference = add(a, negate(b)), zero = splat(0);
  Value certain = apply(isStrict ? Less : LessEqual, {difference, zero});
  Value refuted = apply(isStrict ? LessEqual : Less, {difference, zero});
  return flip(pick(certain, apply(Sub, {splat(1), refuted}), 1, 2));
}

Value Widener::equal(Value a, Value b) {
  Value atMost = compare(/*isStrict=*/false, a, b);
  return extreme(/*isLeast=*/true, atMost, compare(/*isStrict=*/false, b, a));
}

Value Widener::evaluate(FunctionOp op) {
  OperandRange x = op.getInputs();
  switch (op.getKind()) {
  case Div:
    return divide(x[0], x[1]);
  case Abs:
    return magnitude(x[0]);
  case Sqrt:
    return root(x[0]);
  case Min:
  case Smaller:
    return extreme(/*isLeast=*/true, x[0], x[1]);
  case Max:
  case Larger:
    return extreme(/*isLeast=*/false, x[0], x[1]);
  case MaxAbs:
    return extreme(/*isLeast=*/false, x[0], magnitude(x[1]));
  case Less:
  case LessEqual:
    return compare(op.getKind() == Less, x[0], x[1]);
  case Equal:
    return equal(x[0], x[1]);
  case Select: {
    Value isFalse = equal(x[0], constant(0)), hull = apply(Max, {x[1], x[2]});
    Value unlessCertain = apply(Select, {pick(isFalse, 1, 1), hull, x[1]});
    return apply(Select, {pick(isFalse, 0, 0), x[2], unlessCertain});
  }
  default:
    return flip(apply(Infinity, {}));
  }
}

//===----------------------------------------------------------------------===//
// Memory and control
//===----------------------------------------------------------------------===//

template <typename Access>
void Widener::widenAddress(Access op) {
  op.setOffset(2 * op.getOffset());
  if (Value base = op.getBase())
    op.getBaseMutable().assign(arith::AddIOp::create(builder, base, base));
  if constexpr (!std::is_same_v<Access, PrefetchOp>) {
    if (auto mask = op.getMask())
      op.setMask(ArrayRef<int64_t>{2 * (*mask)[0], 2 * (*mask)[1]});
    SmallVector<int64_t> thresholds;
    for (int64_t least : op.getThresholds().value_or(ArrayRef<int64_t>()))
      thresholds.append(2, least);
    if (!thresholds.empty())
      op.setThresholds(thresholds);
  }
}

/// Only an entry of few bits, such as 1/2, is taken to be exact, and only if
/// no constant merely rounds to such a number.
Value Widener::widenTable(TableOp op) {
  auto isShort = [](long double x) { return x == static_cast<float>(x); };
  auto deceives = [&](const Real &x) {
    return isShort(x.value()) && x != Real(Rational::fromFloat(x.value()));
  };
  // Roots of unity of a higher order have cosines that round to 1.
  bool isPlain = op.getOrder() <= 1 << 30;
  if (op.getValues())
    for (const Constant &c : op.getValuesAttr().getValues())
      isPlain &= !deceives(c.re) && !deceives(c.im);
  std::vector<Constant> bounds;
  for (Field reals; long double entry : op.evaluate(reals)) {
    auto [low, high] = enclose(entry, isPlain && isShort(entry));
    bounds.insert(bounds.end(), {low, high});
  }
  int64_t size = std::ssize(bounds);
  MLIRContext *context = op.getContext();
  return TableOp::create(
      builder, MemRefType::get(size, builder.getF64Type()),
      ol::ConstantsAttr::get(context, std::move(bounds)),
      /*order=*/1, /*root=*/0,
      ol::IndicesAttr::get(context, {Index(Variable{ol::firstLoopId, size})}),
      ArrayRef(size), /*lanes=*/1);
}

/// What takes the place of `op`, whose operands are intervals already; or null.
Value Widener::replace(Operation *op) {
  auto x = [&](unsigned n) { return op->getOperand(n); };
  auto negateIf = [&](bool negates, Value a) {
    return negates ? negate(a) : a;
  };
  auto inPairs = [](ArrayRef<int64_t> lanes) {
    return llvm::map_to_vector(
        llvm::seq(2 * lanes.size()),
        [&](size_t n) -> int64_t { return 2 * lanes[n / 2] + n % 2; });
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](ConstantOp c) { return constant(c.getValue().getValue()); })
      .Case<AddOp, SubOp>(
          [&](auto) { return add(x(0), negateIf(isa<SubOp>(op), x(1))); })
      .Case([&](NegOp) { return negate(x(0)); })
      .Case([&](MulOp) { return multiply(x(0), x(1)); })
      .Case([&](FmaOp fma) {
        Value product = negateIf(fma.getNegateProduct(), multiply(x(0), x(1)));
        return add(product, negateIf(fma.getNegateAddend(), x(2)));
      })
      .Case([&](FunctionOp call) { return evaluate(call); })
      .Case([&](ShuffleOp shuffle) {
        return ShuffleOp::create(builder, x(0), x(1),
                                 inPairs(shuffle.getMask()));
      })
      .Case([&](ExtractOp lane) {
        return ShuffleOp::create(builder, x(0), x(0), inPairs(lane.getLane()));
      })
      .Case([&](PackOp pack) -> Value {
        if (pack.getNumOperands() == 1)
          return pick(x(0), 0, 1);
        SmallVector<Value> lanes;
        for (Value element : pack.getElements())
          for (int64_t bound : {0, 1})
            lanes.push_back(ExtractOp::create(builder, element, bound));
        return PackOp::create(builder, type, lanes);
      })
      .Case([&](LoadOp load) {
        auto wide = cast<LoadOp>(builder.clone(*load));
        wide.getResult().setType(type);
        builder.setInsertionPoint(wide);
        widenAddress(wide);
        builder.setInsertionPointAfter(wide);
        return flip(wide);
      })
      .Case([&](TableOp table) { return widenTable(table); })
      .Case([&](RealsOp) { return x(0); })
      .Default(nullptr);
}

static VectorType getWideType(Type type) {
  return VectorType::get(2 * lanesOf(type), getElementTypeOrSelf(type));
}

/// An array becomes a flat one of twice the reals.
LogicalResult Widener::widenType(Value value) {
  auto array = dyn_cast<MemRefType>(value.getType());
  if (isa<FloatType, VectorType>(value.getType()))
    value.setType(getWideType(value.getType()));
  if (!array)
    return success();
  auto complex = dyn_cast<ComplexType>(array.getElementType());
  Type real = complex ? complex.getElementType() : array.getElementType();
  if (!real.isF64() || !array.hasStaticShape() ||
      !array.getLayout().isIdentity())
    return emitError(value.getLoc(),
                     "intervals need contiguous arrays of f64, and not ")
           << array;
  value.setType(
      MemRefType::get(array.getNumElements() * (complex ? 4 : 2), real));
  return success();
}

/// Each thread has a rounding mode of its own.
LogicalResult Widener::widen(Block &block, bool setsRounding) {
  if (llvm::any_of(block.getArguments(),
                   [&](Value argument) { return failed(widenType(argument)); }))
    return failure();
  auto ops = llvm::to_vector(llvm::make_pointer_range(block));
  Value outerSigns = signs;
  if (setsRounding) {
    builder.setInsertionPointToStart(&block);
    auto up = RoundUpOp::create(builder);
    signs = PackOp::create(
        builder, getWideType(builder.getF64Type()),
        ValueRange{NegOp::create(builder, up.getOne()), up.getOne()});
    builder.setInsertionPoint(&block, block.mightHaveTerminator()
                                          ? std::prev(block.end())
                                          : block.end());
    RestoreRoundingOp::create(builder, up.getMode());
  }
  for (Operation *op : ops) {
    builder.setInsertionPoint(op);
    if (op->getNumResults() == 1 &&
        isa<FloatType, VectorType>(op->getResult(0).getType()))
      type = getWideType(op->getResult(0).getType());
    if (type && lanesOf(type) > ol::maxLanes)
      return op->emitError("a vector has at most ")
             << ol::maxLanes / 2 << " intervals";
    if (Value wide = replace(op)) {
      op->replaceAllUsesWith(ValueRange(wide));
      op->erase();
    } else if (auto store = dyn_cast<StoreOp>(op)) {
      // Adding zero turns a lower bound of -0 into 0.
      type = cast<VectorType>(store.getValue().getType());
      Value bounds = flip(store.getValue());
      store.getValueMutable().assign(add(bounds, splat(0)));
      store.setStream(false);
      widenAddress(store);
    } else if (auto prefetch = dyn_cast<PrefetchOp>(op)) {
      widenAddress(prefetch);
    } else if (isa<arith::FPToSIOp>(op)) {
      op->setOperand(0,
                     ExtractOp::create(builder, op->getOperand(0), /*lane=*/1));
    } else if (isa<scf::ForOp, scf::YieldOp, memref::AllocOp, memref::AllocaOp,
                   memref::DeallocOp, func::ReturnOp, OnceOp, ParallelOp,
                   ShareOp, FenceOp>(op) ||
               (op->getNumResults() == 1 &&
                op->getResult(0).getType().isIndex())) {
      if (llvm::any_of(
              op->getResults(),
              [&](Value result) { return failed(widenType(result)); }) ||
          (op->getNumRegions() != 0 &&
           failed(widen(op->getRegion(0).front(), isa<ParallelOp>(op)))))
        return failure();
    } else {
      return op->emitOpError("has no form on intervals");
    }
  }
  if (setsRounding && signs.use_empty()) {
    Operation *negation = signs.getDefiningOp()->getOperand(0).getDefiningOp();
    signs.getDefiningOp()->erase();
    negation->erase();
  }
  signs = outerSigns;
  return success();
}

LogicalResult Widener::run() {
  if (!function.getBody().hasOneBlock() ||
      !function.getOps<RoundUpOp>().empty())
    return function.emitError(
        "intervals need a function on reals, without branches");
  if (failed(widen(function.front(), /*setsRounding=*/true)))
    return failure();
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(),
                              function.front().back().getOperandTypes()));
  return success();
}

namespace {
struct IntervalsPass : icode::impl::IntervalsBase<IntervalsPass> {
  void runOnOperation() override {
    getOperation()->walk([&](func::FuncOp function) {
      if (function->hasAttr(ol::OLDialect::intervalName) &&
          !function.isExternal() && failed(Widener(function).run()))
        signalPassFailure();
    });
  }
};
} // namespace
