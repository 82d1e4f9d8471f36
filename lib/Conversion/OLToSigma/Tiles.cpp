//===- Tiles.cpp - Linear algebra with structure, as loops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any entry of a matrix can be read, with a guard if it may lie on either side
// of the diagonal. Loops are then cut where they cross a diagonal, so that
// those guards are decided: they vanish, become masks, or remove the
// arithmetic.
//
//===----------------------------------------------------------------------===//

#include "Tiles.h"

using namespace spiral;
using namespace spiral::ol;
using Scalars = Nest::Scalars;

namespace {
struct Matrix {
  Matrix transposed() const {
    return {MatrixAttr::get(shape.getContext(), shape.getRows(),
                            shape.getColumns(), shape.getStructure(),
                            !shape.getTransposed()),
            array};
  }
  /// What is negative where entry (i, j) is not stored.
  Index getGuard(const Index &i, const Index &j) const {
    return shape.isGeneral() ? 0 : shape.isUpper() ? j - i : i - j;
  }
  Index getPosition(const Index &i, const Index &j) const {
    return shape.getTransposed() ? j * shape.getColumns() + i
                                 : i * shape.getColumns() + j;
  }
  bool isZero(const Index &i, const Index &j) const {
    return shape.isTriangular() && getGuard(i, j).upperBound() < 0;
  }

  MatrixAttr shape;
  Value array;
};

/// `height` rows from `row`, and the `column` of each lane.
struct Tile {
  Index row;
  int64_t height;
  Index column;
};

class TileBuilder {
public:
  TileBuilder(Nest &nest, AlgebraTilesOp op, ArrayRef<Value> inputs,
              Value output, int64_t lanes);

  void buildSum();
  void buildSolve();
  void buildCholesky();

private:
  Scalar read(const Matrix &a, const Index &i, const Index &j);
  Scalars read(const Matrix &a, const Tile &tile);
  void write(const Index &i, const Index &j, Scalar x);
  Scalars addProduct(Scalars sums, ScalarKind plus, const Matrix &a,
                     const Matrix &b, const Tile &tile, int64_t from,
                     int64_t to);
  Scalars addTerm(Scalars sums, ArrayRef<Matrix> term, const Real &coefficient,
                  const Tile &tile);
  void substitute(const Matrix &t, const Matrix &b, Value reciprocals,
                  const Tile &tile);
  void factorDiagonal(Value block, Value reciprocals, int64_t row,
                      int64_t rows);
  void overColumns(const Index &row, int64_t rows, int64_t from, int64_t to,
                   bool loops, function_ref<void(const Tile &)> body);

  Nest &nest;
  Matrix target;
  SmallVector<SmallVector<Matrix, 2>> terms;
  Constants coefficients;
  int64_t height, width, lanes;
  /// Whether a tile that meets the diagonal differs from the others.
  bool hasDiagonal = false;
};
} // namespace

TileBuilder::TileBuilder(Nest &nest, AlgebraTilesOp op, ArrayRef<Value> inputs,
                         Value output, int64_t lanes)
    : nest(nest), target{op.getTarget(), output},
      coefficients(op.getCoefficients().getValues()), height(op.getHeight()),
      width(op.getWidth()), lanes(lanes) {
  for (ArrayRef<MatrixAttr> factors : getTerms(op.getTerms())) {
    SmallVector<Matrix, 2> &term = terms.emplace_back();
    for (MatrixAttr shape : factors)
      term.push_back({shape, inputs.consume_front()});
  }
}

//===----------------------------------------------------------------------===//
// Entries
//===----------------------------------------------------------------------===//

