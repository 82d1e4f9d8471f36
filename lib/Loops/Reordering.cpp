//===- Reordering.cpp - Interchange and tiling ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Band.h"
#include "Loops/Indexing.h"

#include "mlir/Analysis/Presburger/Matrix.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

Error loops::interchange(Rewrite &rewrite, const Node &root,
                         ArrayRef<int64_t> order) {
  // Loops that stay at either end need not be looked at.
  while (!order.empty() && order.back() == std::ssize(order) - 1)
    order = order.drop_back();
  if (order.empty())
    return Error::success();
  if (const Node *inner = getOnlyChild(root); inner && order[0] == 0)
    return interchange(rewrite, *inner,
                       llvm::map_to_vector(order.drop_front(),
                                           [](int64_t n) { return n - 1; }));

  Band band(rewrite, root);
  if (Error error = band.open(order.size()))
    return error;
  if (Error error = band.check([&](Side side) {
        SmallVector<Affine> time = band.getTime(side);
        return llvm::map_to_vector(order, [&](int64_t n) { return time[n]; });
      }))
    return error;

  std::string headers;
  bool keepsBounds = true;
  for (auto [place, level] : llvm::enumerate(order)) {
    headers += band.loops[level].getHeader() + "\n";
    for (int64_t inner : order.drop_front(place))
      keepsBounds &= !band.needs(level, inner);
  }
  if (!keepsBounds)
    if (Error error =
            band.scan(llvm::map_to_vector(
                          order, [&](int64_t n) { return band.getAxis(n); }),
                      band.model.getEverything())
                .moveInto(headers))
      return error;
  band.close(headers, band.loops.back().getBodyText());
  return Error::success();
}

/// q = ⌊e / d⌋, by inequalities, which isl can project exactly.
static Set isQuotient(const Affine &q, const Affine &e, int64_t d) {
  return (q * d <= e) & (e - q * d < q.getConstant(d));
}

/// The loop over tiles, and that within one, when the bounds are invariant:
///   for (t = start; t < end; t += width)  for (i = t; i < min(t + width, end);
///   ..)
static std::pair<std::string, std::string>
stripMine(Rewrite &rewrite, const Loop &loop, int64_t factor) {
  const c::Type &type = *loop.counter->type;
  bool rises = loop.step > 0;
  std::string name = rewrite.names.get(loop.counter->name + "_t");
  std::string start = loop.getStart(), end = loop.getEnd();
  // The last step passes the end, where the counter's type may not reach.
  bool isWidened = !type.isSigned && !rises;
  std::string declaration = isWidened        ? "long " + name
                            : type.bits < 32 ? "int " + name
                                             : type.declare(name);
  if (isWidened)
    end = "(long)" + parenthesize(end);
  int64_t width = factor * loop.step;
  std::string stop = loop.getEarlier(plus(name, width), end);
  return {formatv("for ({0} = {1}; {2} {3} {4}; {2} {5}= {6})\n", declaration,
                  start, name, rises ? '<' : '>', parenthesizeComparand(end),
                  rises ? '+' : '-', std::abs(width)),
          loop.getHeader(name,
                         isWidened ? "(" + type.spelling + ")" + stop : stop) +
              "\n"};
}

