//===- Formula.cpp - The notation of rules --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Formula.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/IR/Trigonometry.h"

using namespace spiral;
using namespace spiral::ol;
using Site = Formula::Site;

Formula::Formula(Value value) : Formula([=](const Site &) { return value; }) {}

static SmallVector<Value> buildAll(ArrayRef<Formula> formulas,
                                   const Site &site) {
  return llvm::map_to_vector(formulas,
                             [&](const Formula &f) { return f.build(site); });
}

Value Formula::build(const Site &site) const {
  auto factors = llvm::map_to_vector(
      recipes, [&](const Recipe &recipe) { return recipe(site); });
  if (factors.size() == 1)
    return factors.front();
  return site.builder.createOrFold<ComposeOp>(site.loc, factors);
}

Value Formula::buildLike(OpBuilder &builder, Operation *op) const {
  return build(
      {builder, op->getLoc(), typeOf(op->getResult(0)).getElementType()});
}

static Type realOf(Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

static Type complexOf(Type element) {
  return isa<ModType>(element) ? element : ComplexType::get(realOf(element));
}

Formula Formula::changeElement(const std::function<Type(Type)> &change) const {
  Formula changed = *this;
  for (Recipe &recipe : changed.recipes)
    recipe = [=](const Site &site) {
      return recipe({site.builder, site.loc, change(site.element)});
    };
  return changed;
}

Formula Formula::on(Type element) const {
  return changeElement([=](Type) { return element; });
}

Formula Formula::onReals() const { return changeElement(realOf); }
Formula Formula::onComplex() const { return changeElement(complexOf); }

Formula ol::operator*(Formula a, const Formula &b) {
  llvm::append_range(a.recipes, b.recipes);
  return a;
}

/// An op from `columns` to `rows` elements, with the attributes `arguments`.
template <typename Op, typename... Arguments>
static Formula leaf(Size rows, Size columns, const Arguments &...arguments) {
  return Formula([=](const Site &site) -> Value {
    return Op::create(site.builder, site.loc,
                      OperatorType::get(site.element, columns, rows),
                      arguments...);
  });
}

template <typename Op, typename... Arguments>
static Formula square(Size n, const Arguments &...arguments) {
  return leaf<Op>(n, n, arguments...);
}

/// An op from two vectors of n elements to one.
template <typename Op, typename... Arguments>
static Formula bilinear(Size n, const Arguments &...arguments) {
  return Formula([=](const Site &site) -> Value {
    Port port{site.element, n};
    return Op::create(
        site.builder, site.loc,
        OperatorType::get(site.builder.getContext(), {port, port}, {port}),
        arguments...);
  });
}

/// An op between real and complex vectors of these sizes, in either direction.
template <typename Op, typename... Arguments>
static Formula converting(Size reals, Size complexes, bool fromReals,
                          const Arguments &...arguments) {
  return Formula([=](const Site &site) -> Value {
    Port a{realOf(site.element), reals}, b{complexOf(site.element), complexes};
    return Op::create(site.builder, site.loc,
                      fromReals ? OperatorType::get(a, b)
                                : OperatorType::get(b, a),
                      arguments...);
  });
}

/// An op of the type of `a`, with the attributes `arguments`.
template <typename Op, typename... Arguments>
static Formula wrap(Formula a, Arguments... arguments) {
  return Formula([=, a = std::move(a)](const Site &site) -> Value {
    Value input = a.build(site);
    return Op::create(site.builder, site.loc, input.getType(), arguments...,
                      input);
  });
}

Formula ol::DFT(Size n, int64_t root) {
  return square<DFTOp>(n, n.value(), balancedMod(root, n.value()));
}
Formula ol::MDDFT(ArrayRef<int64_t> sizes, int64_t root) {
  return square<MDDFTOp>(llvm::product_of(sizes, Size()),
                         llvm::to_vector(sizes), root);
}
Formula ol::PRDFT(ArrayRef<int64_t> sizes) {
  return converting<PRDFTOp>(llvm::product_of(sizes, Size()),
                             halfSpectrumSize(sizes), true,
                             llvm::to_vector(sizes));
}

Formula ol::IPRDFT(ArrayRef<int64_t> sizes) {
  return converting<IPRDFTOp>(llvm::product_of(sizes, Size()),
                              halfSpectrumSize(sizes), false,
                              llvm::to_vector(sizes));
}

Formula ol::I(Size n) { return square<IdentityOp>(n, n.value()); }
Formula ol::J(Size n) { return square<ReverseOp>(n, n.value()); }
Formula ol::F2() { return square<ButterflyOp>(2); }
Formula ol::L(Size n, Size stride) {
  return square<StrideOp>(n, n.value(), stride.value());
}
Formula ol::T(Size n, Size block, int64_t root) {
  return square<TwiddleOp>(n, n.value(), block.value(), root);
}

Formula ol::trig(TrigKind kind, Size n) {
  auto [columns, rows] = getTrigShape(kind, n);
  return leaf<TrigOp>(rows, columns, kind, n.value());
}

Formula ol::conv(Size n) { return bilinear<ConvOp>(n, n.value()); }

Formula ol::spectral(ArrayRef<int64_t> sizes, int64_t root, bool both) {
  return bilinear<SpectralOp>(llvm::product_of(sizes, Size()),
                              llvm::to_vector(sizes), root, both);
}

Formula ol::filter(Size rows, Size columns, const Constants &taps, int64_t lead,
                   bool cyclic) {
  return Formula([=](const Site &site) {
    return leaf<FilterOp>(rows, columns,
                          site.builder.getAttr<ConstantsAttr>(taps), lead,
                          cyclic)
        .build(site);
  });
}

Formula ol::wavelet(Size n, int64_t levels, const FilterBank &bank,
                    bool transposed) {
  return Formula([=](const Site &site) {
    return square<WaveletOp>(n, levels,
                             site.builder.getAttr<ConstantsAttr>(bank.low),
                             site.builder.getAttr<ConstantsAttr>(bank.high),
                             bank.lead, transposed)
        .build(site);
  });
}

Formula ol::defined(StringRef name, ArrayRef<int64_t> parameters, Shape shape) {
  return Formula([=, name = name.str(),
                  parameters = parameters.vec()](const Site &site) -> Value {
    return DefinedOp::create(site.builder, site.loc,
                             shape.getType(site.element), name, parameters);
  });
}

Formula ol::permutation(ArrayRef<int64_t> sources) {
  return square<PermutationOp>(std::ssize(sources), llvm::to_vector(sources));
}

Formula ol::goodMap(Size k, Size m, bool inverse) {
  return square<GoodMapOp>(k * m, k.value(), m.value(), inverse);
}

Formula ol::raderMap(int64_t p, int64_t generator, bool inverse) {
  return square<RaderMapOp>(p, p, generator, inverse);
}

Formula ol::zigzag(Size n, bool inverse) {
  return square<ZigzagOp>(n, n.value(), inverse);
}

Formula ol::exchange(Size n, int64_t ranks, int64_t group, int64_t stride,
                     int64_t send, int64_t receive) {
  return group == 1
             ? I(n)
             : square<ExchangeOp>(n, ranks, group, stride, send, receive);
}

Formula ol::deal(Size n, int64_t rows, int64_t columns, int64_t run,
                 bool inverse) {
  return square<DealOp>(n, rows, columns, run, inverse);
}

Formula ol::resize(Size from, Size to) {
  return from == to ? I(from) : leaf<ResizeOp>(to, from);
}

Formula ol::window(Size n, Size count, Size width, int64_t step, int64_t start,
                   bool cyclic) {
  if (start == 0 && count * width == n && (count == 1 || width == step))
    return I(n);
  return leaf<WindowOp>(count * width, n, width.value(), step, start, cyclic);
}

Formula ol::toReals(Size n) { return converting<ViewOp>(n * 2, n, false); }
Formula ol::toComplex(Size n) { return converting<ViewOp>(n * 2, n, true); }

Formula ol::withTable(Formula entries, std::function<Formula(Value)> use) {
  return Formula([entries = std::move(entries),
                  use = std::move(use)](const Site &site) {
    OpBuilder outside = site.builder;
    while (
        isa_and_present<CountedOpInterface>(outside.getBlock()->getParentOp()))
      outside.setInsertionPoint(outside.getBlock()->getParentOp());
    Value formula = entries.build({outside, site.loc, site.element});
    return use(TableOp::create(outside, site.loc, formula)).build(site);
  });
}

Formula ol::diagonalOf(Value table) {
  return diagonal(cast<MemRefType>(table.getType()).getNumElements(),
                  [=](const Index &i, IndexScope &) {
                    return Table::stored(table.getAsOpaquePointer(), i);
                  });
}

Formula ol::diagonal(const Constants &entries) {
  return diagonal(entries.size(), [=](const Index &i, IndexScope &) {
    return Table::list(entries, i);
  });
}

Formula ol::diagonal(Size n,
                     std::function<Table(Index, IndexScope &)> entries) {
  return Formula([=, entries = std::move(entries)](const Site &site) -> Value {
    IndexScope scope;
    Table table = entries(positionIn(n.value()), scope);
    return DiagonalOp::create(site.builder, site.loc,
                              OperatorType::get(site.element, n, n), table,
                              scope);
  });
}

Formula ol::matrix(Size rows, Size columns,
                   function_ref<Constant(int64_t, int64_t)> entry) {
  std::vector<Constant> list;
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t column = 0; column < columns; ++column)
      list.push_back(entry(row, column));
  return Formula([=, entries = Constants(std::move(list))](
                     const Site &site) -> Value {
    return MatrixOp::create(
        site.builder, site.loc, OperatorType::get(site.element, columns, rows),
        ConstantsAttr::get(site.builder.getContext(), entries));
  });
}