Scalar TileBuilder::read(const Matrix &a, const Index &i, const Index &j) {
  Index guard = a.getGuard(i, j);
  if (guard.lowerBound() >= 0)
    return nest.read(a.array, a.getPosition(i, j));
  if (a.isZero(i, j))
    return nest.number(0);
  if (a.shape.isSymmetric() && guard.upperBound() <= 0)
    return nest.read(a.array, a.getPosition(j, i));
  Scalar stored = nest.read(a.array, a.getPosition(i, j), guard);
  return a.shape.isSymmetric()
             ? stored +
                   nest.read(a.array, a.getPosition(j, i), Index(-1) - guard)
             : stored;
}

Scalars TileBuilder::read(const Matrix &a, const Tile &tile) {
  return llvm::map_to_vector(llvm::seq(tile.height), [&](int64_t i) {
    return read(a, tile.row + i, tile.column);
  });
}

void TileBuilder::write(const Index &i, const Index &j, Scalar x) {
  Index guard = target.getGuard(i, j);
  if (guard.upperBound() >= 0)
    nest.write(target.array, target.getPosition(i, j), x,
               guard.lowerBound() < 0 ? guard : ArrayRef<Index>());
}

/// Tiles from one column to before another. With `loops`, neighbours that are
/// alike share their code.
void TileBuilder::overColumns(const Index &row, int64_t rows, int64_t from,
                              int64_t to, bool loops,
                              function_ref<void(const Tile &)> body) {
  // A last tile of one vector has too few sums to hide their latency.
  auto widthAt = [&](int64_t start) {
    int64_t rest = to - start;
    return rest <= width                            ? rest
           : rest - width <= lanes && width > lanes ? width - lanes
                                                    : width;
  };
  auto sideAt = [&](int64_t start) {
    return !hasDiagonal || start >= row.offset() + rows ? 1
           : start + widthAt(start) <= row.offset()     ? -1
                                                        : 0;
  };
  for (int64_t start = from; start < to;) {
    int64_t own = widthAt(start), end = start + own;
    while (loops && sideAt(start) != 0 && end < to && widthAt(end) == own &&
           sideAt(end) == sideAt(start))
      end += own;
    nest.loop((end - start) / own, /*threads=*/1, [&](const Index &j) {
      nest.compute(own, lanes, [&](const Index &lane) {
        body({row, rows, j * own + start + lane});
      });
    });
    start = end;
  }
}

//===----------------------------------------------------------------------===//
// Sums of products
//===----------------------------------------------------------------------===//

/// sums ± a[rows, from:to]·b[from:to, columns]
Scalars TileBuilder::addProduct(Scalars sums, ScalarKind plus, const Matrix &a,
                                const Matrix &b, const Tile &tile, int64_t from,
                                int64_t to) {
  SmallVector<std::pair<int64_t, int64_t>> diagonals;
  if (!a.shape.isGeneral())
    diagonals.emplace_back(tile.row.lowerBound(),
                           tile.row.upperBound() + tile.height);
  if (!b.shape.isGeneral())
    diagonals.emplace_back(tile.column.lowerBound(),
                           tile.column.upperBound() + 1);
  while (from < to) {
    int64_t end = to;
    for (auto [first, last] : diagonals)
      end = std::min(end, from < first ? first : from < last ? from + 1 : to);
    if (!b.isZero(from, tile.column) &&
        !(a.isZero(tile.row, from) &&
          a.isZero(tile.row + (tile.height - 1), from)))
      sums = nest.reduce(
          end - from, end - from <= 4 ? 4 : 1, std::move(sums),
          [&](const Index &step, Scalars next) {
            Scalar right = read(b, step + from, tile.column);
            for (auto [i, sum] : llvm::enumerate(next))
              if (!a.isZero(tile.row + i, step + from))
                sum = Scalar::apply(
                    plus, {sum, read(a, tile.row + i, step + from) * right});
            return next;
          });
    from = end;
  }
  return sums;
}

