//===- DataFlow.h - Vectors that are computed on demand ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula is followed from its inputs to its outputs, and no vector is
// computed until something needs it. A map or a gather only changes how an
// element is obtained, and so merges into the loop that reads it:
//   Fold(f)·Map(g)·G(h) = Fold(f(a, g(x[h(i)])))
// Any other operator is a stage, which writes wherever its reader wants it.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTOSIGMA_DATAFLOW_H
#define SPIRAL_LIB_CONVERSION_OLTOSIGMA_DATAFLOW_H

#include "Dialect/OL/Rules/Formula.h"
#include "Nest.h"

namespace spiral::statements {

using Place = std::function<Index(const Index &)>;

/// How an operator runs: as A ⊗ I(columns), in lanes and on threads.
struct Context {
  ol::Port repeat(ol::Port port) const {
    return {port.element, port.size * columns};
  }

  int64_t columns = 1, lanes = 1, threads = 1;
};

/// Where a vector goes.
struct Target {
  Target within(const Place &inner) const {
    return {array,
            [outer = place, inner](const Index &i) {
              return outer ? outer(inner(i)) : inner(i);
            },
            plus};
  }
  Index locate(const Index &i) const { return place ? place(i) : i; }

  Value array;
  /// Null if the vector is all of the array.
  Place place;
  /// How it joins what is there, if it does.
  std::optional<ol::ScalarKind> plus;
};

struct Vector {
  ol::Port port;
  /// Gives one element, unless the vector comes from a `stage`.
  std::function<ol::Scalar(const Index &)> at;
  std::function<void(const Target &)> stage;
  /// If that is all of an array.
  Value array;
  /// Whether an element takes arithmetic.
  bool isComputed = false;
  /// For a copy: where its elements come from, and how it may run.
  std::optional<Index> order;
  Context context;
};
using Vectors = SmallVector<Vector, 2>;

class DataFlow {
public:
  explicit DataFlow(ol::ApplyOp apply)
      : nest(apply, ol::typeOf(apply.getFormula()).getRealType()) {}

  void run(ol::ApplyOp op);

  bool hasLinearParts = false;

private:
  Vector viewOf(Value array, ol::Port port);
  Vector keep(const Vector &x, bool mayGrow = true);
  Vector readable(const Vector &x) { return x.stage ? keep(x) : x; }
  /// `x`, of which an element may be read many times.
  Vector reusable(const Vector &x) {
    return x.stage || x.isComputed ? keep(x) : x;
  }
  Value arrayOf(const Vector &x);
  Vector gather(const Vector &x, int64_t size, const Place &source);
  Vector inWholeArray(ol::Port port, Context context,
                      const std::function<void(Value)> &write);
  void put(const Target &target, ArrayRef<Index> positions,
           Nest::Scalars values);
  void copy(const Vector &x, const Target &target);
  void store(const Vector &x, const Target &target);

  Vectors apply(Value formula, Vectors x, Context context);
  Vectors applyProduct(ValueRange factors, Vectors x, Context context);
  Vectors applyTensor(ol::TensorOp op, Vectors x, Context context);
  Vectors repeat(Value formula, int64_t count, bool isInterleaved, Vectors x,
                 Context context);
  Vector applyLinear(const ol::Formula &formula, ol::Port output, Vectors x,
                     Context context);
  std::optional<Vector> applyGather(Value formula, const Vector &x,
                                    Context context);
  Vector applyMap(const ol::ScalarFunction &f, Vectors x, Context context);
  Vector applyFold(ol::FoldOp op, Vectors x, Context context);
  Vector applyTiled(ol::TiledOp op, Vectors x, Context context);
  Vector applyDirectSum(ol::DirectSumOp op, Vectors x, Context context);
  Vector getConstants(ol::BindOp op, Context context);

  Nest nest;
};

} // namespace spiral::statements

#endif // SPIRAL_LIB_CONVERSION_OLTOSIGMA_DATAFLOW_H
