//===- ICodeOps.td - The icode dialect ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_IR_ICODEOPS_TD
#define SPIRAL_DIALECT_ICODE_IR_ICODEOPS_TD

include "Dialect/OL/IR/OLBase.td"
include "Dialect/OL/IR/OLInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def ICode_Dialect : Dialect {
  let name = "icode";
  let cppNamespace = "::spiral::icode";
  let summary = "With which operations it is computed";
  let description = [{
    Straight-line arithmetic on reals and on SIMD vectors of them, inside
    `scf.for` loops. A complex value is a pair of reals. The arithmetic is that
    of the real numbers: constants are exact until they are lowered, and passes
    may distribute, fuse and drop products with zero. Residues take the place of
    reals as `i32` or `i64`, and have arithmetic ops of their own.
  }];
  let dependentDialects = ["::spiral::ol::OLDialect"];
  let useDefaultAttributePrinterParser = 1;
}

def ICode_RealAttr : AttrDef<ICode_Dialect, "Real"> {
  let mnemonic = "real";
  let summary = "an exact real number";
  let description = "Written like a real entry of `#ol.constants`.";
  let parameters = (ins "::spiral::Real":$value);
  let assemblyFormat = "`<` custom<Real>($value) `>`";
}

class ICode_VectorOf<list<Type> elements, string names>
    : ConfinedType<FixedVectorOfRankAndType<[1], elements>,
        [CPred<"ol::isLaneCount(cast<VectorType>($_self).getNumElements())">],
        "vector of 1, 2, 4, ..., 64 " # names, "::mlir::VectorType">;

defvar ICode_Scalar = AnyTypeOf<[F32, F64, I32, I64]>;
defvar ICode_Vector = ICode_VectorOf<[F32, F64, I32, I64], "f32, f64, i32 or i64">;
defvar ICode_Value = AnyTypeOf<[F32, F64, I32, I64, ICode_Vector]>;
defvar ICode_Reals = AnyTypeOf<[F32, F64, ICode_VectorOf<[F32, F64], "f32 or f64">]>;
defvar ICode_Residues = AnyTypeOf<[I32, I64, ICode_VectorOf<[I32, I64], "i32 or i64">]>;
defvar ICode_Array = ConfinedType<MemRefRankOf<[F32, F64, I32, I64], [1]>,
    [HasStaticShapePred,
     CPred<"cast<MemRefType>($_self).getLayout().isIdentity()">],
    "contiguous 1-D memref of f32, f64, i32 or i64 with a static size",
    "::mlir::MemRefType">;

defvar ICode_AnyArray = ConfinedType<MemRefRankOf<[F32, F64, I32, I64], [1]>,
    [CPred<"cast<MemRefType>($_self).getLayout().isIdentity()">],
    "contiguous 1-D memref of f32, f64, i32 or i64", "::mlir::MemRefType">;

class ICode_Op<string mnemonic, list<Trait> traits = []>
    : Op<ICode_Dialect, mnemonic, traits>;

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

