//===- Program.cpp - Building the statements of a program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace spiral;
using namespace spiral::la;
using namespace spiral::ol;

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

/// A vector and its transpose are one array.
Matrix Matrix::transposed() const {
  if (shape.isSymmetric())
    return *this;
  int64_t rows = shape.getRows(), columns = shape.getColumns();
  bool isVector = rows == 1 || columns == 1;
  return {array,
          MatrixAttr::get(shape.getContext(), isVector ? columns : rows,
                          isVector ? rows : columns, shape.getStructure(),
                          !isVector && !shape.getTransposed())};
}

static bool isScalar(const Matrix &a) { return a.shape.isScalar(); }

Expression Expression::transposed() const {
  Expression result = *this;
  std::swap(result.rows, result.columns);
  for (Term &term : result.terms) {
    std::reverse(llvm::find_if_not(term.factors, ::isScalar),
                 term.factors.end());
    for (Matrix &factor : term.factors)
      factor = factor.transposed();
  }
  return result;
}

Expression Expression::scaled(const Real &factor) const {
  Expression result = *this;
  for (Term &term : result.terms)
    term.coefficient = term.coefficient * factor;
  return result;
}

Structure Expression::getStructure() const {
  if (isScalar() || rows != columns)
    return Structure::General;
  Expression mirror = transposed();
  if (std::ranges::is_permutation(
          terms, mirror.terms, [](const Term &a, const Term &b) {
            return a.coefficient == b.coefficient && a.factors == b.factors;
          }))
    return Structure::SymmetricUpper;
  for (bool isUpper : {true, false})
    if (llvm::all_of(terms, [&](const Term &term) {
          return llvm::all_of(term.factors, [&](const Matrix &a) {
            return ::isScalar(a) ||
                   (a.shape.isTriangular() && a.shape.isUpper() == isUpper);
          });
        }))
      return isUpper ? Structure::Upper : Structure::Lower;
  return Structure::General;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

Program::Program(func::FuncOp function, Type real)
    : builder(function.getLoc(), function.getContext()), function(function),
      real(real) {
  builder.setInsertionPointToEnd(function.addEntryBlock());
}

Matrix Program::addArgument(MatrixAttr shape, const Twine &meaning) {
  Location named =
      NameLoc::get(builder.getStringAttr(meaning), builder.getLoc());
  return {
      function.front().addArgument(
          MemRefType::get({shape.getRows(), shape.getColumns()}, real), named),
      shape};
}

Matrix Program::addLocal(MatrixAttr shape) {
  Matrix a =
      allocate(shape.getRows(), shape.getColumns(), shape.getStructure());
  locals.insert(a.array);
  return a;
}

Matrix Program::allocate(int64_t rows, int64_t columns, Structure structure) {
  return {memref::AllocOp::create(builder,
                                  MemRefType::get({rows, columns}, real),
                                  builder.getI64IntegerAttr(cacheLineBytes)),
          MatrixAttr::get(builder.getContext(), rows, columns, structure,
                          /*transposed=*/false)};
}

void Program::apply(Algebra algebra, const Matrix &target,
                    ArrayRef<Term> terms) {
  SmallVector<Value> inputs;
  SmallVector<Size> sizes;
  SmallVector<Attribute> lists;
  std::vector<Constant> coefficients;
  for (const Term &term : terms) {
    for (const Matrix &factor : term.factors) {
      inputs.push_back(factor.array);
      sizes.push_back(factor.shape.getRows() * factor.shape.getColumns());
    }
    lists.push_back(builder.getArrayAttr(llvm::map_to_vector(
        term.factors, [](const Matrix &a) -> Attribute { return a.shape; })));
    coefficients.emplace_back(term.coefficient);
  }
  Formula statement = onVectors<AlgebraOp>(
      sizes, target.shape.getRows() * target.shape.getColumns(), algebra,
      target.shape, builder.getArrayAttr(lists),
      ConstantsAttr::get(builder.getContext(), coefficients));
  ApplyOp::create(builder, TypeRange(),
                  statement.build({builder, builder.getLoc(), real}), inputs,
                  target.array,
                  /*inPlace=*/inputs.front() == target.array);
}

/// The matrix that `x` is, if it is no more than one.
static const Matrix *asMatrix(const Expression &x) {
  const Term &term = x.terms.front();
  return x.terms.size() == 1 && term.coefficient == 1 &&
                 term.factors.size() == 1
             ? term.factors.data()
             : nullptr;
}

Matrix Program::keep(const Expression &x) {
  if (const Matrix *a = asMatrix(x);
      a && !isa<BlockArgument>(a->array) && !locals.contains(a->array))
    return *a;
  Matrix result = allocate(x.rows, x.columns, x.getStructure());
  assign(result, x);
  return result;
}

Matrix Program::evaluate(const Expression &x) {
  return asMatrix(x) ? *asMatrix(x) : keep(x);
}

Matrix Program::evaluateOnce(const Expression &x) {
  Expression mirror = x.transposed();
  for (const auto &[known, result] : brackets)
    if (known.terms == x.terms || known.terms == mirror.terms)
      return known.terms == x.terms ? result : result.transposed();
  Matrix result = keep(x);
  return brackets.emplace_back(x, result).second;
}

Matrix Program::applyToScalar(const ScalarFunction &f, const Matrix &a) {
  Matrix result = allocate(1, 1, Structure::General);
  ApplyOp::create(builder, TypeRange(),
                  map(1, 1, f).build({builder, builder.getLoc(), real}),
                  a.array, result.array);
  return result;
}

Expression Program::materialize(const Expression &x) {
  if (!x.isNumber())
    return x;
  Matrix one =
      applyToScalar([](ArrayRef<Scalar> unused) { return unused[0].number(1); },
                    allocate(1, 1, Structure::General));
  return Expression(one).scaled(x.terms[0].coefficient);
}

/// Vectors run along the rows of a right factor.
Matrix Program::withContiguousRows(const Matrix &a) {
  if (!a.shape.isSymmetric() && !a.shape.getTransposed())
    return a;
  for (const auto &[original, copy] : copies)
    if (original == a)
      return copy;
  Matrix copy = allocate(a.shape.getHeight(), a.shape.getWidth(),
                         a.shape.isSymmetric() ? Structure::General
                                               : Expression(a).getStructure());
  apply(Algebra::Sum, copy, Term{1, {a}});
  copies.emplace_back(a, copy);
  return copy;
}

/// Multiplies neighbours until two factors are left, the cheapest pair first.
void Program::shorten(Term &term) {
  SmallVectorImpl<Matrix> &chain = term.factors;
  while (chain.size() > 2) {
    auto getCost = [&](size_t n) {
      MatrixAttr a = chain[n].shape, b = chain[n + 1].shape;
      return (a.isScalar() ? b.getHeight() : a.getHeight() * a.getWidth()) *
             b.getWidth();
    };
    auto pairs = llvm::to_vector(llvm::seq(chain.size() - 1));
    size_t n = *llvm::min_element(
        pairs, [&](size_t a, size_t b) { return getCost(a) < getCost(b); });
    chain[n] = keep(multiply(chain[n], chain[n + 1]));
    chain.erase(chain.begin() + n + 1);
    std::stable_partition(chain.begin(), chain.end(), isScalar);
  }
}

static bool reads(ArrayRef<Term> terms, const Matrix &target) {
  return llvm::any_of(terms, [&](const Term &term) {
    return llvm::any_of(
        term.factors, [&](const Matrix &a) { return a.array == target.array; });
  });
}

void Program::assign(const Matrix &target, Expression x) {
  // A column is computed as a row.
  if (x.columns == 1 && x.rows > 1)
    return assign(target.transposed(), x.transposed());
  for (Term &term : x.terms) {
    shorten(term);
    if (term.factors.size() == 2 && !isScalar(term.factors[0]))
      term.factors[1] = withContiguousRows(term.factors[1]);
  }
  // Only a term that is the target itself may be overwritten while it is read.
  auto *itself = llvm::find_if(x.terms, [&](const Term &term) {
    return llvm::equal(term.factors, ArrayRef(target));
  });
  bool isUpdate = itself != x.terms.end();
  if (isUpdate)
    std::rotate(x.terms.begin(), itself, itself + 1);
  bool overlaps = reads(ArrayRef(x.terms).drop_front(isUpdate), target);
  Matrix result = overlaps
                      ? allocate(x.rows, x.columns, target.shape.getStructure())
                      : target;
  apply(Algebra::Sum, result, x.terms);
  if (overlaps)
    apply(Algebra::Sum, target, Term{1, {result}});
  for (auto *known : {&copies, &factors})
    llvm::erase_if(*known, [&](const auto &entry) {
      return entry.first.array == target.array;
    });
  llvm::erase_if(brackets, [&](const auto &entry) {
    return reads(entry.first.terms, target);
  });
}

//===----------------------------------------------------------------------===//
// Operations
//===----------------------------------------------------------------------===//

Expression Program::multiply(const Expression &a, const Expression &b) {
  if (a.isNumber() || b.isNumber())
    return a.isNumber() ? b.scaled(a.terms[0].coefficient)
                        : a.scaled(b.terms[0].coefficient);
  // An inner product is a scalar only once it is computed.
  auto asTerm = [&](const Expression &x) {
    return x.terms.size() > 1 || (x.isScalar() && x.terms[0].factors.size() > 1)
               ? Term{1, {evaluateOnce(x)}}
               : x.terms[0];
  };
  Expression product;
  Term &term = product.terms[0] = asTerm(a), right = asTerm(b);
  term.coefficient = term.coefficient * right.coefficient;
  term.factors.append(right.factors);
  std::stable_partition(term.factors.begin(), term.factors.end(), isScalar);
  product.rows = a.isScalar() ? b.rows : a.rows;
  product.columns = b.isScalar() ? a.columns : b.columns;
  return product;
}

/// The status becomes 1 unless the diagonal of the factor is positive.
Expression Program::factor(const Expression &symmetric) {
  Matrix s = evaluate(symmetric);
  for (const auto &[original, known] : factors)
    if (original == s)
      return known;
  int64_t n = symmetric.rows;
  Matrix r = allocate(n, n, Structure::Upper);
  Matrix operand =
      n > 1
          ? s
          : Matrix{s.array, MatrixAttr::get(builder.getContext(), 1, 1,
                                            Structure::SymmetricUpper, false)};
  apply(Algebra::Cholesky, r, Term{1, {operand}});

  Formula fails =
      fold(n, 1, 0,
           [](ArrayRef<Scalar> x) {
             Scalar zero = x[1].number(0), isPositive = zero < x[1];
             return Scalar::apply(ScalarKind::Larger,
                                  {x[0], x[1].number(1) - isPositive});
           }) *
      window(n * n, n, 1, n + 1);
  SmallVector<Value> inputs = {r.array};
  if (status) {
    fails = map(1, 2, functionOf(ScalarKind::Larger)) * cartesian(I(1), fails);
    inputs.insert(inputs.begin(), status);
  }
  status = memref::AllocOp::create(builder, MemRefType::get(1, real));
  ApplyOp::create(builder, TypeRange(),
                  fails.build({builder, builder.getLoc(), real}), inputs,
                  status);
  factors.emplace_back(s, r);
  return r;
}

Expression Program::solve(const Expression &a, const Expression &b) {
  if (a.getStructure() == Structure::SymmetricUpper ||
      (asMatrix(a) && definite.contains(asMatrix(a)->array))) {
    Expression r = factor(a);
    return solve(r, solve(r.transposed(), b));
  }
  Matrix t = evaluate(a);
  if (a.isScalar())
    return multiply(
        applyToScalar([](ArrayRef<Scalar> x) { return x[0].number(1) / x[0]; },
                      t),
        b);
  Matrix right = evaluate(b),
         x = allocate(b.rows, b.columns, Structure::General);
  apply(Algebra::Solve, x, {Term{1, {t}}, Term{1, {right}}});
  if (a.getStructure() == b.getStructure())
    x.shape = MatrixAttr::get(builder.getContext(), b.rows, b.columns,
                              b.getStructure(), /*transposed=*/false);
  return x;
}

void Program::finish() {
  if (status) {
    Value result =
        function.front().addArgument(status.getType(), function.getLoc());
    ApplyOp::create(builder, TypeRange(),
                    map(1, 1, [](ArrayRef<Scalar> x) { return x[0]; })
                        .build({builder, builder.getLoc(), real}),
                    status, result);
  }
  for (auto scratch : llvm::to_vector(function.getOps<memref::AllocOp>()))
    memref::DeallocOp::create(builder, scratch);
  func::ReturnOp::create(builder);
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(), {}));
  if (status)
    function.setArgAttr(function.getNumArguments() - 1, OLDialect::statusName,
                        builder.getUnitAttr());
}
