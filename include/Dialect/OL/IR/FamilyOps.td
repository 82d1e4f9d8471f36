//===- FamilyOps.td - Formulas of symbolic size ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_FAMILYOPS_TD
#define SPIRAL_DIALECT_OL_IR_FAMILYOPS_TD

include "Dialect/OL/IR/OLBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def OL_Polynomial : Attr<OL_PolynomialAttr.predicate, "polynomial"> {
  let storageType = "::spiral::ol::PolynomialAttr";
  let returnType = "::spiral::Polynomial";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall =
      "::spiral::ol::PolynomialAttr::get($_builder.getContext(), $0)";
}

class FamilyOp<string mnemonic, string format>
    : Op<OL_Dialect, "family." # mnemonic, [Pure]> {
  let cppNamespace = "::spiral::ol::family";
  let results = (outs OL_FamilyType:$result);
  let assemblyFormat = format;
  let hasVerifier = 1;
}

class FamilyLeafOp<string mnemonic, string format>
    : FamilyOp<mnemonic, format # " attr-dict `:` qualified(type($result))">;

class FamilyNodeOp<string mnemonic, string format>
    : FamilyOp<mnemonic, format # " attr-dict `:` functional-type(operands, results)">;

def Family_TransformOp : FamilyLeafOp<"transform", "$name custom<Polynomial>($size)"> {
  let summary = "a named transform of symbolic size";
  let description = [{
    The name is one of those that `spiral-compile --library` takes, with `IDFT`
    for `DFT(n, 1)`.

    ```mlir
    %f = ol.family.transform "DFT" k * m : !ol.family<complex k * m -> complex k * m>
    ```
  }];
  let arguments = (ins StrAttr:$name, OL_Polynomial:$size);
}

def Family_KernelOp : FamilyNodeOp<"kernel", "$formula"> {
  let summary = "a formula of constant size";
  let arguments = (ins OL_OperatorType:$formula);
}

class FamilyMoveOp<string mnemonic>
    : FamilyLeafOp<mnemonic, "`[` custom<Polynomial>($index) `]`"> {
  let arguments = (ins OL_Polynomial:$index);
}

def Family_GatherOp : FamilyMoveOp<"gather"> {
  let summary = "y[i] = x[f(i)]";
  let description = [{
    So `[i]` is the identity. Reals may be gathered as complex numbers, whose
    imaginary part is then x[f(i) + 1].

    ```mlir
    // L(k·m, k)
    %l = ol.family.gather [k * (i mod m) + i floordiv m]
        : !ol.family<complex k * m -> complex k * m>
    ```
  }];
}

def Family_ScatterOp : FamilyMoveOp<"scatter"> {
  let summary = "y[f(i)] = x[i], the transpose of a gather";
}

def Family_RootsOp : FamilyLeafOp<"roots", [{
    custom<Polynomial>($order) `at` `[` custom<Polynomial>($u) `,` custom<Polynomial>($v) `]`
    (`mean` $mean^)? (`from` $from^)?}]> {
  let summary = "a diagonal of roots of unity";
  let description = [{
    Entry i is w = exp(2πi·u·v/order), or with `mean` (1 + w)/2. The entries
    before `from` are 1.

    ```mlir
    // T(k·m, m)
    %t = ol.family.roots k * m at [i floordiv m, -(i mod m)]
        : !ol.family<complex k * m -> complex k * m>
    ```
  }];
  let arguments = (ins OL_Polynomial:$order, OL_Polynomial:$u, OL_Polynomial:$v,
                       UnitAttr:$mean, DefaultValuedAttr<I64Attr, "0">:$from);
}

def Family_SpectrumOp : FamilyNodeOp<"spectrum", "$transform `of` $taps"> {
  let summary = "a diagonal of transformed roots";
  let description = [{
    The entries are an `ol.family.transform` of those of an `ol.family.roots`,
    divided by their number.
  }];
  let arguments = (ins OL_FamilyType:$transform, OL_FamilyType:$taps);
}

def Family_TableOp : FamilyLeafOp<"table", "(`from` $from^)?"> {
  let summary = "any diagonal";
  let description = [{
    A step gets its entries from its caller. Those before `from` are 1.
  }];
  let arguments = (ins DefaultValuedAttr<I64Attr, "0">:$from);
}

def Family_ComposeOp : FamilyNodeOp<"compose", "$left `,` $right"> {
  let summary = "A · B, which applies B first";
  let arguments = (ins OL_FamilyType:$left, OL_FamilyType:$right);
}

def Family_TensorOp : FamilyNodeOp<"tensor", "$left `,` $right"> {
  let summary = "A ⊗ B, of which one is an identity";
  let arguments = (ins OL_FamilyType:$left, OL_FamilyType:$right);
}

def Family_AddOp : FamilyNodeOp<"add", "$terms"> {
  let summary = "A + B + ...";
  let description = [{
    Each output comes from one term, unless several give it the same value.
  }];
  let arguments = (ins Variadic<OL_FamilyType>:$terms);
}

def Family_SumOp : FamilyNodeOp<"sum", "$variable `<` custom<Polynomial>($count) `of` $term"> {
  let summary = "an iterative sum";
  let description = [{
    The sum of `term` for each value of a symbol from 0 to count - 1, with
    outputs as in `ol.family.add`. The count may be zero.
  }];
  let arguments = (ins StrAttr:$variable, OL_Polynomial:$count, OL_FamilyType:$term);
}

#endif // SPIRAL_DIALECT_OL_IR_FAMILYOPS_TD
