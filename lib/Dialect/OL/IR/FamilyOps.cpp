//===- FamilyOps.cpp - Formulas of symbolic size --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/FamilyOps.h"

#include "mlir/IR/Builders.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::ol::family;

#define GET_OP_CLASSES
#include "Dialect/OL/IR/FamilyOps.cpp.inc"

static bool isSquare(FamilyType type) {
  return type.getComplexInput() == type.getComplexOutput() &&
         type.getColumns() == type.getRows();
}

bool family::isIdentity(Value formula) {
  auto gather = formula.getDefiningOp<GatherOp>();
  return gather && isSquare(gather.getType()) &&
         gather.getIndex() == position();
}

ArrayRef<StringRef> family::getTransformNames() {
  static constexpr StringRef names[] = {
      "DFT",     "IDFT",    "PRDFT",   "IPRDFT",  "WHT",     "DHT",
      "R2HC",    "HC2R",    "DCT1",    "DCT2",    "DCT3",    "DCT4",
      "DST1",    "DST2",    "DST3",    "DST4",    "REDFT00", "REDFT10",
      "REDFT01", "REDFT11", "RODFT00", "RODFT10", "RODFT01", "RODFT11"};
  return names;
}

FamilyType family::getTransformType(MLIRContext *context, StringRef name,
                                    const Polynomial &size) {
  if (name == "PRDFT")
    return FamilyType::get(context, false, size, true, size / 2 + 1);
  if (name == "IPRDFT")
    return FamilyType::get(context, true, size / 2 + 1, false, size);
  bool isComplex = name == "DFT" || name == "IDFT";
  return FamilyType::get(context, isComplex, size, isComplex, size);
}

/// Checks that the result of `op` has the `expected` type.
static LogicalResult verifyType(Operation *op, FamilyType expected) {
  if (op->getResult(0).getType() == expected)
    return success();
  return op->emitOpError("has the type ")
         << op->getResult(0).getType() << ", but gives " << expected;
}

static LogicalResult verifyDiagonal(Operation *op) {
  const Polynomial &size = familyOf(op->getResult(0)).getColumns();
  return verifyType(op,
                    FamilyType::get(op->getContext(), true, size, true, size));
}

LogicalResult TransformOp::verify() {
  if (!llvm::is_contained(getTransformNames(), getName()))
    return emitOpError("names the unknown transform ") << getNameAttr();
  if ((-getSize()).isNonNegative())
    return emitOpError("needs a positive size");
  return verifyType(*this,
                    getTransformType(getContext(), getName(), getSize()));
}

LogicalResult KernelOp::verify() {
  OperatorType type = getFormula().getType();
  if (!type.isUnary() || type.getModulus())
    return emitOpError("needs one input and one output in floating point");
  Port in = type.getInput(), out = type.getOutput();
  return verifyType(*this, FamilyType::get(getContext(), in.parts() == 2,
                                           in.size.value(), out.parts() == 2,
                                           out.size.value()));
}

LogicalResult GatherOp::verify() {
  if (getType().getComplexInput() && !getType().getComplexOutput())
    return emitOpError("cannot read complex numbers as reals");
  return success();
}

LogicalResult ScatterOp::verify() {
  if (getType().getComplexOutput() && !getType().getComplexInput())
    return emitOpError("cannot write reals as complex numbers");
  return success();
}

LogicalResult RootsOp::verify() {
  if ((-getOrder()).isNonNegative())
    return emitOpError("needs a positive order");
  return verifyDiagonal(*this);
}

LogicalResult TableOp::verify() { return verifyDiagonal(*this); }

LogicalResult SpectrumOp::verify() {
  if (!getTransform().getDefiningOp<TransformOp>() ||
      !getTaps().getDefiningOp<RootsOp>() ||
      getTransform().getType() != getTaps().getType())
    return emitOpError("needs a transform and roots of one type");
  return verifyType(*this, getTaps().getType());
}

LogicalResult ComposeOp::verify() {
  FamilyType a = getLeft().getType(), b = getRight().getType();
  if (a.getComplexInput() != b.getComplexOutput() ||
      a.getColumns() != b.getRows())
    return emitOpError("cannot apply ") << a << " after " << b;
  return verifyType(*this, FamilyType::get(getContext(), b.getComplexInput(),
                                           b.getColumns(), a.getComplexOutput(),
                                           a.getRows()));
}

LogicalResult TensorOp::verify() {
  if (!isIdentity(getLeft()) && !isIdentity(getRight()))
    return emitOpError("needs an identity on one side");
  FamilyType a = getLeft().getType(), b = getRight().getType();
  FamilyType acting = isIdentity(getLeft()) ? b : a;
  return verifyType(*this,
                    FamilyType::get(getContext(), acting.getComplexInput(),
                                    a.getColumns() * b.getColumns(),
                                    acting.getComplexOutput(),
                                    a.getRows() * b.getRows()));
}

LogicalResult AddOp::verify() {
  if (getTerms().empty() || !llvm::all_equal(getTerms().getTypes()))
    return emitOpError("needs terms of one type");
  return verifyType(*this, familyOf(getTerms().front()));
}

LogicalResult SumOp::verify() {
  FamilyType type = getTerm().getType();
  if (getVariable() == positionName || getCount().uses(getVariable()) ||
      type.getColumns().uses(getVariable()) ||
      type.getRows().uses(getVariable()))
    return emitOpError("cannot have the variable ")
           << getVariableAttr() << ", which stands for a position or a size";
  return verifyType(*this, type);
}
