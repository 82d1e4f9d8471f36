//===- DataFlow.cpp - Vectors that are computed on demand -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataFlow.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Factors.h"

#include <set>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::statements;

/// On intervals, a start of more than 24 bits may have been rounded. A number
/// just beside it is no double, and so is enclosed by its two neighbours.
static Scalar getStart(FoldOp op, Nest &nest) {
  double start = op.getStart().convertToDouble();
  auto function = nest.builder.getBlock()
                      ->getParent()
                      ->getParentOfType<FunctionOpInterface>();
  if (start == static_cast<float>(start) || !function ||
      !function->hasAttr(OLDialect::intervalName))
    return Scalar::fromDouble(&nest.builder, nest.real, start);
  return Scalar::fromDouble(&nest.builder, nest.real, 0)
      .number(Rational::fromFloat(start) * (Rational::fromFloat(0x1p-80) + 1));
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

Vector DataFlow::viewOf(Value array, Port port) {
  return {.port = port,
          .at = [=, this](const Index &i) { return nest.read(array, i); },
          .array = array};
}

/// `x` in scratch.
Vector DataFlow::keep(const Vector &x, bool mayGrow) {
  mayGrow &= x.port.parts() == 1 && !x.stage;
  Value array = nest.allocate(x.port, mayGrow);
  store(x, {array});
  Vector kept = viewOf(array, x.port);
  kept.array = mayGrow ? nullptr : array;
  kept.context = x.context;
  return kept;
}

Value DataFlow::arrayOf(const Vector &x) {
  return x.array ? x.array : keep(x, /*mayGrow=*/false).array;
}

Vector DataFlow::gather(const Vector &x, int64_t size, const Place &source) {
  return {.port = {x.port.element, size},
          .at = [at = x.at, source](const Index &i) { return at(source(i)); },
          .isComputed = x.isComputed,
          .context = x.context};
}

/// A stage that can only `write` all of an array.
Vector DataFlow::inWholeArray(Port port, Context context,
                              const std::function<void(Value)> &write) {
  auto stage = [=, this](const Target &target) {
    if (!target.place && !target.plus)
      return write(target.array);
    Vector own = viewOf(nest.allocate(port, /*mayGrow=*/false), port);
    own.context = context;
    write(own.array);
    copy(own, target);
  };
  return {.port = port, .stage = stage, .context = context};
}

void DataFlow::put(const Target &target, ArrayRef<Index> positions,
                   Nest::Scalars values) {
  for (auto [i, value] : llvm::zip_equal(positions, values)) {
    Index position = target.locate(i);
    nest.write(target.array, position,
               target.plus
                   ? Scalar::apply(*target.plus,
                                   {nest.read(target.array, position), value})
                   : value);
  }
}

/// The digits of a position that keep `order` linear, the lowest first.
static SmallVector<Digit> splitPosition(const Index &order, int64_t size) {
  std::set<int64_t> cuts = {size};
  for (const Index::Term &term : order.terms())
    if (term.digit.isPlain())
      cuts.insert(term.digit.divisor);
  SmallVector<Digit> digits;
  for (int64_t done = 1; int64_t cut : cuts)
    if (cut > done && cut % done == 0 && size % cut == 0) {
      digits.push_back({.divisor = done, .extent = cut / done});
      done = cut;
    }
  return digits;
}

/// The lowest digit runs in lanes, and the others in the order of the source.
void DataFlow::copy(const Vector &x, const Target &target) {
  int64_t size = x.port.size.value();
  Index order = x.order.value_or(0);
  SmallVector<Digit> digits = splitPosition(order, size);
  int64_t lowest = digits.empty() ? 1 : digits.front().extent;
  auto getStride = [&](const Digit &digit) {
    return std::abs(order.evaluate(digit.divisor) - order.evaluate(0));
  };
  auto outer = llvm::to_vector(ArrayRef(digits).drop_front(!digits.empty()));
  std::ranges::stable_sort(outer, std::greater(), getStride);
  auto nestFrom = [&](auto &self, ArrayRef<Digit> rest,
                      const Index &start) -> void {
    if (!rest.empty())
      return nest.loop(rest[0].extent, x.context.threads, [&](const Index &j) {
        self(self, rest.drop_front(), start + j * rest[0].divisor);
      });
    nest.strips(
        lowest, x.context.lanes, /*vectors=*/4, x.context.threads,
        [&](const Index &i) { put(target, start + i, {x.at(start + i)}); });
  };
  nestFrom(nestFrom, outer, 0);
}

void DataFlow::store(const Vector &x, const Target &target) {
  if (x.stage)
    return x.stage(target);
  if (x.port.parts() == 1)
    return copy(x, target);
  store(applyLinear(I(x.port.size).on(x.port.element), x.port, {x}, {}),
        target);
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

Vector DataFlow::applyLinear(const Formula &formula, Port output, Vectors x,
                             Context context) {
  hasLinearParts = true;
  auto inputs = llvm::map_to_vector(
      x, [&](const Vector &input) { return arrayOf(input); });
  Formula::Site site{nest.builder, nest.builder.getLoc(), x[0].port.element};
  Value a = formula.build(site);
  if (context.columns > 1)
    a = (context.lanes > 1 && !isVectorized(a)
             ? vectorTensor(a, context.columns, context.lanes)
             : tensor(a, I(context.columns)))
            .build(site);
  return inWholeArray(context.repeat(output), context, [=, this](Value array) {
    ApplyOp::create(nest.builder, TypeRange(), a, inputs, array);
  });
}

/// Nothing, unless `formula` only picks elements.
std::optional<Vector> DataFlow::applyGather(Value formula, const Vector &x,
                                            Context context) {
  if (!isGather(formula))
    return std::nullopt;
  int64_t size = rowsOf(formula) * context.columns;
  Index source = positionIn(size);
  for (const Factor &factor :
       Flattener(/*unroll=*/1)
           .flatten(formula, {1, context.columns}, /*inKernel=*/true)) {
    const auto *permutation = std::get_if<Permutation>(&factor.kind);
    const auto *reshape = std::get_if<Reshape>(&factor.kind);
    constexpr int64_t mostDigits = 64;
    if (!(permutation || (reshape && reshape->gather.isPlain())) ||
        source.complexity() > mostDigits)
      return std::nullopt;
    source = (permutation ? permutation->source : reshape->gather.index)
                 .substitute(positionId, source);
  }
  Vector y =
      gather(size > x.port.size ? reusable(x) : readable(x), size,
             [=](const Index &i) { return source.substitute(positionId, i); });
  y.order = x.order ? x.order->substitute(positionId, source) : source;
  y.context = context;
  return y;
}

Vector DataFlow::applyMap(const ScalarFunction &f, Vectors x, Context context) {
  SmallVector<std::function<Scalar(const Index &)>> inputs;
  std::optional<Index> order;
  for (const Vector &input : x) {
    inputs.push_back(readable(input).at);
    order = order ? order : input.order;
  }
  auto at = [=](const Index &i) {
    return f(llvm::map_to_vector(inputs,
                                 [&](const auto &input) { return input(i); }));
  };
  return {.port = x[0].port,
          .at = at,
          .isComputed = true,
          .order = order,
          .context = context};
}

/// One step of `op`, from the value so far.
static Scalar accumulate(FoldOp op, Scalar sum, Nest::Scalars x, bool isFirst) {
  using enum ScalarKind;
  std::optional<Reduction> reduction = Reduction::of(*op.getBody());
  if (!reduction) {
    x.insert(x.begin(), sum);
    return functionOf(*op.getBody())(x);
  }
  Scalar term = reduction->element(x);
  ScalarKind plus = reduction->plus;
  // z ⊕ x = x, except for the kinds that skip NaN.
  if (isFirst && op.getStart().convertToDouble() == getIdentity(plus) &&
      plus != Smaller && plus != Larger)
    return term;
  if (auto last = term.value.getDefiningOp<ScalarOp>();
      plus == Max && last && last.getKind() == Abs)
    return Scalar::apply(MaxAbs, {sum, {term.builder, last.getOperand(0)}});
  return Scalar::apply(plus, {sum, term});
}

Vector DataFlow::applyFold(FoldOp op, Vectors x, Context context) {
  for (Vector &input : x)
    input = readable(input);
  auto stage = [=, this](const Target &target) mutable {
    int64_t ways = op.getWays(), columns = context.columns;
    int64_t vectors = llvm::divideCeilSigned(columns, context.lanes);
    vectors = vectors * ways <= 32 && vectors <= 16
                  ? vectors
                  : std::max<int64_t>(4 / ways, 1);
    int64_t unroll =
        op.getLength() <= 4
            ? 4
            : std::clamp<int64_t>((ways > 1 ? 24 : 8) / (vectors * ways), 1, 4);
    // The last step will need these lines.
    if (target.plus && ways > 1 && columns <= vectors * context.lanes) {
      Index i = positionIn(2 * ways);
      nest.prefetch(target.array, 2 * ways,
                    target.locate(i / 2 * columns + i % 2 * (columns - 1)));
    }
    nest.strips(
        columns, context.lanes, vectors, context.threads,
        [&](const Index &column) {
          auto step = [&](const Index &k, Nest::Scalars sums) {
            for (auto [way, sum] : llvm::enumerate(sums)) {
              Index i = (k * ways + way) * columns + column;
              if (op.getScan())
                put(target, i, {sum});
              sum = accumulate(
                  op, sum,
                  llvm::map_to_vector(
                      x, [&](const Vector &input) { return input.at(i); }),
                  k == Index(0));
            }
            return sums;
          };
          Scalar start = getStart(op, nest);
          Nest::Scalars results = nest.reduce(op.getLength(), unroll,
                                              Nest::Scalars(ways, start), step);
          if (!op.getScan())
            put(target,
                llvm::map_to_vector(
                    llvm::seq(ways),
                    [&](int64_t way) { return column + way * columns; }),
                results);
        });
  };
  return {.port = context.repeat(op.getType().getOutput()),
          .stage = stage,
          .context = context};
}

/// Along the depth one block stores its product, and the others add theirs.
Vector DataFlow::applyTiled(TiledOp op, Vectors x, Context context) {
  for (Vector &input : x)
    input = reusable(input);
  auto stage = [=, this](Target target) mutable {
    MatrixProduct whole = op.getProduct();
    Dimension d = op.getDimension();
    int64_t block = op.getBlock(), count = op.getCount(),
            rest = whole[d] % block;
    auto multiply = [&](const Index &start, int64_t length) {
      auto in = [=](unsigned port) {
        return [=](const Index &i) {
          return whole.locate(port, d, start, length, i);
        };
      };
      nest.releaseAfter([&] {
        Vectors parts;
        for (unsigned port : {0, 1})
          parts.push_back(
              gather(x[port], whole.with(d, length).getPortSize(port).value(),
                     in(port)));
        store(apply(op.getParts()[length != block], parts,
                    {.lanes = context.lanes})[0],
              target.within(in(2)));
      });
    };
    auto last = [&] { multiply(count * block, rest); };
    if (d != Dimension::Depth)
      return nest.loop(
          count, context.threads,
          [&](const Index &j) { multiply(j * block, block); },
          rest ? last : function_ref<void()>());
    if (target.plus && target.plus != whole.plus)
      return copy(keep(applyTiled(op, x, context)), target);
    rest ? last() : multiply(--count * block, block);
    target.plus = whole.plus;
    nest.loop(count, /*threads=*/1,
              [&](const Index &j) { multiply(j * block, block); });
  };
  return {.port = op.getType().getOutput(), .stage = stage, .context = context};
}

Vector DataFlow::getConstants(BindOp op, Context context) {
  int64_t size = op.getEntries().getValues().size();
  MLIRContext *owner = op.getContext();
  Value table = icode::TableOp::create(
      nest.builder, MemRefType::get(size, nest.real), op.getEntries(),
      /*order=*/1, /*root=*/0,
      IndicesAttr::get(owner, {Index(Variable{firstLoopId, size})}),
      ArrayRef(size), /*lanes=*/1);
  Vector constants =
      gather(viewOf(table, {nest.real, size}), size * context.columns,
             [=](const Index &i) { return i / context.columns; });
  constants.context = context;
  return constants;
}
