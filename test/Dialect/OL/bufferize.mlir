// RUN: spiral-opt %s --one-shot-bufferize=bufferize-function-boundaries --ol-free-results | FileCheck %s

// CHECK:      %[[Y:.*]] = memref.alloc()
// CHECK-NEXT: ol.apply %F2(%arg0) into %[[Y]]
// CHECK-NEXT: %[[Z:.*]] = memref.alloc()
// CHECK-NEXT: ol.apply %F2(%[[Y]]) into %[[Z]]
// CHECK-NEXT: memref.dealloc %[[Y]]
// CHECK-NOT:  memref.dealloc
// CHECK:      return %[[Z]]
func.func @twice(%x: tensor<2xf64>) -> tensor<2xf64> {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  %z = ol.apply %f(%y) : (tensor<2xf64>) -> tensor<2xf64>
  return %z : tensor<2xf64>
}
