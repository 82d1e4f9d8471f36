//===- UserRule.h - The meaning of a rule statement -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_USERRULE_H
#define SPIRAL_LIB_TARGET_SPL_USERRULE_H

#include "Dialect/OL/Rules/Rule.h"
#include "UserTransform.h"

#include "llvm/ADT/StringSet.h"

#include <mutex>

namespace spiral::spl {

class UserRule {
public:
  explicit UserRule(std::shared_ptr<const Statement> statement)
      : statement(std::move(statement)),
        name(this->statement->label.name.lower()) {}

  /// Whether a rule can have a transform of this name on its left.
  static bool canRewrite(StringRef transform, MLIRContext *context);

  StringRef getName() const { return name; }
  const Node &getHead() const { return statement->head; }

  /// The values of the `for` variables with which the guard holds for `op`.
  FailureOr<ol::Choices> listChoices(Operation *op) const;

  /// Fails, with a diagnostic, unless it has the ports of `op`.
  FailureOr<ol::Formula> getRightSide(Operation *op,
                                      const ol::Choice &choice) const;

  /// The choices that have a right side. It warns of the others, once.
  ol::Choices getUsableChoices(Operation *op);

  /// Compares `op` with its right side or an expansion of that, and reports a
  /// counterexample.
  LogicalResult check(Operation *op, const ol::Choice &choice, Value right);

  /// The transform, and the variables of the choice.
  std::string describe(Operation *op, const ol::Choice &choice) const;

private:
  std::optional<Bindings> match(Operation *op) const;
  FailureOr<ol::Choices> chooseRest(Bindings bindings,
                                    const ol::Choice &first) const;

  std::shared_ptr<const Statement> statement;
  std::string name;
  std::recursive_mutex mutex;
  /// The uses that have passed their check.
  llvm::StringSet<> checked;
  bool hasWarned = false, hasSampled = false;
};

/// A user's `formula` with its transpositions written out, and then fused.
ol::Formula asRightSide(ol::Formula formula);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_USERRULE_H
