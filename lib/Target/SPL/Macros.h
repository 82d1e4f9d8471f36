//===- Macros.h - Parameters, abbreviations and computed lists --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_MACROS_H
#define SPIRAL_LIB_TARGET_SPL_MACROS_H

#include "Dialect/OL/IR/OLDialect.h"
#include "Parser.h"

#include "llvm/ADT/StringMap.h"

namespace spiral::spl {

/// The `let` statements that a context knows, by lower-case name.
struct Macros : DialectInterface::Base<Macros> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Macros)
  explicit Macros(Dialect *dialect) : Base(dialect) {}

  static Macros &of(MLIRContext *context);

  llvm::StringMap<std::shared_ptr<const Statement>> byName;
};

/// What names stand for, by their lower-case spelling.
using Bindings = llvm::StringMap<Node>;

/// `node` with its bound names and macros replaced, its computed lists written
/// out, and of each `If` that can be decided only the branch that is taken.
FailureOr<Node> expandMacros(const Node &node, const Bindings &bindings = {});

/// Whether `name` has a meaning that `expandMacros` gives it.
bool isMacroName(StringRef name, MLIRContext *context);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_MACROS_H
