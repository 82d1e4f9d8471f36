//===- Parser.h - The syntax of specifications ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_PARSER_H
#define SPIRAL_LIB_TARGET_SPL_PARSER_H

#include "Algebra/Constant.h"
#include "Support/LLVM.h"

#include "mlir/IR/Location.h"

namespace llvm {
class MemoryBuffer;
class SourceMgr;
} // namespace llvm

namespace spiral::spl {

/// Numbers and formulas share one syntax; their meanings tell them apart.
struct Node {
  enum Kind : uint8_t {
    Number,
    Name,
    /// name(operands...), or one of the operators % == != < <= > >= and or not
    Call,
    /// [operands...]
    List,
    /// [operands[0] for name in operands[1] if operands[2]]
    Comprehension,
    Sum,
    Product,
    Power,
    Negation,
    /// The operand of a `/` in a product.
    Reciprocal,
  };

  Kind kind;
  LocationAttr loc;
  StringRef name;
  Constant number;
  std::vector<Node> operands;
};

/// Parses the main buffer of `source`, which must outlive the result.
FailureOr<Node> parse(const llvm::SourceMgr &source, MLIRContext *context);

/// The same for several, separated by commas.
FailureOr<std::vector<Node>> parseList(const llvm::SourceMgr &source,
                                       MLIRContext *context);

/// kind [label:] head {for variable in list} [if guard] = body;
struct Statement {
  enum Kind : uint8_t { Transform, Let, Rule };

  Kind kind;
  /// A rule's name, and the call or name that is defined or rewritten.
  Node label, head;
  std::vector<std::pair<Node, Node>> choices;
  std::optional<Node> guard;
  Node body;
};

/// Parses a rule file, whose `text` must outlive the result.
FailureOr<std::vector<Statement>>
parseStatements(const llvm::MemoryBuffer &text, MLIRContext *context);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_PARSER_H
