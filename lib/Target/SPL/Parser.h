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
class SourceMgr;
} // namespace llvm

namespace spiral::spl {

/// Numbers and formulas share one syntax; their meanings tell them apart.
struct Node {
  enum Kind : uint8_t {
    Number,
    Name,
    /// name(operands...)
    Call,
    /// [operands...]
    List,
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

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_PARSER_H
