//===- Prices.h - What the parts of a formula cost ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_OL_TRANSFORMS_PRICES_H
#define SPIRAL_LIB_DIALECT_OL_TRANSFORMS_PRICES_H

#include "Dialect/OL/Transforms/CostModel.h"

namespace spiral::ol {

/// The cost of one application of a terminal operator of some type in some
/// context. For the metric `flops` the unit is a real operation, and for `time`
/// an instruction of a typical out-of-order core.
class Prices {
public:
  Prices(ChosenBy metric, OperatorType type, CostModel::Context context);

  double butterfly() const;
  double pointwise() const;
  double copy() const;
  double matrix(MatrixOp op) const;
  double diagonal(const Table &table, SmallVector<int64_t> point) const;
  /// Loading, running and storing a kernel, unless it is part of another.
  /// It holds so many `copies` of its vector at once.
  double kernel(double arithmetic, int64_t copies = 1) const;
  /// Loading or storing each element at an address from a table.
  double scatteredAccess() const;
  /// The shuffles of L(ν², ν).
  double transposition(int64_t lanes) const;
  /// By what factor `count` instances cost more for not filling whole vectors.
  double masking(int64_t count, int64_t lanes) const;

  /// A stage whose `work` is so many equal tasks for `threads`.
  double shared(double work, int64_t tasks, int64_t threads) const;

  /// On a GPU, one trip of the vector through device memory.
  double launch() const;

private:
  double threadKernel(double arithmetic, int64_t copies) const;
  double product(WideComplex factor) const;

  bool countsFlops;
  CostModel::Context context;
  /// The operator's elements, and the reals in one of them and their bytes.
  double size, parts, realBytes;
  double columns;
};

} // namespace spiral::ol

#endif // SPIRAL_LIB_DIALECT_OL_TRANSFORMS_PRICES_H
