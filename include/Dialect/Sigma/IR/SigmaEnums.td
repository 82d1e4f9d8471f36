//===- SigmaEnums.td - Enumerations of the sigma dialect ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_IR_SIGMAENUMS_TD
#define SPIRAL_DIALECT_SIGMA_IR_SIGMAENUMS_TD

include "mlir/IR/EnumAttr.td"

def Sigma_Mapping : I32EnumAttr<"Mapping", "what runs a loop's iterations", [
    I32EnumAttrCase<"Serial", 0, "serial">,
    I32EnumAttrCase<"Lane", 1, "lane">,
    I32EnumAttrCase<"Pair", 2, "pair">,
    I32EnumAttrCase<"Thread", 3, "thread">,
    I32EnumAttrCase<"Share", 4, "share">,
    I32EnumAttrCase<"Rank", 5, "rank">,
    I32EnumAttrCase<"Block", 6, "block">]> {
  let cppNamespace = "::spiral::sigma";
}

#endif // SPIRAL_DIALECT_SIGMA_IR_SIGMAENUMS_TD
