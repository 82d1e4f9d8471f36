//===- OLBlockOps.td - Building blocks ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLBLOCKOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLBLOCKOPS_TD

include "Dialect/OL/IR/OLOpBase.td"

def OL_IdentityOp : OL_LeafOp<"identity", "I", "$size"> {
  let summary = "the identity I(n)";
  let description = "y[i] = x[i].";
  let arguments = (ins OL_Int:$size);
}

def OL_ReverseOp : OL_LeafOp<"reverse", "J", "$size"> {
  let summary = "the reversal J(n)";
  let description = "y[i] = x[size - 1 - i].";
  let arguments = (ins OL_Int:$size);
}

def OL_ButterflyOp : OL_LeafOp<"butterfly", "F2", ""> {
  let summary = "the butterfly F(2)";
  let description = "(a, b) -> (a + b, a - b).";
}

def OL_StrideOp : OL_LeafOp<"stride", "L", "$size `,` $stride"> {
  let summary = "the stride permutation L(n, k)";
  let description = [{
    Reads its input at stride k, which divides n. L(6, 2) maps (a b c d e f) to
    (a c e b d f).

    ```mlir
    %l = ol.stride 6, 2 : !ol.op<f64, 6 -> 6>
    ```
  }];
  let arguments = (ins OL_Int:$size, OL_Int:$stride);
}

