//===- FamilyOps.h - Formulas of symbolic size ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_FAMILYOPS_H
#define SPIRAL_DIALECT_OL_IR_FAMILYOPS_H

#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "Dialect/OL/IR/FamilyOps.h.inc"

namespace spiral::ol::family {

/// The symbol for the position in a vector.
constexpr StringRef positionName = "i";
inline Polynomial position() { return Polynomial::symbol(positionName); }

inline FamilyType familyOf(Value formula) {
  return cast<FamilyType>(formula.getType());
}

/// Whether `formula` is the gather of all elements in their order.
bool isIdentity(Value formula);

/// The names that `ol.family.transform` takes.
ArrayRef<StringRef> getTransformNames();

/// The type of one of those transforms.
FamilyType getTransformType(MLIRContext *context, StringRef name,
                            const Polynomial &size);

ParseResult parsePolynomial(AsmParser &parser, PolynomialAttr &result);
void printPolynomial(AsmPrinter &printer, Operation *, PolynomialAttr x);

} // namespace spiral::ol::family

#endif // SPIRAL_DIALECT_OL_IR_FAMILYOPS_H
