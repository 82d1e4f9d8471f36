// RUN: spiral-opt %s | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --mlir-print-op-generic | spiral-opt | FileCheck %s

// CHECK-LABEL: rtl.module @cells(%x: i8, %i: i2) -> (y, z) attributes {latency = 0 : i32, purpose = "All cells."}
rtl.module @cells(%x: i8, %i: i2) -> (y, z) attributes {latency = 0 : i32, purpose = "All cells."} {
  // CHECK-NEXT: %0 = rtl.constant -3 : i8
  %c = rtl.constant -3 : i8
  // CHECK-NEXT: %1 = rtl.extract %x from 4 : i8 -> i3
  %part = rtl.extract %x from 4 : i8 -> i3
  // CHECK-NEXT: %2 = rtl.concat %1, %i : i3, i2 -> i5
  %joined = rtl.concat %part, %i : i3, i2 -> i5
  // CHECK-NEXT: %3 = rtl.extend %2 : i5 -> i8
  %wide = rtl.extend %joined : i5 -> i8
  // CHECK-NEXT: %4 = rtl.add %3, %0 {rtl.name = "sum"} : i8
  %sum = rtl.add %wide, %c {rtl.name = "sum"} : i8
  // CHECK-NEXT: %5 = rtl.xor %4, %x : i8
  %xor = rtl.xor %sum, %x : i8
  // CHECK-NEXT: %6 = rtl.mul %1, %i : i3, i2 -> i8
  %product = rtl.mul %part, %i : i3, i2 -> i8
  // CHECK-NEXT: %7 = rtl.rom dense<[5, 7, 1]> : tensor<3xi8> [%i : i2] : i8
  %entry = rtl.rom dense<[5, 7, 1]> : tensor<3xi8> [%i : i2] : i8
  // CHECK-NEXT: %8 = rtl.select %i : i2{{ ?}}[%5, %6, %7] : i8
  %y = rtl.select %i : i2 [%xor, %product, %entry] : i8
  // CHECK-NEXT: %9 = rtl.above %x, %0 : i8
  %z = rtl.above %x, %c : i8
  // CHECK-NEXT: rtl.output %8, %9 : i8, i1
  rtl.output %y, %z : i8, i1
}

// CHECK-LABEL: rtl.module @state(%x: i8) -> (y)
rtl.module @state(%x: i8) -> (y) {
  // CHECK: %1 = rtl.reg reset %2 if %0 : i2
  %one = rtl.constant true
  %address = rtl.reg reset %next if %one : i2
  %next = rtl.not %address : i2
  // CHECK: %3:2 = rtl.instance @cells(%4, %1) : (i8, i2) -> (i8, i1)
  %y, %z = rtl.instance @cells(%word, %address) : (i8, i2) -> (i8, i1)
  // CHECK-NEXT: %4 = rtl.ram 4 write %x at %1 if %3#1 read %2 if %0 : i8, i2
  %word = rtl.ram 4 write %x at %address if %z read %next if %one : i8, i2
  rtl.output %y : i8
}

// Both printers take modules that no formula gave.
// RUN: spiral-translate --export-verilog %s | FileCheck %s --check-prefix=VERILOG
// VERILOG: module state (
// VERILOG: if (!aresetn) begin
// VERILOG: /// All cells.
// VERILOG-NEXT: module cells (
// VERILOG: wire [7:0] sum =
// VERILOG: $signed(
// RUN: spiral-translate --export-circt %s | FileCheck %s --check-prefix=CIRCT
// CIRCT: hw.module @cells(in %x: i8, in %i: i2, out y: i8, out z: i1)
// CIRCT: hw.aggregate_constant [1 : i8, 7 : i8, 5 : i8]
// CIRCT: hw.module @state(in %aclk: !seq.clock, in %aresetn: i1, in %x: i8, out y: i8)
// CIRCT: seq.hlmem
