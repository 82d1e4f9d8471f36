// RUN: spiral-opt %s --linalg-to-ol | FileCheck %s
// RUN: spiral-opt %s --linalg-to-ol --one-shot-bufferize=bufferize-function-boundaries --spiral-generate-kernels \
// RUN:   | grep -c 'llvm.func internal' | grep -v 0

// CHECK-LABEL: @cleared
// CHECK: %[[F:.*]] = ol.mmm 2, 3, 4 : !ol.op<f32, (6, 12) -> 8>
// CHECK-NEXT: ol.apply %[[F]](%arg0, %arg1)
func.func @cleared(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x4xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %c = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x4xf32>) outs(%start : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %c : tensor<2x4xf32>
}

// CHECK-LABEL: @accumulated
// CHECK: ol.apply in_place %{{.*}}(%arg2, %arg0, %arg1) into %arg2
func.func @accumulated(%a: memref<2x3xf64>, %b: memref<3x4xf64>, %c: memref<2x4xf64>) {
  linalg.matmul ins(%a, %b : memref<2x3xf64>, memref<3x4xf64>) outs(%c : memref<2x4xf64>)
  return
}

// CHECK-LABEL: @left_alone
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: linalg.matmul
func.func @left_alone(%a: memref<?x?xf64>, %c: memref<?x?xf64>, %i: memref<2x2xi32>, %j: memref<2x2xi32>) {
  linalg.matmul ins(%a, %a : memref<?x?xf64>, memref<?x?xf64>) outs(%c : memref<?x?xf64>)
  linalg.matmul ins(%i, %i : memref<2x2xi32>, memref<2x2xi32>) outs(%j : memref<2x2xi32>)
  return
}
