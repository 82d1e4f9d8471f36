// RUN: spiral-opt %s | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --mlir-print-op-generic | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --emit-bytecode | spiral-opt | FileCheck %s

!c2 = !ol.op<complex<f64>, 2 -> 2>
!c4 = !ol.op<complex<f64>, 4 -> 4>

// CHECK-LABEL: @types
// CHECK-SAME: !ol.op<f32, (8, 8) -> 8>
// CHECK-SAME: !ol.op<f64, 8 -> 5 : complex<f64>>
func.func private @types(!ol.op<f32, (8, 8) -> 8>, !ol.op<f64, 8 -> 5 : complex<f64>>)

// CHECK-LABEL: @blocks
func.func @blocks() {
  // CHECK-NEXT: %dft = ol.dft 4 : !ol.op<complex<f64>, 4 -> 4>
  %0 = ol.dft 4 : !c4
  // CHECK-NEXT: ol.dft 4 root 1 :
  %1 = ol.dft 4 root 1 : !c4
  // CHECK-NEXT: %mddft = ol.mddft [2, 2] root 1 :
  %md = ol.mddft [2, 2] root 1 : !c4
  // CHECK-NEXT: %good = ol.good_map 2, 3 inverse :
  %good = ol.good_map 2, 3 inverse : !ol.op<f64, 6 -> 6>
  // CHECK-NEXT: %I = ol.identity 4 :
  %2 = ol.identity 4 : !c4
  // CHECK-NEXT: %J = ol.reverse 4 :
  %3 = ol.reverse 4 : !c4
  // CHECK-NEXT: %F2 = ol.butterfly :
  %4 = ol.butterfly : !c2
  // CHECK-NEXT: %L = ol.stride 4, 2 :
  %5 = ol.stride 4, 2 : !c4
  // CHECK-NEXT: %T = ol.twiddle 4, 2 root 3 :
  %6 = ol.twiddle 4, 2 root 3 : !c4
  // CHECK-NEXT: %P = ol.permutation [1, 0] :
  %7 = ol.permutation [1, 0] : !c2
  // CHECK-NEXT: %D = ol.diagonal [1/4, -1/3, (1/2 * sqrt(2), -cospi(1/8)), 36893488147419103232] :
  %8 = ol.diagonal [0.25, -2/6, (cospi(1/4), cospi(7/8)), 36893488147419103232] : !c4
  // CHECK-NEXT: ol.diagonal [1, 2, 3] at [i] :
  %9 = ol.diagonal [1, 2, 3] at [i] : !c2
  // CHECK-NEXT: %M = ol.matrix <[1, 2]> : !ol.op<f32, 2 -> 1>
  %10 = ol.matrix <[1, 2]> : !ol.op<f32, 2 -> 1>
  // CHECK-NEXT: ol.pointwise 8 : !ol.op<f64, (8, 8) -> 8>
  %11 = ol.pointwise 8 : !ol.op<f64, (8, 8) -> 8>
  return
}

// CHECK-LABEL: @combinators
// CHECK-SAME: (%[[A:.*]]: !ol.op<complex<f64>, 2 -> 2>, %[[B:.*]]: !ol.op<complex<f64>, 4 -> 2>)
func.func @combinators(%a: !c2, %b: !ol.op<complex<f64>, 4 -> 2>) {
  // CHECK-NEXT: ol.compose %[[A]]<2>, %[[B]] {note} : !ol.op<complex<f64>, 4 -> 2>
  %0 = ol.compose %a<2>, %b {note} : !ol.op<complex<f64>, 4 -> 2>
  // CHECK-NEXT: ol.tensor %[[A]]<2>, %[[B]]<4 -> 2> : !ol.op<complex<f64>, 8 -> 4>
  %1 = ol.tensor %a<2>, %b<4 -> 2> : !ol.op<complex<f64>, 8 -> 4>
  // CHECK-NEXT: ol.direct_sum %[[A]]<2>, %[[A]]<2> :
  %2 = ol.direct_sum %a<2>, %a<2 -> 2> : !c4
  // CHECK-NEXT: ol.scale (0, 1/2), %[[A]] :
  %3 = ol.scale (0, 1/2), %a : !c2
  // CHECK-NEXT: ol.transpose %[[B]]<4 -> 2> : !ol.op<complex<f64>, 2 -> 4>
  %4 = ol.transpose %b<4 -> 2> : !ol.op<complex<f64>, 2 -> 4>
  // CHECK-NEXT: ol.indexed_sum %j < 2 {
  // CHECK-NEXT:   ol.diagonal omega(8, -1) at [i, 2 * %j + 1] :
  %5 = ol.indexed_sum %n < 2 {
    %d = ol.diagonal omega(8, -1) at [i, 1 + %n * 2] : !c2
    ol.yield %d : !c2
  } : !c4
  return
}

