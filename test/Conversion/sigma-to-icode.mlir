// RUN: spiral-opt %s --sigma-to-icode --canonicalize | FileCheck %s

!copy = !ol.op<f64, 4 -> 4>

// Lanes that are not consecutive in memory take a network of shuffles.
// CHECK-LABEL: @transposition
// CHECK-COUNT-4: icode.load {{.*}} vector<4xf64>
// CHECK-DAG: [0, 4, 2, 6]
// CHECK-DAG: [1, 5, 3, 7]
// CHECK-DAG: [0, 1, 4, 5]
// CHECK-DAG: [2, 3, 6, 7]
// CHECK-NOT: icode.extract
func.func @transposition(%y: memref<16xf64>, %x: memref<16xf64>) {
  %f = ol.identity 4 : !copy
  sigma.loop lane %l < 4 {
    sigma.run %y[4 * %l + i] = %f(%x[4 * i + %l]) : !copy, memref<16xf64>, memref<16xf64>
  }
  return
}

!c2 = !ol.op<complex<f64>, 2 -> 2>

// The first twiddle factor is 1, so it is neither stored nor multiplied by.
// CHECK-LABEL: @twiddles
// CHECK: scf.for
// CHECK:   icode.table omega(16, -1) at <[1, j0]> over [8, 1] lanes 1 : memref<16xf64>
// CHECK-COUNT-4: icode.mul
// CHECK-NOT: icode.mul
func.func @twiddles(%x: memref<16xcomplex<f64>>) {
  sigma.loop %j < 8 {
    %d = ol.diagonal omega(16, -1) at [i, %j] : !c2
    sigma.run %x[16 * i + 2 * %j + part] = %d(%x[16 * i + 2 * %j + part])
        : !c2, memref<16xcomplex<f64>>, memref<16xcomplex<f64>>
  }
  return
}

// An index that does not fuse is looked up, not divided.
// CHECK-LABEL: @index_table
// CHECK-NOT: arith.{{div|rem}}
// CHECK: icode.lookup
// CHECK-NOT: arith.{{div|rem}}
func.func @index_table(%y: memref<6xf64>, %x: memref<6xf64>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  sigma.loop %j < 3 {
    sigma.run %y[2 * %j + i] = %f(%x[(2 * %j + i) mod 3 * 2 + (2 * %j + i) floordiv 3])
        : !ol.op<f64, 2 -> 2>, memref<6xf64>, memref<6xf64>
  }
  return
}
