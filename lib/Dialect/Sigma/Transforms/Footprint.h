//===- Footprint.h - What the stages of a formula touch -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FOOTPRINT_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FOOTPRINT_H

#include "Dialect/Sigma/IR/SigmaOps.h"

namespace spiral::sigma {

/// The factors of `formula`, through nested products.
SmallVector<Value> factorsOf(Value formula);

/// Whether `formula` has terms, which run one after the other. Those of a
/// Cartesian product are its operands.
inline bool isSum(Value formula) {
  return isa<SumOp, AddOp, ol::CartesianOp>(formula.getDefiningOp());
}

/// Removes the stage that acts last from `factors`, and returns it. A sum is
/// one stage, and so is each run of factors between sums.
ArrayRef<Value> takeStage(ArrayRef<Value> &factors);

/// A stage that is no sum, as scatter · kernel · gather.
struct Term {
  static Term of(ArrayRef<Value> factors, ol::IndexScope &scope);

  Move scatter, gather;
  /// The factors of the kernel, of which there may be none, and its type.
  ArrayRef<Value> kernel;
  ol::OperatorType type;
};

/// The gather or scatter by which an innermost term meets the input or output
/// of the formula around it.
struct Touch {
  Move move;
  /// The kernel's side of the move.
  ol::Port port;
  /// The variables of the sums in between, outermost first.
  SmallVector<Variable> loops;
  std::optional<Variable> lane;
  /// Whether the term touches both input and output, and whether it then only
  /// copies.
  bool isAlone = true, copies = false;

  int64_t countElements() const {
    return countPoints(loops) * port.size.value();
  }
};

SmallVector<Touch> getReads(ArrayRef<Value> factors, ol::IndexScope &scope);
SmallVector<Touch> getWrites(ArrayRef<Value> factors, ol::IndexScope &scope);

/// If each term of `stage` stores an output at a fixed distance from each input
/// that it loads, and every input is loaded once, returns that distance.
std::optional<Index> getStationaryOffset(ArrayRef<Value> stage,
                                         ol::IndexScope &scope);

/// Whether `factors` can read at the addresses `input` and write at `output` in
/// one array, given that every vector between their stages lies elsewhere.
bool canOverwriteInput(ArrayRef<Value> factors, const Index &input,
                       const Index &output, ol::IndexScope &scope);

} // namespace spiral::sigma

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FOOTPRINT_H
