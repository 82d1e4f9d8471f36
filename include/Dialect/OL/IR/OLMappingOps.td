//===- OLMappingOps.td - Derivations and hardware -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLMAPPINGOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLMAPPINGOPS_TD

include "Dialect/OL/IR/OLOpBase.td"

def OL_Tags : TypedArrayAttrBase<OL_TagAttrInterface, "list of tags">;

def OL_PinOp : OL_WrapperOp<"pin", "pin", "$tree"> {
  let summary = "a non-terminal with the rule tree to expand it by";
  let description = [{
    ```mlir
    %p = ol.pin <dit<2, 2>(butterfly, butterfly)> %f
        : !ol.op<complex<f64>, 4 -> 4>
    ```
  }];
  let arguments = (ins OL_RuleTreeAttr:$tree, OL_OperatorType:$input);
}

def OL_DerivedOp : OL_OperatorOp<"derived", "derived",
    [AllTypesMatch<["input", "source", "result"]>]> {
  let summary = "an expanded formula that remembers its origin";
  let description = [{
    Computes `input`, which `tree` derived from the non-terminal `source`. A
    tree chosen for `time` or `flops` is chosen again when a tag arrives; one
    chosen by the `user` is kept. After `for` come the tags that it has met.

    ```mlir
    %d = ol.derived %f2 from %dft by time <butterfly>
        : !ol.op<complex<f64>, 2 -> 2>
    ```
  }];
  let arguments = (ins OL_OperatorType:$input, OL_OperatorType:$source,
                       OL_ChosenBy:$chosenBy, OL_RuleTreeAttr:$tree,
                       OptionalAttr<OL_Tags>:$tags);
  let assemblyFormat = [{
    $input `from` $source `by` $chosenBy $tree (`for` $tags^)? attr-dict `:`
    qualified(type($result))
  }];
}

def OL_TaggedOp : OL_WrapperOp<"tagged", "tagged", "$tags"> {
  let summary = "a formula that is still to be fitted to hardware";
  let description = [{
    Tag rules push the tags down until only constructs that suit the hardware
    remain. The tags are listed outermost first.

    ```mlir
    %t = ol.tagged [#ol.vec<8>] %f : !ol.op<complex<f64>, 64 -> 64>
    ```
  }];
  let arguments = (ins OL_Tags:$tags, OL_OperatorType:$input);
}

def OL_UnrolledOp : OL_WrapperOp<"unrolled", "unrolled"> {
  let summary = "a formula that becomes straight-line code";
  let description = "The operator has at most 1024 rows and columns.";
  let arguments = (ins OL_OperatorType:$input);
  let extraClassDeclaration = "static constexpr int64_t maxSize = 1024;";
}

def OL_IsolatedOp : OL_WrapperOp<"isolated", "isolated"> {
  let summary = "a formula that is one stage of a product";
  let description = [{
    Its permutations do not merge into its neighbours' loops, and in A ⊗ I(m) it
    finishes one vector of columns before it begins the next.
  }];
  let arguments = (ins OL_OperatorType:$input);
}

def OL_BufferedOp : OL_WrapperOp<"buffered", "buffered", "$width `,`"> {
  let summary = "a stage that keeps its intermediate vectors in a buffer";
  let description = [{
    Only its first pass reads the input, and only its last writes the output.
    In A ⊗ I(m) it finishes a strip of `width` columns before it begins the
    next, so the buffer holds one strip. On a GPU the stage is one launch,
    and the buffer is shared memory.

    ```mlir
    %b = ol.buffered 16, %f : !ol.op<complex<f64>, 1024 -> 1024>
    ```
  }];
  let arguments = (ins OL_Int:$width, OL_OperatorType:$input);
}

def OL_ParallelOp : OL_WrapperOp<"parallel", "parallel",
                                 "$threads `,` $line `,`"> {
  let summary = "a formula whose outermost loop threads share";
  let description = [{
    Each of p `threads` takes consecutive blocks of I(m) ⊗ A or of an indexed
    sum, or consecutive columns of A ⊗ I(m). Where p divides m, that is

        I(p) ⊗ (I(m/p) ⊗ A)
        (L(kp, k) ⊗ I(m/p))·(I(p) ⊗ (A(k) ⊗ I(m/p)))·(L(kp, p) ⊗ I(m/p))

    with one block of I(p) in each thread. A permutation or diagonal has this
    effect on the loop that copies it, if it merges into no other. A cache line
    holds `line` elements.

    ```mlir
    %p = ol.parallel 2, 4, %t : !ol.op<complex<f64>, 1024 -> 1024>
    ```
  }];
  let arguments = (ins OL_Int:$threads, OL_Int:$line, OL_OperatorType:$input);
}

def OL_VectorTensorOp : OL_UnaryOp<"vector_tensor", "vector", "$lanes `,`"> {
  let summary = "A ⊗ I(m), computed by the code of A on SIMD vectors";
  let description = [{
    m follows from the type, and is usually the number of lanes. If that does
    not divide m, the last vector is masked.

    ```mlir
    %v = ol.vector_tensor 8, %f<2> : !ol.op<complex<f64>, 16 -> 16>
    ```
  }];
  let arguments = (ins OL_Int:$lanes, OL_OperatorType:$input);
  let extraClassDeclaration = [{
    int64_t getCount() { return rowsOf(*this) / rowsOf(getInput()); }
  }];
}

def OL_SimdOp : OL_WrapperOp<"simd", "simd", "$lanes `,`"> {
  let summary = "a formula that is done on whole vectors as it stands";
  let description = [{
    A diagonal becomes lane-wise products, and L(ν², ν) a transposition in
    registers. An indexed sum of kernels has one of them in each lane.

    ```mlir
    %s = ol.simd 4, %l : !ol.op<f64, 16 -> 16>
    ```
  }];
  let arguments = (ins OL_Int:$lanes, OL_OperatorType:$input);
}

def OL_StreamedOp : OL_WrapperOp<"streamed", "streamed", "$tag"> {
  let summary = "a formula that is one unit of streaming hardware";
  let description = [{
    A permutation becomes RAM banks between switches, a diagonal becomes ROMs
    and multipliers, and anything else is a kernel of adders. In I(m) ⊗ A, the
    unit for A serves the m blocks in turn, or is copied if several arrive at once.

    ```mlir
    %s = ol.streamed <4> %l : !ol.op<complex<f64>, 64 -> 64>
    ```
  }];
  let arguments = (ins OL_StreamAttr:$tag, OL_OperatorType:$input);
}

#endif // SPIRAL_DIALECT_OL_IR_OLMAPPINGOPS_TD