Formula ol::matrixOf(int64_t columns, ArrayRef<int64_t> entries) {
  return matrix(std::ssize(entries) / columns, columns,
                [&](int64_t r, int64_t c) { return entries[r * columns + c]; });
}

Formula ol::summation(Size n) {
  return matrix(1, n, [](int64_t, int64_t) { return 1; });
}

Formula ol::pointwise(Size n) { return bilinear<PointwiseOp>(n, n.value()); }

/// An op on real vectors, whose region has `arguments` and computes `f`.
template <typename Op, typename... Attributes>
static Formula withFunction(Size columns, int64_t inputs, Size rows,
                            int64_t arguments, ScalarFunction f,
                            const Attributes &...attributes) {
  return Formula([=, f = std::move(f)](const Site &site) -> Value {
    ImplicitLocOpBuilder builder(site.loc, site.builder);
    auto op = Op::create(
        builder,
        getOperatorType(site.element, SmallVector<Size>(inputs, columns), rows),
        attributes...);
    Block *body = builder.createBlock(&op.getFunction());
    auto x = llvm::map_to_vector(llvm::seq(arguments), [&](int64_t) {
      return Scalar{&builder, body->addArgument(site.element, site.loc)};
    });
    ReturnOp::create(builder, f(x).value);
    return op;
  });
}

