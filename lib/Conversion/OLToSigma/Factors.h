//===- Factors.h - A formula as a flat product ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H
#define SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H

#include "Dialect/OL/IR/IndexScope.h"

#include "Dialect/Sigma/IR/Move.h"

#include <variant>

namespace spiral {

/// Whether `formula` is one for `--ol-to-statements`, and not for sums.
bool needsStatements(Value formula);

/// The identities around a formula: I(outer) ⊗ A ⊗ I(inner).
struct Repeat {
  int64_t outer = 1, inner = 1;
  /// The factor of `inner` that runs in SIMD lanes, and the width of a vector.
  struct Lanes {
    int64_t count = 1, width = 1;
  } lanes;
  /// How many threads share the outermost loop.
  int64_t threads = 1;
};

/// y[i] = x[source(i)], which is to say y[target(i)] = x[i].
struct Permutation {
  Index source, target;
  /// ν, if this is the transposition of ν × ν blocks in registers.
  int64_t tile = 1;
};

/// Pads, truncates, takes windows, or views complex numbers as reals. Padding
/// and windows are no scatters.
struct Reshape {
  sigma::Move gather;
  std::optional<sigma::Move> scatter;
};

/// A factor that computes, and so has loops of its own. Without a formula it
/// copies `copied` elements at a time.
struct Stage {
  Value formula;
  Repeat repeat;
  int64_t copied = 1;
};

/// All factors but stages span the whole vector, and merge into stages.
struct Factor {
  std::variant<Permutation, Reshape, Table, Stage> kind;
  ol::Port input, output;
  /// Whether it merges as a scatter into the stage before, and not as a gather
  /// into the next.
  bool mergesBackwards = false;
};

/// Distributes tensor products over products, down to permutations, diagonals
/// and stages:
///   (A·B) ⊗ I = (A ⊗ I)·(B ⊗ I)    A ⊗ B = (A ⊗ I)·(I ⊗ B)
class Flattener {
public:
  explicit Flattener(int64_t unroll) : unroll(unroll) {}

  /// Whether each transform in A ⊗ I is taken as `ol.isolated`.
  bool isolatesColumns = false;

  /// The factors of `formula` ⊗ I(`inner`), from left to right. Unless it is
  /// `inKernel`, at least one is a stage.
  std::vector<Factor> flatten(Value formula, Repeat repeat, bool inKernel);
  /// If `formula` ⊗ I only permutes, where each of its outputs comes from.
  std::optional<Index> getSource(Value formula, Repeat repeat);

  /// Whether `formula` is to be straight-line code.
  bool isKernel(Value formula);

  ol::IndexScope scope;
  /// What the variable of each enclosing loop has become.
  DenseMap<Value, Index> bindings;

private:
  struct Product {
    std::vector<Factor> factors;
    bool inKernel;
    /// The most lanes and threads that its permutations and diagonals ask for.
    int64_t lanes = 1, threads = 1;
    /// For each indexed sum that has dissolved, into how many blocks it cuts
    /// the vector. Its variable then follows from the position.
    DenseMap<Value, int64_t> blocksOfSums = DenseMap<Value, int64_t>();
  };

  static Factor copyStage(ol::Port port, int64_t block, const Product &product);
  bool isFree(Value formula);
  bool movesParts(Value formula);
  void separateDiagonals(Product &product);
  void append(Value formula, Repeat repeat, Product &product);
  void appendDiagonal(Operation *op, Repeat repeat, Product &product);
  void appendFreeDirectSum(ol::DirectSumOp op, Repeat repeat, Product &product);

  int64_t unroll;
  DenseMap<Value, bool> knownFree;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_OLTOSIGMA_FACTORS_H
