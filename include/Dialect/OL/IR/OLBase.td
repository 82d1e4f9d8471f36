//===- OLBase.td - The ol dialect, its type and attributes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLBASE_TD
#define SPIRAL_DIALECT_OL_IR_OLBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def OL_Dialect : Dialect {
  let name = "ol";
  let cppNamespace = "::spiral::ol";
  let summary = "The operator language: what is computed";
  let description = [{
    A value of type `!ol.op` is an operator on vectors, so a formula is a
    point-free graph of ops. `ol.apply` connects a formula to data.

    Throughout, ω(n, k) is exp(2πi·k/n), indices count from zero, and nothing
    is normalised.

    The module attribute `ol.version` gives the version of the syntax and rule
    trees of all three dialects that a stored file uses. It is 1 if absent.
    `ol.metric` marks a file whose formulas are final, and gives the metric that
    they were derived for. `ol.settings` on a function holds an
    `#ol.settings` for the code in it, and `ol.lanes` the most SIMD lanes that this may use. `ol.mpi`
    on a function holds the `#ol.mpi` tag that its kernel is compiled for. Once
    it is the program of one rank, `ol.held` says which element of the whole
    output and input rank j0 holds at position i. `ol.fixed` on a function holds
    the `#ol.fixed` numbers of its hardware and of the model of that. With
    `ol.interval`, its kernel computes with intervals. `ol.status` marks the
    argument of one real that a kernel returns as its status.
  }];
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral versionName = "ol.version";
    static constexpr ::llvm::StringLiteral metricName = "ol.metric";
    static constexpr ::llvm::StringLiteral settingsName = "ol.settings";
    static constexpr ::llvm::StringLiteral lanesName = "ol.lanes";
    static constexpr ::llvm::StringLiteral mpiName = "ol.mpi";
    static constexpr ::llvm::StringLiteral heldName = "ol.held";
    static constexpr ::llvm::StringLiteral fixedName = "ol.fixed";
    static constexpr ::llvm::StringLiteral intervalName = "ol.interval";
    static constexpr ::llvm::StringLiteral statusName = "ol.status";
    static constexpr int64_t version = 1;
  }];
  let hasOperationAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

def OL_ModType : TypeDef<OL_Dialect, "Mod"> {
  let mnemonic = "mod";
  let summary = "residues modulo a prime";
  let description = [{
    The integers modulo an odd prime P below 2^62, as the elements of an
    operator. Arrays hold them from 0 to P - 1, in `i32` if P is below 2^31 and
    otherwise in `i64`. ω(n, 1) is g^((P - 1)/n) for the least generator g, and
    exists if n divides P - 1. A constant is a fraction times such a root.

    ```mlir
    !ol.op<!ol.mod<257>, 16 -> 16>
    ```
  }];
  let parameters = (ins "int64_t":$prime);
  let assemblyFormat = "`<` $prime `>`";
  let genVerifyDecl = 1;
}

