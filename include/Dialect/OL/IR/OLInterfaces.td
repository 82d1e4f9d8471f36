//===- OLInterfaces.td - Op interfaces of the ol dialect ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLINTERFACES_TD
#define SPIRAL_DIALECT_OL_IR_OLINTERFACES_TD

include "mlir/IR/OpBase.td"

class OL_OpInterface<string name> : OpInterface<name> {
  let cppNamespace = "::spiral::ol";
}

def OL_OperatorOpInterface : OL_OpInterface<"OperatorOpInterface"> {
  let description = "An op whose result is an operator that it can evaluate.";
  let methods = [
    InterfaceMethod<"Applies the operator to one signal for each input port.",
      "::spiral::ol::Signals", "evaluate",
      (ins "::spiral::ol::Signals":$inputs,
           "::spiral::ol::Evaluation &":$evaluation)>
  ];
}

def OL_NonTerminalOpInterface : OL_OpInterface<"NonTerminalOpInterface"> {
  let description = [{
    A transform that says what to compute but not how. Breakdown rules replace
    it by a formula.
  }];
  let methods = [
    InterfaceMethod<"The transform as a user would write it, such as DFT(8).",
      "std::string", "describe">,
    InterfaceMethod<"Which instances of the transform the rules can derive.",
      "std::string", "describeCoverage">,
    InterfaceMethod<"The operations that Gflop/s customarily count, whatever "
                    "the algorithm.", "double", "getNominalFlops">,
    InterfaceMethod<"Computes some rows of the output from the definition.",
      "void", "define",
      (ins "::llvm::ArrayRef<int64_t>":$rows,
           "::llvm::ArrayRef<::spiral::ol::Signal>":$inputs,
           "::spiral::ol::Signal &":$output, "::spiral::Field &":$field)>
  ];
}

def OL_CountedOpInterface : OL_OpInterface<"CountedOpInterface"> {
  let description = [{
    An op whose body has one argument, a loop variable in [0, count).
  }];
  let methods = [InterfaceMethod<"", "int64_t", "getCount">];
}

def OL_IndexedOpInterface : OL_OpInterface<"IndexedOpInterface"> {
  let description = "An op with index functions of `i` and of loop variables.";
  let methods = [
    InterfaceMethod<"", "::spiral::ol::IndicesAttr", "getIndicesAttr">,
    InterfaceMethod<"", "void", "setIndicesAttr",
                    (ins "::spiral::ol::IndicesAttr":$indices)>,
    InterfaceMethod<"", "::mlir::OperandRange", "getLoops">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getLoopsMutable">,
    InterfaceMethod<"The extents of `i` and `part` in the n-th function.",
      "std::pair<int64_t, int64_t>", "getDomain", (ins "unsigned":$n)>
  ];
}

// An int64_t that prints as a bare number.
def OL_Int : SignlessIntegerAttrBase<I64, "64-bit integer attribute"> {
  let returnType = "int64_t";
  let convertFromStorage = "$_self.getValue().getSExtValue()";
}

#endif // SPIRAL_DIALECT_OL_IR_OLINTERFACES_TD
