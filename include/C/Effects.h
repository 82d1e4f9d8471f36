//===- Effects.h - What code reads and writes -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_C_EFFECTS_H
#define SPIRAL_C_EFFECTS_H

#include "C/Syntax.h"

namespace spiral::c {

/// A step from an object to a part of it: a member, or an element whose index
/// is a sum. `*(p + i - 1)` has the terms +i and -1.
struct Selector {
  struct Term {
    const Node *node;
    bool isNegated;
  };
  /// Empty for an element.
  StringRef member;
  SmallVector<Term, 1> terms;
};

/// Where an lvalue lies: `s.a[i]` is {s, .a, [i]} and `p->x` is {p, [0], .x}.
struct Place {
  /// The same for two places exactly if their paths start at the same object,
  /// as long as the value of `pointer` stays.
  std::string getBaseKey() const;

  /// The path starts at this variable, or else at what `pointer` points to.
  const Variable *variable = nullptr;
  const Node *pointer = nullptr;
  /// It may stop short, at something that holds the lvalue.
  SmallVector<Selector, 2> path;
  bool isExact = true;
  /// Whether an offset from here may run on into the next row, as programs do
  /// from `&A[0][0]`, whatever C says.
  bool mayOverrun = false;
  /// How many `std::vector`s it passes through, which keep their elements
  /// elsewhere.
  unsigned hops = 0;
};

struct Access {
  /// The lvalue or the declarator.
  const Node *node;
  Place place;
  bool isRead, isWrite;
};

/// Errs towards more effects.
struct Effects {
  Effects() = default;
  /// Pointers that `code` declares and never changes are followed.
  explicit Effects(ArrayRef<const Node *> code);
  explicit Effects(const Node &code) : Effects(ArrayRef(&code)) {}

  bool isPure() const;

  /// In the order of evaluation.
  std::vector<Access> accesses;
  /// Calls, volatile accesses and unknown constructs. They may touch all that
  /// escapes, and the world.
  std::vector<const Node *> unknowns;
  /// Jumps out of the code, and labels by which it can be entered.
  std::vector<const Node *> jumps;
};

bool isLValue(const Node &expression);

/// The object that `place` lies in, as far as the initialisers of pointers that
/// never change tell. The result has no path.
Place getOrigin(Place place);

/// Whether accesses with different bases can touch the same memory, by C's
/// rules for types, distinct objects and `restrict`.
bool mayAlias(const Access &a, const Access &b);

/// Whether evaluating `expression` can fault, so that it may not be evaluated
/// where the program would not.
bool mayTrap(const Node &expression);

/// Whether each run of `statement` that ends normally evaluates `node`.
bool isAlwaysEvaluated(const Node &node, const Node &statement);

/// Whether no value that `statement` gives to `variable` is read after it.
bool isDeadAfter(const Variable &variable, const Node &statement);

/// Whether `statement` needs `variable` as scratch space at most: no value
/// enters or leaves it that way.
bool isPrivate(const Variable &variable, const Node &statement);

/// Whether each read of `variable` in `statement` follows a write there.
bool isSetBeforeUse(const Variable &variable, const Node &statement);

} // namespace spiral::c

#endif // SPIRAL_C_EFFECTS_H