def OL_OperatorType : TypeDef<OL_Dialect, "Operator"> {
  let mnemonic = "op";
  let summary = "operator";
  let description = [{
    An operator with input and output ports. Each port is a vector of 1 to 2^39
    elements of type `f32`, `f64`, a `complex` of those, or `!ol.mod`. The leading
    element type holds for every port that names no other.

    ```mlir
    !ol.op<complex<f64>, 8 -> 8>
    !ol.op<f32, (8, 8) -> 8>
    !ol.op<f64, 8 -> 5 : complex<f64>>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Port">:$inputs,
                        ArrayRefParameter<"Port">:$outputs);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$element,
                                        "Size":$columns, "Size":$rows), [{
      return $_get(element.getContext(), Port{element, columns},
                   Port{element, rows});
    }]>,
    TypeBuilderWithInferredContext<(ins "Port":$input, "Port":$output), [{
      return $_get(input.element.getContext(), input, output);
    }]>
  ];
  let extraClassDeclaration = [{
    /// The first input and the first output.
    Port getInput() const { return getInputs().front(); }
    Port getOutput() const { return getOutputs().front(); }
    /// The element type and size of the first input, and the first output's.
    ::mlir::Type getElementType() const { return getInputs().front().element; }
    Size getColumns() const { return getInputs().front().size; }
    Size getRows() const { return getOutputs().front().size; }

    bool isComplex() const;
    /// The type of the elements' real parts, which for residues is their own.
    ::mlir::Type getBaseType() const;
    /// What holds one of those in memory, and its width.
    ::mlir::Type getRealType() const;
    unsigned getRealBits() const { return getRealType().getIntOrFloatBitWidth(); }
    /// The prime of residues, or else 0.
    int64_t getModulus() const;
    /// Whether the elements are complex, or residues with roots of this order.
    bool hasRoots(int64_t order) const;
    /// Whether the inputs are alike, and there is one output of their
    /// precision. Only such operators merge into sums.
    bool isRepeatable() const;
    /// Whether the type is repeatable and has one input.
    bool isUnary() const { return isRepeatable() && getInputs().size() == 1; }
    /// Whether the type is repeatable and all ports have one element type.
    bool isUniform() const;
    /// Whether the type is uniform and has one input.
    bool isMatrix() const { return isUniform() && getInputs().size() == 1; }
    /// This type with new sizes for all its inputs and for all its outputs.
    OperatorType withSizes(Size columns, Size rows) const;
    /// The type of so many such operators side by side.
    OperatorType repeated(Size count) const;
    /// The type of an operator that maps these inputs to `outputs`.
    OperatorType withOutputs(::llvm::ArrayRef<Port> outputs) const;
  }];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def OL_FamilyType : TypeDef<OL_Dialect, "Family"> {
  let mnemonic = "family";
  let summary = "operator of symbolic size";
  let description = [{
    An operator for each value of some symbols, whose sizes are polynomials in
    them. Its elements are `real` or `complex`, of any precision.

    ```mlir
    !ol.family<complex k * m -> complex k * m>
    !ol.family<real n -> complex (n floordiv 2) + 1>
    ```
  }];
  let parameters = (ins "bool":$complexInput, "::spiral::Polynomial":$columns,
                        "bool":$complexOutput, "::spiral::Polynomial":$rows);
  let hasCustomAssemblyFormat = 1;
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

class OL_Attr<string name, string attrMnemonic, list<Trait> traits = []>
    : AttrDef<OL_Dialect, name, traits> {
  let mnemonic = attrMnemonic;
}

def OL_ConstantsAttr : OL_Attr<"Constants", "constants"> {
  let summary = "a list of exact constants";
  let description = [{
    A real constant is a product or quotient of integers, floating-point
    literals, `sqrt(n)` and `cospi(a/b)`, which is cos(π·a/b). A complex
    constant is a pair.

    ```mlir
    #ol.constants<[1, -1/3, 0.25, (1/2 * sqrt(2), cospi(1/8))]>
    ```
  }];
  let parameters = (ins "::spiral::Constants":$values);
  let assemblyFormat = "`<` custom<ConstantList>($values) `>`";
}

def OL_PolynomialAttr : OL_Attr<"Polynomial", "polynomial"> {
  let summary = "an integer polynomial in symbols";
  let description = [{
    Any name is a symbol. `floordiv` and `mod` bind like `*`, and divide by
    something positive. `power(e, p)` is g^e mod p, for the least generator g of
    the prime p. Multiplied out, it has at most 64 terms of 8 factors, and
    coefficients up to 2^24.

    ```mlir
    #ol.polynomial<k * (i mod m) + i floordiv m>
    ```
  }];
  let parameters = (ins "::spiral::Polynomial":$value);
  let hasCustomAssemblyFormat = 1;
}

def OL_IndicesAttr : OL_Attr<"Indices", "indices"> {
  let summary = "a list of index functions";
  let description = [{
    Sums of multiples of `i`, the position in a vector; `part`, which is 1 for
    an imaginary part; and `j0`, `j1`, ..., the op's loop operands. `floordiv`
    and `mod` take a constant, and the factors of a product are not negative.
    `table[...](x)` looks `x` up. `pow[g, p](x)` is g^x mod p for x from 1 to
    p - 1, and 0 for 0; `log[g, p](x)` is its inverse. Ops print their loop
    operands in place of `j0`, `j1`, ....

    ```mlir
    #ol.indices<[4 * (i mod 2) + i floordiv 2 + 8 * j0, table[2, 0, 1](i)]>
    ```
  }];
  let parameters = (ins "::llvm::SmallVector<::spiral::Index, 2>":$indices);
  let hasCustomAssemblyFormat = 1;
}

def OL_TagAttrInterface : AttrInterface<"TagAttr"> {
  let cppNamespace = "::spiral::ol";
  let description = "A hardware constraint on a formula.";
  let methods = [
    InterfaceMethod<"Tags nest by ascending depth, the machine first and its "
                    "vector lanes last.", "unsigned", "getDepth">
  ];
}

def OL_Transposed : I32EnumAttr<"Transposed", "which array is left in columns", [
    I32EnumAttrCase<"None", 0, "none">,
    I32EnumAttrCase<"In", 1, "in">,
    I32EnumAttrCase<"Out", 2, "out">]> {
  let cppNamespace = "::spiral::ol";
}

def OL_StreamAttr : OL_Attr<"Stream", "stream", [OL_TagAttrInterface]> {
  let summary = "the tag stream(w)";
  let description = [{
    Asks for hardware through which a vector passes w elements at a time, for w
    up to 4096. No other tag applies beside it.

    ```mlir
    #ol.stream<4>
    #ol.stream<2, radix = 2, iterative = true>
    ```
  }];
  let parameters = (ins "int64_t":$width,
      DefaultValuedParameter<"int64_t", "4",
          "the largest kernel that a transform is broken into, up to 64">:$radix,
      DefaultValuedParameter<"bool", "false",
          "whether equal stages fold into one">:$iterative);
  let assemblyFormat = "`<` $width (`,` struct($radix, $iterative)^)? `>`";
  let extraClassDeclaration = [{
    static constexpr int64_t maxWidth = 4096, maxKernel = 64, defaultRadix = 4;
    unsigned getDepth() const { return 5; }
  }];
  let genVerifyDecl = 1;
}

def OL_MpiAttr : OL_Attr<"Mpi", "mpi", [OL_TagAttrInterface]> {
  let summary = "the tag mpi(p)";
  let description = [{
    Asks for code on up to 2^20 ranks that share no memory. Each holds an equal
    block of every vector.

    ```mlir
    #ol.mpi<4>
    #ol.mpi<6, columns = 3, transposed = out>
    ```
  }];
  let parameters = (ins "int64_t":$ranks,
      DefaultValuedParameter<"int64_t", "1",
          "of the grid of ranks; with more than one, they hold pencils">:$columns,
      DefaultValuedParameter<"Transposed", "Transposed::None",
          "the array that is spared its exchanges">:$transposed);
  let assemblyFormat = "`<` $ranks (`,` struct($columns, $transposed)^)? `>`";
  let extraClassDeclaration = [{
    static constexpr int64_t maxRanks = 1 << 20;
    unsigned getDepth() const { return 10; }
  }];
  let genVerifyDecl = 1;
}

def OL_GpuAttr : OL_Attr<"Gpu", "gpu", [OL_TagAttrInterface]> {
  let summary = "the tag gpu(c, μ)";
  let description = [{
    Asks for few launches of thread blocks, each of which finishes up to c bytes
    in shared memory, and moves at least μ consecutive elements at a time.

    ```mlir
    #ol.gpu<49152, 8>
    ```
  }];
  let parameters = (ins "int64_t":$bytes, "int64_t":$run);
  let assemblyFormat = "`<` $bytes `,` $run `>`";
  let extraClassDeclaration = [{
    unsigned getDepth() const { return 20; }
  }];
  let genVerifyDecl = 1;
}

def OL_BlockAttr : OL_Attr<"Block", "block", [OL_TagAttrInterface]> {
  let summary = "the tag block";
  let description = [{
    Asks for code within one thread block: few passes over shared memory, of
    kernels that fit the registers of a thread.
  }];
  let extraClassDeclaration = [{
    unsigned getDepth() const { return 30; }
  }];
}

def OL_SmpAttr : OL_Attr<"Smp", "smp", [OL_TagAttrInterface]> {
  let summary = "the tag smp(p, μ)";
  let description = [{
    Asks for code on p threads, up to 1024, whose cache lines hold μ elements.

    ```mlir
    #ol.smp<2, 4>
    ```
  }];
  let parameters = (ins "int64_t":$threads, "int64_t":$line);
  let assemblyFormat = "`<` $threads `,` $line `>`";
  let extraClassDeclaration = [{
    static constexpr int64_t maxThreads = 1024;
    unsigned getDepth() const { return 40; }
  }];
  let genVerifyDecl = 1;
}

def OL_CacheAttr : OL_Attr<"Cache", "cache", [OL_TagAttrInterface]> {
  let summary = "the tag cache(c)";
  let description = [{
    Asks for code that works on pieces of about c bytes, and so passes over
    longer vectors seldom.

    ```mlir
    #ol.cache<524288>
    ```
  }];
  let parameters = (ins "int64_t":$bytes);
  let assemblyFormat = "`<` $bytes `>`";
  let extraClassDeclaration = [{
    unsigned getDepth() const { return 70; }
  }];
  let genVerifyDecl = 1;
}

def OL_VecAttr : OL_Attr<"Vec", "vec", [OL_TagAttrInterface]> {
  let summary = "the tag vec(ν)";
  let description = [{
    Asks for SIMD code with at most ν lanes of the real type. ν is a power of
    two up to 64.

    ```mlir
    #ol.vec<8>
    ```
  }];
  let parameters = (ins "int64_t":$lanes);
  let assemblyFormat = "`<` $lanes `>`";
  let extraClassDeclaration = [{
    unsigned getDepth() const { return 100; }
  }];
  let genVerifyDecl = 1;
}

def OL_FixedAttr : OL_Attr<"Fixed", "fixed"> {
  let summary = "a format of fixed-point numbers";
  let description = [{
    Two's complement of 2 to 32 `bits`, of which `fraction` follow the point.

    ```mlir
    func.func @f(...) attributes {ol.fixed = #ol.fixed<16, 14>}
    ```
  }];
  let parameters = (ins "int64_t":$bits, "int64_t":$fraction);
  let assemblyFormat = "`<` $bits `,` $fraction `>`";
  let extraClassDeclaration = [{
    static bool isFormat(int64_t bits, int64_t fraction) {
      return bits >= 2 && bits <= 32 && fraction >= 0 && fraction < bits;
    }
    /// That of `function`, or else 16 bits with 14 after the point.
    static FixedAttr of(::mlir::Operation *function);
  }];
  let genVerifyDecl = 1;
}

def OL_RuleTreeAttr : OL_Attr<"RuleTree", "tree"> {
  let summary = "a derivation of a non-terminal";
  let description = [{
    A breakdown rule, its choice, and one tree for each non-terminal of the
    rule's right-hand side, from left to right. Trees nest at most 256 deep.

    ```mlir
    #ol.tree<dit<2, 4>(butterfly, dit<2, 2>(butterfly, butterfly))>
    ```
  }];
  let parameters = (ins StringRefParameter<>:$rule,
                        ArrayRefParameter<"int64_t">:$choice,
                        ArrayRefParameter<"RuleTreeAttr">:$children);
  let extraClassDeclaration = [{
    /// The text between the outer angle brackets.
    std::string str() const;
  }];
  let hasCustomAssemblyFormat = 1;
}

def OL_SettingsAttr : OL_Attr<"Settings", "settings"> {
  let summary = "choices of the lowering that leave the meaning as it is";
  let description = [{
    Those that name a pass replace its options.

    ```mlir
    func.func @f(...) attributes {ol.settings = #ol.settings<unroll = 2>}
    ```
  }];
  let parameters = (ins
    OptionalParameter<"std::optional<int64_t>",
      "of `--icode-unroll`, up to 2^16">:$loop_ops,
    OptionalParameter<"std::optional<int64_t>",
      "of `--icode-unroll`, up to 2^16">:$function_ops,
    OptionalParameter<"std::optional<int64_t>",
      "of `--sigma-split-tables`, up to 2^20">:$vector_entries,
    DefaultValuedParameter<"int64_t", "1",
      "how many iterations of an innermost loop become one, up to 64">:$unroll,
    DefaultValuedParameter<"bool", "false",
      "whether all passes that can do so keep the parts of a complex number in "
      "one vector">:$interleaved,
    DefaultValuedParameter<"bool", "false",
      "whether no pass does">:$split,
    DefaultValuedParameter<"bool", "false",
      "whether passes work in scratch and not in the output">:$buffered,
    DefaultValuedParameter<"bool", "false",
      "whether twiddle factors join the butterflies after them">:$fused,
    DefaultValuedParameter<"bool", "false",
      "whether LLVM may reorder instructions">:$scheduled,
      OptionalParameter<"std::optional<int64_t>",
          "of `--sigma-stream`">:$prefetched_bytes,
      OptionalParameter<"std::optional<int64_t>",
          "of `--sigma-stream`">:$streamed_bytes,
    OptionalParameter<"std::optional<int64_t>",
      "how much data a thread block takes, if its transforms are short">:$block_bytes,
    OptionalParameter<"std::optional<int64_t>",
      "the most threads of a block, up to 1024">:$block_threads,
    OptionalParameter<"std::optional<bool>",
      "whether blocks copy their data to and from shared memory wherever they can, or "
      "nowhere">:$staged);
  let builders = [
    AttrBuilder<(ins "std::optional<int64_t>":$loop_ops, "std::optional<int64_t>":$function_ops,
                     "std::optional<int64_t>":$vector_entries, "int64_t":$unroll,
                     "bool":$interleaved, "bool":$split, "bool":$buffered, "bool":$fused,
                     "bool":$scheduled, "std::optional<int64_t>":$prefetched_bytes,
                     "std::optional<int64_t>":$streamed_bytes), [{
      return $_get($_ctxt, loop_ops, function_ops, vector_entries, unroll, interleaved, split,
                   buffered, fused, scheduled, prefetched_bytes, streamed_bytes, std::nullopt,
                   std::nullopt, std::nullopt);
    }]>
  ];
  let assemblyFormat = "`<` struct(params) `>`";
  let extraClassDeclaration = [{
    /// Those of the nearest op that has any, from `op` outwards.
    static SettingsAttr lookup(::mlir::Operation *op);
  }];
  let genVerifyDecl = 1;
}

def OL_TrigKind : I32EnumAttr<"TrigKind", "a transform with real entries",
    !listconcat(
        !foreach(n, [1, 2, 3, 4, 5, 6, 7, 8], I32EnumAttrCase<"DCT" # n, n, "dct" # n>),
        !foreach(n, [1, 2, 3, 4, 5, 6, 7, 8], I32EnumAttrCase<"DST" # n, !add(n, 8), "dst" # n>),
        [I32EnumAttrCase<"MDCT", 17, "mdct">, I32EnumAttrCase<"IMDCT", 18, "imdct">,
         I32EnumAttrCase<"RDFT", 19, "rdft">, I32EnumAttrCase<"IRDFT", 20, "irdft">,
         I32EnumAttrCase<"DHT", 21, "dht">, I32EnumAttrCase<"WHT", 22, "wht">])> {
  let cppNamespace = "::spiral::ol";
}

class OL_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary, !foreach(n, !range(cases),
          I32EnumAttrCase<cases[n][0], n, cases[n][1]>)> {
  let cppNamespace = "::spiral::ol";
}

def OL_ScalarKind : OL_Enum<"ScalarKind", "a function of reals", [
    ["Add", "add"], ["Sub", "sub"], ["Mul", "mul"], ["Div", "div"], ["Neg", "neg"],
    ["Abs", "abs"], ["Sqrt", "sqrt"], ["Min", "min"], ["Max", "max"],
    ["Smaller", "smaller"], ["Larger", "larger"], ["MaxAbs", "max_abs"],
    ["Less", "less"], ["LessEqual", "less_equal"], ["Equal", "equal"],
    ["Select", "select"], ["Infinity", "infinity"]]>;

def OL_Dimension : OL_Enum<"Dimension", "a dimension of a matrix product",
    [["Rows", "rows"], ["Depth", "depth"], ["Columns", "columns"]]>;

def OL_Structure : OL_Enum<"Structure", "which entries of a matrix are stored", [
    ["General", "general"], ["Upper", "upper"], ["Lower", "lower"],
    ["SymmetricUpper", "symmetric_upper"], ["SymmetricLower", "symmetric_lower"]]>;

def OL_Algebra : OL_Enum<"Algebra", "an operation of linear algebra",
    [["Sum", "sum"], ["Solve", "solve"], ["Cholesky", "cholesky"]]>;

def OL_MatrixAttr : OL_Attr<"Matrix", "matrix"> {
  let summary = "a matrix with structure";
  let description = [{
    An array of `rows` × `columns` in row-major order, or its transpose. With a
    structure it is square, and one triangle is neither read nor written: that is
    zero, or mirrors the other.

    ```mlir
    #ol.matrix<8, 4, general, transposed = true>
    ```
  }];
  let parameters = (ins "int64_t":$rows, "int64_t":$columns,
                        EnumParameter<OL_Structure>:$structure,
                        DefaultValuedParameter<"bool", "false">:$transposed);
  let assemblyFormat =
      "`<` $rows `,` $columns `,` $structure (`,` struct($transposed)^)? `>`";
  let extraClassDeclaration = [{
    static constexpr int64_t maxSize = 512;
    /// The sizes after the transposition.
    int64_t getHeight() const { return getTransposed() ? getColumns() : getRows(); }
    int64_t getWidth() const { return getTransposed() ? getRows() : getColumns(); }
    bool isGeneral() const { return getStructure() == Structure::General; }
    bool isScalar() const { return getRows() == 1 && getColumns() == 1; }
    bool isSymmetric() const { return getStructure() >= Structure::SymmetricUpper; }
    bool isTriangular() const { return !isGeneral() && !isSymmetric(); }
    /// Whether what is stored is the upper triangle after the transposition.
    bool isUpper() const {
      return getTransposed() != (getStructure() == Structure::Upper ||
                                 getStructure() == Structure::SymmetricUpper);
    }
  }];
  let genVerifyDecl = 1;
}

def OL_ChosenBy : I32EnumAttr<"ChosenBy", "who chose a rule tree", [
    I32EnumAttrCase<"Time", 0, "time">,
    I32EnumAttrCase<"Flops", 1, "flops">,
    I32EnumAttrCase<"User", 2, "user">]> {
  let cppNamespace = "::spiral::ol";
}

#endif // SPIRAL_DIALECT_OL_IR_OLBASE_TD
