//===- Residues.cpp - Modular arithmetic on words -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two residues add up within a word, and words wrap around. So of r and r - P,
// or of r and r + P, the residue is the smaller as an unsigned number.
//
//===----------------------------------------------------------------------===//

#include "Residues.h"

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace spiral;
using namespace spiral::icode;

namespace {
struct Words {
  Value constant(uint64_t word) {
    return createScalarOrSplatConstant(builder, op.getLoc(),
                                       op->getResult(0).getType(),
                                       APInt(getWordBits(op.getPrime()), word));
  }
  template <typename Op>
  Value apply(Value a, Value b) {
    return Op::create(builder, op.getLoc(), a, b);
  }
  Value low(Value a, Value b) { return apply<arith::MulIOp>(a, b); }
  Value high(Value a, Value b) {
    return arith::MulUIExtendedOp::create(builder, op.getLoc(), a, b).getHigh();
  }
  /// The residue of r, which `Op` with the prime may bring into range.
  template <typename Op>
  Value correct(Value r) {
    return apply<arith::MinUIOp>(r, apply<Op>(r, prime));
  }
  Value subtract(Value a, Value b) {
    return correct<arith::AddIOp>(apply<arith::SubIOp>(a, b));
  }

  OpBuilder &builder;
  ModularOpInterface op;
  Value prime = constant(op.getPrime());
};
} // namespace

static Value lower(ModAddOp op, Words words) {
  return words.correct<arith::SubIOp>(
      words.apply<arith::AddIOp>(op.getLhs(), op.getRhs()));
}

static Value lower(ModSubOp op, Words words) {
  return words.subtract(op.getLhs(), op.getRhs());
}

/// The high word of a·quotient is at most 1 below ⌊a·w / P⌋.
static Value lower(ModScaleOp op, Words words) {
  Value multiple =
      words.low(words.high(op.getLhs(), op.getQuotient()), words.prime);
  return words.correct<arith::SubIOp>(words.apply<arith::SubIOp>(
      words.low(op.getLhs(), op.getRhs()), multiple));
}

/// With m = a·b/P in words, the low words of a·b and m·P cancel.
static Value lower(ModMulOp op, Words words) {
  Value product = words.low(op.getLhs(), op.getRhs());
  Value m = words.low(product, words.constant(invertInWords(op.getPrime())));
  Value high = words.high(op.getLhs(), op.getRhs());
  return words.subtract(high, words.high(m, words.prime));
}

template <typename Op>
static LogicalResult replace(Op op, PatternRewriter &rewriter) {
  rewriter.replaceOp(op, lower(op, {rewriter, op}));
  return success();
}

void spiral::populateResiduePatterns(RewritePatternSet &patterns) {
  patterns.add(replace<ModAddOp>)
      .add(replace<ModSubOp>)
      .add(replace<ModScaleOp>)
      .add(replace<ModMulOp>);
}
