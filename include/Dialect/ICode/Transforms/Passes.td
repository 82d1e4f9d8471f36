//===- Passes.td - Passes on the icode dialect ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_TD
#define SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def Unroll : Pass<"icode-unroll"> {
  let summary = "Unroll short loops of icode completely";
  let description = [{
    Unrolls each loop with constant bounds that becomes few icode ops, and all
    the loops of a small function, whose values can then stay in registers.
    The function's `ol.settings` may also have innermost loops unrolled in part.
  }];
  let options = [
    Option<"loopOps", "loop-ops", "int64_t", "256",
           "The most ops that one loop becomes">,
    Option<"functionOps", "function-ops", "int64_t", "1600",
           "The most ops that a function without loops becomes">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::spiral::icode::ICodeDialect"];
}

def VectorizeLoops : Pass<"icode-vectorize"> {
  let summary = "Run the iterations of scalar loops in SIMD lanes";
  let description = [{
    Vectorises each innermost loop of scalar icode, by the function's
    `ol.lanes`, if it has constant bounds and step 1, each address is fixed or
    rises with the loop variable, and no iteration can touch what another
    stores. The last vector is masked.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::spiral::icode::ICodeDialect"];
}

def SplitMasks : Pass<"icode-split-masks"> {
  let summary = "Replace masked accesses by whole ones of fewer lanes";
  let description = [{
    For targets on which masks are slow or missing: 7 lanes of 8 become 4, 2
    and 1. Guards stay as they are.
  }];
  let options = [Option<"loads", "loads", "bool", "true", "Split loads too">];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

def JoinAccesses : Pass<"icode-join-accesses"> {
  let summary = "Join a GPU thread's neighbouring loads, and its stores";
  let description = [{
    In an `icode.grid`, scalar accesses become vectors of up to 16 bytes wherever
    their address is provably a multiple of that length.
  }];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

def Scalarize : Pass<"icode-scalarize"> {
  let summary = "Keep values in registers between a store and a load";
  let description = [{
    Within a block, replaces a load by the values that were stored at its
    addresses. Stores that are overwritten before any load, and scratch arrays
    that are never read, are removed.
  }];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

def Simplify : Pass<"icode-simplify"> {
  let summary = "Simplify arithmetic and remove common subexpressions";
  let description = [{
    Removes products with 0 and ±1, folds constants exactly, turns negations
    into subtractions, factors c·a + c·b, and computes equal expressions once,
    also where they differ in sign or in the order of operands.
  }];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

def Intervals : Pass<"icode-intervals"> {
  let summary = "Compute with intervals in functions that have `ol.interval`";
  let description = [{
    Each real of an array becomes its lower and its upper bound. In registers an
    interval is the two lanes (-lower, upper), so that rounding upwards widens
    both. Constants are rounded outwards, and a truth that is unknown is [0, 1].
    No pass may simplify the arithmetic afterwards.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::spiral::icode::ICodeDialect"];
}

def FormFMA : Pass<"icode-fma"> {
  let summary = "Form fused multiply-adds";
  let description = [{
    A product that one addition uses is fused into it. Constants are also pushed
    towards the outputs by a·x + b·y = a·(x + (b/a)·y), until an addition
    absorbs them. That saves instructions, but adds flops if each counts as two.

    With the setting `fused`, a complex product p that only a butterfly uses
    joins that: u = t + p takes two multiply-adds for each part, and
    t - p = 2t - u one. This suits cores that add in their multiply-add units.
  }];
  let options = [
    Option<"keepFlops", "keep-flops", "bool", "false",
           "Fuse single products only, so that the flop count stays the same">
  ];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

#endif // SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_TD