Scalars TileBuilder::addTerm(Scalars sums, ArrayRef<Matrix> term,
                             const Real &coefficient, const Tile &tile) {
  bool isProduct = term.size() == 2 && !term[0].shape.isScalar();
  int64_t depth = term[0].shape.getWidth();
  if (isProduct && coefficient.abs() == 1)
    return addProduct(std::move(sums),
                      coefficient == 1 ? ScalarKind::Add : ScalarKind::Sub,
                      term[0], term[1], tile, 0, depth);
  Scalars own =
      isProduct ? addProduct(Scalars(tile.height, nest.number(0)),
                             ScalarKind::Add, term[0], term[1], tile, 0, depth)
                : read(term.back(), tile);
  Scalar factor = nest.number(coefficient);
  if (term.size() == 2 && !isProduct)
    factor = factor * read(term[0], 0, 0);
  for (auto [sum, x] : llvm::zip_equal(sums, own))
    sum = sum + factor * x;
  return sums;
}

void TileBuilder::buildSum() {
  bool loopsOverColumns = true;
  hasDiagonal = !target.shape.isGeneral();
  for (ArrayRef<Matrix> term : terms) {
    bool isProduct = term.size() == 2 && !term[0].shape.isScalar();
    hasDiagonal |= !(isProduct ? term.front() : term.back()).shape.isGeneral();
    loopsOverColumns &= !isProduct || term.back().shape.isGeneral();
  }
  int64_t m = target.shape.getRows(), n = target.shape.getColumns();
  auto buildRows = [&](const Index &row, int64_t rows) {
    bool isWhole = target.shape.isGeneral(), isUpper = target.shape.isUpper();
    overColumns(row, rows, !isWhole && isUpper ? row.offset() : 0,
                isWhole || isUpper ? n : row.offset() + rows, loopsOverColumns,
                [&](const Tile &tile) {
                  Scalars sums(rows, nest.number(0));
                  for (auto [term, coefficient] :
                       llvm::zip_equal(terms, coefficients))
                    sums = addTerm(std::move(sums), term, coefficient.re, tile);
                  for (auto [i, sum] : llvm::enumerate(sums))
                    write(row + i, tile.column, sum);
                });
  };
  int64_t looped = hasDiagonal ? 0 : m / height;
  nest.loop(looped, /*threads=*/1,
            [&](const Index &j) { buildRows(j * height, height); });
  for (int64_t row = looped * height; row < m; row += height)
    buildRows(row, std::min(height, m - row));
}

//===----------------------------------------------------------------------===//
// Recurrences
//===----------------------------------------------------------------------===//

/// One tile of X in T·X = B, once the rows that it depends on are known.
void TileBuilder::substitute(const Matrix &t, const Matrix &b,
                             Value reciprocals, const Tile &tile) {
  bool isBackwards = t.shape.isUpper();
  int64_t row = tile.row.offset();
  Matrix known{MatrixAttr::get(t.shape.getContext(), target.shape.getRows(),
                               target.shape.getColumns(), Structure::General,
                               false),
               target.array};
  Scalars x = addProduct(read(b, tile), ScalarKind::Sub, t, known, tile,
                         isBackwards ? row + tile.height : 0,
                         isBackwards ? t.shape.getRows() : row);
  auto order = llvm::to_vector(llvm::seq(tile.height));
  if (isBackwards)
    std::ranges::reverse(order);
  for (auto [done, i] : llvm::enumerate(order)) {
    x[i] = x[i] * nest.read(reciprocals, row + i);
    for (int64_t later : llvm::drop_begin(order, done + 1))
      x[later] = x[later] - read(t, row + later, row + i) * x[i];
  }
  for (int64_t i : order)
    write(row + i, tile.column, x[i]);
}

