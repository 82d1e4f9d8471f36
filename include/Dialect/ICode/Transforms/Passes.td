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

def FormFMA : Pass<"icode-fma"> {
  let summary = "Form fused multiply-adds";
  let description = [{
    A product that one addition uses is fused into it. Constants are also pushed
    towards the outputs by a·x + b·y = a·(x + (b/a)·y), until an addition
    absorbs them. That saves instructions, but adds flops if each counts as two.
  }];
  let options = [
    Option<"keepFlops", "keep-flops", "bool", "false",
           "Do not push constants, so that the flop count stays the same">
  ];
  let dependentDialects = ["::spiral::icode::ICodeDialect"];
}

#endif // SPIRAL_DIALECT_ICODE_TRANSFORMS_PASSES_TD
