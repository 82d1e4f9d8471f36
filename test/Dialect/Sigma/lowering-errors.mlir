// RUN: spiral-opt %s --ol-to-sigma --sigma-assign-buffers --split-input-file --verify-diagnostics

func.func @not_expanded() -> !ol.op<complex<f64>, 2 -> 2> {
  // expected-error @+1 {{is not expanded; run --expand-ol first}}
  %f = ol.dft 2 : !ol.op<complex<f64>, 2 -> 2>
  return %f : !ol.op<complex<f64>, 2 -> 2>
}

// -----

func.func @not_bufferized(%x: tensor<2xf64>) -> tensor<2xf64> {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{must write one memref; bufferize it first}}
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  return %y : tensor<2xf64>
}

// -----

func.func @gap(%y: memref<4xf64>, %x: memref<2xf64>) {
  // expected-error @+1 {{the terms of this formula write 2 elements, but it has 4 outputs}}
  %s = sigma.scatter [2 * i] : !ol.op<f64, 2 -> 4>
  ol.apply %s(%x) into %y : (memref<2xf64>) -> memref<4xf64>
  return
}

// -----

func.func @overlap(%y: memref<4xf64>, %x: memref<2xf64>) {
  // expected-error @+1 {{no term of this formula writes output 3}}
  %sum = sigma.sum %j < 2 {
    %s = sigma.scatter [i + %j] : !ol.op<f64, 2 -> 4>
    ol.yield %s : !ol.op<f64, 2 -> 4>
  } : !ol.op<f64, 2 -> 4>
  ol.apply %sum(%x) into %y : (memref<2xf64>) -> memref<4xf64>
  return
}
