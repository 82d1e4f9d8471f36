//===- OLDataOps.td - Formulas applied to data ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLDATAOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLDATAOPS_TD

include "Dialect/OL/IR/OLOpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def OL_TableOp : Op<OL_Dialect, "table", [Pure]> {
  let summary = "a constant array: a formula applied to a vector of ones";
  let description = [{
    Up to 2^14 entries are computed in `long double` and become constants. A
    larger table, or one marked `lazy`, is filled once at run time, by code made
    from the formula.

    ```mlir
    // The DFT of the entries of the diagonal %d.
    %f = ol.compose %dft, %d : !ol.op<complex<f64>, 8 -> 8>
    %t = ol.table %f : !ol.op<complex<f64>, 8 -> 8> -> memref<8xcomplex<f64>>
    ```
  }];
  let arguments = (ins OL_OperatorType:$formula, UnitAttr:$lazy);
  let results = (outs AnyStaticShapeMemRef:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$formula)>];
  let extraClassDeclaration = [{
    /// Whether it is filled at run time.
    bool isFilled();
  }];
  let assemblyFormat = [{
    (`lazy` $lazy^)? $formula attr-dict `:` qualified(type($formula)) `->`
    type($result)
  }];
  let hasVerifier = 1;
}

defvar OL_Array = AnyTypeOf<[AnyRankedTensor, AnyMemRef]>;

def OL_ApplyOp : Op<OL_Dialect, "apply", [AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface,
                              ["reifyResultShapes"]>]> {
  let summary = "applies an operator to tensors or memrefs";
  let description = [{
    Arrays are read as vectors in row-major order. A memref that is written
    overlaps no other operand, except that with `in_place` it may begin where the
    first input does. Arrays of residues name their prime after `mod`.

    The first `batch` dimensions, and in any case those up to the last dynamic
    one, number independent vectors. All arrays have the same extents there.

    With `split_in` or `split_out`, the complex vector on that side is two
    arrays: its real and its imaginary parts.

    ```mlir
    %y = ol.apply %f(%x) : (tensor<8xf64>) -> tensor<8xf64>
    ol.apply %f(%in) into %out : (memref<8xf64>) -> memref<8xf64>
    %z = ol.apply %g(%r) mod 17 : (tensor<8xi32>) -> tensor<8xi32>
    %rows = ol.apply %f(%a) : (tensor<?x8xf64>) -> tensor<?x8xf64>
    %three = ol.apply %f(%b) batch 1 : (tensor<3x8xf64>) -> tensor<3x8xf64>
    %re, %im = ol.apply %prdft(%x) split_out
        : (tensor<8xf64>) -> (tensor<5xf64>, tensor<5xf64>)
    ```
  }];
  let arguments = (ins OL_OperatorType:$formula,
                       Variadic<OL_Array>:$inputs,
                       Variadic<AnyMemRef>:$outputs, UnitAttr:$inPlace,
                       OptionalAttr<OL_Int>:$batch, UnitAttr:$splitIn,
                       UnitAttr:$splitOut);
  let builders = [
    OpBuilder<(ins "::mlir::TypeRange":$results, "::mlir::Value":$formula,
                   "::mlir::ValueRange":$inputs, "::mlir::ValueRange":$outputs,
                   CArg<"bool", "false">:$inPlace)>
  ];
  let extraClassDeclaration = [{
    /// The memrefs that are written, or the results.
    ::mlir::ValueRange getTargets();
    /// How many leading dimensions number the vectors.
    int64_t getBatchRank();
    /// Whether each port of the operator is one whole array.
    bool isPlain() { return !getSplitIn() && !getSplitOut() && !getBatchRank(); }
    /// The extents of the batch dimensions.
    ::llvm::SmallVector<::mlir::OpFoldResult>
    getBatchSizes(::mlir::OpBuilder &builder);
  }];
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

#endif // SPIRAL_DIALECT_OL_IR_OLDATAOPS_TD
