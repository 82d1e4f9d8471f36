//===- OLOps.td - Ops of the ol dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLOPS_TD

include "Dialect/OL/IR/OLBase.td"
include "Dialect/OL/IR/OLInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// An op that defines an operator. Its result prints as `%<name>`.
class OperatorOp<Dialect dialect, string mnemonic, string name,
                 list<Trait> traits = []>
    : Op<dialect, mnemonic, traits # [Pure,
        DeclareOpInterfaceMethods<OL_OperatorOpInterface>,
        DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let results = (outs OL_OperatorType:$result);
  let hasVerifier = 1;
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setName(getResult(), "}] # name # [{");
    }
  }];
}

class OL_OperatorOp<string mnemonic, string name, list<Trait> traits = []>
    : OperatorOp<OL_Dialect, mnemonic, name, traits>;

// An operator without operands.
class OL_LeafOp<string mnemonic, string name, string format,
                list<Trait> traits = []>
    : OL_OperatorOp<mnemonic, name, traits> {
  let assemblyFormat = format # " attr-dict `:` qualified(type($result))";
}

// An operator made from the one operand `$input`.
class OL_UnaryOp<string mnemonic, string name, string format = "",
                 list<Trait> traits = []>
    : OL_OperatorOp<mnemonic, name, traits> {
  let assemblyFormat = format #
      " custom<Factors>($input, type($input), type($result), attr-dict)";
}

// An operator with the meaning and type of its operand `$input`.
class OL_WrapperOp<string mnemonic, string name, string format = "">
    : OL_OperatorOp<mnemonic, name, [AllTypesMatch<["input", "result"]>]> {
  let assemblyFormat =
      format # " $input attr-dict `:` qualified(type($result))";
}

//===----------------------------------------------------------------------===//
// Non-terminals
//===----------------------------------------------------------------------===//

def OL_DFTOp : OL_LeafOp<"dft", "dft", "$size (`root` $root^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "discrete Fourier transform";
  let description = [{
    y[r] = Σ ω(size, root·r·c) · x[c]. `root` is -1 unless given, as in NumPy
    and FFTW; `root 1` is the unscaled inverse.

    ```mlir
    %f = ol.dft 1024 : !ol.op<complex<f64>, 1024 -> 1024>
    ```
  }];
  let arguments = (ins OL_Int:$size, DefaultValuedAttr<OL_Int, "-1">:$root);
}

def OL_MDDFTOp : OL_LeafOp<"mddft", "mddft", "$sizes (`root` $root^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "multi-dimensional discrete Fourier transform";
  let description = [{
    The DFT along each of up to 64 dimensions of a row-major array.

    ```mlir
    %f = ol.mddft [4, 6] : !ol.op<complex<f64>, 24 -> 24>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes,
                       DefaultValuedAttr<OL_Int, "-1">:$root);
  let extraClassDeclaration = "static constexpr size_t maxRank = 64;";
}

def OL_PRDFTOp : OL_LeafOp<"prdft", "prdft", "$sizes",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "discrete Fourier transform of real data";
  let description = [{
    The DFT along each dimension of a real array. Of the n outputs along the
    last one it keeps the first n/2 + 1; the rest are conjugates of those.

    ```mlir
    %f = ol.prdft [8] : !ol.op<f64, 8 -> 5 : complex<f64>>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes);
}

def OL_IPRDFTOp : OL_LeafOp<"iprdft", "iprdft", "$sizes",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "the unscaled inverse of ol.prdft";
  let description = [{
    Transforms the last dimension last, and there ignores the imaginary parts of
    inputs 0 and, for even n, n/2.

    ```mlir
    %f = ol.iprdft [8] : !ol.op<complex<f64>, 5 -> 8 : f64>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes);
}

def OL_TrigOp : OL_LeafOp<"trig", "trig", "$kind $size",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "a cosine, sine, Hartley or Walsh transform";
  let description = [{
    A matrix of plain sines and cosines without weights, as in the specification
    of the same name. `mdct` has 2·size columns and `imdct` 2·size rows; `irdft`
    is the transpose of `rdft`. The elements may be complex too.

    ```mlir
    %f = ol.trig dct2 8 : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_TrigKind:$kind, OL_Int:$size);
  let extraClassDeclaration = [{
    /// The entry in row k and column l.
    Real at(int64_t k, int64_t l);
  }];
}

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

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
  }];
  let arguments = (ins OptionalAttr<OL_ConstantsAttr>:$values,
                       DefaultValuedAttr<OL_Int, "1">:$order,
                       DefaultValuedAttr<OL_Int, "0">:$root,
                       Optional<AnyStaticShapeMemRef>:$array,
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

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Derivations and hardware
//===----------------------------------------------------------------------===//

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
    next, so the buffer holds one strip.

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

//===----------------------------------------------------------------------===//
// Data
//===----------------------------------------------------------------------===//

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
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "applies an operator to tensors or memrefs";
  let description = [{
    Arrays have static shapes and are read as vectors in row-major order. A
    memref that is written overlaps no other operand, except that with
    `in_place` it may begin where the first input does.

    ```mlir
    %y = ol.apply %f(%x) : (tensor<8xf64>) -> tensor<8xf64>
    ol.apply %f(%in) into %out : (memref<8xf64>) -> memref<8xf64>
    ```
  }];
  let arguments = (ins OL_OperatorType:$formula,
                       Variadic<OL_Array>:$inputs,
                       Variadic<AnyMemRef>:$outputs, UnitAttr:$inPlace);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

#endif // SPIRAL_DIALECT_OL_IR_OLOPS_TD
