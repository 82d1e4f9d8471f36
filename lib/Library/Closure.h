//===- Closure.h - The recursive steps of some transforms -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_CLOSURE_H
#define SPIRAL_LIB_LIBRARY_CLOSURE_H

#include "Merging.h"
#include "Rules.h"

#include "mlir/IR/BuiltinOps.h"

#include <deque>

namespace spiral::library {

/// What stays of a term once its sizes and strides are parameters: a transform
/// or some kernels, where a diagonal stands among them, and which side has its
/// element at a position from a table.
struct Signature {
  bool operator==(const Signature &) const = default;

  /// Empty for a pass of constant size.
  std::string transform;
  /// The `ol` formulas of a pass, the first to act first. Null stands for the
  /// diagonal.
  SmallVector<Value> kernels;
  /// How many entries of the diagonal are 1, if there is one.
  std::optional<int64_t> from;
  bool isComplexIn = false, isComplexOut = false;
  bool looksUpIn = false, looksUpOut = false;
  /// The elements of a pass.
  int64_t columns = 0, rows = 0;
};

/// A term as the call of a step.
struct Call {
  size_t step;
  Polynomial size, count;
  Access in, out, u, v;
  /// A diagonal, or null. With a `prime`, the table holds positions.
  Operation *source = nullptr;
  Polynomial prime;
  bool isCopy = false;
};

/// The right side of a rule, after loop merging.
struct Expansion {
  struct Stage {
    ol::FamilyType type;
    std::vector<Call> calls;
    /// Whether each call writes at least what it reads.
    bool isStationary;
    /// Whether the stage only hands its output to one that twiddles it in
    /// place.
    bool takesBlocks = false;
  };

  Rule rule;
  std::vector<Stage> stages;
};

struct Step {
  std::string name;
  Signature signature;
  std::vector<Expansion> expansions;
};

/// Steps whose expansions call only each other.
struct Closure {
  /// Applies the rules to `transforms`, merges loops, and goes on with each new
  /// kind of term that this leaves. The first steps are those transforms.
  static FailureOr<Closure> find(ArrayRef<std::string> transforms, Type real);

  /// Whether a rule of `step` calls its own transform.
  bool isRecursive(const Step &step) const;

  /// A function for each rule of each step, which returns its right side.
  OwningOpRef<ModuleOp> formulas;
  std::deque<Step> steps;
  Type real;
};

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_CLOSURE_H
