// RUN: spiral-opt %s --expand-ol --ol-to-statements --canonicalize | spiral-opt | FileCheck %s

// The difference, the magnitude and the maximum merge into one loop, which
// stores nothing but its result.
// CHECK-LABEL: @chebyshev
// CHECK-SAME: (%[[X:.*]]: memref<64xf64>, %[[Y:.*]]: memref<64xf64>, %[[D:.*]]: memref<1xf64>)
// CHECK-NOT: memref.alloc
// CHECK: sigma.compute
// CHECK: %[[MAX:.*]] = sigma.reduce
// CHECK: %[[A:.*]] = sigma.read %[[X]]
// CHECK-NEXT: %[[B:.*]] = sigma.read %[[Y]]
// CHECK-NEXT: ol.scalar sub(%[[A]], %[[B]])
// CHECK-NEXT: ol.scalar max_abs
// CHECK-NOT: sigma.write
// CHECK: sigma.carry
// CHECK: sigma.write %[[MAX]], %[[D]][0]
// CHECK-NOT: sigma.compute
// CHECK: return
func.func @chebyshev(%x: memref<64xf64>, %y: memref<64xf64>, %d: memref<1xf64>) {
  %f = ol.chebyshev 64 : !ol.op<f64, (64, 64) -> 1>
  ol.apply %f(%x, %y) into %d : (memref<64xf64>, memref<64xf64>) -> memref<1xf64>
  return
}

// A permutation becomes the address of a read.
// CHECK-LABEL: @reversed
// CHECK-NOT: memref.alloc
// CHECK: sigma.read %arg0[{{.*}}99
// CHECK-NEXT: ol.scalar sqrt
// CHECK-NEXT: sigma.write
func.func @reversed(%x: memref<100xf64>, %y: memref<100xf64>) {
  %roots = ol.map : !ol.op<f64, 100 -> 100> {
  ^bb0(%a: f64):
    %b = ol.scalar sqrt(%a) : f64
    ol.return %b : f64
  }
  %j = ol.reverse 100 : !ol.op<f64, 100 -> 100>
  %f = ol.compose %j, %roots<100> : !ol.op<f64, 100 -> 100>
  ol.apply %f(%x) into %y : (memref<100xf64>) -> memref<100xf64>
  return
}
