//===- Datapath.h - A formula in fixed point --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A datapath defines every bit that a core computes. The hardware, its model in
// C and the expected values of its test bench all follow from it.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_CONVERSION_DATAPATH_H
#define SPIRAL_CONVERSION_DATAPATH_H

#include "Dialect/OL/IR/OLOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral::fixed {

/// Within a stage, numbers have so many more bits after the point.
constexpr int64_t guardBits = 2;

/// The longest frame, and the largest magnitude of a constant.
constexpr int64_t maxFrame = 1 << 16, maxConstant = 1 << 20;

/// Holds any number within a stage.
using Wide = __int128;

/// x / 2^shift, to the nearest integer and from a tie to the even one.
Wide roundShift(Wide x, int64_t shift);

/// The fraction bits of a constant of this magnitude beside words of `bits`: as
/// many as those, and more to keep a small constant as precise.
int64_t chooseFraction(long double magnitude, int64_t bits);

/// Straight-line code on integers. Its values are numbered: the inputs first,
/// and then the result of each step.
struct Kernel {
  /// The kernel that icode has for `formula`.
  static FailureOr<Kernel> derive(Value formula, int64_t bits);
  static Kernel identity(int64_t parts);

  static constexpr int64_t zero = -1;
  struct Step {
    enum Kind : uint8_t { Add, Subtract, Scale } kind;
    int64_t a, b = zero;
    /// `Scale` is roundShift(a·factor, shift).
    int64_t factor = 0, shift = 0;
    auto operator<=>(const Step &) const = default;
  };

  /// A bound on every value and product, for inputs up to `input`.
  long double getBound(long double input) const;
  /// A bound on how far rounding moves an output, likewise.
  long double getError(long double input, int64_t bits) const;
  auto operator<=>(const Kernel &) const = default;

  /// The elements that it takes, and gives.
  int64_t size;
  std::vector<Step> steps;
  std::vector<int64_t> outputs;
};

/// A complex constant, as integers over a power of two.
struct Factor {
  int64_t re, im;
  friend auto operator<=>(Factor, Factor) = default;
};

/// y = saturate(round((I ⊗ kernel)·diag(factors)·x[sources] / 2^shift))
struct Stage {
  std::vector<int64_t> sources;
  /// Empty if all are 1.
  std::vector<Factor> factors;
  int64_t fraction = 0;
  Kernel kernel;
  int64_t shift = 0;
};

struct Datapath {
  /// That of a function which applies one formula of `ol.streamed` units.
  static FailureOr<Datapath> derive(func::FuncOp function);

  /// The exact result for one frame, with the parts of each number in turn.
  std::vector<int64_t> apply(ArrayRef<int64_t> frame) const;

  /// The elements of a frame, and the words of each.
  int64_t size, parts;
  int64_t bits, fraction;
  /// The one thing that has no effect on the results.
  ol::StreamAttr tag;
  std::vector<Stage> stages;
  /// The permutation after the last stage.
  std::vector<int64_t> sources;
  /// A bound on the magnitude of the integers within any stage.
  long double bound = 0;
  /// In units of the last place: up to this modulus, which is at most 1.0 or
  /// half the range, inputs saturate nothing and give results within `error` of
  /// exact.
  long double amplitude = 0, error = 0;
};

/// Reports what of `function` no core can do, as far as its type tells.
LogicalResult checkStreamable(func::FuncOp function, int64_t width);

} // namespace spiral::fixed

#endif // SPIRAL_CONVERSION_DATAPATH_H