def OL_PermutationOp : OL_LeafOp<"permutation", "P", "$sources"> {
  let summary = "any permutation";
  let description = [{
    y[i] = x[sources[i]].

    ```mlir
    %p = ol.permutation [2, 0, 1] : !ol.op<f64, 3 -> 3>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sources);
}

def OL_GoodMapOp : OL_LeafOp<"good_map", "good",
                             "$outer `,` $inner (`inverse` $inverse^)?"> {
  let summary = "the permutation of the prime-factor algorithm";
  let description = [{
    For coprime k and m, y[a·m + b] = x[(a·m + b·k) mod km]; or with `inverse`,
    the other way round.

    ```mlir
    // (a b c d e f) -> (a c e d f b)
    %p = ol.good_map 2, 3 : !ol.op<f64, 6 -> 6>
    ```
  }];
  let arguments = (ins OL_Int:$outer, OL_Int:$inner, UnitAttr:$inverse);
}

def OL_RaderMapOp : OL_LeafOp<"rader_map", "rader",
                              "$prime `,` $generator (`inverse` $inverse^)?"> {
  let summary = "the permutation of Rader's algorithm";
  let description = [{
    y[0] = x[0] and y[i] = x[g^i mod p], for a prime p below 2^22 and a
    generator g; or with `inverse`, the other way round.

    ```mlir
    // (a b c d e) -> (a c e d b)
    %p = ol.rader_map 5, 2 : !ol.op<f64, 5 -> 5>
    ```
  }];
  let arguments = (ins OL_Int:$prime, OL_Int:$generator, UnitAttr:$inverse);
}

def OL_ZigzagOp : OL_LeafOp<"zigzag", "zigzag", "$size (`inverse` $inverse^)?"> {
  let summary = "reads from both ends in turn";
  let description = [{
    y[2k] = x[k] and y[2k + 1] = x[size - 1 - k]; or with `inverse`, the other
    way round.

    ```mlir
    // (a b c d e) -> (a e b d c)
    %p = ol.zigzag 5 : !ol.op<f64, 5 -> 5>
    ```
  }];
  let arguments = (ins OL_Int:$size, UnitAttr:$inverse);
}

def OL_ExchangeOp : OL_LeafOp<"exchange", "exchange", [{
    $ranks `group` $group `stride` $stride `send` $send `receive` $receive}]> {
  let summary = "the permutation that an all-to-all communication performs";
  let description = [{
    Each of the `ranks` holds an equal block. `group` ranks, `stride` apart,
    exchange among themselves. Each cuts its block into runs of `send` elements
    and deals these to the members in turn; what it receives, it takes from
    them in turn in runs of `receive`. For one group of p ranks and one run of μ
    in each message, that is L(p², p) ⊗ I(μ).

    ```mlir
    // (a b c d | e f g h) -> (a c e g | b d f h)
    %x = ol.exchange 2 group 2 stride 1 send 1 receive 2 : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$ranks, OL_Int:$group, OL_Int:$stride,
                       OL_Int:$send, OL_Int:$receive);
  let extraClassDeclaration = [{
    /// The elements that one rank sends to one other.
    int64_t getMessage() { return rowsOf(*this) / getRanks() / getGroup(); }
  }];
}

def OL_DealOp : OL_LeafOp<"deal", "deal",
                          "$rows `,` $columns `,` $run (`inverse` $inverse^)?"> {
  let summary = "the permutation by which the caller deals data to ranks";
  let description = [{
    I ⊗ L(rows·columns, columns) ⊗ I(run); or with `inverse`, the other way
    round. At either end of a distributed formula it needs no code, as it says
    which elements each rank holds.

    ```mlir
    // (a b c d e f g h) -> (a b e f c d g h)
    %d = ol.deal 2, 2, 2 : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$rows, OL_Int:$columns, OL_Int:$run,
                       UnitAttr:$inverse);
}

def OL_ResizeOp : OL_LeafOp<"resize", "resize", ""> {
  let summary = "pads with zeros, or truncates";
  let description = [{
    The rectangular identity. The loop next to it neither loads the zeros nor
    computes what is cut off.

    ```mlir
    // (a b c) -> (a b c 0 0)
    %p = ol.resize : !ol.op<f64, 3 -> 5>
    ```
  }];
}

def OL_WindowOp : OL_LeafOp<"window", "window",
    "(`cyclic` $cyclic^)? $width `step` $step `from` $start"> {
  let summary = "lists pieces of a vector, which may overlap";
  let description = [{
    y[j·width + l] = x[start + j·step + l]. Beyond its ends x is zero, or if the
    window is `cyclic` it repeats. The loop after it does the copying.

    ```mlir
    // (a b c d) -> (0 a b  b c d)
    %w = ol.window 3 step 2 from -1 : !ol.op<f64, 4 -> 6>
    ```
  }];
  let arguments = (ins OL_Int:$width, OL_Int:$step, OL_Int:$start,
                       UnitAttr:$cyclic);
  let extraClassDeclaration = [{
    /// Where output `position` comes from. That may lie outside the input,
    /// unless the window is cyclic.
    Index getSource(const Index &position);
  }];
}

def OL_ViewOp : OL_LeafOp<"view", "view", ""> {
  let summary = "views n complex numbers as 2n reals, or the reverse";
  let description = [{
    Real and imaginary parts alternate. Between two views, real matrices say
    what is not linear over the complex numbers, such as conjugation.

    ```mlir
    %v = ol.view : !ol.op<complex<f64>, 4 -> 8 : f64>
    ```
  }];
}

def OL_TwiddleOp
    : OL_LeafOp<"twiddle", "T", "$size `,` $block (`root` $root^)?"> {
  let summary = "the twiddle factors T(n, m)";
  let description = [{
    The diagonal with ω(size, root·a·b) at position a·block + b. `block` divides
    `size`.

    ```mlir
    %t = ol.twiddle 8, 4 : !ol.op<complex<f64>, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$size, OL_Int:$block,
                       DefaultValuedAttr<OL_Int, "-1">:$root);
  let extraClassDeclaration = [{
    /// The entry at `position`.
    Table getTable(const Index &position);
  }];
}

def OL_DiagonalOp : OL_OperatorOp<"diagonal", "D", [AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<OL_IndexedOpInterface, ["getDomain"]>]> {
  let summary = "a diagonal matrix";
  let description = [{
    y[i] = d(i) · x[i], where d is an entry of a list or of an `ol.table`, or a
    power of a root of unity. It may depend on the variables of enclosing sums.

    ```mlir
    // d = 1, -1/2
    ol.diagonal [1, -1/2] : !ol.op<f64, 2 -> 2>
    // Entry 2j + i of the list.
    ol.diagonal [1, 2, 3, 4] at [2 * %j + i] : !ol.op<f64, 2 -> 2>
    // Entry i of a table.
    ol.diagonal %t : memref<2xf64> at [i] : !ol.op<f64, 2 -> 2>
    // ω(8, -1) to the product of the indices, i·(2j + 1).
    ol.diagonal omega(8, -1) at [i, 2 * %j + 1] : !ol.op<complex<f64>, 2 -> 2>
    ```

    In the kernel of a `sigma.run`, complex entries may lie in reals of unknown
    number. Two indices then give their real and imaginary parts, and an entry at
    a negative index is 1. In a `pair` loop, the real before each of those must
    hold the real part again, and the negated imaginary part.

    ```mlir
    ol.diagonal %w : memref<?xf64> at [2 * i - 2, 2 * i - 1]
        : !ol.op<complex<f64>, 4 -> 4>
    ```
  }];
  let arguments = (ins OptionalAttr<OL_ConstantsAttr>:$values,
                       DefaultValuedAttr<OL_Int, "1">:$order,
                       DefaultValuedAttr<OL_Int, "0">:$root,
                       Optional<AnyMemRef>:$array,
                       OL_IndicesAttr:$indices, Variadic<Index>:$loops);
  let builders = [
    OpBuilder<(ins "OperatorType":$type, "const Table &":$table,
                   "const IndexScope &":$scope)>
  ];
  let extraClassDeclaration = [{
    /// The entries as a function of the variables of `scope`.
    Table getTable(IndexScope &scope);
  }];
  let assemblyFormat = [{
    `` custom<Entries>($values, $order, $root, $array, type($array), $indices,
                       $loops) attr-dict `:` qualified(type($result))
  }];
}

def OL_MatrixOp : OL_LeafOp<"matrix", "M", "$entries"> {
  let summary = "a dense matrix";
  let description = [{
    y = M·x. The entries are in row-major order, with at most 1024 columns.

    ```mlir
    %m = ol.matrix <[1, 2, 3, 4, 5, 6]> : !ol.op<f64, 3 -> 2>
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$entries);
  let extraClassDeclaration = [{
    static constexpr int64_t maxColumns = 1024;
    const Constant &at(int64_t row, int64_t column);
  }];
  let hasCanonicalizeMethod = 1;
}

def OL_PointwiseOp : OL_LeafOp<"pointwise", "product", "$size"> {
  let summary = "the pointwise product of two vectors";
  let description = [{
    z[i] = x[i] · y[i].

    ```mlir
    %p = ol.pointwise 8 : !ol.op<complex<f64>, (8, 8) -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$size);
}

#endif // SPIRAL_DIALECT_OL_IR_OLBLOCKOPS_TD
