//===- OLCombinatorOps.td - Formulas from formulas ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLCOMBINATOROPS_TD
#define SPIRAL_DIALECT_OL_IR_OLCOMBINATOROPS_TD

include "Dialect/OL/IR/OLOpBase.td"

def OL_ComposeOp : OL_OperatorOp<"compose", "compose"> {
  let summary = "composition";
  let description = [{
    A·B·...: the last factor acts first. Here and in the other combinators, an
    operand whose sizes differ from the result's states them: `<columns ->
    rows>`, or `<n>` if it is square. A size is followed by its element type if
    that differs too.

    ```mlir
    %c = ol.compose %a, %b : !ol.op<f64, 8 -> 8>
    %d = ol.compose %a<2 -> 8>, %b<8 -> 2> : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins Variadic<OL_OperatorType>:$factors);
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$factors)>];
  let assemblyFormat =
      "custom<Factors>($factors, type($factors), type($result), attr-dict)";
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
}

def OL_TensorOp : OL_OperatorOp<"tensor", "tensor"> {
  let summary = "tensor (Kronecker) product";
  let description = [{
    A ⊗ B replaces each entry a of A by the block a·B. So I(m) ⊗ B applies B to
    m consecutive blocks, and A ⊗ I(m) applies A to m interleaved vectors. An
    operator with several inputs or element types pairs with an identity only.

    ```mlir
    %t = ol.tensor %f<2>, %i<4> : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_OperatorType:$lhs, OL_OperatorType:$rhs);
  let builders = [OpBuilder<(ins "::mlir::Value":$lhs, "::mlir::Value":$rhs)>];
  let assemblyFormat = [{
    custom<Factors>($lhs, $rhs, type($lhs), type($rhs), type($result),
                    attr-dict)
  }];
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
}

def OL_DirectSumOp : OL_OperatorOp<"direct_sum", "direct_sum"> {
  let summary = "direct sum";
  let description = [{
    A ⊕ B ⊕ ...: the block-diagonal matrix of the operands.

    ```mlir
    %s = ol.direct_sum %a<1>, %b<2> : !ol.op<f64, 3 -> 3>
    ```
  }];
  let arguments = (ins Variadic<OL_OperatorType>:$blocks);
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$blocks)>];
  let assemblyFormat =
      "custom<Factors>($blocks, type($blocks), type($result), attr-dict)";
  let hasFolder = 1;
}

def OL_CartesianOp : OL_OperatorOp<"cartesian", "cartesian"> {
  let summary = "Cartesian product";
  let description = [{
    A × B maps (x, y) to (A·x, B·y), where each may be several vectors.

    ```mlir
    %c = ol.cartesian %f<8>, %i<8> : !ol.op<f64, (8, 8) -> (8, 8)>
    ```
  }];
  let arguments = (ins OL_OperatorType:$lhs, OL_OperatorType:$rhs);
  let builders = [OpBuilder<(ins "::mlir::Value":$lhs, "::mlir::Value":$rhs)>];
  let assemblyFormat = [{
    custom<Factors>($lhs, $rhs, type($lhs), type($rhs), type($result),
                    attr-dict)
  }];
}

def OL_FeedOp : OL_UnaryOp<"feed", "feed"> {
  let summary = "makes constants the second input of the factor after it";
  let description = [{
    Maps x to (x, d), where d are the entries of the operand, which is an
    `ol.diagonal` or a product of those. Loop merging moves it to the kernel
    that needs d.

    ```mlir
    %c = ol.feed %d<8> : !ol.op<f64, 8 -> (8, 8)>
    ```
  }];
  let arguments = (ins OL_OperatorType:$input);
  let builders = [OpBuilder<(ins "::mlir::Value":$input)>];
}

// An operator made from `count` instances of the one that its body yields.
class IteratedOp<Dialect dialect, string mnemonic, string name>
    : OperatorOp<dialect, mnemonic, name, [SingleBlock, OL_CountedOpInterface,
        DeclareOpInterfaceMethods<OpAsmOpInterface,
                                  ["getAsmBlockArgumentNames"]>]> {
  let regions = (region SizedRegion<1>:$region);
  let extraClassDeclaration = [{
    ::mlir::Value getVariable() { return getBody()->getArgument(0); }
    ::mlir::Value getYielded() { return getBody()->back().getOperand(0); }
  }];
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setName(getResult(), "}] # name # [{");
    }
    void $cppClass::getAsmBlockArgumentNames(::mlir::Region &region,
        ::mlir::OpAsmSetValueNameFn setName) {
      ::spiral::ol::nameLoopVariable(region, setName);
    }
  }];
}

def OL_IndexedSumOp : IteratedOp<OL_Dialect, "indexed_sum", "indexed_sum"> {
  let summary = "direct sum of blocks that depend on their position";
  let description = [{
    A(0) ⊕ A(1) ⊕ ... ⊕ A(count - 1), where the body yields A(j). With `ranks`,
    rank j of a distributed program computes A(j).

    ```mlir
    %s = ol.indexed_sum %j < 4 {
      %d = ol.diagonal omega(8, -1) at [i, %j] : !ol.op<complex<f64>, 2 -> 2>
      ol.yield %d : !ol.op<complex<f64>, 2 -> 2>
    } : !ol.op<complex<f64>, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$count, UnitAttr:$ranks);
  let assemblyFormat = [{
    (`ranks` $ranks^)? custom<Loop>($count, $region) attr-dict `:` qualified(type($result))
  }];
}

def OL_YieldOp : Op<OL_Dialect, "yield", [Pure, ReturnLike, Terminator]> {
  let summary = "ends the body of a sum";
  let arguments = (ins OL_OperatorType:$value);
  let assemblyFormat = "$value attr-dict `:` qualified(type($value))";
}

def OL_ScaleOp : OL_WrapperOp<"scale", "scale", "custom<Factor>($factor) `,`"> {
  let summary = "an operator times a constant";
  let description = [{
    ```mlir
    %s = ol.scale 1/8, %f : !ol.op<complex<f64>, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$factor, OL_OperatorType:$input);
  let extraClassDeclaration = [{
    const Constant &getConstant() { return getFactor().getValues()[0]; }
  }];
  let hasFolder = 1;
}

def OL_TransposeOp : OL_UnaryOp<"transpose", "transpose"> {
  let summary = "the transposed matrix, not conjugated";
  let arguments = (ins OL_OperatorType:$input);
  let hasFolder = 1;
}

#endif // SPIRAL_DIALECT_OL_IR_OLCOMBINATOROPS_TD