Error loops::tile(Rewrite &rewrite, const Node &root,
                  ArrayRef<int64_t> factors) {
  while (!factors.empty() && factors.back() == 0)
    factors = factors.drop_back();
  if (factors.empty())
    return Error::success();
  Band band(rewrite, root);
  if (Error error = band.open(factors.size()))
    return error;

  // Wherever the tiles start, no dependence may run backwards along a tiled
  // loop. That along the first cannot.
  Model &model = band.model;
  SmallVector<Affine> source = band.getTime(Side::Source),
                      sink = band.getTime(Side::Sink);
  Set backwards = model.getNothing();
  for (size_t level = 1; level < factors.size(); ++level)
    if (factors[level] != 0)
      backwards |= sink[level] < source[level];
  if (factors.size() > 1)
    if (Error error = band.check(backwards))
      return error;

  bool isRectangular = true;
  for (auto [level, factor] : llvm::enumerate(factors))
    for (size_t outer = 0; outer < level; ++outer)
      isRectangular &= factor == 0 || !band.needs(level, outer);
  std::string tiles, points;
  SmallVector<Band::Axis> axes;
  Set definitions = model.getEverything();
  for (auto [loop, factor, time] : llvm::zip(band.loops, factors, source)) {
    if (factor == 0) {
      points += loop.getHeader() + "\n";
    } else if (!llvm::isInt<31>(factor * loop.step)) {
      return refuse("the tiles would be too wide for an int");
    } else if (isRectangular) {
      auto [outer, inner] = stripMine(rewrite, loop, factor);
      tiles += outer;
      points += inner;
    } else {
      std::string name = rewrite.names.get(loop.counter->name + "_t");
      axes.push_back({.symbol = model.addSymbol(name), .name = name});
      definitions &= isQuotient(model.get(axes.back().symbol), time,
                                factor * std::abs(loop.step));
    }
  }
  std::string headers = tiles + points;
  for (size_t level = 0; level < factors.size(); ++level)
    axes.push_back(band.getAxis(level));
  if (!isRectangular)
    if (Error error = band.scan(axes, definitions).moveInto(headers))
      return error;
  band.close(headers, band.loops.back().getBodyText());
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Tiles of any shape
//===----------------------------------------------------------------------===//

namespace {
/// numerators / denominator, row by row.
struct Inverse {
  Matrix numerators;
  std::vector<int64_t> denominators;
};
} // namespace

static Expected<Inverse> invert(const Matrix &matrix, size_t size,
                                StringRef name) {
  if (matrix.size() != size ||
      llvm::any_of(matrix, [&](const auto &row) { return row.size() != size; }))
    return createStringError(formatv(
        "{0} must be a matrix of {1} rows and {1} columns", name, size));
  presburger::FracMatrix fractions(size, size), inverse(size, size);
  for (size_t row = 0; row < size; ++row)
    for (size_t column = 0; column < size; ++column)
      fractions(row, column) = presburger::Fraction(matrix[row][column], 1);
  if (fractions.determinant(&inverse) == 0)
    return createStringError(name + " is a singular matrix");

  Inverse result;
  for (size_t row = 0; row < size; ++row) {
    DynamicAPInt common(1);
    for (const presburger::Fraction &entry : inverse.getRow(row))
      common = lcm(common, reduce(entry).den);
    result.numerators.emplace_back();
    for (const presburger::Fraction &entry : inverse.getRow(row)) {
      DynamicAPInt numerator = entry.num * common / entry.den;
      if (abs(numerator) > 1 << 20 || common > 1 << 24)
        return refuse("the inverse of " + name + " has too large entries");
      result.numerators.back().push_back(int64_t(numerator));
    }
    result.denominators.push_back(int64_t(common));
  }
  return result;
}

static Expected<Matrix> invertUnimodular(const Matrix &matrix, size_t size,
                                         StringRef name) {
  if (matrix.empty())
    return matrix;
  Expected<Inverse> inverse = invert(matrix, size, name);
  if (!inverse)
    return inverse.takeError();
  if (llvm::any_of(inverse->denominators, [](int64_t d) { return d != 1; }))
    return createStringError(name + " must have determinant 1 or -1");
  return inverse->numerators;
}

/// An empty matrix is the identity.
static SmallVector<Affine> multiply(const Matrix &matrix,
                                    ArrayRef<Affine> vector) {
  SmallVector<Affine> product;
  for (const std::vector<int64_t> &row : matrix) {
    Affine sum = vector[0] * 0;
    for (auto [entry, element] : llvm::zip_equal(row, vector))
      sum = sum + element * entry;
    product.push_back(sum);
  }
  return matrix.empty() ? SmallVector<Affine>(vector) : product;
}

/// The body, with the counters in terms of the new ones: i = inverse · p.
static Expected<std::string> rebase(Band &band, const Matrix &inverse,
                                    ArrayRef<Band::Axis> axes) {
  SmallVector<c::Substitution> substitutions;
  for (auto [loop, row] : llvm::zip_equal(band.loops, inverse)) {
    if (std::abs(loop.step) != 1)
      return refuse("a local direction needs loops with unit steps");
    Linear value;
    for (auto [axis, entry] : llvm::zip_equal(axes, row))
      if (entry != 0)
        value.terms[axis.symbol] = entry * loop.getSign();
    const c::Type &type = *loop.counter->type;
    std::string text = band.model.spell(value);
    bool isPlain = llvm::all_of(band.loops, std::mem_fn(&Loop::isPlain));
    substitutions.push_back(
        {loop.counter,
         isPlain ? text : "(" + type.spelling + ")" + parenthesize(text)});
  }
  c::Edits edits;
  if (failed(substitute(band.model.rewrite.file, band.getBody(), substitutions,
                        edits)))
    return refuse("a macro or a directive hides a use of a counter");
  return band.loops.back().getBodyText(edits);
}

Error loops::tileGenerically(Rewrite &rewrite, const Node &root,
                             const Matrix &edges, const Matrix &tileOrder,
                             const Matrix &localOrder) {
  size_t size = edges.size();
  Inverse normals;
  Matrix tileInverse, localInverse;
  if (Error error = invert(edges, size, "factor").moveInto(normals))
    return error;
  if (Error error =
          invertUnimodular(tileOrder, size, "tiledir").moveInto(tileInverse))
    return error;
  if (Error error =
          invertUnimodular(localOrder, size, "localdir").moveInto(localInverse))
    return error;
  Band band(rewrite, root);
  if (Error error = band.open(size))
    return error;

  auto schedule = [&](Side side) {
    SmallVector<Affine> time = band.getTime(side);
    SmallVector<Affine> tile = multiply(normals.numerators, time);
    for (auto [coordinate, denominator] : llvm::zip(tile, normals.denominators))
      coordinate = coordinate.divideDown(denominator);
    SmallVector<Affine> result = multiply(tileOrder, tile);
    llvm::append_range(result, multiply(localOrder, time));
    return result;
  };
  if (Error error = band.check(schedule))
    return error;

  SmallVector<Band::Axis> axes;
  SmallVector<Affine> coordinates;
  for (size_t n = 0; n < 2 * size; ++n) {
    if (n >= size && localOrder.empty()) {
      axes.push_back(band.getAxis(n - size));
      continue;
    }
    std::string name = rewrite.names.get(band.loops[n % size].counter->name +
                                         (n < size ? "_t" : "_p"));
    axes.push_back({.symbol = band.model.addSymbol(name), .name = name});
    coordinates.push_back(band.model.get(axes.back().symbol));
  }
  Set definitions = band.model.getEverything();
  SmallVector<Affine> time = band.getTime(Side::Source);
  for (auto [tile, position, denominator] : llvm::zip_equal(
           multiply(tileInverse, ArrayRef(coordinates).take_front(size)),
           multiply(normals.numerators, time), normals.denominators))
    definitions &= isQuotient(tile, position, denominator);
  for (auto [coordinate, value] : llvm::zip(
           ArrayRef(coordinates).drop_front(size), multiply(localOrder, time)))
    definitions &= coordinate.is(value);
  std::string headers, body = band.loops.back().getBodyText();
  if (Error error = band.scan(axes, definitions).moveInto(headers))
    return error;
  if (!localOrder.empty())
    if (Error error =
            rebase(band, localInverse, ArrayRef(axes).drop_front(size))
                .moveInto(body))
      return error;
  band.close(headers, body);
  return Error::success();
}
