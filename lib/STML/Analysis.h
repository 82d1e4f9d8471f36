//===- Analysis.h - What terms read and write -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_ANALYSIS_H
#define SPIRAL_LIB_STML_ANALYSIS_H

#include "Annotations.h"

namespace spiral::stml {

/// Two nodes whose effects may meet.
struct Clash {
  const Node *first, *second;
};
using MaybeClash = std::optional<Clash>;

/// `for (counter = start; counter < limit; counter += step)`, in any direction.
struct Header {
  static std::optional<Header> match(const Term &loop);
  /// The step of an increment such as `i -= 2`, or 0.
  static int64_t getStep(const Term &increment, const c::Variable *counter);

  /// From the present values of macros.
  std::optional<int64_t> countTrips() const;

  const c::Variable *counter;
  const Term *start, *limit;
  int64_t step;
  bool isInclusive;
  /// Whether OpenMP takes it.
  bool isCanonical;
};

/// Errs towards more effects. An exit or a label clashes with everything.
class Analysis {
public:
  Analysis(const c::File &file, Factory &factory,
           const Annotations &annotations)
      : file(file), factory(factory), annotations(annotations) {}

  /// With what annotations state in place of what is unknown.
  const c::Effects &getEffects(const Term &term);
  c::Effects getEffects(Terms code);
  void forget() { cache.clear(); }

  enum Mode : uint8_t { Read = 1, Write = 2, Either = Read | Write };
  /// An access of each, in its mode, that may be to one location.
  MaybeClash findClash(const c::Effects &a, Mode first, const c::Effects &b,
                       Mode second);

  /// The same for accesses of which one writes, in iterations of the loops over
  /// `counters`. `matters` gets the distances from the first to the second, as
  /// far as they are known.
  using Distances = ArrayRef<std::optional<int64_t>>;
  MaybeClash findDependence(Terms first, Terms second,
                            ArrayRef<const c::Variable *> counters,
                            function_ref<bool(Distances)> matters,
                            function_ref<bool(const c::Variable &)> isScratch);

  /// Whether the iterations of `loop` may run at once, if each has its own
  /// `privates`.
  bool isIndependent(const Term &loop,
                     SmallVectorImpl<const c::Variable *> &privates);

private:
  void addStatedEffects(const Term &term, c::Effects &effects);
  bool mayOverlap(const c::Access &a, const c::Access &b);
  friend class SubscriptTest;

  const c::File &file;
  Factory &factory;
  const Annotations &annotations;
  std::map<const Term *, c::Effects> cache;
};

/// Whether `code` gives `variable` a value whenever it runs.
bool overwrites(Terms code, const c::Variable &variable);

bool declares(Terms code, const c::Variable &variable);

/// Whether no value passes from one run of `code` to the next in `variable`.
bool isScratchIn(Terms code, const c::Variable &variable);

/// Whether `code` may read a value that `variable` had before it, or that one
/// of `sources` within it gave. What those read themselves does not count.
bool readsOldValue(Terms code, const c::Variable &variable, Terms sources = {});

/// Whether each run of `statement` evaluates `expression`.
bool isAlwaysEvaluated(const Term &expression, const Term &statement);

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_ANALYSIS_H
