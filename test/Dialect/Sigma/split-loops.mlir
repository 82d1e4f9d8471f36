// RUN: spiral-opt %s --sigma-split-loops | FileCheck %s

// CHECK:      sigma.loop %j < 4 {
// CHECK-NEXT:   sigma.loop %k < 3 {
// CHECK-NEXT:     sigma.run %arg0[4 * %k + %j] = %I(%arg1[3 * %j + %k])
func.func @transpose(%y: memref<12xf64>, %x: memref<12xf64>) {
  %copy = ol.identity 1 : !ol.op<f64, 1 -> 1>
  sigma.loop %j < 12 {
    sigma.run %y[%j mod 3 * 4 + %j floordiv 3] = %copy(%x[%j])
        : !ol.op<f64, 1 -> 1>, memref<12xf64>, memref<12xf64>
  }
  return
}