Formula ol::map(Size n, int64_t inputs, ScalarFunction f) {
  return withFunction<MapOp>(n, inputs, n, inputs, std::move(f));
}
Formula ol::fold(Size n, int64_t inputs, double start, ScalarFunction f,
                 int64_t ways) {
  return withFunction<FoldOp>(n * ways, inputs, ways, inputs + 1, std::move(f),
                              APFloat(start), /*scan=*/false);
}
Formula ol::scan(Size n, int64_t inputs, double start, ScalarFunction f) {
  return withFunction<FoldOp>(n, inputs, n, inputs + 1, std::move(f),
                              APFloat(start), /*scan=*/true);
}

Formula ol::route(ArrayRef<Size> sizes, ArrayRef<int64_t> sources) {
  return Formula(
      [inputs = llvm::to_vector(sizes),
       sources = llvm::to_vector(sources)](const Site &site) -> Value {
        auto outputs = llvm::map_to_vector(
            sources, [&](int64_t source) { return inputs[source]; });
        return RouteOp::create(site.builder, site.loc,
                               getOperatorType(site.element, inputs, outputs),
                               sources);
      });
}

Formula ol::bind(Size n, const Constants &entries) {
  return Formula([=](const Site &site) -> Value {
    return BindOp::create(
        site.builder, site.loc,
        getOperatorType(site.element, n, {n, Size(entries.size())}),
        ConstantsAttr::get(site.builder.getContext(), entries));
  });
}

Formula ol::mmm(const MatrixProduct &product) {
  auto [m, k, n] = product.sizes;
  return onVectors<MMMOp>({product.getPortSize(0), product.getPortSize(1)},
                          product.getPortSize(2), m, k, n, product.plus,
                          product.times);
}

Formula ol::tiled(const MatrixProduct &product, Dimension d, int64_t block,
                  const std::function<Formula(const MatrixProduct &)> &part) {
  if (block >= product[d])
    return part(product);
  return Formula([=](const Site &site) -> Value {
    SmallVector<Value> parts;
    for (int64_t length : {block, product[d] % block})
      if (length != 0)
        parts.push_back(part(product.with(d, length)).build(site));
    return TiledOp::create(site.builder, site.loc,
                           product.getType(site.element), d, product.sizes,
                           block, product.plus, parts);
  });
}

Formula ol::tensor(Formula a, Formula b) {
  return Formula([a = std::move(a), b = std::move(b)](const Site &site) {
    Value lhs = a.build(site);
    return site.builder.createOrFold<TensorOp>(site.loc, lhs, b.build(site));
  });
}

Formula ol::directSum(ArrayRef<Formula> blocks) {
  return Formula([blocks = blocks.vec()](const Site &site) {
    return site.builder.createOrFold<DirectSumOp>(site.loc,
                                                  buildAll(blocks, site));
  });
}

