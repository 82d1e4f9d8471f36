// RUN: spiral-opt %s --icode-to-vector | FileCheck %s

// CHECK-LABEL: @lower
func.func @lower(%y: memref<4xf32>) {
  // Equal tables are one global.
  // CHECK-COUNT-2: memref.get_global @spiral_table :
  %a = icode.table omega(8, -1) at <[i + 1]> over [] lanes 2 : memref<4xf32>
  %b = icode.table omega(8, -1) at <[i + 1]> over [] lanes 2 : memref<4xf32>
  // CHECK: vector.load
  %re = icode.load %a[0] : memref<4xf32>, vector<2xf32>
  %im = icode.load %b[2] : memref<4xf32>, vector<2xf32>
  // CHECK: arith.constant dense<0.333333343> : vector<2xf32>
  %c = icode.constant <1/3> : vector<2xf32>
  // CHECK: arith.negf
  // CHECK: vector.fma
  %r = icode.fma %c * %re - %im : vector<2xf32>
  // CHECK: vector.store
  icode.store %r, %y[1] : memref<4xf32>, vector<2xf32>
  return
}
// CHECK: memref.global "private" constant @spiral_table : memref<4xf32> = dense<[0.707106769, 0.000000e+00, -0.707106769, -1.000000e+00]>
// CHECK-NOT: memref.global
