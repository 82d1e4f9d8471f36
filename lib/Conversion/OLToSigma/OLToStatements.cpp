//===- OLToStatements.cpp - From general formulas to loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula is followed from its inputs to its outputs, and no vector is
// computed until something needs it. A map or a gather only changes how an
// element is obtained, and so merges into the loop that reads it:
//   Fold(f)·Map(g)·G(h) = Fold(f(a, g(x[h(i)])))
// Any other operator is a stage, which writes wherever its reader wants it.
//
//===----------------------------------------------------------------------===//

#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Formula.h"
#include "Dialect/OL/Transforms/Arrays.h"
#include "Dialect/Sigma/Transforms/Passes.h"
#include "Factors.h"
#include "Tiles.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"

#include <set>

namespace spiral {
#define GEN_PASS_DEF_OLTOSTATEMENTS
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;

namespace {
using Place = std::function<Index(const Index &)>;

/// How an operator runs: as A ⊗ I(columns), in lanes and on threads.
struct Context {
  int64_t columns = 1, lanes = 1, threads = 1;
};

/// Where a vector goes.
struct Target {
  Target within(const Place &inner) const {
    return {array,
            [outer = place, inner](const Index &i) {
              return outer ? outer(inner(i)) : inner(i);
            },
            plus};
  }
  Index locate(const Index &i) const { return place ? place(i) : i; }

  Value array;
  /// Null if the vector is all of the array.
  Place place;
  /// How it joins what is there, if it does.
  std::optional<ScalarKind> plus;
};

struct Vector {
  Port port;
  /// Gives one element, unless the vector comes from a `stage`.
  std::function<Scalar(const Index &)> at;
  std::function<void(const Target &)> stage;
  /// If that is all of an array.
  Value array;
  /// Whether an element takes arithmetic.
  bool isComputed = false;
  /// For a copy: where its elements come from, and how it may run.
  std::optional<Index> order;
  Context context;
};
using Vectors = SmallVector<Vector, 2>;

class DataFlow {
public:
  explicit DataFlow(ApplyOp apply)
      : nest(apply, typeOf(apply.getFormula()).getRealType()) {}

  void run(ApplyOp op);

  bool hasLinearParts = false;

private:
  Vector viewOf(Value array, Port port);
  Vector keep(const Vector &x, bool mayGrow = true);
  Vector readable(const Vector &x) { return x.stage ? keep(x) : x; }
  /// `x`, of which an element may be read many times.
  Vector reusable(const Vector &x) {
    return x.stage || x.isComputed ? keep(x) : x;
  }
  Value arrayOf(const Vector &x);
  Vector gather(const Vector &x, int64_t size, const Place &source);
  Vector inWholeArray(Port port, Context context,
                      const std::function<void(Value)> &write);
  void put(const Target &target, ArrayRef<Index> positions,
           Nest::Scalars values);
  void copy(const Vector &x, const Target &target);
  void store(const Vector &x, const Target &target);

  Vectors apply(Value formula, Vectors x, Context context);
  Vectors applyProduct(ValueRange factors, Vectors x, Context context);
  Vectors applyTensor(TensorOp op, Vectors x, Context context);
  Vectors repeat(Value formula, int64_t count, bool isInterleaved, Vectors x,
                 Context context);
  Vector applyLinear(const Formula &formula, Port output, Vectors x,
                     Context context);
  std::optional<Vector> applyGather(Value formula, const Vector &x,
                                    Context context);
  Vector applyMap(const ScalarFunction &f, Vectors x, Context context);
  Vector applyFold(FoldOp op, Vectors x, Context context);
  Vector applyTiled(TiledOp op, Vectors x, Context context);
  Vector applyDirectSum(DirectSumOp op, Vectors x, Context context);
  Vector getConstants(BindOp op, Context context);

