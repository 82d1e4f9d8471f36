// RUN: spiral-opt %s --sigma-split-tables=scalar-entries=256 | FileCheck %s

// CHECK: %[[HIGH:.*]] = ol.diagonal omega(4096, -1) at [i, 16 * (%j floordiv 16)]
// CHECK: %[[LOW:.*]] = ol.diagonal omega(4096, -1) at [i, %j mod 16]
// CHECK: ol.compose %[[HIGH]], %[[LOW]]
func.func @twiddles() -> !ol.op<complex<f64>, 4096 -> 4096> {
  %s = ol.indexed_sum %j < 512 {
    %d = ol.diagonal omega(4096, -1) at [i, %j] : !ol.op<complex<f64>, 8 -> 8>
    ol.yield %d : !ol.op<complex<f64>, 8 -> 8>
  } : !ol.op<complex<f64>, 4096 -> 4096>
  return %s : !ol.op<complex<f64>, 4096 -> 4096>
}
