//===- Functions.cpp - Lowering what is not linear ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Functions.h"

#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace spiral;
using namespace spiral::icode;
using arith::CmpFPredicate;

static Value getSplat(ImplicitLocOpBuilder &builder, Type type, double x) {
  TypedAttr scalar = FloatAttr::get(getElementTypeOrSelf(type), x);
  auto vector = dyn_cast<VectorType>(type);
  return arith::ConstantOp::create(
      builder, vector ? DenseElementsAttr::get(vector, scalar) : scalar);
}

/// Numbers that are not negative are ordered like their bits, with NaN last.
static Value getLargerMagnitude(ImplicitLocOpBuilder &builder, Value a,
                                Value b) {
  Type word =
      builder.getIntegerType(getElementTypeOrSelf(a).getIntOrFloatBitWidth());
  auto vector = dyn_cast<VectorType>(a.getType());
  Type bits = vector ? vector.clone(word) : word;
  Value left = arith::BitcastOp::create(builder, bits, a);
  Value right =
      arith::BitcastOp::create(builder, bits, LLVM::FAbsOp::create(builder, b));
  return arith::BitcastOp::create(builder, a.getType(),
                                  arith::MaxSIOp::create(builder, left, right));
}

static Value buildFunction(ImplicitLocOpBuilder &builder, FunctionOp op) {
  using enum ol::ScalarKind;
  OperandRange x = op.getInputs();
  auto splat = [&](double constant) {
    return getSplat(builder, op.getType(), constant);
  };
  auto choose = [&](CmpFPredicate relation, Value a, Value b, Value ifSo,
                    Value ifNot) -> Value {
    return arith::SelectOp::create(
        builder, arith::CmpFOp::create(builder, relation, a, b), ifSo, ifNot);
  };
  auto truth = [&](CmpFPredicate relation) {
    Value one = splat(1);
    return choose(relation, x[0], x[1], one, splat(0));
  };
  // It keeps a NaN in the first operand.
  auto prefer = [&](CmpFPredicate relation) {
    return choose(relation, x[1], x[0], x[1], x[0]);
  };
  switch (op.getKind()) {
  case Div:
    return arith::DivFOp::create(builder, x[0], x[1]);
  case Abs:
    return LLVM::FAbsOp::create(builder, x[0]);
  case Sqrt:
    return LLVM::SqrtOp::create(builder, x[0]);
  case Min:
    return choose(CmpFPredicate::UNO, x[1], x[1], x[1],
                  prefer(CmpFPredicate::OLT));
  case Max:
    return choose(CmpFPredicate::UNO, x[1], x[1], x[1],
                  prefer(CmpFPredicate::OGT));
  case Smaller:
    return prefer(CmpFPredicate::OLT);
  case Larger:
    return prefer(CmpFPredicate::OGT);
  case MaxAbs:
    return getLargerMagnitude(builder, x[0], x[1]);
  case Less:
    return truth(CmpFPredicate::OLT);
  case LessEqual:
    return truth(CmpFPredicate::OLE);
  case Equal:
    return truth(CmpFPredicate::OEQ);
  case Select:
    return choose(CmpFPredicate::UNE, x[0], splat(0), x[1], x[2]);
  default:
    return splat(HUGE_VAL);
  }
}

static LogicalResult lowerFunction(FunctionOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  rewriter.replaceOp(op, buildFunction(builder, op));
  return success();
}

static void setRounding(ImplicitLocOpBuilder &builder, Value mode) {
  LLVM::CallIntrinsicOp::create(
      builder, builder.getStringAttr("llvm.set.rounding"), mode);
}

static LogicalResult lowerRoundUp(RoundUpOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  auto getRounding = [&] {
    return LLVM::CallIntrinsicOp::create(
               builder, builder.getI32Type(),
               builder.getStringAttr("llvm.get.rounding"), ValueRange())
        .getResults();
  };
  constexpr int upwards = 2;
  Value before = getRounding();
  setRounding(builder,
              arith::ConstantIntOp::create(builder, upwards, /*width=*/32));
  Value two =
      arith::SIToFPOp::create(builder, builder.getF64Type(), getRounding());
  rewriter.replaceOp(
      op, {before,
           arith::MulFOp::create(
               builder, two, getSplat(builder, two.getType(), 1.0 / upwards))});
  return success();
}

static LogicalResult lowerRestore(RestoreRoundingOp op,
                                  PatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  setRounding(builder, op.getMode());
  rewriter.eraseOp(op);
  return success();
}

void spiral::populateFunctionPatterns(RewritePatternSet &patterns) {
  patterns.add(lowerFunction).add(lowerRoundUp).add(lowerRestore);
}
