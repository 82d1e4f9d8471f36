//===- Factors.h - A formula as a flat product ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H
#define SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H

#include "Dialect/OL/IR/IndexScope.h"

#include <variant>

namespace spiral {

/// The identities around a formula: I(outer) ⊗ A ⊗ I(inner).
struct Repeat {
  int64_t outer = 1, inner = 1;
  /// The factor of `inner` that runs in SIMD lanes, and the width of a vector.
  struct Lanes {
    int64_t count = 1, width = 1;
  } lanes;
};

/// y[i] = x[source(i)], which is to say y[target(i)] = x[i].
struct Permutation {
  Index source, target;
  /// ν, if this is the transposition of ν × ν blocks in registers.
  int64_t tile = 1;
};

/// A factor that computes, and so has loops of its own. Without a formula it
/// copies `copied` elements at a time.
struct Stage {
  Value formula;
  Repeat repeat;
  int64_t copied = 1;
};

/// Permutations and diagonals span the whole vector, and merge into stages.
struct Factor {
  std::variant<Permutation, Table, Stage> kind;
  /// The length of its output.
  int64_t size;
};

/// Distributes tensor products over products, down to permutations, diagonals
/// and stages:
///   (A·B) ⊗ I = (A ⊗ I)·(B ⊗ I)    A ⊗ B = (A ⊗ I)·(I ⊗ B)
class Flattener {
public:
  explicit Flattener(int64_t unroll) : unroll(unroll) {}

  /// The factors of `formula` ⊗ I(`inner`), from left to right. Unless it is
  /// `inKernel`, at least one is a stage.
  std::vector<Factor> flatten(Value formula, Repeat repeat, bool inKernel);
  /// Whether `formula` is to be straight-line code.
  bool isKernel(Value formula);

  ol::IndexScope scope;
  /// What the variable of each enclosing indexed sum has become.
  DenseMap<Value, Index> bindings;

private:
  struct Product {
    std::vector<Factor> factors;
    bool inKernel;
    /// The most lanes that its permutations and diagonals ask for.
    int64_t lanes = 1;
  };

  bool isFree(Value formula);
  void append(Value formula, Repeat repeat, Product &product);
  void appendDiagonal(Operation *op, Repeat repeat, Product &product);
  void appendFreeDirectSum(ol::DirectSumOp op, Repeat repeat, Product &product);

  int64_t unroll;
  DenseMap<Value, bool> knownFree;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H
