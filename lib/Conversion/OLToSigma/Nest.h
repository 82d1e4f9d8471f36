//===- Nest.h - Building loops of scalar statements -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTOSIGMA_NEST_H
#define SPIRAL_LIB_CONVERSION_OLTOSIGMA_NEST_H

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/Sigma/IR/SigmaOps.h"

namespace spiral {

/// Builds terminated Σ-OL: loops around `sigma.compute`.
///   nest.strips(n, lanes, [&](const Index &i) { nest.write(y, i,
///   abs(nest.read(x, i))); });
class Nest {
public:
  using Body = function_ref<void(const Index &)>;
  using Scalars = SmallVector<ol::Scalar>;
  using Step = function_ref<Scalars(const Index &, Scalars)>;

  Nest(Operation *before, Type real);

  /// A loop, which `threads` share unless they share one around it.
  void loop(int64_t count, int64_t threads, Body body);
  /// `count` iterations and then `last`, which threads share too.
  void loop(int64_t count, int64_t threads, Body body,
            function_ref<void()> last);
  /// `count` lanes in vectors of `width`, as straight-line code.
  void compute(int64_t count, int64_t width, Body body);
  /// The same for any number, in a loop of up to `vectors` at a time.
  void strips(int64_t count, int64_t width, int64_t vectors, int64_t threads,
              Body body);

  /// Within `compute`, carries `values` through so many steps, `unroll` of them
  /// in each iteration.
  Scalars reduce(int64_t count, int64_t unroll, Scalars values, Step step);
  /// Positions count the elements of `array`, whatever its strides.
  ol::Scalar read(Value array, const Index &position,
                  ArrayRef<Index> guards = {});
  void write(Value array, const Index &position, ol::Scalar x,
             ArrayRef<Index> guards = {});
  ol::Scalar number(const Real &x) {
    return ol::Scalar::numberOf(&builder, real, x);
  }

  /// Before `compute`, asks for the lines of a function of `i` below `count`.
  void prefetch(Value array, int64_t count, const Index &position);

  /// Scratch until the end of the thread's loop, or of all. Once it is
  /// released, a later request may get it again, and make it longer.
  Value allocate(ol::Port port, bool mayGrow);
  /// Releases what has been allocated with `mayGrow` during `work`.
  void releaseAfter(function_ref<void()> work);

  ImplicitLocOpBuilder builder;
  Type real;

private:
  void enter(Operation *loop, Body body);
  void share(int64_t count, Body body);
  template <typename Op, typename... Operands>
  Op access(Value array, const Index &position, ArrayRef<Index> guards,
            Operands... operands);

  /// Where the scratch of one thread, or of all, begins and ends.
  struct Frame {
    Operation *first, *end;
    SmallVector<Value> used, free;
  };
  Frame frame;
  bool isInThread = false;
  ol::IndexScope scope;
  /// What the current block has read since its last write.
  SmallVector<std::tuple<Value, Index, ol::Scalar>, 0> known;
};

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_OLTOSIGMA_NEST_H
