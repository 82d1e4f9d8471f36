//===- RTLOps.td - The rtl dialect ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_RTL_IR_RTLOPS_TD
#define SPIRAL_DIALECT_RTL_IR_RTLOPS_TD

include "mlir/IR/BuiltinAttributes.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def RTL_Dialect : Dialect {
  let name = "rtl";
  let cppNamespace = "::spiral::rtl";
  let summary = "By which circuit it is computed";
  let description = [{
    Modules of wires, logic, registers and memories, after CIRCT's `hw`, `comb`
    and `seq`. A wire is a signless integer of 1 to 2^20 bits.

    There is one clock and one synchronous reset. The printers give each module
    that needs them the ports `aclk` and `aresetn`.

    Only a register, a RAM or an instance may use a value that is defined after
    it, so the logic within a module has no loop. `rtl.name` on an op suggests a
    name for its wire.
  }];
  let extraClassDeclaration = [{
    static constexpr ::llvm::StringLiteral hintName = "rtl.name";
  }];
}

defvar RTL_Wire = ConfinedType<AnySignlessInteger,
    [CPred<"$_self.getIntOrFloatBitWidth() - 1 < (1U << 20)">],
    "wire of 1 to 2^20 bits", "::mlir::IntegerType">;

class RTL_Op<string mnemonic, list<Trait> traits = []>
    : Op<RTL_Dialect, mnemonic, traits>;
class RTL_CellOp<string mnemonic, list<Trait> traits = []>
    : RTL_Op<mnemonic, traits # [Pure, HasParent<"RTLModuleOp">]>;

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

