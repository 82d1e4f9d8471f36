//===- Toy.h - A dialect with one op --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXAMPLES_TOY_COMPILER_TOY_H
#define SPIRAL_EXAMPLES_TOY_COMPILER_TOY_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

namespace toy {

/// The DFT of each row of a tensor of complex numbers:
///   %y = "toy.fft"(%x) : (tensor<?x6xcomplex<f64>>) ->
///   tensor<?x6xcomplex<f64>>
struct FFTOp
    : mlir::Op<FFTOp, mlir::OpTrait::OneOperand, mlir::OpTrait::OneResult,
               mlir::OpTrait::OneTypedResult<mlir::RankedTensorType>::Impl,
               mlir::OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FFTOp)
  using Op::Op;

  static llvm::StringRef getOperationName() { return "toy.fft"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }

  mlir::LogicalResult verify() {
    auto type = llvm::dyn_cast<mlir::RankedTensorType>(getOperand().getType());
    if (!type || type.getRank() == 0 || type.getShape().back() < 1 ||
        type.getElementType() !=
            mlir::ComplexType::get(mlir::Float64Type::get(getContext())))
      return emitOpError("needs rows of complex<f64> with a static length");
    return mlir::success();
  }
};

struct ToyDialect : mlir::Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)

  explicit ToyDialect(mlir::MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<ToyDialect>()) {
    addOperations<FFTOp>();
  }
  static llvm::StringRef getDialectNamespace() { return "toy"; }
};

} // namespace toy

#endif // SPIRAL_EXAMPLES_TOY_COMPILER_TOY_H
