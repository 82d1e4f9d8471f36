//===- RewriteChecker.cpp - Finding a wrong rule --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/RewriteChecker.h"

#include "Dialect/OL/IR/Traversal.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;

/// Far above the rounding errors of `long double`.
constexpr double tolerance = 1e-12;

/// The most elements on which a rewrite of `left` is evaluated.
static int64_t getLimit(Operation *left) {
  // These take quadratic time, except where an expansion can stand in.
  bool isQuadratic =
      !isa<NonTerminalOpInterface>(left) &&
      containsOp(left->getResult(0),
                 llvm::IsaPred<NonTerminalOpInterface, TransposeOp>);
  return isQuadratic ? 1 << 10 : 1 << 20;
}

static std::string describe(Operation *left) {
  if (auto transform = dyn_cast<NonTerminalOpInterface>(left))
    return transform.describe();
  Value formula = left->getResult(0);
  return llvm::formatv(
      "{0} of {1}, {2} -> {3}", left->getName().getStringRef(),
      left->getOperand(0).getDefiningOp()->getName().getStringRef(),
      columnsOf(formula), rowsOf(formula));
}

static double measureDistance(Operation *left, Value right) {
  Value formula = left->getResult(0);
  Signals x = makeRandomInputs(typeOf(formula), /*seed=*/0);
  Signal actual = Evaluation().apply(right, x)[0];
  if (!isa<NonTerminalOpInterface>(left))
    return relativeError(actual, Evaluation().apply(formula, std::move(x))[0]);
  Evaluation reference;
  reference.definitionBudget = 1 << 22;
  return relativeError(
      actual, reference.applyExpansion(right, formula, std::move(x))[0]);
}

LogicalResult RewriteChecker::check(StringRef rule, Operation *left,
                                    Value right) {
  if (foundFault)
    return failure();
  Value formula = left->getResult(0);
  int64_t size = std::max(rowsOf(formula), columnsOf(formula));
  if (size > getLimit(left)) {
    emitWarning(left->getLoc(), "rule '")
        << rule << "' is not checked on " << size << " elements";
    return success();
  }
  if (right.getType() == formula.getType() &&
      measureDistance(left, right) <= tolerance)
    return success();
  foundFault = true;
  return emitError(left->getLoc(), "rule '")
         << rule << "' changes the meaning of " << describe(left);
}