def RTL_RTLModuleOp : RTL_Op<"module", [IsolatedFromAbove, Symbol, SingleBlock,
    RegionKindInterface, HasOnlyGraphRegion, HasParent<"::mlir::ModuleOp">,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "a circuit with named ports";
  let description = [{
    The outputs follow the inputs after `latency` cycles in which it is enabled.
    A `feedforward` module holds no state of its own and is yet to be pipelined;
    its first input is the enable. The `purpose` becomes a comment. A module
    comes after those that it instantiates.

    ```mlir
    rtl.module @twice(%enable: i1, %x: i8) -> (y) attributes {feedforward} {
      %y = rtl.add %x, %x : i8
      rtl.output %y : i8
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, StrArrayAttr:$inputNames,
                       StrArrayAttr:$outputNames, UnitAttr:$feedforward,
                       OptionalAttr<ConfinedAttr<I32Attr, [IntNonNegative]>>:$latency,
                       OptionalAttr<StrAttr>:$purpose);
  let regions = (region SizedRegion<1>:$region);
  let extraClassDeclaration = [{
    ::mlir::Block::BlockArgListType getInputs() { return getBody()->getArguments(); }
    ::mlir::OperandRange getOutputs() { return getBody()->back().getOperands(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def RTL_OutputOp : RTL_CellOp<"output", [Terminator]> {
  let summary = "drives the outputs of a module";
  let arguments = (ins Variadic<RTL_Wire>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def RTL_InstanceOp
    : RTL_CellOp<"instance", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "a copy of a module";
  let description = [{
    ```mlir
    %y = rtl.instance @twice(%enable, %x) : (i1, i8) -> i8
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<RTL_Wire>:$inputs);
  let results = (outs Variadic<RTL_Wire>:$outputs);
  let assemblyFormat =
      "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
}

//===----------------------------------------------------------------------===//
// Wiring
//===----------------------------------------------------------------------===//

def RTL_ConstantOp : RTL_CellOp<"constant", [AllTypesMatch<["value", "result"]>]> {
  let summary = "constant bits";
  let arguments = (ins Builtin_IntegerAttr:$value);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "attr-dict $value";
}

def RTL_ExtractOp : RTL_CellOp<"extract"> {
  let summary = "consecutive bits, from the `low` one up";
  let description = [{
    ```mlir
    %sign = rtl.extract %x from 15 : i16 -> i1
    ```
  }];
  let arguments = (ins RTL_Wire:$input, I32Attr:$low);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "$input `from` $low attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

def RTL_ConcatOp : RTL_CellOp<"concat"> {
  let summary = "the bits of all operands, the first one highest";
  let arguments = (ins Variadic<RTL_Wire>:$parts);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "$parts attr-dict `:` type($parts) `->` type($result)";
  let hasVerifier = 1;
}

def RTL_ExtendOp : RTL_CellOp<"extend"> {
  let summary = "the same signed number in more bits";
  let arguments = (ins RTL_Wire:$input);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Logic
//===----------------------------------------------------------------------===//

class RTL_BinaryOp<string mnemonic, string equation>
    : RTL_CellOp<mnemonic, [SameOperandsAndResultType]> {
  let summary = equation;
  let arguments = (ins RTL_Wire:$lhs, RTL_Wire:$rhs);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

def RTL_AddOp : RTL_BinaryOp<"add", "a + b, which wraps around">;
def RTL_SubOp : RTL_BinaryOp<"sub", "a - b, which wraps around">;
def RTL_AndOp : RTL_BinaryOp<"and", "a and b, bit by bit">;
def RTL_OrOp : RTL_BinaryOp<"or", "a or b, bit by bit">;
def RTL_XorOp : RTL_BinaryOp<"xor", "whether a and b differ, bit by bit">;

def RTL_NotOp : RTL_CellOp<"not", [SameOperandsAndResultType]> {
  let summary = "the complement of each bit";
  let arguments = (ins RTL_Wire:$input);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def RTL_MulOp : RTL_CellOp<"mul"> {
  let summary = "the product of signed numbers";
  let description = [{
    The result is at least as wide as each factor, and wraps around. The factors
    keep their widths, by which synthesis chooses a DSP block.

    ```mlir
    %p = rtl.mul %x, %c : i17, i18 -> i34
    ```
  }];
  let arguments = (ins RTL_Wire:$lhs, RTL_Wire:$rhs);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "operands attr-dict `:` type(operands) `->` type($result)";
  let hasVerifier = 1;
}

class RTL_ComparisonOp<string mnemonic, string equation>
    : RTL_CellOp<mnemonic, [SameTypeOperands]> {
  let summary = equation;
  let arguments = (ins RTL_Wire:$lhs, RTL_Wire:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "operands attr-dict `:` type($lhs)";
}

def RTL_EqualOp : RTL_ComparisonOp<"equal", "a = b">;
def RTL_AboveOp : RTL_ComparisonOp<"above", "a > b, without signs">;

def RTL_SelectOp : RTL_CellOp<"select"> {
  let summary = "the choice that `index` numbers, or beyond those the last";
  let description = [{
    The index has just enough bits for the two or more choices.

    ```mlir
    %y = rtl.select %i : i2 [%a, %b, %c] : i16
    ```
  }];
  let arguments = (ins RTL_Wire:$index, Variadic<RTL_Wire>:$choices);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = [{
    $index `:` type($index) `[` $choices `]` attr-dict `:` type($result)
    `` custom<SameTypes>(ref($choices), ref(type($result)), type($choices))
  }];
  let hasVerifier = 1;
}

def RTL_RomOp : RTL_CellOp<"rom"> {
  let summary = "an entry of a table";
  let description = [{
    The address has just enough bits for the two or more entries, and stays
    among them. With a register after it, it can be a block RAM.

    ```mlir
    %c = rtl.rom dense<[5, 7, 1]> : tensor<3xi4> [%a : i2] : i4
    ```
  }];
  let arguments = (ins AnyIntElementsAttr:$entries, RTL_Wire:$address);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat =
      "$entries ` ` `[` $address `:` type($address) `]` attr-dict `:` type($result)";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// State
//===----------------------------------------------------------------------===//

def RTL_InResetOp : RTL_CellOp<"in_reset"> {
  let summary = "whether the reset is active";
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

def RTL_RegOp : RTL_CellOp<"reg", [AllTypesMatch<["next", "result"]>]> {
  let summary = "takes `next` at each clock edge at which it is enabled";
  let description = [{
    With `reset`, the reset clears it, enabled or not.

    ```mlir
    %count = rtl.reg reset %next if %enable : i8
    ```
  }];
  let arguments = (ins RTL_Wire:$next, I1:$enable, UnitAttr:$reset);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = "(`reset` $reset^)? $next `if` $enable attr-dict `:` type($result)";
}

def RTL_RamOp : RTL_CellOp<"ram", [AllTypesMatch<["data", "result"]>,
                                   AllTypesMatch<["writeAddress", "readAddress"]>]> {
  let summary = "a memory with one port that writes and one that reads";
  let description = [{
    The result is a register, which takes the word at the read address when it
    is enabled. A word that is written at the same edge still has its old value.
    Addresses have just enough bits for the two or more words, and stay among them.

    ```mlir
    %y = rtl.ram 512 write %x at %w if %valid read %r if %enable : i32, i9
    ```
  }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntPositive]>:$depth,
                       RTL_Wire:$data, RTL_Wire:$writeAddress,
                       I1:$writeEnable, RTL_Wire:$readAddress, I1:$readEnable);
  let results = (outs RTL_Wire:$result);
  let assemblyFormat = [{
    $depth `write` $data `at` $writeAddress `if` $writeEnable
    `read` $readAddress `if` $readEnable attr-dict `:` type($result) `,` type($readAddress)
  }];
  let hasVerifier = 1;
}

#endif // SPIRAL_DIALECT_RTL_IR_RTLOPS_TD