def ICode_ConstantOp : ICode_Op<"constant", [Pure]> {
  let summary = "an exact constant, in every lane";
  let description = [{
    ```mlir
    %c = icode.constant <1/2 * sqrt(2)> : vector<8xf64>
    ```
  }];
  let arguments = (ins ICode_RealAttr:$value);
  let results = (outs ICode_Value:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
  let hasVerifier = 1;
}

class ICode_ArithmeticOp<string mnemonic, list<Trait> traits = []>
    : ICode_Op<mnemonic, traits # [Pure, SameOperandsAndResultType]> {
  let results = (outs ICode_Reals:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

class ICode_BinaryOp<string mnemonic, string equation, list<Trait> traits = []>
    : ICode_ArithmeticOp<mnemonic, traits> {
  let summary = equation;
  let arguments = (ins ICode_Reals:$lhs, ICode_Reals:$rhs);
}

def ICode_AddOp : ICode_BinaryOp<"add", "a + b", [Commutative]>;
def ICode_SubOp : ICode_BinaryOp<"sub", "a - b">;
def ICode_MulOp : ICode_BinaryOp<"mul", "a · b", [Commutative]>;

def ICode_NegOp : ICode_ArithmeticOp<"neg"> {
  let summary = "-a";
  let arguments = (ins ICode_Reals:$input);
  let hasFolder = 1;
}

def ICode_FmaOp : ICode_ArithmeticOp<"fma"> {
  let summary = "±a · b ± c, rounded once where the hardware can";
  let description = [{
    ```mlir
    %r = icode.fma - %a * %b + %c : f64
    ```
  }];
  let arguments = (ins ICode_Reals:$lhs, ICode_Reals:$rhs, ICode_Reals:$addend,
                       UnitAttr:$negateProduct, UnitAttr:$negateAddend);
  let assemblyFormat = [{
    (`-` $negateProduct^)? $lhs `*` $rhs (`-` $negateAddend^):(`+`)? $addend
    attr-dict `:` type($result)
  }];
}

//===----------------------------------------------------------------------===//
// Residues
//===----------------------------------------------------------------------===//

def ICode_FunctionOp : ICode_Op<"function", [Pure]> {
  let summary = "an `ol.scalar` that is no sum or product, in each lane";
  let description = [{
    ```mlir
    %m = icode.function max(%a, %b) : vector<4xf64>
    ```
  }];
  let arguments = (ins OL_ScalarKind:$kind, Variadic<ICode_Reals>:$inputs);
  let results = (outs ICode_Reals:$result);
  let assemblyFormat = [{
    $kind `(` $inputs `)` attr-dict `:` type($result)
    `` custom<SameTypes>(ref($inputs), ref(type($result)), type($inputs))
  }];
  let hasVerifier = 1;
}

def ICode_RoundUpOp : ICode_Op<"round_up"> {
  let summary = "has this thread round towards +∞, and gives the mode that it had";
  let description = [{
    The second result is a 1 that no compiler can foresee. Arithmetic that depends
    on it is neither folded nor moved ahead.
  }];
  let results = (outs I32:$mode, F64:$one);
  let assemblyFormat = "attr-dict";
}

def ICode_RestoreRoundingOp : ICode_Op<"restore_rounding"> {
  let summary = "undoes an `icode.round_up`";
  let arguments = (ins I32:$mode);
  let assemblyFormat = "$mode attr-dict";
}

def ICode_ModularOpInterface : OpInterface<"ModularOpInterface"> {
  let cppNamespace = "::spiral::icode";
  let description = "An op whose operands and result lie in [0, prime).";
  let methods = [InterfaceMethod<"", "int64_t", "getPrime">];
}

class ICode_ModularOp<string mnemonic, string equation, dag extra = (ins)>
    : ICode_Op<mnemonic, [Pure, SameOperandsAndResultType,
                          ICode_ModularOpInterface]> {
  let summary = equation;
  let arguments = !con((ins ICode_Residues:$lhs, ICode_Residues:$rhs), extra,
                       (ins OL_Int:$prime));
  let results = (outs ICode_Residues:$result);
  let assemblyFormat = "operands `mod` $prime attr-dict `:` type($result)";
  let hasVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verify() {
      return verifyWords(*this, getType(), getPrime());
    }
  }];
}

def ICode_ModAddOp : ICode_ModularOp<"mod_add", "(a + b) mod prime">;
def ICode_ModSubOp : ICode_ModularOp<"mod_sub", "(a - b) mod prime">;

def ICode_ModScaleOp : ICode_ModularOp<"mod_scale", "a · w mod prime",
                                       (ins ICode_Residues:$quotient)> {
  let description = [{
    Shoup's product, for words of B bits. The third operand is ⌊w·2^B / prime⌋.

    ```mlir
    %r = icode.mod_scale %a, %w, %q mod 257 : vector<8xi32>
    ```
  }];
}

