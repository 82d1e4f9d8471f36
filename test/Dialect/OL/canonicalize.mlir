// RUN: spiral-opt %s --canonicalize | FileCheck %s

!r2 = !ol.op<f64, 2 -> 2>
!r6 = !ol.op<f64, 6 -> 6>

// CHECK-LABEL: @products
// CHECK-NEXT: %[[P:.*]] = ol.compose %arg0, %arg1, %arg0 :
// CHECK-NEXT: return %[[P]]
func.func @products(%a: !r6, %b: !r6) -> !r6 {
  %i = ol.identity 6 : !r6
  %l = ol.stride 6, 2 : !r6
  %inverse = ol.stride 6, 3 : !r6
  %0 = ol.compose %inverse, %b, %a : !r6
  %1 = ol.compose %a, %i, %l, %0 : !r6
  return %1 : !r6
}

// CHECK-LABEL: @trivial
// CHECK-NEXT: return %arg0
func.func @trivial(%a: !r6) -> !r6 {
  %one = ol.identity 1 : !ol.op<f64, 1 -> 1>
  %0 = ol.tensor %one<1>, %a : !r6
  %1 = ol.tensor %0, %one<1> : !r6
  %2 = ol.direct_sum %1 : !r6
  %3 = ol.scale 1, %2 : !r6
  %4 = ol.transpose %3 : !r6
  %5 = ol.transpose %4 : !r6
  return %5 : !r6
}

// CHECK-LABEL: @identities
// CHECK-NEXT: ol.identity 4
// CHECK-NEXT: return
func.func @identities() -> !ol.op<f64, 4 -> 4> {
  %i = ol.identity 2 : !r2
  %0 = ol.tensor %i<2>, %i<2> : !ol.op<f64, 4 -> 4>
  return %0 : !ol.op<f64, 4 -> 4>
}

// CHECK-LABEL: @consecutive_applications
// CHECK-NEXT: %[[P:.*]] = ol.compose %arg1, %arg0 :
// CHECK-NEXT: ol.apply %[[P]](%arg2)
// CHECK-NEXT: return
func.func @consecutive_applications(%a: !r2, %b: !r2, %x: tensor<2xf64>) -> tensor<2xf64> {
  %y = ol.apply %a(%x) : (tensor<2xf64>) -> tensor<2xf64>
  %z = ol.apply %b(%y) : (tensor<2xf64>) -> tensor<2xf64>
  return %z : tensor<2xf64>
}
