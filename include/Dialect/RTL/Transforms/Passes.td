//===- Passes.td - Passes on the rtl dialect ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_TD
#define SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def Pipeline : Pass<"rtl-pipeline", "::mlir::ModuleOp"> {
  let summary = "Cut feed-forward logic into balanced stages";
  let description = [{
    Each op of a `feedforward` module goes to the earliest stage that has time
    for it, and registers delay its operands to that stage. So all paths through
    the module take the same number of cycles, which becomes its `latency`.
    Instances count with their own, and begin and end at a register. The reset
    clears registers of one bit, such as those that say which data are valid.
  }];
  let options = [
    Option<"adders", "adders", "unsigned", "2",
           "How many adders in a row fit a cycle; a multiplier or ROM fills one">
  ];
}

#endif // SPIRAL_DIALECT_RTL_TRANSFORMS_PASSES_TD