def ICode_ModMulOp : ICode_ModularOp<"mod_mul", "a · b / 2^B mod prime"> {
  let description = "Montgomery's product, for words of B bits.";
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

def ICode_ShuffleOp
    : ICode_Op<"shuffle", [Pure, AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "picks lanes from two vectors";
  let description = [{
    The lanes of `lhs` are numbered first, and then those of `rhs`.

    ```mlir
    %r = icode.shuffle %a, %b [0, 4, 2, 6] : vector<4xf64> -> vector<4xf64>
    ```
  }];
  let arguments = (ins ICode_Vector:$lhs, ICode_Vector:$rhs,
                       DenseI64ArrayAttr:$mask);
  let results = (outs ICode_Vector:$result);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$lhs, "::mlir::Value":$rhs,
                   "::llvm::ArrayRef<int64_t>":$mask)>
  ];
  let assemblyFormat =
      "$lhs `,` $rhs $mask attr-dict `:` type($lhs) `->` type($result)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def ICode_PackOp : ICode_Op<"pack", [Pure, SameTypeOperands]> {
  let summary = "makes a vector of scalars";
  let description = "Takes one scalar for each lane, or one for all of them.";
  let arguments = (ins Variadic<ICode_Scalar>:$elements);
  let results = (outs ICode_Vector:$result);
  let assemblyFormat = [{
    $elements attr-dict `:` type($result)
    `` custom<ElementTypes>(ref(type($result)), ref($elements), type($elements))
  }];
  let hasVerifier = 1;
}

