//===- Program.h - Building the statements of a program ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_LA_PROGRAM_H
#define SPIRAL_LIB_TARGET_LA_PROGRAM_H

#include "Dialect/OL/Rules/Formula.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral::la {

/// An array, as it is or transposed.
struct Matrix {
  Matrix transposed() const;
  friend bool operator==(const Matrix &, const Matrix &) = default;

  Value array;
  ol::MatrixAttr shape;
};

/// A number times matrices, of which there may be none. Scalars come first.
struct Term {
  Real coefficient = 1;
  SmallVector<Matrix, 2> factors;

  friend bool operator==(const Term &, const Term &) = default;
};

/// A sum of terms, which is computed only when it must be.
struct Expression {
  Expression(const Real &number = 0) : terms{{number}} {}
  Expression(const Matrix &a)
      : terms{{1, {a}}}, rows(a.shape.getHeight()),
        columns(a.shape.getWidth()) {}

  bool isNumber() const { return terms.front().factors.empty(); }
  bool isScalar() const { return rows == 1 && columns == 1; }
  Expression transposed() const;
  Expression scaled(const Real &factor) const;
  /// What its form proves.
  ol::Structure getStructure() const;

  SmallVector<Term, 1> terms;
  int64_t rows = 1, columns = 1;
};

/// Appends statements to a function. Its callers have checked the shapes.
class Program {
public:
  Program(func::FuncOp function, Type real);

  Matrix addArgument(ol::MatrixAttr shape, const Twine &meaning);
  Matrix addLocal(ol::MatrixAttr shape);
  /// Has a division by this 1 x 1 matrix check that it is positive.
  void markDefinite(const Matrix &a) { definite.insert(a.array); }
  /// `x`, which if it is a number becomes a 1 x 1 matrix.
  Expression materialize(const Expression &x);
  Expression multiply(const Expression &a, const Expression &b);
  /// X with a·X = b, for a triangular or a symmetric a.
  Expression solve(const Expression &a, const Expression &b);
  Expression factor(const Expression &symmetric);
  /// `x` in scratch, which nothing overwrites.
  Matrix keep(const Expression &x);
  void assign(const Matrix &target, Expression x);
  void finish();

  ImplicitLocOpBuilder builder;

private:
  Matrix allocate(int64_t rows, int64_t columns, ol::Structure structure);
  Matrix evaluate(const Expression &x);
  Matrix evaluateOnce(const Expression &x);
  Matrix applyToScalar(const ol::ScalarFunction &f, const Matrix &a);
  Matrix withContiguousRows(const Matrix &a);
  void shorten(Term &term);
  void apply(ol::Algebra algebra, const Matrix &target, ArrayRef<Term> terms);

  func::FuncOp function;
  Type real;
  /// Copies whose rows are contiguous, and the factors of matrices.
  SmallVector<std::pair<Matrix, Matrix>> copies, factors;
  /// Scratch that may be assigned to.
  DenseSet<Value> locals;
  DenseSet<Value> definite;
  /// Brackets that have been computed, so that X·X' shows its symmetry.
  SmallVector<std::pair<Expression, Matrix>> brackets;
  /// 1 if a factorisation has failed.
  Value status;
};

} // namespace spiral::la

#endif // SPIRAL_LIB_TARGET_LA_PROGRAM_H
