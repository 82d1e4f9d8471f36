// RUN: spiral-opt %s | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --mlir-print-op-generic | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: @ops
func.func @ops(%z: memref<8xcomplex<f32>>, %i: index) {
  // CHECK-NEXT: %0 = icode.reals %arg0 : memref<8xcomplex<f32>> to memref<16xf32>
  %x = icode.reals %z : memref<8xcomplex<f32>> to memref<16xf32>
  // CHECK-NEXT: %1 = icode.load %0[%arg1 + 2] : memref<16xf32>, vector<2xf32>
  %a = icode.load %x[%i + 2] : memref<16xf32>, vector<2xf32>
  // CHECK-NEXT: %2 = icode.constant <cospi(3/8) / cospi(1/8)> : vector<2xf32>
  %c = icode.constant <cospi(3/8) / cospi(1/8)> : vector<2xf32>
  // CHECK-NEXT: icode.add %1, %2 : vector<2xf32>
  %0 = icode.add %a, %c : vector<2xf32>
  // CHECK-NEXT: icode.sub %1, %2 :
  %1 = icode.sub %a, %c : vector<2xf32>
  // CHECK-NEXT: icode.mul %1, %2 :
  %2 = icode.mul %a, %c : vector<2xf32>
  // CHECK-NEXT: icode.neg %1 :
  %3 = icode.neg %a : vector<2xf32>
  // CHECK-NEXT: icode.fma - %1 * %2 + %1 :
  %4 = icode.fma - %a * %c + %a : vector<2xf32>
  // CHECK-NEXT: icode.fma %1 * %2 - %1 :
  %5 = icode.fma %a * %c - %a : vector<2xf32>
  // CHECK-NEXT: icode.shuffle %1, %2 [3, 0, 1, 1] : vector<2xf32> -> vector<4xf32>
  %6 = icode.shuffle %a, %c [3, 0, 1, 1] : vector<2xf32> -> vector<4xf32>
  // CHECK-NEXT: %[[S:.*]] = icode.extract %1[1] : vector<2xf32>
  %s = icode.extract %a[1] : vector<2xf32>
  // CHECK-NEXT: icode.pack %[[S]] : vector<8xf32>
  %7 = icode.pack %s : vector<8xf32>
  // CHECK-NEXT: icode.store %[[S]], %0[15] : memref<16xf32>, f32
  icode.store %s, %x[15] : memref<16xf32>, f32
  // CHECK-NEXT: icode.store %1, %0[15] mask [0, 1] :
  icode.store %a, %x[15] mask [0, 1] : memref<16xf32>, vector<2xf32>
  // CHECK-NEXT: icode.table omega(64, -1) at <[j0 + 1, i]> over [7] lanes 8 : memref<112xf64>
  %8 = icode.table omega(64, -1) at <[j0 + 1, i]> over [7] lanes 8 : memref<112xf64>
  // CHECK-NEXT: icode.lookup <[(2 * j0 + j1) mod 3]> over [3, 2] at %arg1
  %9 = icode.lookup <[(2 * j0 + j1) mod 3]> over [3, 2] at %i
  return
}

// FOLDED-LABEL: @folds
// FOLDED-NEXT: icode.store %arg2, %arg0[%arg1 + 7]
// FOLDED-NEXT: return
func.func @folds(%x: memref<16xf64>, %i: index, %s: f64) {
  %same = icode.reals %x : memref<16xf64> to memref<16xf64>
  %0 = icode.neg %s : f64
  %1 = icode.neg %0 : f64
  %2 = icode.pack %1 : vector<2xf64>
  %3 = icode.shuffle %2, %2 [2, 3] : vector<2xf64> -> vector<2xf64>
  %4 = icode.extract %3[1] : vector<2xf64>
  %c3 = arith.constant 3 : index
  %base = arith.addi %i, %c3 : index
  icode.store %4, %same[%base + 4] : memref<16xf64>, f64
  return
}

// CHECK-LABEL: @guards_and_filled_tables
func.func @guards_and_filled_tables(%g: index) -> vector<2xf64> {
  // CHECK-NEXT: %0 = icode.once : memref<2xf64> {
  // CHECK-NEXT: ^bb0(%arg1: memref<2xf64>):
  %t = icode.once : memref<2xf64> {
  ^bb0(%array: memref<2xf64>):
    %c = icode.constant <sqrt(2)> : vector<2xf64>
    icode.store %c, %array[0] : memref<2xf64>, vector<2xf64>
  }
  // CHECK: icode.load %0[0] if %arg0 >= [3, 4] : memref<2xf64>, vector<2xf64>
  %v = icode.load %t[0] if %g >= [3, 4] : memref<2xf64>, vector<2xf64>
  return %v : vector<2xf64>
}