// CHECK-LABEL: @wrappers
func.func @wrappers(%a: !c4) {
  %f = ol.dft 4 : !c4
  // CHECK: ol.pin <dit<2, 2>(butterfly, unroll(butterfly))> %dft :
  %0 = ol.pin <dit<2, 2>(butterfly, unroll(butterfly))> %f : !c4
  // CHECK-NEXT: ol.derived %arg0 from %dft by flops <split_radix(butterfly, ones)> :
  %1 = ol.derived %a from %f by flops <split_radix(butterfly, ones)> : !c4
  // CHECK-NEXT: ol.tagged [#ol.vec<8>] %dft :
  %2 = ol.tagged [#ol.vec<8>] %f : !c4
  // CHECK-NEXT: ol.unrolled %arg0 :
  %3 = ol.unrolled %a : !c4
  // CHECK-NEXT: ol.vector_tensor 2, %arg0<4> : !ol.op<complex<f64>, 8 -> 8>
  %4 = ol.vector_tensor 2, %a<4> : !ol.op<complex<f64>, 8 -> 8>
  // CHECK-NEXT: ol.simd 2, %arg0 :
  %5 = ol.simd 2, %a : !c4
  return
}

// CHECK-LABEL: @apply
func.func @apply(%x: tensor<2x2xf32>, %in: memref<4xf32>, %out: memref<4xf32>) {
  %f = ol.reverse 4 : !ol.op<f32, 4 -> 4>
  // CHECK: ol.apply %J(%arg0) : (tensor<2x2xf32>) -> tensor<4xf32>
  %y = ol.apply %f(%x) : (tensor<2x2xf32>) -> tensor<4xf32>
  // CHECK-NEXT: ol.apply %J(%arg1) into %arg2 : (memref<4xf32>) -> memref<4xf32>
  ol.apply %f(%in) into %out : (memref<4xf32>) -> memref<4xf32>
  return
}

// CHECK-LABEL: @reals
func.func @reals() {
  // CHECK-NEXT: ol.prdft [3, 8] : !ol.op<f64, 24 -> 15 : complex<f64>>
  %0 = ol.prdft [3, 8] : !ol.op<f64, 24 -> 15 : complex<f64>>
  // CHECK-NEXT: ol.iprdft [7] : !ol.op<complex<f32>, 4 -> 7 : f32>
  %1 = ol.iprdft [7] : !ol.op<complex<f32>, 4 -> 7 : f32>
  // CHECK-NEXT: ol.view : !ol.op<complex<f64>, 4 -> 8 : f64>
  %2 = ol.view : !ol.op<complex<f64>, 4 -> 8 : f64>
  // CHECK-NEXT: ol.zigzag 5 inverse :
  %3 = ol.zigzag 5 inverse : !ol.op<f64, 5 -> 5>
  return
}

// CHECK-LABEL: @convolutions
func.func @convolutions(%a: !c4, %in: memref<4xcomplex<f64>>) {
  // CHECK-NEXT: ol.rader_map 5, 2 inverse :
  %0 = ol.rader_map 5, 2 inverse : !ol.op<f64, 5 -> 5>
  // CHECK-NEXT: ol.resize : !ol.op<f64, 3 -> 5>
  %1 = ol.resize : !ol.op<f64, 3 -> 5>
  // CHECK-NEXT: ol.isolated %arg0 :
  %2 = ol.isolated %a : !c4
  // CHECK-NEXT: %[[TABLE:.*]] = ol.table lazy %arg0 : {{.*}} -> memref<4xcomplex<f64>>
  %t = ol.table lazy %a : !c4 -> memref<4xcomplex<f64>>
  // CHECK-NEXT: ol.diagonal %[[TABLE]] : memref<4xcomplex<f64>> at [2 * i + 1] :
  %3 = ol.diagonal %t : memref<4xcomplex<f64>> at [2 * i + 1] : !c2
  // CHECK-NEXT: ol.apply in_place %arg0(%arg1) into %arg1
  ol.apply in_place %a(%in) into %in : (memref<4xcomplex<f64>>) -> memref<4xcomplex<f64>>
  return
}
