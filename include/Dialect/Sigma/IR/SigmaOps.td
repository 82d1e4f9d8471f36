//===- SigmaOps.td - The sigma dialect ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_TD
#define SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_TD

include "Dialect/OL/IR/OLOps.td"
include "Dialect/Sigma/IR/SigmaEnums.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Sigma_Dialect : Dialect {
  let name = "sigma";
  let cppNamespace = "::spiral::sigma";
  let summary = "Σ-OL: in which loops it is computed";
  let description = [{
    Adds explicit loops and index functions to `ol`, whose products, diagonals
    and small kernels it keeps. The normal form is a nest of sums around
    scatter · kernel · gather. Assigning buffers turns such an operator into the
    statements `sigma.loop` and `sigma.run`.
  }];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

defvar Sigma_MappingAttr =
    DefaultValuedAttr<Sigma_Mapping, "::spiral::sigma::Mapping::Serial">;

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

def Sigma_SumOp : IteratedOp<Sigma_Dialect, "sum", "sum"> {
  let summary = "iterative sum";
  let description = [{
    A(0) + A(1) + ... + A(count - 1), where the body yields A(j). Outside a
    `sigma.kernel`, each output must come from exactly one term. The terms of a
    `lane` sum run in the lanes of a SIMD vector, or if it has a `width`, of as many vectors
    of that width as they need. With `threads`, so many threads share the terms
    or the vectors. A `buffered` sum keeps the vectors between the stages of a
    term in scratch memory.

    ```mlir
    // I(4) ⊗ F(2)
    %sum = sigma.sum %j < 4 {
      %S = sigma.scatter [2 * %j + i] : !ol.op<f64, 2 -> 8>
      %F2 = ol.butterfly : !ol.op<f64, 2 -> 2>
      %G = sigma.gather [2 * %j + i] : !ol.op<f64, 8 -> 2>
      %term = ol.compose %S<2 -> 8>, %F2<2>, %G<8 -> 2> : !ol.op<f64, 8 -> 8>
      ol.yield %term : !ol.op<f64, 8 -> 8>
    } : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$count, Sigma_MappingAttr:$mapping,
                       DefaultValuedAttr<OL_Int, "0">:$width,
                       DefaultValuedAttr<OL_Int, "1">:$threads,
                       UnitAttr:$buffered);
  let assemblyFormat = [{
    ($mapping^)? (`width` $width^)? (`threads` $threads^)?
    (`buffered` $buffered^)? custom<Loop>($count, $region) attr-dict `:`
    qualified(type($result))
  }];
}

def Sigma_AddOp : OperatorOp<Sigma_Dialect, "add", "add",
                             [SameOperandsAndResultType]> {
  let summary = "sum of different operators";
  let description = [{
    A + B + ..., which is what a direct sum becomes. Outside a `sigma.kernel`,
    each output must come from exactly one term.
  }];
  let arguments = (ins Variadic<OL_OperatorType>:$terms);
  let assemblyFormat = "$terms attr-dict `:` qualified(type($result))";
  let hasVerifier = 0;
  let hasFolder = 1;
}

class Sigma_MoveOp<string mnemonic, string name>
    : OperatorOp<Sigma_Dialect, mnemonic, name,
        [DeclareOpInterfaceMethods<OL_IndexedOpInterface, ["getDomain"]>]> {
  let arguments = (ins OL_IndicesAttr:$indices, Variadic<Index>:$loops);
  let builders = [
    OpBuilder<(ins "::spiral::ol::OperatorType":$type, "const Move &":$move,
                   "const ::spiral::ol::IndexScope &":$scope), [{
      ::llvm::SmallVector<Index> functions = {move.index};
      ::llvm::append_range(functions, move.guards);
      auto [indices, loops] = scope.pack($_builder.getContext(), functions);
      build($_builder, $_state, type, indices, loops);
    }]>
  ];
  let extraClassDeclaration = [{
    /// The index function and the guards, in the variables of `scope`.
    Move getMove(::spiral::ol::IndexScope &scope);
  }];
  let assemblyFormat = [{
    custom<IndexList>($indices, $loops) attr-dict `:` qualified(type($result))
  }];
}

def Sigma_GatherOp : Sigma_MoveOp<"gather", "G"> {
  let summary = "reads some elements of a vector";
  let description = [{
    y[i] = x[f(i)], on each of its ports. Any further functions are guards:
    where one is negative y is zero, and only elsewhere must f be in range. If
    the element types differ or `part` occurs, f counts the reals of x.

    ```mlir
    %G = sigma.gather [4 * i + %j] : !ol.op<f64, 8 -> 2>
    // Three reals as complex numbers, and a zero.
    %H = sigma.gather [i, -part, 2 - i] : !ol.op<f64, 3 -> 4 : complex<f64>>
    ```
  }];
}

def Sigma_ScatterOp : Sigma_MoveOp<"scatter", "S"> {
  let summary = "writes a vector into a longer one";
  let description = [{
    y[f(i)] = x[i], and y is zero elsewhere: the transpose of a gather. What
    a guard excludes is dropped.

    ```mlir
    %S = sigma.scatter [4 * i + %j] : !ol.op<f64, 2 -> 8>
    ```
  }];
}

def Sigma_KernelOp : OperatorOp<Sigma_Dialect, "kernel", "kernel",
                                [SameOperandsAndResultType]> {
  let summary = "a formula that becomes straight-line code";
  let description = [{
    Loop merging does not cross a kernel's boundary, so that one gather loads it
    and one scatter stores it.
  }];
  let arguments = (ins OL_OperatorType:$input);
  let assemblyFormat = "$input attr-dict `:` qualified(type($result))";
  let hasVerifier = 0;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

def Sigma_LoopOp : Op<Sigma_Dialect, "loop", [SingleBlock, NoTerminator,
    RecursiveMemoryEffects, OL_CountedOpInterface,
    DeclareOpInterfaceMethods<OpAsmOpInterface,
                              ["getAsmBlockArgumentNames"]>]> {
  let summary = "a loop over independent iterations";
  let description = [{
    Runs its body for j = 0, ..., count - 1. A `lane` loop holds one `sigma.run`
    and its kernel, and its count is at most 64. Lanes beyond the count, up to
    the next power of two, are masked.

    In a `pair` loop each iteration takes two neighbouring lanes, for the real
    and the imaginary part. Its kernel is linear over the complex numbers, and
    only its roots of unity may depend on loops around it.

    The iterations of a `thread` loop run at the same time. Its body holds
    `share` loops, of whose iterations each thread runs a consecutive part. Each
    process of a distributed kernel runs its own iteration of a `rank` loop. A `block` loop is a launch on a GPU. Its body holds thread loops of one count,
    and the allocations that are its shared memory.

    A `buffered` serial loop comes from such a sum. In a `buffered` thread loop,
    the loads of all threads precede all stores.
  }];
  let arguments = (ins OL_Int:$count, Sigma_MappingAttr:$mapping,
                       UnitAttr:$buffered);
  let regions = (region SizedRegion<1>:$region);
  let builders = [OpBuilder<(ins "int64_t":$count, "Mapping":$mapping)>];
  let skipDefaultBuilders = 1;
  let extraClassDeclaration = [{
    ::mlir::Value getVariable() { return getBody()->getArgument(0); }
    bool isOverLanes() {
      return getMapping() == Mapping::Lane || getMapping() == Mapping::Pair;
    }
  }];
  let assemblyFormat = [{
    ($mapping^)? (`buffered` $buffered^)? custom<Loop>($count, $region)
    attr-dict
  }];
  let hasVerifier = 1;
}

defvar Sigma_Array = AnyStaticShapeMemRef;

def Sigma_JoinOp : Op<Sigma_Dialect, "join", [Pure]> {
  let summary = "addresses two arrays of reals as one";
  let description = [{
    The second array begins at address 2^44. So split real and imaginary parts
    are one more format: `i + 17592186044416 * part`. Only `sigma.run` and
    `sigma.prefetch` may use the result, and no loop may take an address of the
    former from one array to the other.

    ```mlir
    %z = sigma.join %re, %im
        : memref<8xf64>, memref<8xf64> to memref<17592186044424xf64>
    ```
  }];
  let arguments = (ins Sigma_Array:$first, Sigma_Array:$second);
  let results = (outs Sigma_Array:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$first, "::mlir::Value":$second)>];
  let extraClassDeclaration = [{
    static constexpr int64_t distance = int64_t{1} << 44;
    /// Whether the array that `address` falls in depends on no loop.
    static bool isDecided(const Index &address);
  }];
  let assemblyFormat = [{
    $first `,` $second attr-dict `:` type($first) `,` type($second) `to`
    type($result)
  }];
  let hasVerifier = 1;
}

def Sigma_RunOp : Op<Sigma_Dialect, "run", [AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<OL_IndexedOpInterface, ["getDomain"]>]> {
  let summary = "loads, computes and stores one kernel";
  let description = [{
    Loads the kernel's inputs, applies it and stores its output. Addresses count
    reals, and so give the storage format: `2 * i + part` is interleaved, and
    `16 * i + 8 * part + %l` has blocks of 8 real and 8 imaginary parts. Every
    load precedes every store, so the buffers may be the same. Guards after `if`
    restrict the stores or the loads, as those of a
    scatter or a gather do. With `stream`, so are the stores in icode.

    ```mlir
    sigma.run %out[2 * i + part] = %kernel(%in[8 * i + 2 * %j + part])
        : !ol.op<complex<f64>, 2 -> 2>, memref<4xf64>, memref<8xcomplex<f64>>
    ```

    An array of reals may have a dynamic size. Its addresses may then use any
    `index` value as a symbol: as an offset, or as the stride of `i` or of a loop.

    ```mlir
    sigma.run %out[i * %os + part] = %kernel(%in[%start + i * %is + part])
        : !ol.op<complex<f64>, 2 -> 2>, memref<?xf64>, memref<?xf64>
    ```
  }];
  let arguments = (ins OL_OperatorType:$kernel,
                       Arg<AnyMemRef, "", [MemWrite]>:$output,
                       Arg<Variadic<AnyMemRef>, "", [MemRead]>:$inputs,
                       OL_IndicesAttr:$indices, Variadic<Index>:$loops,
                       DefaultValuedAttr<OL_Int, "0">:$storeGuards,
                       UnitAttr:$stream);
  let extraClassDeclaration = [{
    /// The index functions by role, in the order in which they are stored.
    struct Addresses {
      ::llvm::ArrayRef<Index> output, storeGuards, inputs, loadGuards;
    };
    Addresses getAddresses(::llvm::ArrayRef<Index> indices);
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Sigma_ComputeOp : Op<Sigma_Dialect, "compute", [SingleBlock, NoTerminator,
    RecursiveMemoryEffects, OL_CountedOpInterface]> {
  let summary = "scalar statements, for each of some lanes";
  let description = [{
    The terminated form of a nonlinear operator. The body has `sigma.read`,
    `sigma.write`, `sigma.reduce`, `ol.scalar` and `ol.number`, and uses no real
    from outside. Each of these runs for all lanes before the next, in as many
    vectors of `width` as that takes. No lane reads what another writes.

    ```mlir
    // The Chebyshev distance: max |x[k] - y[k]|
    sigma.compute width 1 %l < 1 {
      %zero = ol.number 0 : f64
      %most = sigma.reduce 8 from %zero : f64 {
      ^bb0(%k: index, %a: f64):
        %u = sigma.read %x[%k] : memref<8xf64>
        %v = sigma.read %y[%k] : memref<8xf64>
        %d = ol.scalar sub(%u, %v) : f64
        %b = ol.scalar max_abs(%a, %d) : f64
        sigma.carry %b : f64
      }
      sigma.write %most, %out[0] : memref<1xf64>
    }
    ```
  }];
  let arguments = (ins OL_Int:$count, OL_Int:$width);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "`width` $width custom<Loop>($count, $region) attr-dict";
  let hasVerifier = 1;
}

def Sigma_ReduceOp : Op<Sigma_Dialect, "reduce", [SingleBlock, RecursiveMemoryEffects,
    OL_CountedOpInterface, ParentOneOf<["ComputeOp", "ReduceOp"]>,
    RangedTypesMatchWith<"results are like the starts", "starts", "results", "$_self">]> {
  let summary = "a loop that carries reals";
  let description = [{
    The body takes the loop variable and the values so far, and carries the next.
  }];
  let arguments = (ins OL_Int:$count, Variadic<OL_Real>:$starts);
  let results = (outs Variadic<OL_Real>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$count `from` $starts attr-dict `:` type($starts) $region";
  let hasRegionVerifier = 1;
}

def Sigma_CarryOp : Op<Sigma_Dialect, "carry", [Pure, Terminator, HasParent<"ReduceOp">]> {
  let summary = "ends the body of a `sigma.reduce`";
  let arguments = (ins Variadic<OL_Real>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

class Sigma_ElementOp<string mnemonic> : Op<Sigma_Dialect, mnemonic, [
    OL_IndexedOpInterface, ParentOneOf<["ComputeOp", "ReduceOp"]>,
    TypesMatchWith<"the value is an element", "array", "value",
                   "::llvm::cast<::mlir::MemRefType>($_self).getElementType()">]> {
  let extraClassDeclaration = [{
    std::pair<int64_t, int64_t> getDomain(unsigned) { return {1, 1}; }
  }];
  let hasVerifier = 1;
}

def Sigma_ReadOp : Sigma_ElementOp<"read"> {
  let summary = "one real of an array";
  let description = [{
    Guards may follow the address. Where one is negative, the result is zero.
  }];
  let arguments = (ins Arg<Sigma_Array, "", [MemRead]>:$array, OL_IndicesAttr:$indices,
                       Variadic<Index>:$loops);
  let results = (outs OL_Real:$value);
  let assemblyFormat =
      "$array `` custom<IndexList>($indices, $loops) attr-dict `:` type($array)";
}

def Sigma_WriteOp : Sigma_ElementOp<"write"> {
  let summary = "stores one real, unless a guard is negative";
  let arguments = (ins OL_Real:$value, Arg<Sigma_Array, "", [MemWrite]>:$array,
                       OL_IndicesAttr:$indices, Variadic<Index>:$loops);
  let assemblyFormat =
      "$value `,` $array `` custom<IndexList>($indices, $loops) attr-dict `:` type($array)";
}

def Sigma_PrefetchOp : Op<Sigma_Dialect, "prefetch", [
    DeclareOpInterfaceMethods<OL_IndexedOpInterface, ["getDomain"]>]> {
  let summary = "asks for some cache lines";
  let description = [{
    Prefetches the real at the address for each `i` below `count`, which is at
    most 1024. An address may lie outside the array.

    ```mlir
    sigma.prefetch 4 %in[8 * i + 32 * %j + 32] : memref<64xcomplex<f64>>
    ```
  }];
  let arguments = (ins OL_Int:$count, Sigma_Array:$array,
                       OL_IndicesAttr:$indices, Variadic<Index>:$loops);
  let assemblyFormat = [{
    $count $array `` custom<IndexList>($indices, $loops) attr-dict `:`
    type($array)
  }];
  let hasVerifier = 1;
}

#endif // SPIRAL_DIALECT_SIGMA_IR_SIGMAOPS_TD
