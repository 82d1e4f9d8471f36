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

// A result lives as long as its views.
// CHECK-LABEL: @viewed
// CHECK:       memref.subview
// CHECK:       linalg.add
// CHECK:       memref.load
// CHECK-NEXT:  memref.dealloc
func.func @viewed(%x: tensor<2xf64>, %one: tensor<1xf64>, %i: index) -> f64 {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  %last = tensor.extract_slice %y[1] [1] [1] : tensor<2xf64> to tensor<1xf64>
  %sum = linalg.add ins(%last, %one : tensor<1xf64>, tensor<1xf64>) outs(%last : tensor<1xf64>) -> tensor<1xf64>
  %z = tensor.extract %sum[%i] : tensor<1xf64>
  return %z : f64
}

// CHECK-LABEL: @returned
// CHECK-NOT:   memref.dealloc
func.func @returned(%x: tensor<2xf64>) -> tensor<1xf64> {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  %last = tensor.extract_slice %y[1] [1] [1] : tensor<2xf64> to tensor<1xf64>
  return %last : tensor<1xf64>
}
