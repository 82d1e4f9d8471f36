// RUN: spiral-opt %s --tosa-to-ol --canonicalize --verify-diagnostics | FileCheck %s

// A static batch joins the formula, and so does a second transform.
// CHECK-LABEL: @there_and_back
// CHECK-DAG:   ol.mddft [4, 8] root 1
// CHECK-DAG:   ol.identity 3
// CHECK:       ol.compose
// CHECK-NEXT:  ol.apply %{{.*}}(%arg0, %arg1) split_in split_out
// CHECK-NEXT:  return
!t = tensor<3x4x8xf32>
func.func @there_and_back(%re: !t, %im: !t) -> (!t, !t) {
  %a, %b = tosa.fft2d %re, %im {inverse = false} : (!t, !t) -> (!t, !t)
  %c, %d = tosa.fft2d %a, %b {inverse = true} : (!t, !t) -> (!t, !t)
  return %c, %d : !t, !t
}

// CHECK-LABEL: @real
// CHECK-NEXT:  ol.prdft [4, 8]
// CHECK-NEXT:  ol.apply %{{.*}}(%arg0) batch 1 split_out
func.func @real(%x: tensor<?x4x8xf32>) -> (tensor<?x4x5xf32>, tensor<?x4x5xf32>) {
  %a, %b = tosa.rfft2d %x : (tensor<?x4x8xf32>) -> (tensor<?x4x5xf32>, tensor<?x4x5xf32>)
  return %a, %b : tensor<?x4x5xf32>, tensor<?x4x5xf32>
}

// CHECK-LABEL:   @left_alone
// CHECK-COUNT-2: tosa.fft2d
!d = tensor<1x?x8xf32>
!h = tensor<1x4x8xf16>
func.func @left_alone(%x: !d, %y: !h) -> (!d, !h) {
  // expected-warning @+1 {{tosa.fft2d is left as it is: its height and width are not static}}
  %a, %b = tosa.fft2d %x, %x {inverse = false} : (!d, !d) -> (!d, !d)
  // expected-warning @+1 {{its elements are neither f32 nor f64}}
  %c, %d = tosa.fft2d %y, %y {inverse = false} : (!h, !h) -> (!h, !h)
  return %a, %c : !d, !h
}

// CHECK-LABEL: @vague_results
// CHECK:       ol.apply {{.*}} -> (tensor<1x4x5xf32>, tensor<1x4x5xf32>)
// CHECK-NEXT:  tensor.cast
func.func @vague_results(%x: tensor<1x4x8xf32>) -> tensor<?x?x?xf32> {
  %a, %b = tosa.rfft2d %x : (tensor<1x4x8xf32>) -> (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
  return %a : tensor<?x?x?xf32>
}
