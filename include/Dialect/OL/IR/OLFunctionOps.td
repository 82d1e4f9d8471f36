//===- OLFunctionOps.td - Operators made of scalar functions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLFUNCTIONOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLFUNCTIONOPS_TD

include "Dialect/OL/IR/OLOpBase.td"

defvar OL_Real = AnyTypeOf<[F32, F64]>;

def OL_NumberOp : Op<OL_Dialect, "number", [Pure]> {
  let summary = "an exact real constant in a scalar function";
  let description = [{
    ```mlir
    %c = ol.number 1/3 : f64
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$value);
  let results = (outs OL_Real:$result);
  let assemblyFormat = "custom<Factor>($value) attr-dict `:` type($result)";
  let extraClassDeclaration = [{
    const Real &getReal() { return getValue().getValues()[0].re; }
  }];
  let hasVerifier = 1;
}

def OL_ScalarOp : Op<OL_Dialect, "scalar", [Pure]> {
  let summary = "one step of a scalar function";
  let description = [{
    Truth is 1 or 0, and a comparison with NaN is false.

    | Kind | Result |
    |---|---|
    | `add`, `sub`, `mul`, `div`, `neg`, `abs`, `sqrt`, `infinity` | As in IEEE 754 |
    | `min`, `max` | NaN if either operand is |
    | `smaller`, `larger` | b if it is less, or greater, than a; otherwise a |
    | `max_abs` | max(a, abs(b)), for an a that is no negative NaN |
    | `less`, `less_equal`, `equal` | The truth |
    | `select` | b if a is not 0, and otherwise c |

    ```mlir
    %d = ol.scalar sub(%x, %y) : f64
    ```
  }];
  let arguments = (ins OL_ScalarKind:$kind, Variadic<OL_Real>:$inputs);
  let results = (outs OL_Real:$result);
  let assemblyFormat = [{
    $kind `(` $inputs `)` attr-dict `:` type($result)
    `` custom<SameTypes>(ref($inputs), ref(type($result)), type($inputs))
  }];
  let hasVerifier = 1;
}

def OL_ReturnOp : Op<OL_Dialect, "return", [Pure, ReturnLike, Terminator,
                                            ParentOneOf<["MapOp", "FoldOp"]>]> {
  let summary = "ends a scalar function";
  let arguments = (ins OL_Real:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

class OL_FunctionOp<string mnemonic>
    : OL_OperatorOp<mnemonic, mnemonic, [SingleBlock, IsolatedFromAbove]> {
  let regions = (region SizedRegion<1>:$function);
}

def OL_MapOp : OL_FunctionOp<"map"> {
  let summary = "a function of each element";
  let description = [{
    z[i] = f(x[i], y[i], ...), for real vectors of one size.

    ```mlir
    %m = ol.map : !ol.op<f64, (8, 8) -> 8> {
    ^bb0(%x: f64, %y: f64):
      %d = ol.scalar sub(%x, %y) : f64
      ol.return %d : f64
    }
    ```
  }];
  let assemblyFormat = "attr-dict `:` qualified(type($result)) $function";
}

def OL_FoldOp : OL_FunctionOp<"fold"> {
  let summary = "a function that accumulates the elements";
  let description = [{
    From a = `start`, takes a = f(a, x[i], y[i], ...) for each i in turn. With r
    outputs it is Fold ⊗ I(r), whose accumulators advance together. A `scan` gives
    each a that f is applied to, in place of the last.

    A function a ⊕ g(x, y, ...) may be regrouped and reordered, if ⊕ is `add`,
    `mul`, `min`, `max`, `smaller` or `larger`.

    ```mlir
    %f = ol.fold from 0.0 : !ol.op<f64, 8 -> 1> {
    ^bb0(%a: f64, %x: f64):
      %s = ol.scalar add(%a, %x) : f64
      ol.return %s : f64
    }
    ```
  }];
  let arguments = (ins F64Attr:$start, UnitAttr:$scan);
  let assemblyFormat =
      "(`scan` $scan^)? `from` $start attr-dict `:` qualified(type($result)) $function";
  let extraClassDeclaration = [{
    static constexpr int64_t maxWays = 64;
    /// How many folds it interleaves, and the steps of each.
    int64_t getWays() { return getScan() ? 1 : getType().getRows().value(); }
    int64_t getLength() { return getType().getColumns().value() / getWays(); }
  }];
}

def OL_RouteOp : OL_LeafOp<"route", "route", "$sources"> {
  let summary = "repeats, reorders or drops whole vectors";
  let description = [{
    Output k is input `sources[k]`.

    ```mlir
    %r = ol.route [0, 0] : !ol.op<f64, 8 -> (8, 8)>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sources);
}

def OL_BindOp : OL_LeafOp<"bind", "bind", "$entries"> {
  let summary = "makes real constants the next input of the factor after it";
  let description = [{
    Maps x to (x, c).

    ```mlir
    %b = ol.bind <[1, 2]> : !ol.op<f64, 8 -> (8, 2)>
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$entries);
}

#endif // SPIRAL_DIALECT_OL_IR_OLFUNCTIONOPS_TD
