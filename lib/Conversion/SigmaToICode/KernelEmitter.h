//===- KernelEmitter.h - Unrolling a kernel -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_SIGMATOICODE_KERNELEMITTER_H
#define SPIRAL_LIB_CONVERSION_SIGMATOICODE_KERNELEMITTER_H

#include "Dialect/ICode/Transforms/Arithmetic.h"
#include "Memory.h"
#include "Pairs.h"
#include "Residues.h"

namespace spiral {

/// A complex value, or a real one with `im` zero. For a residue from a table,
/// `im` may be its Shoup quotient.
struct Element {
  icode::Scaled &part(int64_t n) { return n == 0 ? re : im; }
  const icode::Scaled &part(int64_t n) const { return n == 0 ? re : im; }

  icode::Scaled re, im;
};
using Elements = std::vector<Element>;
/// The elements of each port.
using Ports = SmallVector<Elements, 1>;

/// The entries of each `ol.table` that has been computed.
using TableContents = DenseMap<Value, Constants>;

/// Runs a Σ-OL formula on symbolic values. Its sums unroll and its gathers and
/// scatters become renamings, which leaves the arithmetic in recursive order.
class KernelEmitter {
public:
  /// With `pairs`, `memory` has a lane for each real, and not for each
  /// iteration. With `residues`, those do the arithmetic.
  KernelEmitter(ImplicitLocOpBuilder &builder, ol::IndexScope &scope,
                Memory &memory, icode::Arithmetic &arithmetic,
                TableContents &tables, Pairs *pairs, Residues *residues)
      : builder(builder), scope(scope), memory(memory), arithmetic(arithmetic),
        tables(tables), pairs(pairs), residues(residues) {}

  FailureOr<Ports> apply(Value formula, const Ports &inputs);

private:
  LogicalResult accumulate(Value formula, const Ports &x, Ports &y);
  LogicalResult accumulateProduct(ValueRange factors, const Ports &x, Ports &y);
  LogicalResult accumulateMove(Operation *op, const Ports &x, Ports &y);
  void accumulateMatrix(ol::MatrixOp op, const Elements &x, Elements &y);
  void accumulateDiagonal(ol::DiagonalOp op, const Elements &x, Elements &y);
  Elements getEntries(ol::DiagonalOp op, Table table);
  Index bindSums(const Index &index) const;
  icode::Scaled add(const icode::Scaled &a, const icode::Scaled &b);
  Element valueOf(const Constant &c);
  void addTo(Element &sum, const Element &term);
  Element multiply(const Element &a, const Element &b);
  Element multiplyInputs(const Element &a, const Element &b);

  ImplicitLocOpBuilder &builder;
  ol::IndexScope &scope;
  Memory &memory;
  icode::Arithmetic &arithmetic;
  TableContents &tables;
  Pairs *pairs;
  Residues *residues;
  /// The values of the variables of the sums that are being unrolled, by id.
  DenseMap<unsigned, int64_t> unrolled;
};

/// Whether `formula` is a product of diagonals.
bool isDiagonal(Value formula);

/// Builds an `icode.table` for `table`, whose index `i` runs over the rows of
/// `type`, and returns the entries of the current iteration. Those that are the
/// same in every iteration are constants.
Elements loadTable(ImplicitLocOpBuilder &builder, Memory &memory,
                   const Table &table, ol::OperatorType type);

/// The same for a table in an array, which is read where it is.
Elements loadStoredTable(ImplicitLocOpBuilder &builder, Memory &memory,
                         const Table &table, int64_t size);

/// The same where each part has an index of its own.
Elements loadParts(Memory &memory, const Table &table, int64_t size);

/// The entries of a table that is not filled at run time.
Constants computeTable(ol::TableOp table);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_SIGMATOICODE_KERNELEMITTER_H
