//===- OLOpBase.td - The classes of ops that define operators -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLOPBASE_TD
#define SPIRAL_DIALECT_OL_IR_OLOPBASE_TD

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

#endif // SPIRAL_DIALECT_OL_IR_OLOPBASE_TD