void TileBuilder::buildSolve() {
  const Matrix &t = terms[0][0], &b = terms[1][0];
  int64_t n = t.shape.getRows();
  Value reciprocals = nest.allocate({nest.real, n}, /*mayGrow=*/false);
  nest.strips(n, /*width=*/1, /*vectors=*/4, /*threads=*/1,
              [&](const Index &i) {
                nest.write(reciprocals, i,
                           nest.number(1) / nest.read(t.array, i * (n + 1)));
              });
  hasDiagonal = !b.shape.isGeneral();
  auto blocks = llvm::seq(llvm::divideCeilSigned(n, height));
  for (int64_t block : llvm::reverse_conditionally(blocks, t.shape.isUpper()))
    overColumns(block * height, std::min(height, n - block * height), 0,
                target.shape.getColumns(), /*loops=*/true,
                [&](const Tile &tile) { substitute(t, b, reciprocals, tile); });
}

/// Factors the square `block`. Later pivots wait only for a division, and not
/// for the square root too.
void TileBuilder::factorDiagonal(Value block, Value reciprocals, int64_t row,
                                 int64_t rows) {
  nest.compute(1, 1, [&](const Index &) {
    Scalars s(rows * rows);
    for (int64_t i : llvm::seq(rows))
      for (int64_t j : llvm::seq(i, rows))
        s[i * rows + j] = nest.read(block, i * rows + j);
    for (int64_t i : llvm::seq(rows)) {
      Scalar pivot = s[i * rows + i], inverse = nest.number(1) / pivot,
             root = sqrt(pivot);
      Scalar reciprocal = root * inverse;
      nest.write(reciprocals, row + i, reciprocal);
      write(row + i, row + i, root);
      for (int64_t j : llvm::seq(i + 1, rows)) {
        Scalar ratio = s[i * rows + j] * inverse;
        for (int64_t k : llvm::seq(j, rows))
          s[j * rows + k] = s[j * rows + k] - ratio * s[i * rows + k];
        write(row + i, row + j, s[i * rows + j] * reciprocal);
      }
    }
  });
}

/// Each block of rows is factored on the diagonal, and beside it solves Rᵀ·R =
/// S.
void TileBuilder::buildCholesky() {
  const Matrix &s = terms[0][0];
  int64_t n = s.shape.getRows();
  Value reciprocals = nest.allocate({nest.real, n}, /*mayGrow=*/false);
  Value block = nest.allocate({nest.real, height * height}, /*mayGrow=*/false);
  // Nothing below the diagonal is needed.
  bool isMirrored = s.shape.getStructure() == Structure::SymmetricLower;
  Matrix upper{MatrixAttr::get(s.shape.getContext(), n, n,
                               isMirrored ? Structure::Lower : Structure::Upper,
                               isMirrored),
               s.array};
  for (int64_t row = 0; row < n; row += height) {
    int64_t rows = std::min(height, n - row);
    nest.compute(rows, lanes, [&](const Index &lane) {
      Tile tile{row, rows, lane + row};
      Scalars rest = addProduct(read(upper, tile), ScalarKind::Sub,
                                target.transposed(), target, tile, 0, row);
      for (auto [i, x] : llvm::enumerate(rest))
        nest.write(block, lane + i * rows, x);
    });
    factorDiagonal(block, reciprocals, row, rows);
    overColumns(row, rows, row + rows, n, /*loops=*/true,
                [&](const Tile &tile) {
                  substitute(target.transposed(), upper, reciprocals, tile);
                });
  }
}

void spiral::buildTiles(Nest &nest, AlgebraTilesOp op, ArrayRef<Value> inputs,
                        Value output, int64_t lanes) {
  TileBuilder builder(nest, op, inputs, output, lanes);
  switch (op.getAlgebra()) {
  case Algebra::Sum:
    return builder.buildSum();
  case Algebra::Solve:
    return builder.buildSolve();
  case Algebra::Cholesky:
    return builder.buildCholesky();
  }
}

bool spiral::worksInPlace(AlgebraTilesOp op) {
  return op.getAlgebra() == Algebra::Sum &&
         llvm::equal(getTerms(op.getTerms()).front(), ArrayRef(op.getTarget()));
}