def ICode_ExtractOp : ICode_Op<"extract", [Pure,
    TypesMatchWith<"result is an element of the vector", "vector", "result",
        "::llvm::cast<::mlir::VectorType>($_self).getElementType()">]> {
  let summary = "one lane of a vector";
  let arguments = (ins ICode_Vector:$vector, OL_Int:$lane);
  let results = (outs ICode_Scalar:$result);
  let assemblyFormat = "$vector `[` $lane `]` attr-dict `:` type($vector)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

def ICode_LoadOp : ICode_Op<"load", [AttrSizedOperandSegments]> {
  let summary = "loads consecutive reals, at any alignment";
  let description = [{
    With `mask [b, e]`, only the lanes from b to before e touch memory, and the
    others are zero. Guards do the same at run time: with `if %g >= [...]`, a
    lane touches memory only if %g reaches its threshold. Several guards have
    their thresholds one after the other.

    ```mlir
    %v = icode.load %x[%base + 16] : memref<64xf64>, vector<8xf64>
    %w = icode.load %x[59] mask [0, 5] : memref<64xf64>, vector<8xf64>
    ```
  }];
  let arguments = (ins Arg<ICode_AnyArray, "", [MemRead]>:$array,
                       Optional<Index>:$base, OL_Int:$offset,
                       OptionalAttr<DenseI64ArrayAttr>:$mask,
                       Variadic<Index>:$guards,
                       OptionalAttr<DenseI64ArrayAttr>:$thresholds);
  let results = (outs ICode_Value:$value);
  let assemblyFormat = [{
    $array `` custom<Address>($base, $offset) (`mask` $mask^)?
    (`if` $guards^ ` ` `>` `` `=` $thresholds)?
    attr-dict `:` type($array) `,` type($value)
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def ICode_StoreOp : ICode_Op<"store", [AttrSizedOperandSegments]> {
  let summary = "stores consecutive reals, at any alignment";
  let description = [{
    With `mask [b, e]`, only the lanes from b to before e are stored. Guards
    are those of `icode.load`. A `stream` store of a whole vector, at a multiple
    of its size, bypasses the cache if the array begins on a cache line.

    ```mlir
    icode.store %v, %y[16] : memref<64xf64>, vector<8xf64>
    ```
  }];
  let arguments = (ins ICode_Value:$value,
                       Arg<ICode_AnyArray, "", [MemWrite]>:$array,
                       Optional<Index>:$base, OL_Int:$offset,
                       OptionalAttr<DenseI64ArrayAttr>:$mask,
                       Variadic<Index>:$guards,
                       OptionalAttr<DenseI64ArrayAttr>:$thresholds,
                       UnitAttr:$stream);
  let assemblyFormat = [{
    (`stream` $stream^)? $value `,` $array `` custom<Address>($base, $offset) (`mask` $mask^)?
    (`if` $guards^ ` ` `>` `` `=` $thresholds)?
    attr-dict `:` type($array) `,` type($value)
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def ICode_PrefetchOp : ICode_Op<"prefetch"> {
  let summary = "asks for a cache line, which may lie outside the array";
  let description = [{
    ```mlir
    icode.prefetch %x[%base + 64] : memref<64xf64>
    ```
  }];
  let arguments = (ins ICode_Array:$array, Optional<Index>:$base,
                       OL_Int:$offset);
  let assemblyFormat =
      "$array `` custom<Address>($base, $offset) attr-dict `:` type($array)";
}

def ICode_FenceOp : ICode_Op<"fence"> {
  let summary = "orders streaming stores before all later ones";
  let assemblyFormat = "attr-dict";
}

def ICode_RealsOp : ICode_Op<"reals", [Pure, ViewLikeOpInterface]> {
  let summary = "views an array as a flat array of reals";
  let description = [{
    The view begins at the base pointer, and covers the offset and any gaps of a
    static strided layout. If the offset is dynamic, the view begins there.
    ```mlir
    %r = icode.reals %x : memref<8xcomplex<f64>> to memref<16xf64>
    ```
  }];
  let arguments = (ins AnyStaticShapeMemRef:$viewSource);
  let results = (outs ICode_Array:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$source)>];
  let assemblyFormat =
      "$viewSource attr-dict `:` type($viewSource) `to` type($result)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def ICode_TableOp : ICode_Op<"table", [Pure]> {
  let summary = "a read-only array of exact constants";
  let description = [{
    The entries are described as in `ol.diagonal`. The array is row-major over
    j0, j1, ... with the given extents, then the real and imaginary part if it
    has room for both, and last the lane `i`. With a `prime` the entries are
    residues, and their second part is the quotient for `icode.mod_scale`.

    ```mlir
    // ω(64, -1)^((j0 + 1)·i): 7 rows of 8 real and 8 imaginary parts.
    %t = icode.table omega(64, -1) at <[j0 + 1, i]> over [7] lanes 8
        : memref<112xf64>
    ```
  }];
  let arguments = (ins OptionalAttr<OL_ConstantsAttr>:$values,
                       DefaultValuedAttr<OL_Int, "1">:$order,
                       DefaultValuedAttr<OL_Int, "0">:$root,
                       OL_IndicesAttr:$indices, DenseI64ArrayAttr:$extents,
                       OL_Int:$lanes, DefaultValuedAttr<OL_Int, "0">:$prime);
  let results = (outs ICode_Array:$result);
  let extraClassDeclaration = [{
    /// The entries in order, before they are rounded to the element type.
    std::vector<long double> evaluate(Field &field);
  }];
  let assemblyFormat = [{
    custom<TableKind>($values, $order, $root) `at` $indices `over` $extents
    `lanes` $lanes (`mod` $prime^)? attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def ICode_OnceOp : ICode_Op<"once", [Pure, SingleBlock, NoTerminator]> {
  let summary = "a constant array that its body fills at the first use";
  let description = [{
    The body's argument is the array, and it writes nothing else that outlives
    it. One thread runs it, while any others wait.

    ```mlir
    %t = icode.once : memref<1xf64> {
    ^bb0(%array: memref<1xf64>):
      %c = icode.constant <sqrt(2)> : f64
      icode.store %c, %array[0] : memref<1xf64>, f64
    }
    ```
  }];
  let results = (outs AnyStaticShapeMemRef:$result);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "attr-dict `:` type($result) $region";
  let hasVerifier = 1;
}

def ICode_LookupOp : ICode_Op<"lookup", [Pure]> {
  let summary = "reads a tabulated index function";
  let description = [{
    The value of the function at the `rank`-th point, in row-major order, of j0,
    j1, ... with the given extents. Values lie in [0, 2^32).

    ```mlir
    %k = icode.lookup <[(2 * j0 + j1) mod 3]> over [3, 2] at %rank
    ```
  }];
  let arguments = (ins OL_IndicesAttr:$indices, DenseI64ArrayAttr:$extents,
                       Index:$rank);
  let results = (outs Index:$result);
  let extraClassDeclaration = "std::vector<uint32_t> evaluate();";
  let assemblyFormat = "$indices `over` $extents `at` $rank attr-dict";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Threads and ranks
//===----------------------------------------------------------------------===//

class ICode_LoopOp<string mnemonic, list<Trait> traits = [], dag extra = (ins)>
    : ICode_Op<mnemonic, traits # [SingleBlock, NoTerminator,
                                   RecursiveMemoryEffects]> {
  let arguments = !con((ins OL_Int:$count), extra);
  let regions = (region SizedRegion<1>:$region);
  let builders = [OpBuilder<(ins "int64_t":$count), [{
    $_state.getOrAddProperties<Properties>().count =
        $_builder.getI64IntegerAttr(count);
    $_state.addRegion()->emplaceBlock().addArgument($_builder.getIndexType(),
                                                    $_state.location);
  }]>];
  let skipDefaultBuilders = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getVariable() { return getBody()->getArgument(0); }
  }];
  let assemblyFormat = "custom<Loop>($count, $region) attr-dict";
  let hasVerifier = 1;
}

def ICode_GridOp : ICode_LoopOp<"grid"> {
  let summary = "a launch of thread blocks on a GPU";
  let description = [{
    Runs its body for each of `count` blocks, in any order or at once, and waits
    for all. The body holds `icode.parallel` stages, all of the block's number of
    threads, and pure ops. A `memref.alloca` in it is shared memory. An iteration
    of an `icode.share` in it stores no real twice.

    ```mlir
    icode.grid %b < 1000 {
      icode.parallel %t < 32 {
        icode.share %j < 1 {
          %v = icode.load %x[%b] : memref<1000xf32>, f32
          icode.store %v, %y[%b] : memref<1000xf32>, f32
        }
      }
    }
    ```
  }];
}

def ICode_ParallelOp : ICode_LoopOp<"parallel", [], (ins UnitAttr:$buffered)> {
  let assemblyFormat = "(`buffered` $buffered^)? custom<Loop>($count, $region) attr-dict";
  let summary = "a stage that runs on several threads";
  let description = [{
    Runs its body for each of `count` threads, in any order or at once, and waits
    for all. If it is `buffered`, which it may be in an `icode.grid`, no store
    takes effect until all threads have done all their loads.

    ```mlir
    icode.parallel %t < 2 {
      icode.share %j < 64 {
        %v = icode.load %x[%j] : memref<64xf64>, f64
        icode.store %v, %y[%j] : memref<64xf64>, f64
      }
    }
    ```
  }];
}

def ICode_ShareOp : ICode_LoopOp<"share", [HasParent<"ParallelOp">]> {
  let summary = "a loop of which each thread runs a consecutive part";
  let description = [{
    Thread t of p begins at ⌊count·t/p⌋. With fewer iterations than threads that
    is rounded up, so that they go to threads whose other shares are short. In an
    `icode.grid`, iteration j goes to thread j mod p.
  }];
  let extraClassDeclaration = [{
    ::mlir::Value getVariable() { return getBody()->getArgument(0); }
    /// What is added to count·t before the division.
    int64_t getRounding(int64_t threads) {
      return getCount() < threads ? threads - 1 : 0;
    }
  }];
}

def ICode_Job : Type<
    CPred<"$_self == ::spiral::icode::getJobType($_self.getContext())">,
    "memref<1xi64>", "::mlir::MemRefType">,
    BuildableType<"::spiral::icode::getJobType($_builder.getContext())">;

def ICode_RankOp : ICode_Op<"rank", [Pure]> {
  let summary = "the rank of this process in a distributed kernel";
  let description = [{
    The job is a structure of the kernel's entry point, which begins with the
    rank.
  }];
  let arguments = (ins ICode_Job:$job);
  let results = (outs Index:$result);
  let assemblyFormat = "$job attr-dict";
}

def ICode_ExchangeOp : ICode_Op<"exchange"> {
  let summary = "this rank's part of an `ol.exchange`";
  let description = [{
    Each of the `group` messages has `message` reals, and the runs count reals
    too.

    ```mlir
    icode.exchange %job, %x to %y group 2 stride 1 message 8 send 2 receive 8
        : memref<16xf64>, memref<16xf64>
    ```
  }];
  let arguments = (ins Arg<ICode_Job, "", [MemRead]>:$job,
                       Arg<ICode_Array, "", [MemRead]>:$source,
                       Arg<ICode_Array, "", [MemWrite]>:$target, OL_Int:$group,
                       OL_Int:$stride, OL_Int:$message, OL_Int:$send,
                       OL_Int:$receive);
  let assemblyFormat = [{
    $job `,` $source `to` $target `group` $group `stride` $stride
    `message` $message `send` $send `receive` $receive attr-dict `:`
    type($source) `,` type($target)
  }];
  let hasVerifier = 1;
}

#endif // SPIRAL_DIALECT_ICODE_IR_ICODEOPS_TD
