//===- Dependences.h - Which accesses must keep their order -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_DEPENDENCES_H
#define SPIRAL_LIB_LOOPS_DEPENDENCES_H

#include "Model.h"

#include "llvm/ADT/SetVector.h"

namespace spiral::loops {

class Dependences {
public:
  /// For two accesses, the pairs of iterations in which the source ran first
  /// and will no longer.
  using Reversal =
      function_ref<Set(const c::Access &source, const c::Access &sink)>;

  explicit Dependences(Model &model) : model(model) {}

  /// Leaves out the variables that are scratch space to each of `bodies`, and
  /// the counters of the loops around those.
  void ignoreScratch(ArrayRef<const Node *> bodies);

  /// Describes a dependence within `pairs`, if the two may have one.
  std::optional<std::string> find(const c::Access &source,
                                  const c::Access &sink,
                                  function_ref<Set()> pairs);

  /// Whether it can be told exactly when the two touch the same memory.
  bool isExact(const c::Access &source, const c::Access &sink);

  /// Refuses a step that reverses a dependence, unless it is forced. The
  /// message is "`consequence` the flow dependence from ...".
  llvm::Error check(Reversal reversal, StringRef consequence);
  /// The same, if `reversed` holds for all accesses alike.
  llvm::Error check(const Set &reversed, StringRef consequence);

  /// Where an index has strides, makes sure that each coefficient is within its
  /// dimension. Then two indices are equal exactly if their coefficients are.
  bool confine(const c::Access &access, const Model::Polynomial &index,
               ArrayRef<Model::Stride> shape, Side side);

  llvm::SetVector<const c::Variable *> ignored;

private:
  /// The iterations in which both touch the same memory, and why there may be
  /// fewer.
  std::pair<Set, std::string> getConflicts(const c::Access &source,
                                           const c::Access &sink);
  llvm::Error check(ArrayRef<const c::Access *> accesses, Reversal reversal,
                    StringRef consequence);
  const Set &getDomain(const c::Access &access, Side side);
  std::optional<Set> equate(const c::Access &source, const c::Access &sink,
                            size_t position);
  std::string describe(const c::Access &source, const c::Access &sink,
                       const Set &pairs, bool isCertain);

  Model &model;
  std::map<std::pair<const Node *, Side>, Set> domains;
  std::map<std::pair<const c::Selector *, Side>,
           std::optional<Model::Polynomial>>
      indices;
  std::map<std::pair<const Model::Polynomial *, std::vector<Model::Stride>>,
           bool>
      confined;
};

/// The strides of both indices in ascending order, if each is one factor longer
/// than the last, as in 1, N, MN.
std::optional<std::vector<Model::Stride>> getShape(const Model::Polynomial &a,
                                                   const Model::Polynomial &b);

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_DEPENDENCES_H