  Nest nest;
};
} // namespace

static Port timesColumns(Port port, Context context) {
  return {port.element, port.size * context.columns};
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
  return inWholeArray(
      timesColumns(output, context), context, [=, this](Value array) {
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

/// The largest magnitude is an integer's maximum, which passes on NaN for free.
static Scalar accumulate(ScalarKind plus, Scalar sum, Scalar x) {
  auto last = x.value.getDefiningOp<ScalarOp>();
  if (plus == ScalarKind::Max && last && last.getKind() == ScalarKind::Abs)
    return Scalar::apply(ScalarKind::MaxAbs,
                         {sum, {x.builder, last.getOperand(0)}});
  return Scalar::apply(plus, {sum, x});
}

Vector DataFlow::applyFold(FoldOp op, Vectors x, Context context) {
  for (Vector &input : x)
    input = readable(input);
  auto stage = [=, this](const Target &target) mutable {
    int64_t ways = op.getWays(), columns = context.columns;
    double start = op.getStart().convertToDouble();
    std::optional<Reduction> reduction = Reduction::of(*op.getBody());
    // z ⊕ x = x, except for the kinds that skip NaN.
    bool skipsStart =
        reduction && start == getIdentity(reduction->plus) && !op.getScan() &&
        op.getLength() <= 4 &&
        !llvm::is_contained({ScalarKind::Smaller, ScalarKind::Larger},
                            reduction->plus);
    int64_t vectors = llvm::divideCeilSigned(columns, context.lanes);
    vectors = vectors * ways <= 32 && vectors <= 16
                  ? vectors
                  : std::max<int64_t>(4 / ways, 1);
    int64_t unroll = std::clamp<int64_t>(24 / (vectors * ways),
                                         op.getLength() <= 4 ? 4 : 1, 4);
    // The sums do not wait for these lines, but the next tile would.
    if (target.plus && ways > 1 && columns <= vectors * context.lanes) {
      Index i = positionIn(2 * ways);
      nest.prefetch(target.array, 2 * ways,
                    target.locate(i / 2 * columns + i % 2 * (columns - 1)));
    }
    nest.strips(columns, context.lanes, vectors, context.threads,
                [&](const Index &column) {
                  auto step = [&](const Index &k, Nest::Scalars sums) {
                    for (auto [way, sum] : llvm::enumerate(sums)) {
                      Index i = (k * ways + way) * columns + column;
                      Nest::Scalars arguments = {sum};
                      for (const Vector &input : x)
                        arguments.push_back(input.at(i));
                      if (op.getScan())
                        put(target, i, {sum});
                      if (!reduction)
                        sum = functionOf(*op.getBody())(arguments);
                      else if (Scalar term = reduction->element(
                                   ArrayRef(arguments).drop_front());
                               skipsStart && k == Index(0))
                        sum = term;
                      else
                        sum = accumulate(reduction->plus, sum, term);
                    }
                    return sums;
                  };
                  Nest::Scalars sums = nest.reduce(
                      op.getLength(), unroll,
                      Nest::Scalars(ways, Scalar::fromDouble(&nest.builder,
                                                             nest.real, start)),
                      step);
                  if (!op.getScan())
                    put(target,
                        llvm::map_to_vector(llvm::seq(ways),
                                            [&](int64_t way) {
                                              return column + way * columns;
                                            }),
                        sums);
                });
  };
  return {.port = timesColumns(op.getType().getOutput(), context),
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

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

/// Linear neighbours stay together, so that their loops merge.
Vectors DataFlow::applyProduct(ValueRange factors, Vectors x, Context context) {
  while (!factors.empty()) {
    size_t length = 1;
    for (size_t n = 1;
         n <= factors.size() && !isGeneral(factors.take_back(n).front()); ++n)
      if (typeOf(factors.back())
              .withOutputs(typeOf(factors.take_back(n).front()).getOutputs())
              .isRepeatable())
        length = n;
    ValueRange run = factors.take_back(length);
    if (length == 1 || llvm::all_of(run, isGather)) {
      x = apply(factors.back(), std::move(x), context);
      factors = factors.drop_back();
      continue;
    }
    x = {applyLinear(Value(ComposeOp::create(nest.builder, run)),
                     typeOf(run.front()).getOutput(), x, context)};
    factors = factors.drop_back(length);
  }
  return x;
}

/// I(count) ⊗ A as a loop, or with `isInterleaved` A ⊗ I(count).
Vectors DataFlow::repeat(Value formula, int64_t count, bool isInterleaved,
                         Vectors x, Context context) {
  Context each{isInterleaved ? 1 : context.columns, context.lanes};
  for (Vector &input : x)
    input = readable(input);
  auto in = [=](const Index &j, Port port) -> Place {
    int64_t size = timesColumns(port, each).size.value();
    return [=](const Index &i) {
      return isInterleaved ? i * count + j : j * size + i;
    };
  };
  OperatorType type = typeOf(formula);
  auto write = [=, this](ArrayRef<Target> targets) {
    nest.loop(count, context.threads, [&](const Index &j) {
      Vectors parts;
      for (auto [input, port] : llvm::zip_equal(x, type.getInputs()))
        parts.push_back(
            gather(input, timesColumns(port, each).size.value(), in(j, port)));
      parts = apply(formula, parts, each);
      for (auto [part, target, port] :
           llvm::zip_equal(parts, targets, type.getOutputs()))
        store(part, target.within(in(j, port)));
    });
  };
  ArrayRef<Port> ports = type.repeated(count * each.columns).getOutputs();
  if (ports.size() == 1)
    return {{.port = ports[0], .stage = write, .context = context}};
  Vectors y = llvm::map_to_vector<2>(ports, [&](Port port) {
    return viewOf(nest.allocate(port, /*mayGrow=*/false), port);
  });
  write(llvm::map_to_vector(
      y, [](const Vector &output) { return Target{output.array}; }));
  return y;
}

Vectors DataFlow::applyTensor(TensorOp op, Vectors x, Context context) {
  Value a = op.getLhs(), b = op.getRhs();
  bool isElementwise = !containsOp(b, [](Operation *inner) {
    return !isa<MapOp, SimdOp, ComposeOp, RouteOp>(inner);
  });
  if (isElementwise)
    x = apply(b, std::move(x),
              {context.columns * columnsOf(a), context.lanes, context.threads});
  else if (!isIdentity(b))
    x = repeat(b, columnsOf(a), /*isInterleaved=*/false, std::move(x), context);
  context.columns *= rowsOf(b);
  return apply(a, std::move(x), context);
}

Vector DataFlow::applyDirectSum(DirectSumOp op, Vectors x, Context context) {
  for (Vector &input : x)
    input = readable(input);
  auto from = [=](int64_t start) {
    return [=](const Index &i) { return i + start * context.columns; };
  };
  auto stage = [=, this](const Target &target) mutable {
    int64_t column = 0, row = 0;
    for (Value block : op.getBlocks()) {
      auto parts = llvm::map_to_vector<2>(x, [&](const Vector &input) {
        return gather(input, columnsOf(block) * context.columns, from(column));
      });
      store(apply(block, parts, context)[0], target.within(from(row)));
      column += columnsOf(block);
      row += rowsOf(block);
    }
  };
  return {.port = timesColumns(op.getType().getOutput(), context),
          .stage = stage,
          .context = context};
}

Vectors DataFlow::apply(Value formula, Vectors x, Context context) {
  Operation *op = formula.getDefiningOp();
  Port output = typeOf(formula).getOutput();
  if (isIdentity(formula))
    return x;
  if (!isGeneral(formula) && typeOf(formula).isRepeatable() &&
      !(isGather(formula) &&
        isa<ComposeOp, IsolatedOp, SimdOp, ParallelOp>(op))) {
    std::optional<Vector> y = applyGather(formula, x[0], context);
    return {y ? *y : applyLinear(formula, output, x, context)};
  }
  if (context.columns > 1 && isa<TiledOp, AlgebraTilesOp>(op))
    return repeat(formula, context.columns, /*isInterleaved=*/true, x, context);
  auto within = [&](Value inner, Context own) {
    return apply(inner, std::move(x), own);
  };
  return TypeSwitch<Operation *, Vectors>(op)
      .Case([&](SimdOp simd) {
        return within(simd.getInput(),
                      {context.columns, simd.getLanes(), context.threads});
      })
      .Case([&](ParallelOp shared) {
        return within(shared.getInput(),
                      {context.columns, context.lanes, shared.getThreads()});
      })
      .Case([&](IsolatedOp isolated) -> Vectors {
        return llvm::map_to_vector<2>(within(isolated.getInput(), context),
                                      [&](const Vector &y) { return keep(y); });
      })
      .Case([&](ComposeOp product) {
        return applyProduct(product.getFactors(), std::move(x), context);
      })
      .Case([&](TensorOp tensor) {
        return applyTensor(tensor, std::move(x), context);
      })
      .Case([&](DirectSumOp sum) -> Vectors {
        return {applyDirectSum(sum, std::move(x), context)};
      })
      .Case([&](CartesianOp both) {
        auto *cut = x.begin() + typeOf(both.getLhs()).getInputs().size();
        Vectors y = apply(both.getLhs(), Vectors(x.begin(), cut), context);
        y.append(apply(both.getRhs(), Vectors(cut, x.end()), context));
        return y;
      })
      .Case([&](RouteOp route) {
        for (auto [port, input] : llvm::enumerate(x))
          if (llvm::count(route.getSources(), port) > 1)
            input = reusable(input);
        return llvm::map_to_vector<2>(route.getSources(),
                                      [&](int64_t port) { return x[port]; });
      })
      .Case([&](BindOp constants) -> Vectors {
        return {x[0], getConstants(constants, context)};
      })
      .Case([&](FeedOp feed) -> Vectors {
        Port port = typeOf(feed.getInput()).getInput();
        Vector ones{.port = {nest.real, x[0].port.size},
                    .at = [this](const Index &) { return nest.number(1); }};
        Formula entries =
            Formula(feed.getInput()) *
            (port.parts() == 1
                 ? I(port.size)
                 : toComplex(port.size) * tensor(I(port.size), resize(1, 2)));
        return {x[0], applyLinear(entries, port, {ones}, context)};
      })
      .Case([&](ScaleOp scale) -> Vectors {
        Vectors y = within(scale.getInput(), context);
        Constant c = scale.getConstant();
        if (output.parts() == 2)
          return {
              applyLinear(ol::scale(c, I(output.size)), output, y, context)};
        return {applyMap(
            [c](ArrayRef<Scalar> v) { return v[0] * v[0].number(c.re); }, y,
            context)};
      })
      .Case([&](MapOp map) -> Vectors {
        return {applyMap(functionOf(*map.getBody()), std::move(x), context)};
      })
      .Case([&](FoldOp fold) -> Vectors {
        return {applyFold(fold, std::move(x), context)};
      })
      .Case([&](TiledOp tiles) -> Vectors {
        return {applyTiled(tiles, std::move(x), context)};
      })
      .Case([&](AlgebraTilesOp tiles) -> Vectors {
        auto inputs = llvm::map_to_vector(
            x, [&](const Vector &input) { return arrayOf(input); });
        return {inWholeArray(output, context, [=, this](Value array) {
          buildTiles(nest, tiles, inputs, array, context.lanes);
        })};
      })
      .Default([&](Operation *wrapper) {
        return within(wrapper->getOperand(0), context);
      });
}

void DataFlow::run(ApplyOp op) {
  Value formula = op.getFormula();
  Vectors x;
  for (auto [array, port] :
       llvm::zip_equal(op.getInputs(), typeOf(formula).getInputs())) {
    x.push_back(viewOf(array, port));
    x.back().context.lanes = lookupLanes(op);
  }
  auto mayOverwrite = [](Operation *part) {
    auto tiles = dyn_cast<AlgebraTilesOp>(part);
    return tiles ? worksInPlace(tiles)
                 : isa<DerivedOp, SimdOp, ParallelOp>(part);
  };
  if (op.getInPlace() && containsOp(formula, std::not_fn(mayOverwrite)))
    x[0] = keep(x[0], /*mayGrow=*/false);
  Vectors y = apply(formula, x, {});
  for (auto [output, array] : llvm::zip_equal(y, op.getOutputs()))
    store(output, {array});
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

bool spiral::needsStatements(Value formula) {
  return (isGeneral(formula) || typeOf(formula).getOutputs().size() > 1) &&
         !containsOp(formula, [](Operation *op) {
           return !isa<OLDialect>(op->getDialect());
         });
}

static LogicalResult checkLowerable(ApplyOp apply) {
  if (apply.getSplitIn() || apply.getSplitOut() ||
      typeOf(apply.getFormula()).getModulus())
    return apply.emitOpError(
        "needs a linear operator with one output for split arrays or residues");
  LogicalResult result = success();
  walkFormula(apply.getFormula(), [&](Operation *op) {
    OperatorType type = typeOf(op->getResult(0));
    auto isComplex = [](Port port) { return port.parts() == 2; };
    if (failed(result))
      return;
    if (isa<NonTerminalOpInterface, PinOp, TaggedOp, TransposeOp>(op))
      result = op->emitOpError("is not expanded; run --expand-ol first");
    else if (isa<TensorOp, DirectSumOp>(op) && isGeneral(op->getResult(0)) &&
             (llvm::any_of(type.getInputs(), isComplex) ||
              llvm::any_of(type.getOutputs(), isComplex)))
      result = op->emitError("a nonlinear operator can be repeated or summed "
                             "only between reals; use RC");
  });
  return result;
}

namespace {
struct OLToStatementsPass
    : spiral::impl::OLToStatementsBase<OLToStatementsPass> {
  void runOnOperation() override {
    Operation *scope = getOperation();
    if (failed(checkFormulas(scope)))
      return signalPassFailure();
    SmallVector<ApplyOp> applications;
    scope->walk([&](ApplyOp apply) {
      if (!apply.getOutputs().empty() && needsStatements(apply.getFormula()))
        applications.push_back(apply);
    });
    bool hasLinearParts = false;
    for (ApplyOp apply : applications) {
      if (failed(checkLowerable(apply)) || failed(makeArraysStatic(apply)))
        return signalPassFailure();
      DataFlow flow(apply);
      flow.run(apply);
      hasLinearParts |= flow.hasLinearParts;
      apply.erase();
    }
    eraseUnusedFormulas(scope);
    OpPassManager linear(scope->getName());
    linear.addPass(createOLToSigma());
    linear.addPass(sigma::createMergeLoops());
    linear.addPass(sigma::createSplitTables());
    if (hasLinearParts && failed(runPipeline(linear, scope)))
      signalPassFailure();
  }
};
} // namespace
