// RUN: spiral-opt %s --icode-unroll --canonicalize --icode-scalarize | FileCheck %s

// CHECK-LABEL: @scratch_becomes_registers
// CHECK-NEXT: %0 = icode.shuffle %arg0, %arg0 [1, 0]
// CHECK-NEXT: return %0
func.func @scratch_becomes_registers(%v: vector<2xf64>) -> vector<2xf64> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloca() : memref<4xf64>
  scf.for %i = %c0 to %c4 step %c2 {
    icode.store %v, %t[%i] : memref<4xf64>, vector<2xf64>
  }
  %0 = icode.load %t[1] : memref<4xf64>, vector<2xf64>
  return %0 : vector<2xf64>
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: icode.store %arg2, %arg0[0]
// CHECK-NEXT: return %arg1
func.func @overwritten(%x: memref<4xf64>, %a: f64, %b: f64) -> f64 {
  icode.store %a, %x[0] : memref<4xf64>, f64
  %0 = icode.load %x[0] : memref<4xf64>, f64
  icode.store %b, %x[0] : memref<4xf64>, f64
  return %0 : f64
}

// Another array, or another base, may be the same memory.
// CHECK-LABEL: @aliases
// CHECK-NEXT: icode.store
// CHECK-NEXT: icode.store
// CHECK-NEXT: icode.load
// CHECK-NEXT: icode.store
// CHECK-NEXT: icode.load
// CHECK-NEXT: icode.store
func.func @aliases(%x: memref<4xf64>, %y: memref<4xf64>, %i: index, %a: f64) -> (f64, f64) {
  icode.store %a, %x[0] : memref<4xf64>, f64
  icode.store %a, %y[1] : memref<4xf64>, f64
  %0 = icode.load %x[0] : memref<4xf64>, f64
  icode.store %0, %x[2] : memref<4xf64>, f64
  %1 = icode.load %x[%i] : memref<4xf64>, f64
  icode.store %a, %x[2] : memref<4xf64>, f64
  return %0, %1 : f64, f64
}

// CHECK-LABEL: @long_loop
// CHECK: scf.for
func.func @long_loop(%x: memref<4096xf64>, %a: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 4096 : index
  scf.for %i = %c0 to %n step %c1 {
    icode.store %a, %x[%i] : memref<4096xf64>, f64
  }
  return
}

// A masked store neither supplies nor overwrites the lanes that it leaves out.
// CHECK-LABEL: @masks
// CHECK-NEXT: icode.store %arg1, %arg0[0]
// CHECK-NEXT: icode.store %arg2, %arg0[0] mask [0, 1]
// CHECK-NEXT: icode.shuffle %arg2, %arg1 [0, 3]
func.func @masks(%x: memref<2xf64>, %a: vector<2xf64>, %b: vector<2xf64>) -> vector<2xf64> {
  icode.store %a, %x[0] : memref<2xf64>, vector<2xf64>
  icode.store %b, %x[0] mask [0, 1] : memref<2xf64>, vector<2xf64>
  %0 = icode.load %x[0] : memref<2xf64>, vector<2xf64>
  return %0 : vector<2xf64>
}
