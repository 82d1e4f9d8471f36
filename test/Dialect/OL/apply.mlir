// RUN: spiral-opt %s --split-input-file --verify-diagnostics --resolve-ranked-shaped-type-result-dims | FileCheck %s

// CHECK-LABEL: @batch
// CHECK:       tensor.dim %arg0
func.func @batch(%x: tensor<?x2xf64>) -> index {
  %c0 = arith.constant 0 : index
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  %y = ol.apply %f(%x) : (tensor<?x2xf64>) -> tensor<?x2xf64>
  %n = tensor.dim %y, %c0 : tensor<?x2xf64>
  return %n : index
}

// -----

func.func @differs(%x: tensor<3x2xf64>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{has a batch in 'tensor<4x2xf64>' that differs from the others}}
  %y = ol.apply %f(%x) batch 1 : (tensor<3x2xf64>) -> tensor<4x2xf64>
  return
}

// -----

func.func @negative(%x: tensor<3x2xf64>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{expected a vector of static shape after -1 batch dimensions}}
  %y = ol.apply %f(%x) batch -1 : (tensor<3x2xf64>) -> tensor<3x2xf64>
  return
}

// -----

func.func @generic(%x: tensor<2xf64>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{has no vector of static shape after 5 batch dimensions}}
  %y = "ol.apply"(%f, %x) <{batch = 5, operandSegmentSizes = array<i32: 1, 1, 0>}>
      : (!ol.op<f64, 2 -> 2>, tensor<2xf64>) -> tensor<2xf64>
  return
}

// -----

!tiled = memref<?x2xf64, affine_map<(i, j) -> (i floordiv 2, j, i mod 2)>>
func.func @tiled(%x: !tiled, %y: memref<?x2xf64>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{needs strides for a batch}}
  ol.apply %f(%x) into %y : (!tiled) -> memref<?x2xf64>
  return
}

// -----

func.func @in_place(%x: memref<?x2xf64>, %y: memref<?x2xf64, strided<[4, 1]>>) {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{needs one type of array for a batch in place}}
  ol.apply in_place %f(%x) into %y : (memref<?x2xf64>) -> memref<?x2xf64, strided<[4, 1]>>
  return
}

// -----

func.func @one_part(%x: tensor<2xf64>) {
  %f = ol.dft 2 : !ol.op<complex<f64>, 2 -> 2>
  // expected-error @+1 {{needs one complex input and two arrays to split it into}}
  %y = ol.apply %f(%x) split_in : (tensor<2xf64>) -> tensor<2xcomplex<f64>>
  return
}

// -----

func.func @unlike_parts(%x: tensor<2xf64>, %y: tensor<2xf32>) {
  %f = ol.dft 2 : !ol.op<complex<f64>, 2 -> 2>
  // expected-error @+1 {{has an input of type 'tensor<2xf32>' for a port of 2 elements of type 'complex<f64>'}}
  %z = ol.apply %f(%x, %y) split_in : (tensor<2xf64>, tensor<2xf32>) -> tensor<2xcomplex<f64>>
  return
}

// -----

func.func @split_in_place(%x: memref<2xf64>, %y: memref<2xf64>, %z: memref<2xcomplex<f64>>) {
  %f = ol.dft 2 : !ol.op<complex<f64>, 2 -> 2>
  // expected-error @+1 {{cannot work in place on split arrays}}
  ol.apply in_place %f(%x, %y) into %z split_in : (memref<2xf64>, memref<2xf64>) -> memref<2xcomplex<f64>>
  return
}