Formula ol::stack(ArrayRef<Formula> blocks) {
  return Formula([blocks = blocks.vec()](const Site &site) {
    Value sum = directSum(blocks).build(site);
    Size count = std::ssize(blocks), n = columnsOf(sum) / count;
    return (sum * window(n, count, n, 0).on(typeOf(sum).getElementType()))
        .build(site);
  });
}

Formula ol::cartesian(Formula a, Formula b) {
  return Formula(
      [a = std::move(a), b = std::move(b)](const Site &site) -> Value {
        Value lhs = a.build(site);
        return CartesianOp::create(site.builder, site.loc, lhs, b.build(site));
      });
}

Formula ol::onBoth(Formula a) {
  return Formula([a = std::move(a)](const Site &site) {
    Value shared = a.build(site);
    return cartesian(shared, shared).build(site);
  });
}

Formula ol::feed(Formula entries) {
  return Formula([entries = std::move(entries)](const Site &site) -> Value {
    return FeedOp::create(site.builder, site.loc, entries.build(site));
  });
}

Formula ol::indexedSum(Size count, std::function<Formula(Value)> block) {
  return Formula([=, block = std::move(block)](const Site &site) -> Value {
    // The body needs the count for its indices, and decides the type.
    auto sum = IndexedSumOp::create(site.builder, site.loc,
                                    OperatorType::get(site.element, 1, 1),
                                    count.value());
    OperatorType type = typeOf(buildLoopBody(
        site.builder, sum, [&](Value j) { return block(j).build(site); }));
    sum.getResult().setType(
        type.withSizes(type.getColumns() * count, type.getRows() * count));
    return sum;
  });
}

Formula ol::sumOverRanks(Size ranks, std::function<Formula(Value)> block) {
  return Formula(
      [blocks = indexedSum(ranks, std::move(block))](const Site &site) {
        Value sum = blocks.build(site);
        sum.getDefiningOp<IndexedSumOp>().setRanks(true);
        return sum;
      });
}

Formula ol::onRanks(Size ranks, Formula a) {
  return Formula([=, a = std::move(a)](const Site &site) {
    // Outside the body, which tag rules copy.
    Value block = a.build(site);
    return sumOverRanks(ranks, [=](Value) -> Formula { return block; })
        .build(site);
  });
}

Formula ol::scale(const Constant &factor, Formula a) {
  return Formula([=, a = std::move(a)](const Site &site) {
    auto attr =
        ConstantsAttr::get(site.builder.getContext(), std::vector{factor});
    return wrap<ScaleOp>(a, attr).build(site);
  });
}

Formula ol::transpose(Formula a) {
  return Formula([a = std::move(a)](const Site &site) {
    Value input = a.build(site);
    return site.builder.createOrFold<TransposeOp>(
        site.loc, typeOf(input).withSizes(rowsOf(input), columnsOf(input)),
        input);
  });
}

Formula ol::tagged(ArrayAttr tags, Formula a) {
  return wrap<TaggedOp>(std::move(a), tags);
}

Formula ol::unrolled(Formula a) { return wrap<UnrolledOp>(std::move(a)); }

Formula ol::isolated(Formula a) { return wrap<IsolatedOp>(std::move(a)); }

Formula ol::buffered(Formula a, int64_t width) {
  return wrap<BufferedOp>(std::move(a), width);
}

Formula ol::parallel(Formula a, SmpAttr tag) {
  return wrap<ParallelOp>(std::move(a), tag.getThreads(), tag.getLine());
}

Formula ol::vectorTensor(Formula a, Size count, int64_t lanes) {
  return Formula([=, a = std::move(a)](const Site &site) -> Value {
    Value input = a.build(site);
    OperatorType type = typeOf(input).withSizes(columnsOf(input) * count,
                                                rowsOf(input) * count);
    return VectorTensorOp::create(site.builder, site.loc, type, lanes, input);
  });
}

Formula ol::simd(Formula a, int64_t lanes) {
  return wrap<SimdOp>(std::move(a), lanes);
}

Formula ol::streamed(Formula a, StreamAttr tag) {
  return wrap<StreamedOp>(std::move(a), tag);
}

Formula ol::mapSubformulas(Operation *op,
                           std::function<Formula(Value)> change) {
  return Formula([=, change = std::move(change)](const Site &site) -> Value {
    Operation *copy = site.builder.clone(*op);
    OpBuilder::InsertionGuard guard(site.builder);
    for (OpOperand &use : getSubformulas(copy)) {
      site.builder.setInsertionPoint(use.getOwner());
      use.set(change(use.get()).build(site));
    }
    return copy->getResult(0);
  });
}
