//===- Question.h - A condition that is being asked -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_QUESTION_H
#define SPIRAL_LIB_STML_QUESTION_H

#include "Attempt.h"

namespace spiral::stml {

/// A condition with its arguments.
struct Question {
  Terms operator[](size_t n) const { return arguments[n]; }
  const Term &getOne(size_t n) const {
    return arguments[n].size() == 1
               ? as(*arguments[n][0])
               : attempt.shop.factory.make(Kind::Block, "", arguments[n]);
  }
  bool isCode(size_t n) const {
    return arguments[n].size() != 1 || arguments[n][0]->isStatement();
  }
  c::Effects getEffects(size_t n) const {
    return attempt.shop.analysis.getEffects(arguments[n]);
  }
  Truth doubt(function_ref<std::string()> reason) const {
    attempt.explain(reason);
    return Truth::Unknown;
  }

  Attempt &attempt;
  const Form &form;
  SmallVector<TermVector, 3> arguments;
};

struct Predicate {
  Signature signature;
  Truth (*ask)(const Question &);
  /// Whether it takes operators or conditions, and so builds its own arguments.
  bool isRaw = false;
};

inline Truth exactly(bool holds) { return holds ? Truth::Yes : Truth::No; }

/// Those about reads, writes and loops, and those about the laws of algebra.
ArrayRef<Predicate> getEffectPredicates();
ArrayRef<Predicate> getLawPredicates();

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_QUESTION_H
