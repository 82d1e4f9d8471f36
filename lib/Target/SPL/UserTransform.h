//===- UserTransform.h - The meaning of a transform statement ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_USERTRANSFORM_H
#define SPIRAL_LIB_TARGET_SPL_USERTRANSFORM_H

#include "Formulas.h"
#include "Macros.h"

namespace spiral::spl {

/// The parameters of the head of `statement` as these `arguments`, unless it
/// has another number there or the counts differ.
std::optional<Bindings> matchHead(const Statement &statement,
                                  ArrayRef<int64_t> arguments);

/// Whether the guard of `statement` holds, or it has none.
FailureOr<bool> meetsGuard(const Statement &statement,
                           const Bindings &bindings);

/// The body of `statement` as an operator with one input.
FailureOr<Operator> translateBody(const Statement &statement,
                                  const Bindings &bindings);

class UserTransform : public ol::Definition {
public:
  explicit UserTransform(std::shared_ptr<const Statement> statement);

  FailureOr<ol::Shape> getShape(ArrayRef<int64_t> parameters,
                                Location loc) const override;
  void define(ol::DefinedOp op, ArrayRef<int64_t> rows, const ol::Signal &x,
              ol::Signal &y, Field &field) const override;
  bool definesAllRows(ol::DefinedOp op) const override;
  StringRef getUsage() const override { return usage; }

  /// The definition as a formula, unless it is too large a matrix.
  std::optional<ol::Formula> getFormula(ArrayRef<int64_t> parameters) const;

private:
  FailureOr<Node> expandBody(ArrayRef<int64_t> parameters) const;

  std::shared_ptr<const Statement> statement;
  std::string usage;
};

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_USERTRANSFORM_H
